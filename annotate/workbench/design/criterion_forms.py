"""The form of a criterion: one for each type, with only that type's fields."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from annotate.forms import ExactText, Line, Lines, Number, validator_from
from annotate.workbench.design.design_forms import PartForm, checkbox
from evaluation.criteria import type_of
from evaluation.criteria.base import folded
from evaluation.criteria.spans import USUAL_SEVERITIES, Spans
from evaluation.criteria.yes_no import NO, YES
from evaluation.errors import InputError
from evaluation.models import Criterion
from evaluation.models.design import MOST_SCALE_STEPS
from evaluation.models.guards import judged_rows
from evaluation.studies.design.criterion_settings import with_section
from evaluation.studies.design.study_file import CriterionSection, read_design
from evaluation.studies.design.study_file_values import LEAST_STEP, MOST_PENALTY, MOST_POINTS
from evaluation.text import clean_name, decimal_number, plain_number, quoted

_MOST_LABELS_OFFERED = 11
_MOST_ROWS = 24
_FIXED = _("This is fixed, because assessors have rated with it.")


def _better(
    usual: Any,
    higher: Any,
    lower: Any,
) -> forms.ChoiceField:
    """Left alone it stays empty, so that nobody is taken to have said which."""
    return forms.ChoiceField(
        label=_("Which is better"),
        required=False,
        choices=[("", usual), (Criterion.Better.HIGHER, higher), (Criterion.Better.LOWER, lower)],
        help_text=_("Systems are ranked by this."),
    )


class CriterionForm(PartForm):
    """The fields of every type. `row` is the stored criterion, or an unsaved one to start from."""

    title = Line(
        label=_("Title"),
        required=False,
        help_text=_("Pages show it in place of the name. Files keep to the name."),
    )
    description = ExactText(
        label=_("What it asks"), rows=2, help_text=_("Assessors see this with each answer.")
    )
    better = _better(_("As usual: a higher score"), _("A higher score"), _("A lower score"))

    advanced: tuple[str, ...] = ("title", "better")
    can_rename = True
    #: For the Design page, by whether lower is better.
    directions = {False: _("higher is better"), True: _("lower is better")}

    def __init__(
        self, data: Any, *, row: Criterion, type_name: str, taken: Collection[str], prefix: str = ""
    ) -> None:
        self.stored, self.type_name, self.prefix = row, type_name, prefix or None
        if type_name != row.type:
            kept = {name: getattr(row, name) for name in ("pk", "name", "title", "description")}
            row = Criterion(type=type_name, **kept)
        super().__init__(data, row=row, taken=taken)
        for name in self.fields.keys() - {"name"}:
            if self.fields[name].disabled:
                self.fields[name].help_text = _FIXED
        # What has been set is not folded away.
        self.advanced = tuple(
            name for name in self.advanced if getattr(row, name) == getattr(Criterion(), name)
        )
        needed = {"description": 2 + len(row.description) // 90, "choices": len(row.choices) + 1}
        for name in needed.keys() & self.fields.keys():
            box = self.fields[name].widget.attrs
            box["rows"] = max(box["rows"], min(needed[name], _MOST_ROWS))

    def start(self, row: Criterion) -> dict[str, Any]:
        return {name: getattr(row, name, "") for name in self.base_fields}

    def fixed(self) -> list[str]:
        return judged_rows.fixed_fields(self.stored)

    def changes(self) -> dict[str, Any]:
        """A new criterion, or one of a new type, takes all that the page shows."""
        if self.stored.pk and self.type_name == self.stored.type:
            return super().changes()
        kept = {"title", "description"}.difference(self.changed_data) if self.stored.pk else ()
        shown = {name: self.cleaned_data[name] for name in self.fields if name not in kept}
        return {"type": self.type_name} | shown

    def clean(self) -> None:
        super().clean()
        seen = self.data.get(self.add_prefix("stored_type"), self.stored.type)
        if self.stored.type not in (seen, self.type_name):
            cause = _(
                "Someone changed this after you opened the page, so nothing was saved. "
                "Send it again to store what is here. They made it: %s"
            )
            self.add_error(None, cause % type_of(self.stored).title)
        self.check_fields()
        if not self.errors:
            try:
                judged_rows.check_change(with_section(self.stored, self._read_section()))
            except ValidationError as error:
                self.refuse(error)
            except InputError as error:
                self.add_error(None, str(error))

    def _read_section(self) -> CriterionSection:
        name = self.cleaned_data["name"]
        return read_design({"criteria": {name: self.section()}}).criteria[name]

    def check_fields(self) -> None:
        """Check those that depend on each other, where the study file's words wouldn't do."""


class ScaleForm(CriterionForm):
    description = ExactText(
        label=_("What it asks"), rows=2, help_text=_("Assessors see this beside the scale.")
    )
    min = Number(label=_("Lowest point"), min_value=-MOST_POINTS, max_value=MOST_POINTS)
    max = Number(
        label=_("Highest point"),
        min_value=-MOST_POINTS,
        max_value=MOST_POINTS,
        help_text=_("The ends are fixed once somebody has rated at the desk."),
    )
    step = Number(
        label=_("Step from one point to the next"),
        min_value=LEAST_STEP,
        max_value=MOST_POINTS,
        help_text=_("0.5 allows half points."),
    )
    labels = Lines(
        label=_("Words for the points"),
        rows=6,
        help_text=_("A line for each point that has words, as in: 1 = Misses the point"),
    )

    field_order = ["name", "title", "description", "min", "max", "step", "labels"]
    advanced = ("title", "step", "better")

    def start(self, row: Criterion) -> dict[str, Any]:
        few = len(row.points) <= _MOST_LABELS_OFFERED
        points = [p for p in row.points if few or str(p) in row.labels]
        lines = [f"{p} = {' '.join(row.labels.get(str(p), '').split())}" for p in points]
        return super().start(row) | {"labels": lines}

    def clean_labels(self) -> dict[str, str]:
        labels: dict[str, str] = {}
        for line in self.cleaned_data["labels"]:
            found = re.fullmatch(r"(.+?)\s*[=:]\s*(.*)", line)
            if not found or (point := decimal_number(found[1])) is None or str(point) in labels:
                cause = _(
                    "Start each line with a point of its own and =. This one doesn’t: %(line)s"
                )
                raise ValidationError(cause, params={"line": line})
            labels[str(point)] = found[2]
        return {point: label for point, label in labels.items() if label}

    def check_fields(self) -> None:
        if not (values := self.cleaned_data).keys() >= {"min", "max", "step"}:
            return
        scale = Criterion(min=values["min"], max=values["max"], step=values["step"])
        if (
            not 0
            < (steps := plain_number((scale.max - scale.min) / scale.step))
            <= MOST_SCALE_STEPS
        ):
            cause = _("It must be above the lowest, by %(step)s to %(most)s.")
            most = plain_number(MOST_SCALE_STEPS * scale.step)
            self.add_error("max", cause % {"step": scale.step, "most": most})
        elif steps % 1 == 0:
            off = [point for point in values.get("labels", ()) if float(point) not in scale.points]
            if off:
                self.add_error("labels", _("%s is not on the scale.") % off[0])


class YesNoForm(CriterionForm):
    better = _better(_("As usual: yes"), _("Yes"), _("No"))
    yes = Line(
        label=_("Another word for “Yes”"),
        required=False,
        help_text=_("Assessors see it on the button. The score is the share of these."),
    )
    no = Line(label=_("Another word for “No”"), required=False)

    advanced = ("title",)
    directions = {False: _("yes is better"), True: _("no is better")}

    def start(self, row: Criterion) -> dict[str, Any]:
        return super().start(row) | dict(row.labels)

    def section(self) -> dict[str, Any]:
        section = super().section()
        if words := {name: section.pop(name) for name in (YES, NO) if name in section}:
            section["labels"] = self.row.labels | words
        return section

    def refuse(self, error: ValidationError) -> None:
        word = NO if NO in self.changed_data else YES
        at_fields = {word if n == "labels" else n: found for n, found in error.error_dict.items()}
        super().refuse(ValidationError(at_fields))


class _Names(Lines):
    """Short texts that rows are matched by, one on each line."""

    def clean(self, value: Any) -> list[str]:
        return [_name(line) for line in super().clean(value)]


class LabelsForm(CriterionForm):
    choices = _Names(
        label=_("Labels to choose from"),
        rows=6,
        help_text=_("One on each line. Results give each label’s share, and no score."),
    )
    multiple = checkbox(_("An answer can get several of them, or none"))
    better = None  # type: ignore[assignment]

    advanced = ("title",)


class SpansForm(CriterionForm):
    choices = _Names(
        label=_("Kinds of error"),
        help_text=_("One on each line. If there are none, an error gets only a severity."),
    )
    severities = Lines(
        label=_("Severities"),
        help_text=_(
            "A line for each, with its penalty, as in: minor = 1. "
            "An answer’s score is the sum of its errors’ penalties."
        ),
    )
    exceptions = Lines(
        label=_("Kinds of error with another penalty"),
        help_text=_(
            "A line for each, as in: Punctuation, minor = 0.1. "
            "A line without a severity holds for all of them."
        ),
    )
    better = _better(_("As usual: a lower score"), _("A higher score"), _("A lower score"))

    field_order = ["name", "title", "description", "choices", "severities", "exceptions"]
    advanced = ("title", "exceptions", "better")

    def start(self, row: Criterion) -> dict[str, Any]:
        penalties = row.severities or USUAL_SEVERITIES
        names = Spans(Criterion(severities=penalties)).severities
        return super().start(row) | {
            "severities": [f"{name} = {penalties[name]}" for name in names],
            "exceptions": [exception_line(rule) for rule in row.exceptions],
        }

    def clean_severities(self) -> dict[str, float]:
        severities: dict[str, float] = {}
        for name, penalty in map(_with_penalty, self.cleaned_data["severities"]):
            if name in severities:
                raise ValidationError(_("has %s twice") % quoted(name))
            severities[name] = penalty
        if not severities:
            raise ValidationError(_("Name at least one, as in: minor = 1"))
        return severities

    def clean_exceptions(self) -> list[dict[str, Any]]:
        if self.has_error("choices") or self.has_error("severities"):
            return []
        # A study file may give a penalty to a label that only files bring.
        unlisted = {rule["label"] for rule in self.row.exceptions} - set(self.row.choices)
        labels = {folded(label): label for label in (*unlisted, *self.cleaned_data["choices"])}
        severities = {folded(name): name for name in self.cleaned_data["severities"]}
        return [_exception(line, labels, severities) for line in self.cleaned_data["exceptions"]]


def exception_line(rule: Mapping[str, Any]) -> str:
    return f"{', '.join(filter(None, (rule['label'], rule.get('severity'))))} = {rule['penalty']}"


def _exception(line: str, labels: dict[str, str], severities: dict[str, str]) -> dict[str, Any]:
    """Read an `exception_line`. The labels and severities are by their folded spelling."""
    words, penalty = _with_penalty(line)
    if folded(words) in labels:
        return {"label": labels[folded(words)], "penalty": penalty}
    # Either may hold a comma itself.
    for comma in re.finditer(",", words):
        label, severity = folded(words[: comma.start()]), folded(words[comma.end() :])
        if label in labels and severity in severities:
            return {"label": labels[label], "severity": severities[severity], "penalty": penalty}
    cause = _("%s is not one of the kinds of error above, alone or with a comma and a severity.")
    raise ValidationError(cause % quoted(words))


def _with_penalty(line: str) -> tuple[str, float]:
    found = re.fullmatch(r"(.*[^\s=:])\s*[=:]([^=:]*)", line)
    if not found or (penalty := decimal_number(found[2])) is None:
        cause = _("End each line with = and a number. This one doesn’t: %s")
        raise ValidationError(cause % line)
    if not 0 <= penalty <= MOST_PENALTY:
        cause = _("A penalty counts against the answer, and is from 0 to %(most)s: %(line)s")
        raise ValidationError(cause % {"most": MOST_PENALTY, "line": line})
    return _name(found[1]), penalty


def _name(text: str) -> str:
    validator_from(clean_name)(text)
    return clean_name(text)


#: By type. One that isn't here has only the fields of every type.
FORMS: dict[str, type[CriterionForm]] = {
    "scale": ScaleForm,
    "yes_no": YesNoForm,
    "labels": LabelsForm,
    "spans": SpansForm,
}
