"""English and Korean words that give a clause its sentiment. § stands for the mention."""

from evaluation.asking.reading.patterns.words import BAD, KO_BAD, KO_GOOD, LITERAL, MOST, any_of

# The edges of a clause.
OPENS_CLAUSE = any_of(
    r"[,;] | - |: (?=.*\w)|\b(?:but|however|so|therefore|thus|hence|yet|and)\b",
    r"(?:지만|[으하]나|[는인은]데|므로|니까|이고|있고|[으이]며|아니라|아니고|말고|제외하면|빼면) "
    r"|하지만|그러나|따라서|반면",
)
ENDS_CLAUSE = any_of(
    r"(?<!^),(?! but\b)|^,(?! but\b)|[;(]|(?<=\w):|^: an?\b| - "
    r"|\b(?:because|since|as|so|and|given|while|whereas|than)\b",
    r"(?<=므로)|(?<=이고)|(?<=[으이]며)|(?<=니까)",
)
ALL_BUT = any_of(r"\b(?:any|every|all)\w* but $|\b(?:even|(?:first|second|third|fourth) and) $")
CONCEDED = any_of(r"^(?:although|though|while|unlike)\b.*, ")

# Any of these in a clause, and it is not taken to be for the option.
DOUBT = any_of(
    r"\b(?:not|no|never|nothing|nobody|none|neither|nor|hardly|cannot|without|less|least|too|if"
    r"|unless|although|though|while|whereas|but|despite|unlike|than|except|besides|other|another"
    r"|against|also|either|may|might|could|maybe|perhaps|possib\w+|conceivabl\w|some|many|people"
    r"|often|tempt\w+|trap|distract\w+|decoy|wors[te]|weak\w*|poor\w*|silly|absurd|bad|off"
    r"|(?:is|are|it's|rul\w+|§) out"
    r"|far be|first|second|next|runner|followed|previous\w*|earlier|initial\w*|former\w*|until"
    r"|original\w*|example|check\w*|consider|consider(?:ing|ed)|look|start\w*|begin\w*|test\w*"
    r"|tr(?:y|ied|ying)|your|key|told|said|says|explicit\w*|draft|candidate|leav(?:e|ing) aside"
    r"|un\w+(?:ed|ly|ble)|i[mnr]\w+(?:ble|vant|ate)|(?:eliminat|exclud|reject|discard|dismiss|avoid"
    rf"|drop|skip|cross|remov|mis|contradict|ignor|fail|lack|confus|doubt|wonder)\w*|{BAD})\b",
    r"n't|[?✗✘❌]|(?-i:\bX\b)",
    r"않|없|아[니닙닌님냐]|못[하합해]|(?<!\w)(?:안|못|덜) |틀[렸린립리림]|오답|부적|잘못|거짓|무관"
    r"|부정확|부자연|불합리|비합리"
    r"|함정|오해|착각|헷갈|혼동|제외|빼|지[우웁워]|소거|배제|탈락|버[리립려]|말고|거리가|멀|먼 "
    r"|어렵|어색|이상하|반대|지만|으나|보다|[다라으이]면|[인는]지|수도 있|쉽|흔히|많[은이]|사람들"
    r"|처음|먼저|우선|부터|살펴|검토|확인|다음으로|[2-9]위|차선|고민|§도|예시|얼핏|언뜻|전에는",
    r"까지|달리|느니|대신|멉|(?<!\w)아니 |모르|§[^§]*\w면(?!\w)|\b(?:opposite|last|shortlist)\b",
    LITERAL,
)
# Words that would be doubts elsewhere.
HARMLESS = any_of(
    r"(?<!\w)[저나]라면",
    r"\b(?:no doubt|without (?:a )?doubt|none other than"
    r"|if I (?:had|have) to \w+(?: just)?(?: one)?"
    r"(?:, though)?|out of the \S+ \w+|that said"
    r"|(?:can't|cannot) (?:be|see it being) anything (?:other than|but))"
    r"|틀림없\w+",
)
# "Wouldn't it be (2)?" and "nothing but (2)", which in Korean are verdicts.
SUGGESTS = any_of(
    r"^[이가]? ?(?:아닐까(?:요| 싶\w+| 생각\w+| 합니다)?|아닌가요|아니겠\w+|맞지 않나요?)\??$",
    r"^ ?(?:밖에|말고는) (?:답이 (?:될 \w+ )?)?(?:없|남지 않)\w+$",
)

CHOOSES_BEFORE = any_of(
    r"^(?:(?:I|we|you(?= should)|let)(?:'\w+)? )?"
    r"(?:(?:\w+ly|am|will|would|should|must|have to|just) )*"
    r"(?:choose|pick|select|take|mark|go(?:ing)? (?:with|for)|bet on|vote for) $",
    r"\b(?:answer|choice|pick|bet|vote|guess|verdict|winner|money|term|odd one out|one to \w+)\b"
    r"(?: (?:here|to this\b[\w ]{0,10}|(?:I|you)\b[\w' ]{1,20}))?"
    r"(?:'s| is| is on|(?<! to) be|:| ?[→=]) ?$",
    r"\b(?:sure|think|believe|reckon|say) (?:it'?s|it is) $"
    r"|\b(?:answer's|it'd be|make that|gotta be|leaning) $",
    r"(?:답|결론|선택|고[를른]|골라야 할|남는|남은)\w* (?:\w+ ){0,2}(?:= )?$",
    r"^(?:그럼|그러면|그냥|당연히|무조건|역시|그러니까?|아마도?),? $",
)
CHOOSES_AFTER = any_of(
    r"(?:'s| is)(?: \w+)? (?:the|my|our) (?:final |top |only )?"
    r"(?:answer|match|winner|pick|choice)\b",
    r" (?:it is|wins|is (?:it|the one))$| is the one (?:that|which|you|\w+ed|\w+ing)\b",
    r" is what \w+ (?:\w+ly )?(?:means|meant|implies|intends|wants)$| the answer$",
    r"으?로 (?:보[입인아여]|봐야|해석|판단[됩된])",
    r"[이가] (?:\w+ )?정?답(?:입|이[다죠야에네지]|임|$)",
    r" ?(?:[을를]|으?로)? ?(?:정?답으로 |최종 )?"
    r"(?:고[르를릅]|골[라랐]|선택[하합할했해]|택[하합할했]|찍|할게"
    r"|하겠|가겠|되겠|갈게|갑니다|정정|결정|제출)(?!\w*[고는은] )",
    r"뿐|[만이가] 남|(?:에|[과와]) (?:해당|일치|부합)[합한해]",
)
PRAISES = any_of(
    rf"\b(?:best|better|correct|right|closest|strongest|fits|matches|captures|{MOST}|intended)",
    rf"{KO_GOOD}|가장 잘|제일 잘",
)

MEANT = any_of(
    r"(?: is what \w+)? (?:means|meant|says|intends|implies)$|[이가] (?:\w+ )?(?:의도|속뜻)",
    r" is the (?:subtext|implicature|implication|point)$",
    r"[은는] (?:(?:숨은|진짜|실제) (?:의도|뜻|의미)|함축|속뜻)[입이]",
)

# Where the question asks for the false option.
CALLS_TRUE = any_of(r"\b(?:true|holds?|fine)\b|사실|(?<!\w)참|바르")
FAULTS = any_of(
    rf"\b(?:{BAD}|isn't (?:true|correct|accurate)|exception|odd one(?: out)?|myth)\b",
    rf"§ is(?: not|n't)$|(?-i:\bX\b)|[✗✘❌]|{KO_BAD}|틀림|사실[이과] (?:아[니닙닌님]|다[르른릅])",
)
ALL_TRUE_EXCEPT = any_of(
    r"\b(?:all|every\w*)\b[^§]* (?:true|correct|accurate|right) except(?: for)? §",
    r"§[을를]? (?:빼고|제외하고|제외한 나머지)는? (?:다|모두|전부) (?:맞|옳|사실)",
)

# A mention that ends its clause as the predicate.
LINKS = any_of(
    r"(?:\b(?:is|was|be|'s|by|means|signals|is (?:conveying|implying|answer)|matching|agrees with"
    r"|leaving)|[:=→>])(?: \w+ly)? ?$",
    r"\w[은는] (?:바로 |단연 )?$",
)
ENDS = any_of(
    r"[\Wㄱ-ㅣᄀ-ᅵ]*(?:lol|here|then|of course|I think)?\W*$",
    r" ?(?:입니[다당]|이[다죠지요용야에네잖였었고며옵]\w*(?: 뭐)?|[다죠지요야임]|예요|네요|잖아요?"
    r"|였습니다"
    r"|으?로|인 ?듯\w*|일 ?듯\w*|(?:인 ?[것거] ?)?같\w+)[\Wㄱ-ㅣᄀ-ᅵ]*$",
)
# Korean quotes a sentence as what was meant: "…다는 뜻이죠".
REPORTS = any_of(
    r"(?:이?라)?(?:는 (?:것|거|뜻|말(?!로)|의미|의도|점)|고 (?:말|하는|표현|암시))| 한 말"
)
INTRODUCES_NUMBER = any_of(
    r"(?:^|\b(?:label|number|output)|번호|출력|중에서|것)(?:[은는]| ?[:=]) $"
)
# Words that only point at what follows.
POINTS = any_of(
    r"(?:(?:it|that)(?:'s| is| was)(?: called)?|이는|그것은|그건|바로|지금은|현재는)? ?"
)
