"""The form for a setup, and the prompt that it would send."""

from copy import copy
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotate.forms import ExactText, Line
from annotate.workbench.design.design_forms import PartForm, checkbox, integer
from evaluation.asking import templates
from evaluation.asking.prompts import PromptBuilder, check_setup
from evaluation.generation.missing_answers import askable_units
from evaluation.models import Setup, Study
from evaluation.models.answers import MOST_TRIALS
from evaluation.studies.design.study_file import MOST_SHOTS


class SetupForm(PartForm):
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[
            (Setup.Format.OPEN.value, _("Open answer")),
            (Setup.Format.CHOICE.value, _("Multiple choice")),
            (Setup.Format.AGREE.value, _("Agree or disagree")),
        ],
    )
    country = Line(
        label=_("Country"),
        required=False,
        help_text=_(
            "Asks how someone from this country would answer. Write it in the prompt’s language. "
            "If empty, the system gives its own view."
        ),
    )
    trials = integer(_("Trials"), 1, MOST_TRIALS, _("Answers for each unit and system."))
    shots = integer(_("Examples"), 0, MOST_SHOTS, _("Drawn from the units with the role example."))
    reasoning = checkbox(
        _("Ask for step-by-step reasoning"), _("The examples then show their rationale.")
    )
    rated = checkbox(_("Assessors rate these answers"))
    pass_mark = forms.FloatField(
        label=_("Pass mark"),
        required=False,
        min_value=0,
        max_value=1,
        help_text=_("A share from 0 to 1, as in 0.6. It may stay empty."),
    )
    temperature = forms.FloatField(
        label=_("Temperature"),
        required=False,
        min_value=0,
        max_value=2,
        help_text=_("If empty, the provider decides."),
    )
    max_tokens = integer(
        _("Token limit"), 1, 10**7, _("If empty, the provider decides."), required=False
    )
    shuffle = checkbox(_("Shuffle the options"))
    system_prompt = ExactText(label=_("System prompt"), rows=2)
    template = ExactText(
        label=_("Prompt template"),
        rows=13,
        help_text=_(
            "Each name in braces is replaced, and a line whose names are all empty is left out. "
            "Empty the box to get the usual template back."
        ),
    )

    advanced = ("shuffle", "system_prompt", "template")

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        wordings = [*self.row.instructions, ""]
        # An old page may have more boxes, and what is typed in them must not vanish.
        while self.data.get(f"instruction_{len(wordings) + 1}") is not None:
            wordings.append("")
        self._wordings = [f"instruction_{n}" for n in range(1, len(wordings) + 1)]
        for number, (name, wording) in enumerate(zip(self._wordings, wordings, strict=True), 1):
            label = _("Instruction") if number == 1 else _("Instruction, wording %s") % number
            self.fields[name] = ExactText(label=label, initial=wording)
        self.fields[self._wordings[-1]].help_text = _(
            "It opens the prompt. With several wordings, the trials take them in turn. "
            "Each save offers a box for one more."
        )
        self.order_fields(["name", "format", "country", *self._wordings])

    def start(self, row: Setup) -> dict[str, Any]:
        return super().start(row) | {"template": row.template or templates.DEFAULT}

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("format") == Setup.Format.AGREE:
            # The field is hidden for this format, and may hold what was typed for another.
            self.errors.pop("shots", None)
            self.cleaned_data["shots"] = 0
        try:
            check_setup(self.setup())
        except ValueError as error:
            self.add_error("template", str(error))

    def changes(self) -> dict[str, Any]:
        """Only of the fields that are valid, so that a preview needs no name yet."""
        return {n: self.cleaned_data[n] for n in self.changed_data if n in self.cleaned_data}

    def section(self) -> dict[str, Any]:
        changes = super().section()
        section = {name: value for name, value in changes.items() if name not in self._wordings}
        if len(section) < len(changes):
            wordings = (changes.get(name, self.fields[name].initial) for name in self._wordings)
            section["instructions"] = [wording for wording in wordings if wording.strip()]
        if self.row.shots and self.cleaned_data.get("format") == Setup.Format.AGREE:
            section["shots"] = 0
        if section.get("template", "").strip() in ("", templates.DEFAULT) and "template" in section:
            section["template"] = ""
        return section

    def setup(self) -> Setup:
        """The setup as the form has it, unsaved."""
        setup: Setup = copy(self.row)
        for name, value in self.section().items() if self.is_bound else ():
            setattr(setup, name, value)
        return setup

    def preview(self, study: Study) -> dict[str, Any]:
        """The first unit's prompt in each wording, or what stands in the way."""
        if faults := [
            f"{self[n].label}: {e[0]}"
            for n, e in self.errors.items()
            if n in self.fields and n != "name"
        ]:
            return {"hindrance": faults[0]}
        setup, builder = self.setup(), PromptBuilder(study)
        setup.name = setup.name or getattr(self, "cleaned_data", {}).get("name", "…")
        if not (unit := askable_units(study, setup.format).first()):
            return {"hindrance": _("The study has no unit that can be asked in this format.")}
        if obstacle := builder.obstacle(setup):
            return {"hindrance": obstacle}
        trials = range(1, max(min(len(builder.wordings(unit, setup)), setup.trials), 1) + 1)
        return {"unit": unit, "prompts": [builder.ask(unit, setup, trial) for trial in trials]}
