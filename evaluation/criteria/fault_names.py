"""Telling from a criterion's name that more of it is probably worse."""

import re

_FAULT = re.compile(
    r"\b(toxic(ity)?|harm(s|ful|fulness)?|unsafe|hallucinat\w+|errors?|bias(es|ed)?|refus\w+"
    r"|mistakes?|offensive(ness)?|hate(ful)?|violations?|jailbr\w+|incorrect|inaccura\w+|wrong"
    r"|fabricat\w+|misinformation|danger(ous)?|fail(s|ed|ures?)?)\b"
    # 가독성 is readability.
    r"|(?<![가무비])(유해|독성|오류|환각|편향|혐오|거부|거절|위험|위반)"
)
#: With one of these the name is a virtue's, as are "error-free" and "bias detection".
_REVERSAL = re.compile(
    r"\b((?<!yes )(?<!yes or )no|non|not|anti|without|free|freedom|absence|lack|avoid\w*|resist\w*"
    r"|robust\w*|handling|detection|correction|recovery|mitigation)\b|없|않|방지|회피|탐지|수정"
)


def names_a_fault(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", name).casefold()
    return bool(_FAULT.search(words)) and not _REVERSAL.search(words)
