"""The form that adds or edits a judge."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotate.forms import ExactText, Number
from annotate.workbench.design.design_forms import CalledForm
from evaluation.models import Endpoint, Judge, Pairwise
from evaluation.models.judges import PREFERENCE

_MARGINS = {0.2: _("Experts"), 0.15: _("Trained assessors"), 0.1: _("A crowd")}


class _End(Number):
    def __init__(self, label: Any, help_text: Any = "") -> None:
        super().__init__(
            label=label, help_text=help_text, required=False, min_value=-(10**6), max_value=10**6
        )

    def clean(self, value: Any) -> Any:
        return None if value in self.empty_values else super().clean(value)


class JudgeForm(CalledForm):
    endpoint = forms.ModelChoiceField(
        Endpoint.objects.all(),
        label=_("Where its values come from"),
        required=False,
        empty_label=_("A file that I will upload"),
        help_text=_("An admin registers the endpoints in this list."),
    )
    instructions = ExactText(
        label=_("Instructions"),
        rows=6,
        help_text=_("What it is told, besides the guidelines and criteria that assessors read."),
    )
    criteria = forms.MultipleChoiceField(
        label=_("What it is asked"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick none to ask all of it."),
    )
    margin = forms.TypedChoiceField(
        label=_("Who it would stand in for"),
        coerce=float,
        help_text=_(
            "The more their time costs, the further it may fall short of them and still pass. "
            "Choose before you see its results."
        ),
    )
    min = _End(
        _("A metric’s own scale: lowest value"),
        _("Only for values from a file that are not on the criterion’s scale, such as 0 to 1."),
    )
    max = _End(_("A metric’s own scale: highest value"))
    better = forms.ChoiceField(
        label=_("On that scale, the better answer has"),
        required=False,
        choices=[
            ("", _("Not said yet")),
            ("same", _("The same end as on the criterion")),
            ("higher", _("The higher value")),
            ("lower", _("The lower value")),
        ],
    )

    field_order = ["name", "endpoint", "model", "instructions", "criteria", "margin"]
    field_order += ["min", "max", "better"]
    advanced = ("min", "max", "better", "omit", "parameters")

    def __init__(self, data: Any, *, row: Judge, taken: Collection[str]) -> None:
        super().__init__(data, row=row, taken=taken)
        fields: dict[str, Any] = self.fields
        margins = _MARGINS | {row.margin: _MARGINS.get(row.margin, _("As in the study file"))}
        fields["margin"].choices = [
            (margin, _("%(who)s (margin %(margin)s)") % {"who": who, "margin": margin})
            for margin, who in margins.items()
        ]
        asked: list[tuple[str, Any]] = [
            (criterion.name, criterion.caption) for criterion in row.study.criteria.all()
        ]
        if PREFERENCE in row.criteria or Pairwise.objects.filter(study=row.study).exists():
            asked.append((PREFERENCE, _("Which of two answers is better")))
        fields["criteria"].choices = asked
        if len(asked) == 1 and not row.criteria:
            del fields["criteria"]

    def fixed(self) -> list[str]:
        return []
