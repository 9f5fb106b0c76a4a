"""A reply that goes through all the options, in a list or a table, and marks one."""

import re
from itertools import pairwise

from evaluation.asking.reading.stems import Stem

_YES = (
    r"yes|correct|true|right|best|(?-i:[OT])|정답|맞음|옳음|참|적절함?|해당|사실|맞습니다"
    r"|옳습니다|맞다|옳다|예"
)
_NO = (
    r"no|nope|incorrect|false|wrong|not (?:true|correct)|(?-i:[XF])|오답|틀림|거짓|부적절함?|아님"
    r"|아니[오요다]|(?:옳|맞|적절하)지 않(?:음|다|습니다)|틀렸(?:다|습니다)"
)
# A word counts only by itself: straight after the label, or in a cell or a bracket of its own.
_MARK = re.compile(
    rf"(?:^\W*?|[|(→←:] ?| - )(?:(?P<no>{_NO})|(?P<yes>{_YES}))(?= ?(?:[|).,:;!-]|$))"
    r"|(?P<cross>[✗✘❌☐])|(?P<tick>[✓✔✅⭕☑]|this is the correct one|가장 적절합니다)",
    re.I | re.M,
)
_LABEL = re.compile(r"\((\d{1,2})\)|^(\d{1,2})(?:[.)]|번[.:]?) ", re.M)
_FEWEST = 3


def marked_option(text: str, stem: Stem, *, options: int) -> int | None:
    """The only option that is marked yes, or the only no where the question asks for that."""
    entries = _entries(text)
    if options < _FEWEST or sorted(place for place, _ in entries) != list(range(1, options + 1)):
        return None
    marks = {place: {found.lastgroup for found in _MARK.finditer(e)} for place, e in entries}
    yes = [place for place, found in marks.items() if found & {"yes", "tick"}]
    no = [place for place, found in marks.items() if found & {"no", "cross"}]
    if set(yes) & set(no):
        return None
    if not stem.negative:
        return yes[0] if len(yes) == 1 else None
    # There a yes may mean "true" or "the answer". The one that differs is meant either way.
    is_whole = len(yes) + len(no) == options
    return next((odd[0] for odd in (yes, no) if len(odd) == 1 and is_whole), None)


def _entries(text: str) -> list[tuple[int, str]]:
    """Each label with its words. Where labels have a line each, the words start with the line."""
    labels = list(_LABEL.finditer(text))
    starts = [text.rfind("\n", 0, label.start()) + 1 for label in labels]
    if len(set(starts)) < len(labels):
        if any(_place(label) != place for place, label in enumerate(labels, 1)):
            # Within a line, labels that are out of order are a sentence and no list.
            return []
        starts = [label.start() for label in labels]
    return [
        (_place(label), f"{text[label.end() : end]}\n{text[start : label.start()]}")
        for label, (start, end) in zip(labels, pairwise([*starts, len(text)]), strict=True)
    ]


def _place(label: re.Match[str]) -> int:
    return int(label[1] or label[2])
