"""Keeping out of a file's answers what is no answer: reasoning, errors and broken-off replies."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from evaluation.asking.formats import has_options
from evaluation.asking.own_names import OwnNameFinder
from evaluation.asking.reasoning import split_reasoning
from evaluation.loading.cells import Row
from evaluation.loading.columns import squeezed
from evaluation.loading.headers import ERROR
from evaluation.loading.summary import Summary
from evaluation.models import Answer, Setup, System
from evaluation.models.finish_reasons import is_broken_off
from evaluation.models.guards import judged_rows
from evaluation.text import listed

# As the SDKs of OpenAI and Anthropic print an error, and as FastChat marks one.
_PRINTED_ERROR = re.compile(r"(?:\w*Error: )?Error code: [45]\d\d - [\[{]|\$ERROR\$\Z", re.I)
_HOLDS_ERROR = re.compile(r"""["']error["']\s*:\s*(?:\{|["']\w)""")
_NO_ERROR = {"", "none", "null", "nan", "na", "false", "no", "0", "00"}
_PLACES_SHOWN = 50
_YOU = re.compile(r"\b(you(?: are|['’]re))\b|\b(your name)\b|당신은|너는", re.IGNORECASE)


def is_printed_error(text: str) -> bool:
    return bool(_PRINTED_ERROR.match(text.strip()))


def names_a_model(prompt: str, system: str) -> bool:
    """Whether a system prompt would give the model away, if the model said it of itself."""
    finder = _finder(system)
    said = _YOU.sub(lambda you: "I am" if you[1] else "My name" if you[2] else "저는", prompt)
    # A persona's name is no model's.
    return any(finder.find(f"I am {name}.", prompt="") for name in finder.find(said, prompt=""))


@lru_cache(maxsize=256)
def _finder(system: str) -> OwnNameFinder:
    return OwnNameFinder(System(name=system))


def with_places(sentence: str, places: Sequence[str]) -> str:
    """Fill in a sentence's `count` and `places`."""
    shown = "; ".join(places[:_PLACES_SHOWN])
    if (more := len(places) - _PLACES_SHOWN) > 0:
        shown = _("%(names)s and %(count)s more") % {"names": shown, "count": f"{more:,}"}
    return sentence % {"count": f"{len(places):,}", "places": shown}


def failed_calls_warning(places: Sequence[str]) -> str:
    warning = _(
        "Warning: calls that ended in an error are no answers, and were left out: "
        "%(count)s (%(places)s)."
    )
    return with_places(warning, places)


def is_failed_call(row: Row) -> bool:
    """Whether the row has an error in the place of a text, or beside an empty one."""
    if text := (row.raw("text") or "").strip():
        return is_printed_error(text)
    around = row.cells.get(row.sheet.parents.get(row.headers["text"], ""), "")
    errors = (cell for header, cell in row.cells.items() if re.fullmatch(ERROR, squeezed(header)))
    return bool(_HOLDS_ERROR.search(around)) or any(squeezed(e) not in _NO_ERROR for e in errors)


def separate_reasoning(fields: dict[str, Any], setup: Setup) -> dict[str, str] | None:
    """Return a reply's `text` and `thinking`, where they change, or None if it holds no answer.

    A choice that is all reasoning stays, as an empty reply. Leaving it out would raise the score.
    """
    if is_broken_off(fields.get("finish_reason", "")):
        return None
    parts = split_reasoning(fields["text"], fields.get("thinking", ""))
    if parts.unfinished and not has_options(setup):
        return None
    if parts.answer == fields["text"]:
        return {}
    return {"text": parts.answer, "thinking": parts.thinking}


def may_be_judged(text: str, stored: Answer | None, *, with_judgments: bool) -> bool:
    """Whether a judgment or a reading may be about exactly this text.

    `with_judgments` says that the text comes with a whole study, as in a bundle.
    """
    if stored:
        is_read = stored.method in (Answer.Method.PERSON, Answer.Method.MODEL)
        return stored.text == text and (is_read or "text" in judged_rows.fixed_fields(stored))
    return with_judgments


class ReplyFilter:
    """Leaves out a file's failed calls, moves reasoning aside, and tells the summary."""

    def __init__(self, summary: Summary, *, in_bundle: bool) -> None:
        self._in_bundle, self._summary = in_bundle, summary
        self._moved = self._kept = 0
        self._left_out: list[str] = []
        self._failed: list[str] = []
        self._reasons: set[str] = set()

    def admit(self, row: Row, fields: dict[str, Any], setup: Setup, stored: Answer | None) -> bool:
        """Move the reasoning within `fields`, and return whether they are an answer to store."""
        if is_failed_call(row) and not may_be_judged(
            fields["text"], stored, with_judgments=self._in_bundle
        ):
            self._failed.append(row.place)
            return False
        changes = separate_reasoning(fields, setup)
        if changes == {}:
            return True
        if may_be_judged(fields["text"], stored, with_judgments=self._in_bundle):
            self._kept += 1
            return True
        if changes is None:
            self._left_out.append(row.place)
            self._reasons.update(filter(is_broken_off, [fields.get("finish_reason", "")]))
            return False
        fields |= changes
        self._moved += 1
        return True

    def report(self) -> None:
        notes, warnings = self._summary.notes, self._summary.warnings
        if self._moved:
            note = _("Answers whose reasoning is kept apart, as thinking: %(count)s")
            notes.append(note % {"count": f"{self._moved:,}"})
        if self._left_out:
            note = _(
                "Warning: replies that were broken off, or whose reasoning never ends, are no "
                "answers, and were left out: %(count)s (%(places)s)."
            )
            warnings.append(with_places(note, self._left_out))
        if self._failed:
            warnings.append(failed_calls_warning(self._failed))
        if self._reasons:
            note = _(
                "Finish reasons that were taken for broken off: %(reasons)s. If those replies are "
                "whole, load the file again and ignore that column."
            )
            notes.append(note % {"reasons": listed(sorted(self._reasons), most=5)})
        if self._kept:
            note = _(
                "Warning: answers that hold reasoning or were broken off, and are kept as they are "
                "because judgments may be about them: %(count)s. The check before inviting mends "
                "those that have none."
            )
            warnings.append(note % {"count": f"{self._kept:,}"})
