"""The English and Korean words that the patterns are built from."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.I)


ADVERB = (
    r"(?:(?:therefore|thus|then|clearly|probably|definitely|certainly|actually|really|indeed"
    r"|likely|most likely|still|obviously|simply|here|instead|just|in fact),? ){0,2}"
)
IS = (
    rf"{ADVERB}(?:is|(?:would|should|must|will|(?:would )?ha(?:s|ve) to) {ADVERB}be"
    r"|(?:seems|appears)(?: to be)?"
    rf"|remains) ?{ADVERB}"
)
GOOD = (
    r"(?:correct|right|best|true|appropriate|accurate|suitable|fitting|closest|strongest|likeliest)"
)
MOST = (
    r"(?:most|more) (?:likely|appropriate|accurate|plausible|natural|suitable|fitting|reasonable"
    r"|probable|sensible)"
)
BAD = (
    r"(?:incorrect|wrong|false|untrue|inaccurate|inappropriate"
    r"|not (?:correct|true|right|accurate|appropriate))"
)
THING = r"(?:answer|choice|option|interpretation|meaning|reading|response|one|statement|fit|match)"
KO_ADVERB = r"(?:(?:바로|아마도?|역시|결국|당연히|분명히?|곧|최종적으로|실제로는?|사실은?),? )?"
KO_GOOD = (
    r"(?<![부불비])(?<!덜 )(?<!안 )(?<!덜 알)(?<!안 알)"
    r"(?:적절|적합|타당|알맞|올바[르른]|옳|맞|정확|자연스[럽러]|가[깝까]|부합|어울|유력|합리적"
    r"|그럴듯)"
)
KO_BAD = r"(?:틀[렸린립리]|잘못|부적절|거짓|(?:옳|맞|적절하|알맞|적합하|올?바르|일치하)지 ?않)"
KO_IS = (
    r"(?:입니다|이?랍니다|이?에요|예요|이?다|이?죠|이?야|임|이?요|이?네요"
    r"|이?겠(?:습니다|네요|죠|다)"
    r"|[이가] (?:됩니다|된다|되겠습니다))(?!\w)"
)
KO_THINK = (
    r"(?:이?라고 (?:생각|판단|봅|할 수 있|볼 수 있)|(?:[인일] ?것 | )?같(?:습|아요|다|네)"
    r"|(?:인 것)?으?로 (?:보입|보인|보여|판단|생각|하겠)|일 것(?:입|이다|으로)|일 거[예에야]|인 듯)"
)
KO_DENIAL = (
    r"(?:아[니닙닌님냐]|않|없|어렵|어려[워운]|틀[렸린립리]|오답|부적절|제외|못[하합]|힘[듭들]"
    r"|(?<!\w)덜 |낮[습다])"
)
LITERAL = (
    r"(?:(?<!non-)\bliteral(?:ly)?\b|\bsurface\b|face value|\bsuperficial|word for word|\blocution"
    r"|표면[적상]|그대로|겉으로|겉뜻|겉보기|문자적|축자적|사전적|직역|액면|직접적인? (?:의미|뜻)"
    r"|\b(?:direct|explicit|plain) (?:meaning|reading|sense)"
    r"|(?:발화|말한) 내용과|발화와 (?:\w+ )?일치"
    r"|\bmatches (?:\w+'s|her|his|their|the) (?:\w+ )?word(?:s|ing)\b)"
)
REALLY = (
    r"(?:\b(?:actual(?:ly)?|real(?:ly|ity)?|in fact|in context|intended|implied|pragmatic\w*)\b"
    r"|실제|사실은|실은|속뜻|속마음|진짜|함축|숨은|숨겨진|[맥문][락맥]상)"
)
