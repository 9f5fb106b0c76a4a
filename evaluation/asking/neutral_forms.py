"""One form for the words beside a mask that would tell how the hidden name starts or ends.

A mask reads as a word that starts with a consonant and ends in a vowel: "a […]", "[…]가".
"""

import re
from collections.abc import Iterator

MASK = "[…]"

_OPENING = r"[*_`'\"‘“(\[「『<]{0,6}"
_CLOSING = r"[*_`'\"’”)\]」』>]{0,6}"
#: Up to where a particle would stand. One that follows a gloss in brackets goes by the name too.
_NAME = re.compile(rf"{re.escape(MASK)}{_CLOSING}(?: ?\([^()\n]{{1,40}}\){_CLOSING})?")
_ARTICLE = re.compile(rf"(?<=\b[Aa])[Nn](?= {_OPENING}{re.escape(MASK)})")
_PARTICLE = re.compile(
    "[이은을과아](?=요?(?![가-힣]))|과(?=[는도만의]|같|함께|달리)|이?에(?=요)|이[었어]"
    "|(?P<linking>으(?=로)|이(?=[거고구군나냐네니다던든라란랍랑래며면세셔시신야여예였요자잖죠지]))"
)
_AFTER_A_VOWEL = {"이": "가", "은": "는", "을": "를", "과": "와", "아": "야"}
_AFTER_A_VOWEL |= {"이에": "예", "에": "예", "이었": "였", "이어": "여"}


def telling_forms(text: str) -> Iterator[re.Match[str]]:
    """The letters beside the text's masks that have another form, in order."""
    particles = (_PARTICLE.match(text, name.end()) for name in _NAME.finditer(text))
    return iter(sorted([*_ARTICLE.finditer(text), *filter(None, particles)], key=re.Match.start))


def stand_in(found: re.Match[str]) -> str:
    """What is shown for a match: a telling form's neutral one, and for anything else the mask."""
    if found.re not in (_ARTICLE, _PARTICLE):
        return MASK
    return "" if found.re is _ARTICLE or found["linking"] else _AFTER_A_VOWEL[found[0]]
