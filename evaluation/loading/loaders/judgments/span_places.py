"""Checking a file's offsets against the stored answers, and naming how else they were counted."""

import re
import unicodedata
from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row, is_missing
from evaluation.loading.columns import IGNORE, column_flag
from evaluation.models import Answer, Study
from evaluation.text import quoted

_FARTHEST = 10**9
_TWO_IN_UTF16 = re.compile("[\U00010000-\U0010ffff]")


class PlaceReader:
    def __init__(self, study: Study) -> None:
        answers = Answer.objects.filter(unit__study=study)
        self._texts = dict(answers.values_list("id", "text"))
        self._with_reasoning = set(answers.exclude(thinking="").values_list("id", flat=True))
        #: By warning, the first row whose offsets nothing confirms, and that it may apply to.
        self._doubts: dict[str, Row] = {}

    def text(self, answer: int) -> str:
        return self._texts[answer]

    def read(self, row: Row, answer: int) -> tuple[int, int] | None:
        """The row's `start` and `end`, unless it has neither."""
        start, end = row.integer("start", 0, _FARTHEST), row.integer("end", 0, _FARTHEST)
        text, marked = self._texts[answer], row.text("text")
        if _same(marked, text) and not (start is not None and _same(marked, text[start:end])):
            # The column holds the whole answer.
            marked = ""
        if start is None and end is None:
            if marked.strip() and not is_missing(marked):
                cause = _("has no start and end. Give them, or empty it if the error has no place")
                raise row.error("text", cause, flag=column_flag(IGNORE, row.headers["text"]))
            return None
        if start is None or end is None:
            cause = _("is empty. An error has a start and an end, or neither if it has no place")
            raise row.error("start" if start is None else "end", cause)
        if not (start < end <= len(text)) or (marked and not _same(marked, text[start:end])):
            column, cause = _misfit(text, start, end, marked)
            why = _miscount(text, start, end, marked, has_reasoning=answer in self._with_reasoning)
            raise row.error(column, f"{cause}. {why}")
        if not marked:
            self._doubt(row, answer, end)
        return start, end

    def _doubt(self, row: Row, answer: int, end: int) -> None:
        if _TWO_IN_UTF16.search(self._texts[answer], 0, end):
            self._doubts.setdefault("utf-16", row)
        if answer in self._with_reasoning:
            self._doubts.setdefault("reasoning", row)

    def warnings(self) -> list[str]:
        warnings = {
            "utf-16": _(
                "Warning: an emoji counts as one character, as in %(place)s, but some tools count "
                "it as two. To have the offsets checked, give the marked words in a column text."
            ),
            "reasoning": _(
                "Warning: offsets count in an answer without its reasoning, as in %(place)s. "
                "To have them checked, give the marked words in a column text."
            ),
        }
        return [warnings[kind] % {"place": row.place} for kind, row in self._doubts.items()]


def _same(one: str, other: str) -> bool:
    """Whether they are the same but for white space, which spreadsheets and editors change."""
    return one.split() == other.split()


def _misfit(text: str, start: int, end: int, marked: str) -> tuple[str, str]:
    """The column that is at fault, and how."""
    words = {"start": start, "end": end, "length": len(text)}
    if end <= start:
        return "end", _("%(end)s must be above the start, %(start)s") % words
    if end > len(text):
        return "end", _("%(end)s is past the answer’s end, at %(length)s") % words
    cause = _("is %(marked)s, but from %(start)s to %(end)s the answer has %(found)s")
    return "text", cause % {**words, "marked": quoted(marked), "found": quoted(text[start:end])}


def _miscount(text: str, start: int, end: int, marked: str, *, has_reasoning: bool) -> str:
    """How the file seems to have counted, or else how Nunchi does."""
    rule = _("Offsets count Unicode code points from 0, and the end is outside")
    if not marked.strip():
        no_place = _("An error with no place has neither a start nor an end")
        hints = [no_place] if start == end else []
    else:
        # A cut that is right but for white space proves less, so the exact ones come first.
        cuts = list(_other_cuts(text, start, end))
        hints = [why for cut, why in cuts if cut == marked]
        hints += [why for cut, why in cuts if _same(cut, marked)]
    if has_reasoning:
        hints.append(_("The answer is stored without its reasoning, which doesn’t count"))
    if marked.strip() and text.count(marked) == 1:
        place = {"start": (at := text.index(marked)), "end": at + len(marked)}
        hints.append(_("The marked text runs from %(start)s to %(end)s") % place)
    return ". ".join([*hints[:1], rule])


def _other_cuts(text: str, start: int, end: int) -> Iterator[tuple[str, str]]:
    """What the offsets mark if they were counted in another way, with a sentence that names it."""
    in_utf16 = text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le", "replace")
    yield in_utf16, _("The file seems to count UTF-16 units, as JavaScript does")
    yield text.encode()[start:end].decode(errors="replace"), _("The file seems to count bytes")
    yield text[start : end + 1], _("The file’s end seems to be the last marked character")
    for last in (end - 1, end) if start else ():
        yield text[start - 1 : last], _("The file seems to count from 1")
    in_parts = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text)[start:end])
    yield in_parts, _("The file seems to count the parts of Hangul syllables or accented letters")
