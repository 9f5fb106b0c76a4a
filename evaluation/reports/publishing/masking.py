"""Finding people's names in free text, and taking them out."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from evaluation.reports.publishing.name_or_word import LATIN, is_name

#: The same for everyone. A pseudonym in a sentence would often tell whose it is.
MASK = "[name]"

_KOREAN_NAME = re.compile("[가-힣]{3,4}")
_ROLES = {
    *("admin", "annotator", "assessor", "expert", "lead", "rater", "reviewer", "user", "visitor"),
    *("coder", "evaluator", "labeler", "labeller", "participant", "respondent", "simulated"),
    *("speaker", "student", "subject", "teacher", "tester", "worker", "작업자", "주석자", "학생"),
    *("검토자", "관리자", "연구원", "연구자", "응답자"),
    *("전문가", "참가자", "참여자", "책임자", "평가자"),
}
# Its runs of letters, such as "bad" or "face", are nobody's name.
_PANEL_ID = re.compile(r"(anon-)?(?=.*\d)[0-9a-f-]{12,}")
_LONG_NUMBER = 5
_JSON_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt])+")
_MAILBOX = re.compile(rf"(?<![{LATIN}\d._+-])[{LATIN}\d._+-]+(?=@\w)")


class NameMasker:
    def __init__(self, names: Iterable[str]) -> None:
        whole = {name for name in names if _could_be_a_name(name)}
        whole |= set(map(_unaccented, whole))
        parts = {part for name in whole for part in _parts(name)}
        self._as_invited = whole | set(filter(str.isupper, parts))
        self._whole, self._any_part = _pattern(whole), _pattern(whole | parts)

    def occur_in(self, value: object) -> bool:
        """Whether a whole name is in a text, or in a list or dict of texts."""
        if isinstance(value, dict):
            return self.occur_in(list(value.values()))
        if isinstance(value, list):
            return any(map(self.occur_in, value))
        if not isinstance(value, str):
            return False
        # A tool's arguments and results are JSON within a text.
        forms = {value, _JSON_ESCAPE.sub(lambda found: json.loads(f'"{found[0]}"'), value)}
        return any(any(self._find(self._whole, _composed(form), True)) for form in forms)

    def mask(self, value: Any, *, in_wording: bool = False) -> Any:
        """A text, or a list or dict of texts, without the names or their parts.

        Where a name may be an ordinary word, a remark loses it, and a study's wording keeps it.
        """
        if isinstance(value, dict):
            return {key: self.mask(part, in_wording=in_wording) for key, part in value.items()}
        if isinstance(value, list):
            return [self.mask(part, in_wording=in_wording) for part in value]
        if not isinstance(value, str):
            return value
        composed = _composed(value)
        text = _MAILBOX.sub(lambda box: MASK if self._any_part.search(box[0]) else box[0], composed)
        names = self._find(self._any_part, text, in_wording)
        cuts = [0, *(place for found in names for place in found.span()), len(text)]
        masked = MASK.join(text[a:b] for a, b in zip(cuts[::2], cuts[1::2], strict=True))
        return value if masked == composed else masked

    def _find(self, names: re.Pattern[str], text: str, in_wording: bool) -> Iterator[re.Match[str]]:
        start = 0
        while found := names.search(text, start):
            start = found.start() + 1
            # In "Mina knows", Mina K is no name, but Mina is.
            while found and not is_name(
                found, as_invited=found[0] in self._as_invited, in_wording=in_wording
            ):
                found = names.match(text, found.start(), found.end() - 1)
            if found:
                yield found
                start = found.end()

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
    """Whether it could give someone away. 7, B or Expert is in every text, and can't."""
    shortest = 2 if any(map(str.isalpha, text)) else _LONG_NUMBER
    return len(text) >= shortest and text.lower() not in _ROLES


def _parts(name: str) -> Iterator[str]:
    if _PANEL_ID.fullmatch(name):
        return iter(())
    words = re.findall(r"[^\W\d_]+", name.partition("@")[0])
    # A Korean name is written as one word, and colleagues leave out its first syllable.
    given = [word[-2:] for word in words if _KOREAN_NAME.fullmatch(word) and word not in _ROLES]
    # In Latin letters, its two syllables are written apart, with a hyphen or as one.
    given += [" ".join(pair) for pair in pairwise(words) if all(map(_could_be_a_name, pair))]
    return filter(_could_be_a_name, (*words, *given))


def _pattern(names: set[str]) -> re.Pattern[str]:
    return re.compile(_any_of(list(map(_steps, names))), re.IGNORECASE)


def _steps(name: str) -> list[str]:
    letters = (c.lower() if len(c.lower()) == 1 else c for c in " ".join(re.split(r"[\s-]+", name)))
    return [r"[\s._-]*" if letter == " " else re.escape(letter) for letter in letters]


def _any_of(names: list[list[str]]) -> str:
    """A pattern shaped as a trie, so that a crowd's names are found as fast as a team's."""
    rests = defaultdict(list)
    for steps in filter(None, names):
        rests[steps[0]].append(steps[1:])
    branches = [step + _any_of(rests[step]) for step in sorted(rests)]
    if [] in names:
        # The empty branch comes last, so the longest name wins.
        branches.append("")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches) or '(?!)'})"
