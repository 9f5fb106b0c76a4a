"""A form for each part of the study file. Each starts from its section, and gives one back."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from annotate.forms import EditForm, ExactText, Line, Lines, validator_from
from annotate.unit_labels import LABELS
from evaluation.models import Answer, Endpoint, Reader, Stopping, Study, System, Unit
from evaluation.models.guards import judged_rows
from evaluation.models.guards.judge_settings import is_seed_fixed
from evaluation.models.usual_texts import setup_caption
from evaluation.studies.design.section_settings import generated_answers
from evaluation.studies.design.study_file import LANGUAGE_TAG
from evaluation.studies.design.study_file_values import check_parameters

_HEADINGS = {
    **{name: LABELS[name] for name in (*Unit.PROMPT, "reference")},
    "answer": _("Answer"),
    "thinking": _("Thinking"),
    "steps": _("Steps"),
    "documents": _("Documents"),
}


def integer(
    label: Any, low: int, high: int, help_text: Any = "", **more: Any
) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=low, max_value=high, help_text=help_text, **more
    )


def checkbox(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class SectionForm(EditForm):
    #: The fields that are folded away at first.
    advanced: tuple[str, ...] = ()

    def section(self) -> dict[str, Any]:
        section = self.changes()
        if "endpoint" in section:
            endpoint = section.pop("endpoint") or Endpoint()
            section |= {"base_url": endpoint.base_url, "key_env": endpoint.key_env}
        return section


class GeneralForm(SectionForm):
    title = Line(
        label=_("Title"),
        required=False,
        help_text=_("Assessors see this, so name no system in it."),
    )
    guidelines = ExactText(
        label=_("Guidelines"),
        rows=6,
        help_text=_("Assessors can always open these. Markdown works."),
    )
    assessors_per_unit = integer(_("Assessors for each unit"), 0, 1000, _("0 turns rating off."))
    show_reference = checkbox(_("Show assessors the reference answer"))
    show_tags = forms.MultipleChoiceField(
        label=_("Show assessors these tags with the unit"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("A unit’s own rubric, for example. Choose none that names a system."),
    )
    show_thinking = checkbox(
        _("Show assessors the thinking that came before an answer"),
        _("This tells them which answers come from reasoning models."),
    )
    mask_names = checkbox(_("Mask the name where an answer names its own model"))
    overlap = forms.FloatField(
        label=_("Overlap"),
        min_value=0,
        max_value=1,
        help_text=_("The share of units, from 0 to 1, that get that many. The rest get one."),
    )
    units_to_rate = integer(
        _("Units to rate"),
        1,
        10**9,
        _("A budget: only so many are judged, drawn by the seed. If empty, all are."),
        required=False,
    )
    language = Line(
        label=_("Language of the units"),
        required=False,
        validators=[
            RegexValidator(LANGUAGE_TAG, _("should be a language tag such as ko or en-GB"))
        ],
        help_text=_("A tag such as ko or en. Browsers pick fonts by it."),
    )
    claim_minutes = integer(_("Minutes that an idle assessor keeps a unit"), 1, 30_000)
    seed = integer(
        _("Seed"), 0, 2**63 - 1, _("Fixes the order of units, the pairs and all resampling.")
    )
    use_settled = checkbox(_("Let settled ratings stand in the scores"))
    release_background = checkbox(
        _("Put each person’s background answers and survey opinions in the release bundle")
    )
    sample = checkbox(_("Say on every page that the data is made up"))
    plain_text = checkbox(
        _("Open answers as raw text"), _("For code, or where an asterisk is not emphasis.")
    )

    def __init__(self, data: Any, *, study: Study, design: dict[str, Any]) -> None:
        """It offers only what the study has something for."""
        super().__init__(data, initial=design)
        self._headings = headings = design["headings"]
        has = _parts_of(study)
        for name, usual in _HEADINGS.items():
            if name in has or name in headings:
                self.fields[f"heading_{name}"] = Line(
                    label=_("Another heading for “%s”") % usual,
                    required=False,
                    initial=headings.get(name, ""),
                )
        fields: dict[str, Any] = self.fields
        tags = {name for tags in study.units.values_list("tags", flat=True) for name in tags}
        tags = {*design["show_tags"], *tags}
        fields["show_tags"].choices = [(name, name) for name in sorted(tags)]
        if is_seed_fixed(study):
            fields["seed"].disabled = True
            fields["seed"].help_text = _(
                "It stays, since it fixes which units are set aside to test a changed judge."
            )
        if (stopping := Stopping.of(study)) and stopping.is_fixed:
            for name in ("seed",) if stopping.rate_everything else ("seed", "units_to_rate"):
                fields[name].disabled = True
                fields[name].help_text = _("The first look has fixed the plan.")
        if not tags:
            del fields["show_tags"]
        if "thinking" not in has and not design["show_thinking"]:
            del fields["show_thinking"]
        idle = {
            "show_reference": "reference" not in has and not design["show_reference"],
            "show_tags": not design["show_tags"],
            "show_thinking": not design["show_thinking"],
            "mask_names": design["mask_names"],
        }
        rare = tuple(fields)[list(fields).index("overlap") :]
        self.advanced = (*(name for name in idle if idle[name]), *rare)

    def section(self) -> dict[str, Any]:
        section = super().section()
        changed = {n: section.pop(f"heading_{n}") for n in _HEADINGS if f"heading_{n}" in section}
        return section | ({"headings": self._headings | changed} if changed else {})


def _parts_of(study: Study) -> set[str]:
    """Those of the desk's headings under which the study has something."""
    answers = Answer.objects.filter(unit__study=study)
    rows = {name: study.units.exclude(**{name: ""}) for name in (*Unit.PROMPT, "reference")} | {
        "answer": answers,
        "thinking": answers.exclude(thinking=""),
        "steps": answers.exclude(steps=[]),
        "documents": answers.exclude(documents=[]),
    }
    return {name for name, found in rows.items() if found.exists()}


class PairwiseForm(SectionForm):
    assessors_per_pair = integer(_("Assessors for each pair"), 0, 1000, _("0 turns comparing off."))
    question = ExactText(
        label=_("Question"), rows=2, help_text=_("If empty: Which answer is better?")
    )
    pairs_per_unit = integer(
        _("Pairs for each unit"),
        1,
        1000,
        _("If empty, every two systems meet once. With 13 systems that is 78 pairs."),
        required=False,
    )
    setup = forms.TypedChoiceField(label=_("Setup"), required=False, empty_value=None)
    systems = forms.MultipleChoiceField(
        label=_("Systems"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick none to compare all."),
    )

    def __init__(self, data: Any, *, design: dict[str, Any]) -> None:
        super().__init__(data, initial=design["pairwise"] or {"assessors_per_pair": 3})
        fields: dict[str, Any] = self.fields
        fields["setup"].choices = [("", _("The first open one"))] + [
            (name, setup_caption(name)) for name in design["setups"]
        ]
        fields["systems"].choices = [(name, name) for name in design["systems"]]

    def clean_systems(self) -> list[str]:
        systems: list[str] = self.cleaned_data["systems"]
        if len(systems) == 1:
            raise ValidationError(_("A pair needs two systems."))
        return systems


class PartForm(SectionForm):
    """A criterion, a system, a setup or a judge, which may be new."""

    name = Line(label=_("Name"))

    can_rename = False

    def __init__(self, data: Any, *, row: Any, taken: Collection[str]) -> None:
        self.row, self._taken = row, taken
        super().__init__(data, initial=self.start(row))
        for name in ("name", *self.fixed()) if row.pk else ():
            if name in self.fields and not (name == "name" and self.can_rename):
                self.fields[name].disabled = True

    def start(self, row: Any) -> dict[str, Any]:
        return {name: getattr(row, name) for name in self.base_fields}

    def fixed(self) -> list[str]:
        return judged_rows.fixed_fields(self.row)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if self.row.pk and "name" not in self.changed_data:
            # Someone may have renamed it since the page was opened.
            return str(self.row.name)
        if name in self._taken and not (self.row.pk and name == self.row.name):
            raise ValidationError(_("The study has one with this name already."))
        return name

    def section(self) -> dict[str, Any]:
        return {name: value for name, value in super().section().items() if name != "name"}


class CalledForm(PartForm):
    """A system or a judge: a model that may be called."""

    model = Line(
        label=_("Model"),
        required=False,
        help_text=_("The provider’s id for it. If empty, the name is used."),
    )
    omit = forms.MultipleChoiceField(
        label=_("Don’t send"),
        required=False,
        choices=[("temperature", _("Temperature")), ("max_tokens", _("Token limit"))],
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Some reasoning models reject these."),
    )
    parameters = forms.JSONField(
        label=_("More parameters"),
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text=_('In JSON, as in {"top_p": 0.9}.'),
    )

    def clean_parameters(self) -> dict[str, Any]:
        parameters = self.cleaned_data["parameters"] or {}
        if not isinstance(parameters, dict):
            raise ValidationError(self.fields["parameters"].help_text)
        validator_from(check_parameters)(parameters)
        return parameters


class SystemForm(CalledForm):
    endpoint = forms.ModelChoiceField(
        Endpoint.objects.all(),
        label=_("Where its answers come from"),
        required=False,
        empty_label=_("No API: I will paste or upload them"),
        help_text=_("An admin registers the endpoints in this list."),
    )
    aliases = Lines(
        label=_("Other names"),
        help_text=_("Names by which its answers may give it away, one on each line."),
    )

    field_order = ["name", "endpoint", "model", "aliases"]
    advanced: tuple[str, ...] = ("aliases", "omit", "parameters")
    can_rename = True

    def fixed(self) -> list[str]:
        row: System = self.row
        return ["model"] if generated_answers(row) else []


class HelperModelForm(SectionForm):
    """A section that may name an endpoint, and then needs a model."""

    model = Line(label=_("Model"), required=False, help_text=_("The provider’s id for it."))
    field_order = ["endpoint", "model"]

    def clean_model(self) -> str:
        model: str = self.cleaned_data["model"]
        if self.cleaned_data.get("endpoint") and not model:
            raise ValidationError(_("Name the model to ask."))
        return model


class ReaderForm(HelperModelForm):
    endpoint = forms.ModelChoiceField(
        Endpoint.objects.all(),
        label=_("Endpoint"),
        required=False,
        empty_label=_("None: people read them"),
        help_text=_("The replies that the rules can’t read are sent there, with their options."),
    )

    def __init__(self, data: Any, *, study: Study) -> None:
        reader = Reader.objects.filter(study=study).first() or Reader()
        super().__init__(data, initial={"endpoint": reader.endpoint, "model": reader.model})
