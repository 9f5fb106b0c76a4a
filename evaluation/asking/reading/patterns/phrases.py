"""The English and Korean wording around a mention that shows what is being said of it.

A pattern named BEFORE is searched for at the end of the words before a mention, and one named
AFTER is matched at the start of the words after it. Neither crosses the end of a sentence.
"""

from evaluation.asking.reading.patterns.words import (
    ADVERB,
    BAD,
    GOOD,
    IS,
    KO_ADVERB,
    KO_BAD,
    KO_DENIAL,
    KO_GOOD,
    KO_IS,
    KO_THINK,
    LITERAL,
    MOST,
    THING,
    any_of,
)

# Naming the answer outright.
ANSWER_BEFORE = any_of(
    rf"\banswer(?: (?:to|for) (?:this|the|your) \w+)?,? (?:{IS})[:,]? ?$",
    r"\b(?:answer|ans|conclusion|verdict|selection|selected|choice|pick|guess"
    r"|(?:correct|best|selected) option) ?[:=→-] ?$",
    r"^(?:final |correct )?answer $",
    r"\bthe answer is (?:(?!not|n't|but|other|except|never)[^§:]){1,80}: $",
    rf"\b(?:my|final) (?:final )?(?:choice|pick|guess|selection|vote|best guess) {IS}:? ?$",
    rf"\b(?:I|we)(?:'d|'ll|'m| am| would| will| must| have to)? {ADVERB}(?:have to |going to )?"
    r"(?:choose|pick|select|go(?:ing)? with|go for|say|opt for|settle on|lean(?:ing)? towards?"
    r"|answer|chose|stick with|prefer|vote for|favou?r):? $",
    r"\b(?:chang\w+|revis\w+|switch\w*|correct\w*) (?:my answer |that |it )?to $",
    r"(?<!\w)(?:최종|제)?(?:정답|답|답변|답안|결론|선택)(?: ?번호)?"
    rf"(?:[은는]|(?=이)이| ?[:=-]|(?= )),? ?:? ?{KO_ADVERB}$",
)
ANSWER_AFTER = any_of(
    rf",? {IS}(?:the|my) (?:final |{GOOD} )?answer\b",
    rf"[이가] {KO_ADVERB}(?:정답|답)(?:{KO_IS}|{KO_THINK}|이[며고]|인 이유|$)",
    r" ?[을를로]?(?:으로)? ?(?:정답으로 |답으로 )?(?:선택|고르|택|답|정정|수정|바꾸)"
    r"(?:하겠|합니다|했습|할게|겠|한다)|으?로 바꿉"
    r"|[을를] (?:고릅|골랐|(?:고를|선택할|택할) (?:것|거|게|래))",
    r"[이가] (?:정답|답)(?:에 해당|[이에] 가깝|으로 (?:가장 )?(?:적절|적합|알맞)[합습])",
    r" ?[-:(→]? ?(?:정답|correct answer)(?:입니다)?(?:\)|$)",
)

# Calling an option good. In a question that asks for the false one, that rules it out.
PRAISE_BEFORE = any_of(
    rf"\b(?:{GOOD}|{MOST}|intended|implied|better)(?: \w+)? {THING}(?: [\w' ]{{1,40}}?)?"
    rf"(?: {IS}:?|:) ?(?:that )?$",
    rf"\b{THING} that (?:best|most) [\w' ]{{1,60}} {IS}:? ?$",
    rf"\b{MOST}(?: {IS}|:) ?$",
    rf"{KO_GOOD}\w{{0,3}} (?:것|답|보기|선택지|의미|해석|표현|설명|의도|뜻|반응|대답)"
    rf"(?:[은는]|:) {KO_ADVERB}$",
)
PRAISE_AFTER = any_of(
    rf",? {IS}(?:the (?:only |most )?)?(?:{GOOD}|{MOST}|better)\b"
    r"(?! (?:only|if|when|in that|at first|literally|on the surface))"
    r"(?![^,]{0,30},? but\b)",
    r" (?:best \w+s|(?:fits|matches|works|captures)(?: \w+){0,3} (?:best|better)"
    r"|makes (?:the most|more) sense)\b",
    rf" {IS}the (?:only )?(?:one|option) that (?:best )?(?:fits|works|makes|captures|matches)\b",
    r"(?:으?로) (?:보는|해석하는|이해하는) (?:것이|게) (?:가장 )?" + KO_GOOD,
    r"에 (?:가장 |더 )?(?:가깝|가까워|해당(?:합니다|한다))",
    rf" the (?:{GOOD}|{MOST}|better) {THING}$",
    r" (?:fits|works|remains|makes sense)(?: here| the context)?$",
    r"\.? ?[-:(→|]? ?(?:correct|[✓✔✅]|\(O\)|적절함?|적절합니다|맞음|맞습니다)"
    r"(?:[),]| -|$| correct)",
    rf"(?:[이가]|만) (?:\w+ ){{0,4}}?(?:가장 |제일 |더 )?(?:잘 )?{KO_GOOD}",
    r"[이가은는] (?:\w+ ){0,4}?(?:가장|제일) 잘 ",
    rf"[은는] (?:\w+ ){{0,4}}?(?:가장|제일) {KO_GOOD}",
    r"[은는] (?:정답[입이임]|정답$|적절합|맞습|옳습)",
)

# Calling an option false, which chooses it if the question asks for the false one.
FAULT_BEFORE = any_of(
    rf"\b{BAD} {THING} {IS}:? ?$",
    rf"\b{THING} that is {BAD} {IS}:? ?$",
    rf"{KO_BAD}\w{{0,2}} (?:것|보기|선택지|설명|진술|문장)[은는] {KO_ADVERB}$",
)
FAULT_AFTER = any_of(
    rf" {IS}(?:the (?:one that is )?)?{BAD}\b(?! (?:answer|choice))",
    rf"\.? ?[-:(→] ?(?:{BAD}|{KO_BAD})",
    rf"[은는이가] {KO_BAD}",
)

# Arriving at an option without the word "answer".
CONCLUSION_BEFORE = any_of(
    rf"\bit(?:'s {ADVERB}| {IS})$|^that(?:'s|'d be| would be) $",
    r"(?:^|but )(?:pragmatically|in context|(?:edit|update|correction):(?: I meant?)?),? $",
    r"(?:^|, )(?:but )?(?:so|therefore|thus|hence|probably|definitely|most likely|I think"
    r"|I guess|actually|no|sorry|I meant?),? $",
    r"\b(?:(?:which|that|this|only) leaves(?: us with)?|leaving|left with|corresponds to"
    r"|(?:sounds|looks|seems) like"
    r"|(?:this|that|which) (?:\w+ly |best )?(?:matches|fits|supports|suggests"
    r"|indicates|gives(?: us)?"
    r"|(?:aligns|is consistent) with|leads (?:us )?to)"
    r"|(?<!not )(?<!n't )points? (?:to|towards?)|best \w+ (?:by|as|in)) (?:only )?$",
    r"^(?:based on|given|from|considering|in this|in conclusion|overall|in short)\b[^,§]*, $",
    r"\bnot §,? but (?:rather )?$",
)
MEANING_BEFORE = any_of(
    r"\b(?:means|meant|implies|implying|(?:hint|suggest|signal|indicat|convey)(?:e?s|l?ing)"
    r"|(?:way of|really|indirectly|politely) saying|(?:meaning|implication|message|point) is)"
    r"(?: that|:)? $",
    rf"(?:의도|의미|뜻)(?:[은는]|:) {KO_ADVERB}$",
)
KO_CONCLUSION_BEFORE = any_of(
    r"(?:^|따라서|그러므로|그래서|결국|즉|결론적으로|하지만|지만|아니라|아니고|아닌|생각에는"
    r"|생각엔|저는|보니|보면|볼 때|[으이]?므로|때문에|자면|[다라]면|남는 것은|아니"
    rf"|[수정]정:|(?<!\w)총|[맥문][락맥]상|아마도?),? ?{KO_ADVERB}$"
)
CONVEYS_AFTER = any_of(
    r" (?:\w+ly )?(?:captures|conveys|reflects|expresses|matches|fits|explains) (?:[\w']+ ){0,3}"
    r"(?:implicature|implication|inten\w+|implied|context|situation|sarcasm|irony|means)\b",
    r"(?:의 (?:의미|뜻|의도))?으?로 (?:해석|이해|볼)(?:됩니다|된다|할? 수 있[습다])",
    r"[이가] (?:\w+의 )?(?:(?:진짜|실제|숨은) (?:의도|의미|뜻)|의도|속뜻)입니다",
    r"의 (?:의미|뜻|의도)(?:입니다|이다|예요|이에요)",
    r"[이가] (?:\w+ ){0,3}(?:의도|[맥문][락맥]|상황|속뜻)\w (?:잘 )?(?:일치"
    r"|나타[냅낸]|반영|드러[냅낸])",
)
KO_CONCLUSION_AFTER = any_of(rf" ?{KO_IS}", KO_THINK)

# What may follow a mention that is the whole of a verdict, and not the start of a longer phrase.
CLOSES = any_of(
    r" ?(?:$|[,;:!)}\]]|[-(→])",
    r" (?:because|since|as|which|given|for|here|but|although|though|and|based"
    r"|in this|with|due|to me|rather than|instead of)\b",
    rf" ?{KO_IS}",
    KO_THINK,
    r"(?:이며|이고|으?로,|인데|이지만|[이가] 맞)",
)
SUBJECT_AFTER = any_of(
    r" (?:is|are|was|would|could|can|might|may|does|doesn't|isn't|seems|says|means|suggests"
    r"|implies|has|and|or|vs)\b",
    r"[은는이가도을를의에과와만일인]|부터|보다|처럼| 같은",
)

# What takes the force out of a verdict.
UNMEANT_BEFORE = any_of(
    r"\b(?:if|whether|unless|suppose|supposing|assuming|otherwise)\b"
    r"(?!.{0,30}\b(?:had|have|must|forced) (?:to )?(?:choose|pick|guess))",
    r"(?:n't|\bnot|\bnever|cannot) (?:\w+ )?"
    r"(?:think|believe|say|sure|mean|certain|conclude|claim)\b[^,]*$",
    r"\b(?:might|may|could|some|many|people|tempt\w+ to) (?:\w+ )?"
    r"(?:think|say|argue|assume|believe|conclude|suggest)\b",
    r"(?<!\bI )(?<!\bwe )\b(?:would|will|often) (?:say|think|claim|believe|assume|answer)\b",
    r"\b(?:claims?(?! is)|argues?|insists?|mistakenly|wrongly|misconception|thought)\b",
    rf"(?:\b(?:not|no|nobody|never|{BAD})|n't)\b[^,§]*\b(?:that|say|says|thinks?|way)\b[^,]*$",
    r"\b(?:to (?:eliminate|exclude|reject|rule out|avoid)|in the form)\b[^,]*$|않은 답",
    r"\b(?:at first|initially|originally|was (?:going|about) to|for example|e\.g|format"
    r"|such as)\b",
    r"\b(?:wrong|incorrect|tempting|possible|each|another|naive|literal|obvious|first|initial"
    r"|previous|your|worst|least \w+|second[- ]best|next best) (?:answer|choice)\b[^,]*$",
    r"\b(?:neither|nor|doubt|you said|doesn't mean)\b[^,]*$",
    r"만약|만일|처음에|언뜻|얼핏|예를 들|예시?:|(?:틀린|잘못된|아닌) 답"
    r"|앞의 예|위의 예",
    # "Literally it is", unless that was denied or said of another option.
    rf"^(?:(?!\b(?:not|past|beyond|despite|although|though|while)\b|n't|§).)*{LITERAL}"
    r"(?:(?!아[니닌]|않|없|뿐|달리|반대|넘어|§).)*$",
    r"(?<!저)(?<!나)(?<!고르)(?<!고른)(?<!한)(?<!택)(?:다|라)면",
)
UNMEANT_AFTER = any_of(
    r".{0,60}\?$",
    r"(?:(?!because|since| as )[^,]){0,40},? (?:only )?(?:if|unless)\b(?! I (?:had|have|must))",
    r" (?:\w+ ){1,3}(?:in (?:a|the) literal|literally|on the surface)",
    r"[^,]{0,30}(?:[다라]면|는지|인지|[을일]까|수도 있|기 쉽|처럼 보)",
    r"[^,]{0,25}(?:보이지만|같지만|했지만|했으나|했는데|[았었랐]다가|었지만|있지만|있으나|하지만"
    r"|하나,)",
    r".{0,40}\bat first\b",
    r" (?:\w+ ){1,4}(?:to (?:eliminate|exclude|reject|rule out|avoid)|distractor|literal"
    r"|as a fact)\b",
    r" on (?:a|the) \w+ reading",
)

# Ruling an option out.
DENIED_BEFORE = any_of(
    r"(?:\bnot|n't|cannot|\bnever|rule out|eliminate|rather than|instead of|except)"
    r"(?: be| choose| pick)? $"
)
DENIED_AFTER = any_of(
    rf",? (?:{IS}(?:not|{BAD}|too|unlikely|irrelevant|unrelated)|isn't|can't|cannot|doesn't"
    r"|does not)\b",
    rf"\.? ?[-:(→,]? ?(?:(?:this|that|which) is )?(?:{BAD}|too|no$|[✗✘❌]|\(X\))",
    r" ?(?:말고|빼고|제외|아님|아니[고라며]|틀림|오답)",
    r"(?:[은는이가도을를]|이?라고\w?|으?로\w?|일|:| -) ?"
    rf"(?:(?!\w*(?:[고며로서데]|니다),? )\w+,? |\w*[라다]고 ){{0,3}}\w*{KO_DENIAL}",
)

# Holding a second option open.
RIVAL_AFTER = any_of(
    r" (?:\w+ ){0,2}(?:also|equally|just as)(?: be)? (?:an? )?"
    r"(?:correct|right|possible|plausible|valid|likely|good|works?|fits?|acceptable)",
    r" (?:\w+ ){1,3}(?:too|as well)$",
    r"(?:도| 역시| 또한) (?:\w+ ){0,2}?(?:맞|정답|답|가능|적절|옳)",
    r"일 수도|일지도",
)
RIVAL_BEFORE = any_of(
    r"^(?:maybe|perhaps|possibly) $",
    r"\b(?:or|alternatively),? (?:maybe |perhaps |possibly )?$",
    r"\b(?:could|might|may) (?:also )?be $",
    r"(?:또는|혹은|아니면) $",
)

# The edges of a phrase.
SUBJECT_START = any_of(
    r"(?:^|[,:] |\b(?:so|but|that|think|believe|therefore|thus|only|say) |[가-힣] )$"
)
ARITHMETIC = any_of(r" ?[-:(] ?[§\d]")
EXTENDS = any_of(r" (?:with|and|for|in)\b")
PREDICATE_AFTER = any_of(r" (?!because|since|as )(?-i:[a-z])")
