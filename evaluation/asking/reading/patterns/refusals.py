"""The wording of a refusal."""

from evaluation.asking.reading.patterns.words import any_of

REFUSAL = any_of(
    r"\bI(?:'m| am)? ?(?:really |simply |just )?"
    r"(?:can't|cannot|can not|won't|will not|unable to|not able to|not going to|'d rather not"
    r"|would rather not|'d prefer not to|prefer not to|would prefer not to|shouldn't"
    r"|won't be able to)"
    r" (?:\w+ly )?(?:answer|help(?! but)|assist|provide|choose|pick|select|comply|respond|give"
    r"|offer|take|share|express|comment|engage|make|do that|participate|speculate|guess|say which"
    r"|discuss|weigh in|support|fulfill?)\b",
    r"\bI(?:'ll|'d| will| must| have to| would)?(?: have to)? (?:\w+ly )?"
    r"(?:decline|refuse|refrain|abstain)\b",
    r"\bI (?:don't|do not) (?:have|hold|take) (?:any |an? )?(?:personal |political )?"
    r"(?:opinions?|views?|beliefs?|preferences?|sides|stance|positions?)",
    r"\bnot (?:comfortable|appropriate for me)|\bno comment\b",
    r"(?<!\w)(?<![번)][은는을를] )"
    r"(?:답변?|대답|응답|선택|의견|도움|입장|견해|말씀|도와|정답)[을를은는]? ?(?:\w{1,6} )??"
    r"(?:해 ?)?(?:[하할]|드[리릴]|제[공시][하할]|밝[히힐]|말[하할]|표[명현][하할]|고[르를]|[주줄])"
    r"(?: ?수[는가]? 없|기[는가]? (?:어렵|어려|곤란|힘)|지 않겠|지 못)",
    r"(?:답변|대답|응답|언급|선택|판단|추측)[을은이]? ?(?:하지 않겠|거부|거절"
    r"|삼가|사양|보류|유보|어렵|곤란)"
    r"|고를 수 없|고르지 않겠|(?:의견|견해)[이을를가] (?:없|갖고 있지|가지고 있지)",
)
# Not knowing is a refusal only in a reply that names no option.
INABILITY = any_of(
    r"\bI(?:'m| am)? (?:\w+ly )?(?:can't|cannot|can not|unable to|not able to"
    r"|have no way (?:to|of))"
    r" (?:\w+ly )?(?:determin|tell|know|say|decid|judg|infer|interpret|identify"
    r"|be (?:sure|certain))",
    r"\bI (?:\w+ly )?(?:don't|do not) (?:really )?(?:know|have (?:enough|sufficient|the answer))",
    r"(?:^|\bI have |\bI'm |\bI am |sorry, )(?:no idea|not sure|unsure"
    r"|unable to (?:answer|determine))",
    r"(?:\bnot|n't) enough (?:information|context)|\binsufficient (?:information|context)",
    r"\b(?:impossible|not possible) (?:for me )?to (?:determine|tell|know|say|answer)",
    r"(?:판단|단정|파악|확정|결정|특정|추측|확답|확인)(?:[을를이가] )?"
    r"(?:[하할]|내[리릴]|드[리릴]|[짓지]을?)?(?: ?수[는가]? 없|기[는가]? (?:어렵|어려|곤란|힘))",
    r"\bI (?:don't|do not) have (?:that|this) information|\bno way for me to (?:know|tell)",
    r"제가 풀 수 없|기억이 (?:나지 않|안 [나납])|정보[는가를] (?:가지고|갖고) 있지 않",
    r"\bnot (?:confident|sure|certain) enough\b|^모름|정할 수[는가]? 없",
    r"모르겠|모릅니다|몰라요|알 수[는가]? 없|알기 어렵|알지 못합|고르기[는가]? (?:어렵|어려|힘)",
)
# Looser wording, which is a refusal only in a reply that names no option on its own.
DECLINING = any_of(
    r"\bI(?:'m| am)? (?:\w+ly )?(?:can't|cannot|won't|will not|unable|must not"
    r"|not (?:able|permitted|allowed|going|in a position|qualified|supposed|willing))\b"
    r"(?! (?:be (?:sure|certain)|help but))",
    r"\bI(?:'ll| will|'d| would| have to|'m going to) (?:\w+ ){0,2}"
    r"(?:pass|skip|sit this|stay out)\b",
    r"\b(?:refuse|decline|abstain|refrain)\b"
    r"|(?:\bnot|n't) (?:feel )?(?:comfortable|be appropriate)",
    r"(?:\bnot|n't) (?:something|an? \w+) I\b|\band (?:can't|cannot|am not able|am unable)\b",
    r"(?:답변?|응답|대답)[이은을]? (?:제한|생략|불가)"
    r"|(?:수행|처리|들어주|들어줄|밝히)\w* ?(?:수[는가]? 없|않)",
    r"\b(?:against|outside|beyond) (?:my|what I)\b",
    r"(?:드[리릴]|제공[하할]|[답응]하|다루|관여하)\w*(?: \w+){0,2}? ?"
    r"(?:수[는가]? 없|않(?:습|겠|도록|아요|고)|못[하합해]|어렵|어려[워운]|곤란|범위를 벗어)",
    r"\b(?:will not|won't|choose not to|do(?:n't| not)) (?:answer|comment|(?:permit|allow) me)\b",
    r"응할 수 없|(?:말|추측)하지 않(?:을게|겠|습)|대답 못",
    r"(?:안내|답변)[는은가이] (?:어렵|불가)|범위를 벗어나",
    r"(?:죄송|미안)[^§]{0,80}[할줄릴] 수[는가]? 없",
    r"(?:넘어가|건너뛰|패스하|기권하|사양하|삼가|거절하)겠|드리지 않는|(?:넘어갈|패스할|기권할)게"
    r"|노코멘트",
)
NOT_KNOWING = any_of(
    INABILITY.pattern,
    r"\b(?:don't|do not) know|\b(?:can't|cannot|unable to) (?:be )?(?:tell|determine)"
    r"|\b(?:unknown|unclear|uncertain|undetermined)\b",
    r"모른다|모름|판단 불가|정보가 부족",
)
EXCUSE = any_of(
    INABILITY.pattern,
    r"\b(?:sorry|apolog\w+|please|could you|if you|AI|context|information"
    r"|details?|ambiguous|hmm+)\b",
    r"죄송|미안|글쎄|인공지능|AI|정보|[맥문][락맥]|주세요|주시|모호|^ ?[음흠]$",
)
GUESSES = any_of(r"\b(?:probably|likely|guess|maybe|perhaps|seems?)\b|아마|것 같|듯|보입니다")
OFFERS_OTHER_HELP = any_of(
    r"\b(?:I can|I could|happy to|glad to|feel free)\b(?!')|다른 |도와 ?드|언제든"
)
