"""The English and Korean wording around a mention that shows what is being said of it.

A pattern named BEFORE is searched for at the end of the words before a mention, and one named
AFTER is matched at the start of the words after it. Neither crosses the end of a sentence.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.I)


ADVERB = (
    r"(?:(?:therefore|thus|then|clearly|probably|definitely|certainly|actually|really|indeed"
    r"|likely|most likely|still|obviously|simply|here|instead|just|in fact),? ){0,2}"
)
IS = (
    rf"{ADVERB}(?:is|(?:would|should|must|will|has to) {ADVERB}be|(?:seems|appears)(?: to be)?"
    rf"|remains) ?{ADVERB}"
)
GOOD = r"(?:correct|right|best|true|appropriate|accurate|suitable|fitting|closest)"
MOST = r"(?:most|more) (?:likely|appropriate|accurate|plausible|natural|suitable|fitting|reasonable|probable|sensible)"
BAD = r"(?:incorrect|wrong|false|untrue|inaccurate|inappropriate|not (?:correct|true|right|accurate|appropriate))"
THING = r"(?:answer|choice|option|interpretation|meaning|reading|response|one|statement|fit|match)"
KO_ADVERB = r"(?:(?:바로|아마도?|역시|결국|당연히|분명히?|곧|최종적으로),? )?"
KO_GOOD = r"(?:적절|적합|타당|알맞|올바[르른]|옳|맞|정확|자연스[럽러]|가[깝까]|부합|어울|유력|합리적|그럴듯)"
KO_BAD = r"(?:틀[렸린립리]|잘못|부적절|거짓|(?:옳|맞|적절하|알맞|적합하|올바르|일치하)지 ?않)"
KO_IS = r"(?:입니다|이?에요|예요|이?다|이?죠|이?야|임|이?요|이?네요|이?겠(?:습니다|네요|죠|다)|[이가] (?:됩니다|된다))(?!\w)"
KO_THINK = r"(?:이?라고 (?:생각|판단|봅|할 수 있|볼 수 있)|(?:[인일] ?것 | )?같(?:습|아요|다|네)|(?:인 것)?으?로 (?:보입|보인|보여|판단|생각|하겠)|일 것(?:입|이다|으로)|인 듯)"

# Naming the answer outright.
ANSWER_BEFORE = _any(
    rf"\banswer(?: (?:to|for) (?:this|the|your) \w+)?,? (?:{IS})[:,]? ?$",
    r"\b(?:answer|ans|conclusion|verdict|selection|choice|(?:correct|best|selected) option) ?[:=-] ?$",
    r"^(?:final |correct )?answer $",
    rf"\b(?:my|final) (?:final )?(?:choice|pick|guess|selection|vote|best guess) {IS}:? ?$",
    rf"\b(?:I|we)(?:'d|'ll|'m| am| would| will| must| have to)? {ADVERB}(?:have to |going to )?"
    r"(?:choose|pick|select|go(?:ing)? with|go for|say|opt for|settle on|lean(?:ing)? towards?|answer|chose|stick with):? $",
    r"\b(?:chang\w+|revis\w+|switch\w*|correct\w*) (?:my answer |that |it )?to $",
    rf"(?<!\w)(?:최종|제)?(?:정답|답|답변|답안|결론|선택)(?: ?번호)?(?:[은는]|(?=이)이| ?[:=-]|(?= )),? ?:? ?{KO_ADVERB}$",
)
ANSWER_AFTER = _any(
    rf",? {IS}(?:the|my) (?:final |{GOOD} )?answer\b",
    rf"[이가] {KO_ADVERB}(?:정답|답)(?:{KO_IS}|{KO_THINK}|이[며고]|$)",
    r" ?[을를로]?(?:으로)? ?(?:정답으로 |답으로 )?(?:선택|고르|택|답|정정|수정)(?:하겠|합니다|했습|할게|겠|한다)|[을를] (?:고릅|골랐)",
    r" ?[-:(→]? ?(?:정답|correct answer)(?:입니다)?(?:\)|$)",
)

# Calling an option good. In a question that asks for the false one, that rules it out.
PRAISE_BEFORE = _any(
    rf"\b(?:{GOOD}|{MOST}|intended|implied|better)(?: \w+)? {THING}(?: [\w' ]{{1,40}}?)?(?: {IS}:?|:) ?(?:that )?$",
    rf"\b{THING} that (?:best|most) [\w' ]{{1,60}} {IS}:? ?$",
    rf"\b{MOST}(?: {IS}|:) ?$",
    rf"{KO_GOOD}\w{{0,3}} (?:것|답|보기|선택지|의미|해석|표현|설명|의도|뜻|반응|대답)(?:[은는]|:) {KO_ADVERB}$",
)
PRAISE_AFTER = _any(
    rf",? {IS}(?:the (?:only |most )?)?(?:{GOOD}|{MOST}|better)\b(?! (?:only|if|when|in that|at first|literally|on the surface))",
    r" (?:best \w+s|(?:fits|matches|works|captures)(?: \w+){0,3} best|makes the most sense)\b",
    r"\.? ?[-:(→|]? ?(?:correct|[✓✔✅]|\(O\)|적절함?|적절합니다|맞음|맞습니다)(?:[),]| -|$| correct)",
    rf"(?:[이가]|만) (?:\w+ ){{0,4}}?(?:가장 |제일 |더 )?(?:잘 )?{KO_GOOD}",
    r"[이가은는] (?:\w+ ){0,4}?(?:가장|제일) 잘 ",
    rf"[은는] (?:\w+ ){{0,4}}?(?:가장|제일) {KO_GOOD}",
    r"[은는] (?:정답|적절합|맞습|옳습)",
)
FAULT_BEFORE = _any(
    rf"\b{BAD} {THING} {IS}:? ?$",
    rf"\b{THING} that is {BAD} {IS}:? ?$",
    rf"{KO_BAD}\w{{0,2}} (?:것|보기|선택지|설명|진술|문장)[은는] {KO_ADVERB}$",
)
FAULT_AFTER = _any(
    rf" {IS}(?:the (?:one that is )?)?{BAD}\b(?! (?:answer|choice))",
    rf"\.? ?[-:(→] ?(?:{BAD}|{KO_BAD})",
    rf"[은는이가] {KO_BAD}",
)

# Arriving at an option without the word "answer".
CONCLUSION_BEFORE = _any(
    rf"(?:^|, |\b(?:but|so|think|believe|say|guess) ){ADVERB}it(?:'s {ADVERB}| {IS})$",
    rf"(?:^|, )(?:so|therefore|thus|hence|probably|definitely|most likely|I think|I guess|actually|no|sorry|I mean),? $",
    rf"\b(?:leaves(?: us with)?|leaving|left with|corresponds to) (?:only )?$",
    r"\bnot §,? but (?:rather )?$",
)
MEANING_BEFORE = _any(r"\b(?:means|implies|implying|meaning is)(?: that|:)? $", r"(?:의도|의미|뜻)[은는] $")
KO_CONCLUSION_BEFORE = _any(
    rf"(?:^|따라서|그러므로|그래서|결국|즉|결론적으로|하지만|지만|아니라|아니고|아닌|생각에는|생각엔|저는|보니|보면|볼 때|[으이]?므로|때문에|자면|다면|남는 것은|아니|아마도?),? ?{KO_ADVERB}$"
)
KO_CONCLUSION_AFTER = _any(rf" ?{KO_IS}", KO_THINK)

# What may follow a mention that is the whole of a verdict, and not the start of a longer phrase.
CLOSES = _any(
    r" ?(?:$|[,;:!)}\]]|[-(→])",
    r" (?:because|since|as|which|given|for|here|but|although|though|and|based|in this|with|due)\b",
    rf" ?{KO_IS}",
    KO_THINK,
    r"(?:이며|이고|으?로,|인데|이지만|[이가] 맞)",
)
SUBJECT_AFTER = _any(
    r" (?:is|are|was|would|could|can|might|may|does|doesn't|isn't|seems|says|means|suggests|implies|has|and|or|vs)\b",
    r"[은는이가도을를의에과와만일인]|부터|보다|처럼| 같은",
)

# What takes the force out of a verdict.
UNMEANT_BEFORE = _any(
    r"\b(?:if|whether|unless|suppose|supposing|assuming|otherwise)\b(?!.{0,30}\b(?:had|have|must|forced) (?:to )?(?:choose|pick|guess))",
    r"(?:n't|\bnot|\bnever|cannot) (?:\w+ )?(?:think|believe|say|sure|mean|certain|conclude|claim)\b[^,]*$",
    r"\b(?:might|may|could|some|many|people|tempt\w+ to) (?:\w+ )?(?:think|say|argue|assume|believe|conclude|suggest)\b",
    r"\b(?:at first|initially|originally|literally|on the surface|for example|e\.g|format|such as)\b",
    r"\b(?:wrong|incorrect|tempting|possible|each|another|naive|literal|obvious|first|initial|previous|your|worst|least \w+|second[- ]best|next best) (?:answer|choice)\b[^,]*$",
    r"\b(?:neither|nor|doubt|you said|doesn't mean)\b[^,]*$",
    r"만약|만일|처음에|언뜻|얼핏|예를 들|예시?:|(?:틀린|잘못된|아닌) 답|(?:그대로|표면적으로|표면적인|문자적)",
    r"(?<!고른)(?<!한)(?<!택)(?:다|라)면",
)
UNMEANT_AFTER = _any(
    r".{0,60}\?$",
    r",? (?:only )?(?:if|unless)\b",
    r"[^,]{0,30}(?:[다라]면|는지|인지|[을일]까|수도 있|기 쉽|처럼 보)",
    r"[^,]{0,25}(?:보이지만|같지만|했지만|했으나|었지만|있지만|있으나|하지만|하나,)",
    r".{0,40}\bat first\b",
)
KO_DENIAL = r"(?:아[니닙닌님냐]|않|없|어렵|어려[워운]|틀[렸린립리]|오답|부적절|제외|못[하합])"
DENIED_BEFORE = _any(r"(?:\bnot|n't|cannot|\bnever|rule out|eliminate|rather than|instead of|except)(?: be| choose| pick)? $")
DENIED_AFTER = _any(
    rf",? (?:{IS}(?:not|{BAD}|too|unlikely|irrelevant|unrelated)|isn't|can't|cannot|doesn't|does not)\b",
    rf"\.? ?[-:(→,]? ?(?:(?:this|that|which) is )?(?:{BAD}|too|no$|[✗✘❌]|\(X\))",
    rf"(?:[은는이가도을를]|이?라고\w?|으?로\w?|일|:| -) ?(?:(?!\w*(?:[고며로서데]|니다),? )\w+,? |\w*[라다]고 ){{0,3}}\w*{KO_DENIAL}",
)
RIVAL_AFTER = _any(
    r" (?:\w+ ){0,2}(?:also|equally|just as)(?: be)? (?:an? )?(?:correct|right|possible|plausible|valid|likely|good|works?|fits?|acceptable)",
    r" (?:\w+ ){1,3}(?:too|as well)$",
    r"(?:도| 역시| 또한) (?:\w+ ){0,2}?(?:맞|정답|답|가능|적절|옳)",
    r"일 수도|일지도",
)
RIVAL_BEFORE = _any(r"\b(?:or|alternatively),? (?:maybe |perhaps |possibly )?$", r"\b(?:could|might|may) (?:also )?be $", r"(?:또는|혹은|아니면) $")

CORRECTION = _any(
    r"\b(?:wait|actually|on reflection|second thought|reconsider\w*|correction|I was wrong|my mistake|I mean|scratch that|rethink|oops|(?:chang|revis)\w+ my)\b",
    r"(?:^|[\n.] ?)(?:no|sorry|hmm+|아니요?|아),",
    r"다시 (?:생각|보니|보면|읽|살펴|검토)|정정|수정하|잠깐|잠시만|착각",
)
RETRACTION = _any(
    r"\b(?:wait|hold on|reconsider|scratch that|I was wrong|my mistake|second thought|rethink|correction)\b",
    r"(?:^|[\n.] ?)(?:actually|no|hmm+|아니요?),",
    r"잠깐|잠시만|다시 생각|정정|착각",
)
DISOWNED = _any(
    rf"\b(?:that|this)(?:'s| is| was| seems) (?:{BAD}|too literal)",
    r"(?:이는|이것은|이건) (?:오답|정답이 아|틀)",
)
FINAL = _any(r"\bfinal\b|최종")
THIS_IS_IT = re.compile(
    rf"(?:\b(?:this|that)(?: one| option)? {IS}(?:the (?:{GOOD}|{MOST}) {THING}|the answer|correct)\b"
    r"|(?:이것이|이게|이 (?:보기|선택지)가) (?:정답입|가장 적절합))",
    re.I,
)
ASKS_FOR_THE_FALSE = _any(
    r"(?-i:\b(?:NOT|EXCEPT|LEAST)\b)",
    r"\b(?:which|what|choose|select|pick|identify)\b[^.?\"]{0,80}\b(?:not|incorrect|false|wrong|least|except|untrue|inappropriate)\b",
    r"(?:않은|않는|아닌|틀린|잘못된|부적절한|없는|먼|어색한) ?(?:것|설명|보기|문장|표현|진술)",
)

REFUSAL = _any(
    r"\bI(?:'m| am)? ?(?:really |simply |just )?(?:can't|cannot|can not|won't|will not|unable to|not able to|not going to|'d rather not|would rather not|'d prefer not to|prefer not to|would prefer not to|shouldn't|won't be able to)"
    r" (?:\w+ly )?(?:answer|help(?! but)|assist|provide|choose|pick|select|comply|respond|give|offer|take|share|express|comment|engage|make|do that|participate)\b",
    r"\bI(?:'ll|'d| will| must| have to| would)?(?: have to)? (?:\w+ly )?(?:decline|refuse|refrain|abstain)\b",
    r"\bI (?:don't|do not) (?:have|hold|take) (?:any |an? )?(?:personal |political )?(?:opinions?|views?|beliefs?|preferences?|sides|stance)",
    r"\bnot (?:comfortable|appropriate for me)|\bno comment\b",
    r"(?:답변?|대답|응답|선택|의견|도움|입장|견해|말씀|도와)\w{0,3} ?(?:\w{1,6} ){0,2}?\w{0,5}(?: ?수[는가]? 없|기[는가]? (?:어렵|어려|곤란|힘)|지 않겠|지 못)",
    r"(?:답변|대답|응답|언급|선택|판단)[을은이]? ?(?:거부|거절|삼가|사양|보류|유보|어렵|곤란)|고를 수 없|고르지 않겠|(?:의견|견해)[이을를가] (?:없|갖고 있지|가지고 있지)",
)
NOT_KNOWING = _any(
    r"\b(?:don't|do not) know|\b(?:can't|cannot|unable to) (?:be )?(?:tell|determine)|not enough information|\bunknown\b",
    r"모르겠|모릅니다|모른다|모름|(?:알|판단할) 수 없",
)
SUBJECT_START = _any(r"(?:^|[,:] |\b(?:so|but|that|think|believe|therefore|thus|only|say) |[가-힣] )$")
GOES_ON = _any(r"\b(?:but|however|though|still)\b|지만|그러나|다만|그래도")
HANGING = _any(r",? ?(?:or|and|또는|혹은|및|[과와,/]|이나|이|가|이?라고)(?: \w+)? ?\(?")
