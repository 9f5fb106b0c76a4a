"""A criterion on which errors are marked in an answer's text, each with a label and a severity."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from math import fsum
from typing import Any, NotRequired, TypedDict

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.criteria.base import (
    NONE,
    ControlChoice,
    CriterionType,
    Expectation,
    Numbers,
    PlacedError,
    folded,
    is_none,
)
from evaluation.criteria.label_menu import label_menu, menu_choices
from evaluation.criteria.labels import by_spelling, check_choices
from evaluation.models import Answer, Criterion, Rating, Settlement
from evaluation.models.usual_texts import severity_caption, severity_names
from evaluation.text import listed, plain_number, quoted

MOST_SPANS = 500
MOST_SEVERITIES = 9
USUAL_SEVERITIES = {"minor": 1, "major": 5}
_PLACE = re.compile(r"\s*([0-9]{1,9})\s*[-–]\s*([0-9]{1,9})\b")


class Span(TypedDict):
    """An error. One with no place, such as an omission, has neither `start` nor `end`."""

    #: Code points of the stored text, from 0, with `end` outside.
    start: int | None
    end: int | None
    #: Empty where the criterion has no `choices`, or a file gave none.
    label: str
    severity: str
    #: Only a file can give one.
    comment: NotRequired[str]


class Spans(CriterionType):
    """A value is a list of spans, `in_order`. What is scored is the sum of their penalties."""

    title = gettext_lazy("Error spans")
    settings = ("choices", "severities", "exceptions")
    level = "interval"
    usually_better = Criterion.Better.LOWER
    has_lists = True
    highest_score = None

    @property
    def summary(self) -> str:
        penalties = self.criterion.severities
        weights = (f"{severity_caption(name)} {penalties[name]}" for name in self.severities)
        return _("error spans: %s") % ", ".join(weights)

    @property
    def control(self) -> str:
        return "spans"

    @property
    def severities(self) -> list[str]:
        """Their names, the mildest first."""
        penalties = self.criterion.severities
        return sorted(penalties, key=lambda name: (penalties[name], name))

    @property
    def severity_spellings(self) -> dict[str, str]:
        """Their names, by each folded name or caption that a file may have."""
        return {folded(text): name for text, name in severity_names(self.severities).items()}

    def choices(self) -> list[ControlChoice]:
        return list(menu_choices(label_menu(tuple(self.criterion.choices))))

    def penalty(self, span: Span) -> float:
        label, severity, special = folded(span["label"]), span["severity"], self._exceptions
        usual = special.get((label, ""), self.criterion.severities[severity])
        return float(special.get((label, severity), usual))

    @property
    def bad_answer(self) -> float:
        """The penalty of two errors of the worst severity, or of the worst exception if higher."""
        return float(max([2 * max(self.criterion.severities.values()), *self._exceptions.values()]))

    def total(self, spans: Iterable[Span]) -> float:
        return plain_number(fsum(map(self.penalty, spans)))

    @cached_property
    def _exceptions(self) -> dict[tuple[str, str], float]:
        rules = self.criterion.exceptions
        return {
            (folded(rule["label"]), rule.get("severity", "")): rule["penalty"] for rule in rules
        }

    def number(self, value: list[Span]) -> float:
        return self.total(value)

    def score(self, values: Numbers) -> Numbers:
        return values

    def score_gap(self, gaps: Numbers) -> Numbers:
        return gaps

    def read(self, text: str) -> list[Span] | None:
        """Read `entry`'s form. Whether the spans lie within their text is the caller's to check."""
        with suppress(ValueError, TypeError, RecursionError):
            rows = json.loads(text)
            if isinstance(rows, list) and len(rows) <= MOST_SPANS:
                names = severity_names(self.severities)
                spans = [
                    Span(start=a, end=b, label=c, severity=names.get(d, d)) for a, b, c, d in rows
                ]
                return in_order(spans) if all(map(self._is_valid, spans)) else None
        return None

    def _is_valid(self, span: Span) -> bool:
        start, end = span["start"], span["end"]
        has_place = type(start) is int and type(end) is int and 0 <= start < end
        return (
            (has_place or (start is None and end is None))
            and span["label"] in ("", *self.criterion.choices)
            and span["severity"] in self.criterion.severities
        )

    def parse_entry(self, text: str) -> list[Span] | None:
        return self.read(text)

    def entry(self, value: list[Span]) -> str:
        rows = [[span["start"], span["end"], span["label"], span["severity"]] for span in value]
        return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))

    def write(self, value: list[Span]) -> str:
        """For a settlement, which has one cell. The table `spans` has a row for each."""
        return self.entry(value)

    def say(self, value: list[Span]) -> str:
        kinds = ((severity_caption(span["severity"]), span["label"]) for span in value)
        said = (" ".join(filter(None, kind)) for kind in kinds)
        return "; ".join(said) or _("No errors")

    def refusal(self, text: str) -> str:
        with suppress(ValueError, TypeError, RecursionError):
            labels = [str(label) for _start, _end, label, _severity in json.loads(text)]
            if unknown := [label for label in labels if label not in ("", *self.criterion.choices)]:
                cause = _("%(criterion)s has no label %(label)s. It has %(labels)s")
                return cause % {
                    "criterion": quoted(self.criterion.name),
                    "label": quoted(unknown[0]),
                    "labels": listed(self.criterion.choices) or _("none"),
                }
        cause = _(
            "%(text)s doesn’t fit %(criterion)s, whose errors have the severities %(severities)s"
        )
        names = {"criterion": quoted(self.criterion.name), "severities": listed(self.severities)}
        sentences = [cause % {"text": quoted(text), **names}]
        if labels := self.criterion.choices:
            sentences.append(_("Its labels are %s") % ", ".join(map(quoted, labels)))
        forms = _(
            "An expected rating is none, a place such as 10-15, a severity, a label or its group, "
            "or a place and one of those"
        )
        return ". ".join([*sentences, forms])

    def expectation(self, words: Sequence[str], part: str) -> Expectation | None:
        """Each word is `none`, or has a place such as `10-15`, a label or severity, or both."""
        if not (wanted := [found for word in words if (found := self._wanted(word))]):
            return None
        said = tuple(text for one in wanted for text in one.words)
        return Expectation(said, lambda value: any(one.is_met(value) for one in wanted))

    def _wanted(self, word: str) -> Expectation | None:
        groups = {label: label.partition("/")[0].strip() for label in self.criterion.choices}
        names = by_spelling((*filter(None, groups.values()), *groups, *self.criterion.severities))
        names = self.severity_spellings | names
        if word == NONE or (is_none(word) and folded(word) not in names):
            return Expectation((self.say([]),), lambda value: not value)
        place = _PLACE.match(word)
        rest = folded(word[place.end() :] if place else word)
        if not (rest in names or (place and not rest)):
            return None
        name = names.get(rest, "")

        def matches(span: Span) -> bool:
            start, end = span["start"] or 0, span["end"] or 0
            overlaps = not place or max(start, int(place[1])) < min(end, int(place[2]))
            label = span["label"]
            return overlaps and name in ("", label, groups.get(label), span["severity"])

        def is_met(value: object) -> bool:
            return isinstance(value, list) and any(map(matches, value))

        said = severity_caption(name) or _("An error")
        if place:
            said = PlacedError(said)
            said.start, said.end = int(place[1]), int(place[2])
        return Expectation((said,), is_met)

    def clean_settings(self) -> None:
        criterion = self.criterion
        criterion.severities = criterion.severities or dict(USUAL_SEVERITIES)
        check_choices(criterion.choices)
        check_choices(self.severities, "severities")
        if len(self.severities) > MOST_SEVERITIES:
            raise ValidationError({"severities": _("has more than %s") % MOST_SEVERITIES})
        known = self.severity_spellings
        for rule in criterion.exceptions:
            if (severity := rule.get("severity")) and folded(severity) not in known:
                cause = _("%(text)s is not one of %(words)s")
                words = {"text": quoted(severity), "words": listed(self.severities)}
                raise ValidationError({"exceptions": cause % words})
        criterion.exceptions = [
            {"label": rule["label"]}
            | ({"severity": known[folded(rule["severity"])]} if rule.get("severity") else {})
            | {"penalty": rule["penalty"]}
            for rule in criterion.exceptions
        ]
        if len(self._exceptions) < len(criterion.exceptions):
            raise ValidationError({"exceptions": _("gives one kind of error two penalties")})


def in_order(spans: Iterable[Span]) -> list[Span]:
    """By place, with those that have none last."""
    return sorted(
        spans,
        key=lambda s: (
            s["start"] is None,
            s["start"] or 0,
            s["end"] or 0,
            s["label"],
            s["severity"],
        ),
    )


def moved(spans: Iterable[Span], *, text: str, to: str) -> list[Span]:
    """The same spans in a text that differs only in the white space around it."""
    shift = (len(to) - len(to.lstrip())) - (len(text) - len(text.lstrip()))
    found = []
    for span in spans:
        own = span.copy()
        if span["start"] is not None and span["end"] is not None:
            start, end = max(span["start"] + shift, 0), min(span["end"] + shift, len(to))
            own["start"], own["end"] = (start, end) if start < end else (None, None)
        found.append(own)
    return in_order(found)


def data_for(answer: int, source: Rating | Settlement) -> list[Any] | None:
    """The `data` that an answer takes from a rating of an identical one, whatever its type."""
    if not source.data or not isinstance(source.data[0], dict):
        return source.data  # type: ignore[no-any-return]
    texts = dict(Answer.objects.filter(pk__in=(answer, source.answer_id)).values_list("id", "text"))
    return moved(source.data, text=texts[source.answer_id], to=texts[answer])
