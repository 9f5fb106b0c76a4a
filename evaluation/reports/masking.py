"""Finding people's names in free text, and taking them out."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

#: The same for everyone. A pseudonym in a sentence would often tell whose it is.
MASK = "[name]"

_KOREAN_NAME = re.compile("[가-힣]{3,4}")
_ROLES = frozenset(("admin", "annotator", "assessor", "lead", "rater", "평가자", "책임자"))
# Its runs of letters, such as "bad" or "face", are nobody's name.
_PANEL_ID = re.compile(r"(anon-)?(?=.*\d)[0-9a-f-]{12,}")
_LATIN = "A-Za-zÀ-ɏ"
# A name of this length is found inside other words too, as in an address.
_DISTINCTIVE = 6


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        whole = {name for name in names if _could_be_a_name(name)}
        whole |= set(map(_unaccented, whole))
        self._whole = _pattern(whole)
        self._any_part = _pattern(whole | {part for name in whole for part in _parts(name)})

    def occur_in(self, value: object) -> bool:
        """Whether a whole name is in a text, or in a list or dict of texts."""
        if isinstance(value, dict):
            return self.occur_in(list(value.values()))
        if isinstance(value, list):
            return any(map(self.occur_in, value))
        return isinstance(value, str) and bool(self._whole.search(_composed(value)))

    def mask(self, value: Any) -> Any:
        """A text, or a list or dict of texts, without the names or their parts."""
        if isinstance(value, dict):
            return {key: self.mask(part) for key, part in value.items()}
        if isinstance(value, list):
            return [self.mask(part) for part in value]
        if not isinstance(value, str):
            return value
        masked, found = self._any_part.subn(MASK, _composed(value))
        return masked if found else value

    def mask_apart(self, values: Iterable[str]) -> dict[str, str]:
        """Each value's masked form, numbered where two would otherwise become one."""
        forms = {value: self.mask(value) for value in values}
        taken = {value for value, form in forms.items() if form == value}
        for value, stem in forms.items():
            number = 1
            while stem != value and forms[value] in taken:
                number += 1
                forms[value] = f"{stem} {number}"
            taken.add(forms[value])
        return forms


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _unaccented(name: str) -> str:
    """As a colleague with another keyboard would type it."""
    return _composed(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)))


def _could_be_a_name(text: str) -> bool:
    """An assessor called 7 or B is in every text, and gives nobody away."""
    return len(text) > 1 and any(map(str.isalpha, text))


def _parts(name: str) -> Iterator[str]:
    if _PANEL_ID.fullmatch(name):
        return iter(())
    words = re.findall(r"[^\W\d_]+", name.partition("@")[0])
    # A Korean name is written as one word, and colleagues leave out its first syllable.
    given = [word[-2:] for word in words if _KOREAN_NAME.fullmatch(word) and word not in _ROLES]
    return (part for part in (*words, *given) if len(part) > 1 and part.lower() not in _ROLES)


def _pattern(names: set[str]) -> re.Pattern[str]:
    # Korean particles follow a name with no space, so only Latin letters can hide one.
    short = {n for n in names if len(n) < _DISTINCTIVE and re.search(f"[{_LATIN}]", n)}
    anywhere, alone = (_any_of(list(map(_steps, group))) for group in (names - short, short))
    return re.compile(f"{anywhere}|(?<![{_LATIN}]){alone}(?![{_LATIN}])", re.IGNORECASE)


def _steps(name: str) -> list[str]:
    letters = (c.lower() if len(c.lower()) == 1 else c for c in " ".join(name.split()))
    return [r"[\s._-]*" if letter == " " else re.escape(letter) for letter in letters]


def _any_of(names: list[list[str]]) -> str:
    """As a tree of shared beginnings, so that a crowd's names are found as fast as a team's."""
    rests = defaultdict(list)
    for steps in filter(None, names):
        rests[steps[0]].append(steps[1:])
    # The empty branch comes last, so the longest name wins.
    branches = [step + _any_of(rests[step]) for step in sorted(rests)] + [""] * ([] in names)
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches) or '(?!)'})"
