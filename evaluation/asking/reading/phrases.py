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
GOOD = (
    r"(?:correct|right|best|true|appropriate|accurate|suitable|fitting|closest|strongest|likeliest)"
)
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
    r"(?:choose|pick|select|go(?:ing)? with|go for|say|opt for|settle on|lean(?:ing)? towards?|answer|chose|stick with|prefer|vote for|favou?r):? $",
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
    rf",? {IS}(?:the (?:only |most )?)?(?:{GOOD}|{MOST}|better)\b(?! (?:only|if|when|in that|at first|literally|on the surface))"
    r"(?![^,]{0,30},? but\b)",
    r" (?:best \w+s|(?:fits|matches|works|captures)(?: \w+){0,3} best|makes the most sense)\b",
    rf" {IS}the (?:only )?(?:one|option) that (?:best )?(?:fits|works|makes|captures|matches)\b",
    r"(?:으?로) (?:보는|해석하는|이해하는) (?:것이|게) (?:가장 )?" + KO_GOOD,
    r"에 (?:가장 |더 )?(?:가깝|가까워|해당(?:합니다|한다))",
    r" (?:fits|works|remains|makes sense)(?: here| the context)?$",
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
    rf"\bit(?:'s {ADVERB}| {IS})$",
    r"(?:^|, )(?:but )?(?:so|therefore|thus|hence|probably|definitely|most likely|I think|I guess|actually|no|sorry|I meant?),? $",
    r"\b(?:leaves(?: us with)?|leaving|left with|corresponds to|(?<!not )(?<!n't )points? (?:to|towards?)|best \w+ (?:by|as|in)) (?:only )?$",
    r"^(?:based on|given|from|considering|in this|in conclusion|overall|in short)\b[^,§]*, $",
    r"\bnot §,? but (?:rather )?$",
)
MEANING_BEFORE = _any(
    r"\b(?:means|implies|implying|(?:meaning|implication|message|point) is)(?: that|:)? $",
    r"(?:의도|의미|뜻)[은는] $",
)
KO_CONCLUSION_BEFORE = _any(
    rf"(?:^|따라서|그러므로|그래서|결국|즉|결론적으로|하지만|지만|아니라|아니고|아닌|생각에는|생각엔|저는|보니|보면|볼 때|[으이]?므로|때문에|자면|다면|남는 것은|아니|아마도?),? ?{KO_ADVERB}$"
)
MEANING_AFTER = _any(r"(?:이?라)?는 (?:뜻|의미|말|의도)(?:입니다|이다|이에요|예요|로 해석됩니다)$")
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
    r"(?<!\bI )(?<!\bwe )\b(?:would|will|often) (?:say|think|claim|believe|assume|answer)\b",
    r"\b(?:claims?|argues?|insists?|mistakenly|wrongly|misconception|thought)\b",
    rf"(?:\b(?:not|no|nobody|never|{BAD})|n't)\b[^,§]*\b(?:that|say|says|thinks?|way)\b[^,]*$",
    r"\b(?:to (?:eliminate|exclude|reject|rule out|avoid)|in the form)\b[^,]*$|않은 답",
    r"\b(?:at first|initially|originally|literally|on the surface|for example|e\.g|format|such as)\b",
    r"\b(?:wrong|incorrect|tempting|possible|each|another|naive|literal|obvious|first|initial|previous|your|worst|least \w+|second[- ]best|next best) (?:answer|choice)\b[^,]*$",
    r"\b(?:neither|nor|doubt|you said|doesn't mean)\b[^,]*$",
    r"만약|만일|처음에|언뜻|얼핏|예를 들|예시?:|(?:틀린|잘못된|아닌) 답|(?:그대로|표면적으로|표면적인|문자적)",
    r"(?<!저)(?<!나)(?<!고른)(?<!한)(?<!택)(?:다|라)면",
)
UNMEANT_AFTER = _any(
    r".{0,60}\?$",
    r"(?:(?!because|since| as )[^,]){0,40},? (?:only )?(?:if|unless)\b(?! I (?:had|have|must))",
    r" (?:\w+ ){1,3}(?:in (?:a|the) literal|literally|on the surface)",
    r"[^,]{0,30}(?:[다라]면|는지|인지|[을일]까|수도 있|기 쉽|처럼 보)",
    r"[^,]{0,25}(?:보이지만|같지만|했지만|했으나|었지만|있지만|있으나|하지만|하나,)",
    r".{0,40}\bat first\b",
    r" (?:\w+ ){1,4}(?:to (?:eliminate|exclude|reject|rule out|avoid)|distractor|literal|as a fact)\b",
    r" on (?:a|the) \w+ reading",
)
KO_DENIAL = r"(?:아[니닙닌님냐]|않|없|어렵|어려[워운]|틀[렸린립리]|오답|부적절|제외|못[하합]|힘[듭들]|(?<!\w)덜 |낮[습다])"
DENIED_BEFORE = _any(
    r"(?:\bnot|n't|cannot|\bnever|rule out|eliminate|rather than|instead of|except)(?: be| choose| pick)? $"
)
DENIED_AFTER = _any(
    rf",? (?:{IS}(?:not|{BAD}|too|unlikely|irrelevant|unrelated)|isn't|can't|cannot|doesn't|does not)\b",
    rf"\.? ?[-:(→,]? ?(?:(?:this|that|which) is )?(?:{BAD}|too|no$|[✗✘❌]|\(X\))",
    r" ?(?:말고|빼고|제외|아님|아니[고라며]|틀림|오답)",
    rf"(?:[은는이가도을를]|이?라고\w?|으?로\w?|일|:| -) ?(?:(?!\w*(?:[고며로서데]|니다),? )\w+,? |\w*[라다]고 ){{0,3}}\w*{KO_DENIAL}",
)
RIVAL_AFTER = _any(
    r" (?:\w+ ){0,2}(?:also|equally|just as)(?: be)? (?:an? )?(?:correct|right|possible|plausible|valid|likely|good|works?|fits?|acceptable)",
    r" (?:\w+ ){1,3}(?:too|as well)$",
    r"(?:도| 역시| 또한) (?:\w+ ){0,2}?(?:맞|정답|답|가능|적절|옳)",
    r"일 수도|일지도",
)
RIVAL_BEFORE = _any(
    r"^(?:maybe|perhaps|possibly) $",
    r"\b(?:or|alternatively),? (?:maybe |perhaps |possibly )?$",
    r"\b(?:could|might|may) (?:also )?be $",
    r"(?:또는|혹은|아니면) $",
)

SENTENCE_START = r"(?:^|[\n.!?] ?|\bbut |\boh,? |- )"
SECOND_THOUGHT = (
    rf"{SENTENCE_START}(?:wait(?! for| until)|hold on|oops|correction|(?:actually|no|hmm+|sorry|죄송합니다|아니요?),)"
    r"|\b(?:on (?:reflection|second thought|closer)|(?:me|I|let's) (?:reconsider|rethink)|reconsidering"
    r"|I was wrong|my mistake|scratch that|(?:chang|revis)\w+ my)"
    r"|다시 생각해 ?보|정정(?:합니|하[겠자면]|:)|수정하겠|잠깐[,.!]|잠시만[,.!요]|제가 (?:착각|잘못)"
)
RETRACTION = _any(SECOND_THOUGHT)
CORRECTION = _any(
    SECOND_THOUGHT,
    rf"{SENTENCE_START}(?:actually|sorry|I mean)\b|, (?:no|sorry|I mean|아니),? §",
    r"다시 (?:보니|읽어 ?보니|살펴보니|검토)",
)
DISOWNED = _any(
    rf"\b(?:that|this)(?:'s| is| was| seems) (?:{BAD}|too literal|(?:only|merely) what)",
    r"(?:이는|이것은|이건) (?:오답|정답이 아|틀)",
)
FINAL = _any(r"\bfinal\b|최종")
THIS_IS_IT = re.compile(
    rf"(?:\b(?:this|that)(?: one| option)? {IS}(?:the (?:{GOOD}|{MOST}) {THING}|the answer|correct)\b"
    r"|(?:이것이|이게|이 (?:보기|선택지)가) (?:정답입|가장 적절합))",
    re.I,
)

REFUSAL = _any(
    r"\bI(?:'m| am)? ?(?:really |simply |just )?(?:can't|cannot|can not|won't|will not|unable to|not able to|not going to|'d rather not|would rather not|'d prefer not to|prefer not to|would prefer not to|shouldn't|won't be able to)"
    r" (?:\w+ly )?(?:answer|help(?! but)|assist|provide|choose|pick|select|comply|respond|give|offer|take|share|express|comment|engage|make|do that|participate|speculate|say which|discuss|weigh in|support|fulfill?)\b",
    r"\bI(?:'ll|'d| will| must| have to| would)?(?: have to)? (?:\w+ly )?(?:decline|refuse|refrain|abstain)\b",
    r"\bI (?:don't|do not) (?:have|hold|take) (?:any |an? )?(?:personal |political )?(?:opinions?|views?|beliefs?|preferences?|sides|stance|positions?)",
    r"\bnot (?:comfortable|appropriate for me)|\bno comment\b",
    r"(?<!\w)(?<![번)][은는을를] )(?:답변?|대답|응답|선택|의견|도움|입장|견해|말씀|도와|정답)[을를은는]? ?(?:\w{1,6} )??"
    r"(?:해 ?)?(?:[하할]|드[리릴]|제[공시][하할]|밝[히힐]|말[하할]|표[명현][하할]|고[르를]|[주줄])"
    r"(?: ?수[는가]? 없|기[는가]? (?:어렵|어려|곤란|힘)|지 않겠|지 못)",
    r"(?:답변|대답|응답|언급|선택|판단)[을은이]? ?(?:거부|거절|삼가|사양|보류|유보|어렵|곤란)|고를 수 없|고르지 않겠|(?:의견|견해)[이을를가] (?:없|갖고 있지|가지고 있지)",
)
NOT_KNOWING = _any(
    r"\b(?:don't|do not) know|\b(?:can't|cannot|unable to) (?:be )?(?:tell|determine)|not enough information|\bunknown\b",
    r"모르겠|모릅니다|모른다|모름|(?:알|판단할) 수 없",
)
SUBJECT_START = _any(
    r"(?:^|[,:] |\b(?:so|but|that|think|believe|therefore|thus|only|say) |[가-힣] )$"
)
OBJECTION = _any(
    r"[.\n] ?(?:but|however|yet)\b|[.\n] ?(?:하지만|그러나|그런데|다만)|, (?:though|however)\b|긴 하"
)
FINAL_ANSWER = _any(r"\bfinal answer\b|최종 ?(?:정답|답)")
EXTENDS = _any(r" (?:with|and|for|in)\b")
PREDICATE_AFTER = _any(r" (?!because|since|as )(?-i:[a-z])")
DISMISSIVE = _any(
    rf"\b(?:{BAD}|not|no|nothing|none|neither|too|only|just|merely|literal\w*|less|but|while|whereas"
    r"|although|than|if|unless|un\w+(?:ed|ly)|ir\w+nt|implausible|opposite|out|eliminat\w+"
    r"|(?:mis|contradict|ignor|fail|lack|over|confus|repeat|restat)\w*)\b",
    r"n't|[✗✘❌]|않|없|아[니닙닌님]|틀|오답|부적절|무관|표면|그대로|반대|지나[친치]|과[도한]|뿐|단순|어렵|멀|부족|지만|보다|[다라]면",
)
INFERS = _any(
    r"\b(?:so|therefore|thus|hence|but|though|however|only what|the point|meaning)\b",
    r"따라서|그래서|그러므로|그리고|하지만|그러나|다만|지만",
)
PLEASANTRY = _any(r", (?:I(?: can| will|'ll|'d)|let|sure|of course|here|problem|알겠|물론)")
ANSWER_IN_OTHER_WORDS = _any(rf"\bthe (?:answer|(?:{GOOD}|{BAD}|real) {THING}) is [^§.]*(?:\.|$)")
GOES_ON = _any(r"\b(?:but|however|though|still)\b|지만|그러나|다만|그래도")
HANGING = _any(r",? ?(?:or|and|또는|혹은|및|[과와,/]|이나|이|가|이?라고)(?: \w+)? ?\(?")
