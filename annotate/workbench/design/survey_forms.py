"""The forms for a survey, its public link and its background questions."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from annotate.forms import ExactText, Line, Lines, validator_from
from annotate.workbench.design.design_forms import PartForm, SectionForm, checkbox, integer
from evaluation.models import Background, Crowd, Kind, Study, Survey
from evaluation.studies.design.study_file_values import check_address, check_levels, check_strata


class SurveyForm(SectionForm):
    strata = Line(
        label=_("Strata"),
        required=False,
        validators=[validator_from(check_strata)],
        help_text=_("The attributes to cross, as in age+gender. If empty, all are one stratum."),
    )
    per_stratum = integer(_("Opinions for each question in each stratum"), 1, 10**6)
    check_rate = forms.FloatField(
        label=_("Share of checks"),
        min_value=0,
        max_value=0.5,
        help_text=_("From 0 to 0.5. Everyone gets at least the checks that screening needs."),
    )
    ask_understanding = checkbox(_("Ask how well each question was understood"))
    failed_from = integer(_("Failed attention checks that screen someone out"), 1, 1000)
    inconsistent_from = integer(
        _("Paraphrases off their commonest side that screen someone out"), 1, 1000
    )
    least_attention = integer(_("Attention checks that someone must have answered"), 0, 1000)
    least_paraphrases = integer(_("Paraphrases that someone must have answered"), 0, 1000)

    advanced = ("failed_from", "inconsistent_from", "least_attention", "least_paraphrases")

    def __init__(self, data: Any, *, study: Study) -> None:
        survey = Survey.of(study)
        super().__init__(data, initial={name: getattr(survey, name) for name in self.base_fields})


def _address(label: Any, help_text: Any) -> forms.CharField:
    checks = [validator_from(check_address)]
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=1000, validators=checks
    )


class CrowdForm(SectionForm):
    task = forms.ChoiceField(
        label=_("What participants do"),
        choices=[
            (Kind.SURVEY.value, _("Give their opinions")),
            (Kind.COMPARE.value, _("Compare pairs of answers")),
        ],
    )
    per_person = integer(_("Questions for each person, at most"), 1, 10_000, _("Checks included."))
    consent = ExactText(
        label=_("What participants consent to"),
        rows=6,
        help_text=_("Who you are, what is stored and why, and whom to contact. Markdown works."),
    )
    completion_code = Line(label=_("Completion code"), required=False)
    completion_url = _address(_("Address to go to at the end"), _("As a panel gives it to you."))
    full_url = _address(_("Address for those who are turned away"), _("It may stay empty."))
    declined_url = _address(
        _("Address for those who don’t consent"),
        _("If it is empty, those from Prolific are led to their submissions, to return this one."),
    )
    id_parameter = Line(
        label=_("Name of the participant id in the address"),
        help_text=_("Prolific sends PROLIFIC_PID."),
    )
    require_id = checkbox(_("Turn away those who come without an id"))
    joins_per_address = integer(_("Joins from one network in ten minutes, at most"), 1, 10**6)

    advanced = ("id_parameter", "require_id", "joins_per_address")

    def __init__(self, data: Any, *, study: Study) -> None:
        crowd = Crowd.objects.filter(study=study).first() or Crowd()
        super().__init__(data, initial={name: getattr(crowd, name) for name in self.base_fields})


class BackgroundQuestionForm(PartForm):
    name = Line(
        label=_("Name"), help_text=_("The attribute, as in the population table: age, say.")
    )
    question = ExactText(label=_("Question"), rows=2)
    levels = Lines(
        label=_("Levels"),
        rows=6,
        required=True,
        help_text=_(
            "One on each line, as in the population table. To show other words, write: "
            "f = Woman. “Prefer not to answer” is always added."
        ),
    )

    def start(self, row: Background) -> dict[str, Any]:
        lines = [" = ".join(filter(None, (level, row.labels.get(level)))) for level in row.levels]
        return super().start(row) | {"levels": lines}

    def fixed(self) -> list[str]:
        return []

    def clean_levels(self) -> dict[str, str]:
        parts = [line.partition(" = ") for line in self.cleaned_data["levels"]]
        validator_from(check_levels)([level.strip() for level, _sign, _label in parts])
        if len(parts) < 2:
            raise ValidationError(_("needs two levels or more"))
        return {level.strip(): label.strip() for level, _sign, label in parts}

    def section(self) -> dict[str, Any]:
        section = super().section()
        if levels := section.get("levels"):
            section |= {"levels": list(levels), "labels": {k: v for k, v in levels.items() if v}}
        return section
