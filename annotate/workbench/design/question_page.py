"""The page on which a lead picks the study's question, and with it the design."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import study_or_404
from annotate.forms import Number
from annotate.pages import form_page, show_errors, submitted
from annotate.workbench.page import render_page, set_design, show_success
from annotate.workbench.rounds.starting import start_from_page
from evaluation.assessing.scope import budgeted_units
from evaluation.errors import InputError
from evaluation.loading.checks.round_offer import answering_systems, is_rated
from evaluation.models import Pairwise, Stopping, Study
from evaluation.reports.formatting import short_list
from evaluation.reports.stopping.going_on import pairs_rated_apart
from evaluation.reports.stopping.verdict import verdict_of
from evaluation.studies.choosing.measures import (
    EVERYTHING,
    find_measure,
    measures_of,
    plan_in_words,
    question_title,
)
from evaluation.studies.choosing.workload import COMPARE, RATE, Workload
from evaluation.studies.looks import take_looks
from evaluation.studies.rounds.proposal import next_slug

_BASELINE = Stopping.Question.BASELINE.value


class QuestionForm(forms.Form):
    """It offers only what the study has something for."""

    question = forms.ChoiceField(label=_("The question"), widget=forms.RadioSelect)
    measure = forms.ChoiceField(label=_("Going by"))
    baseline = forms.ChoiceField(
        label=_("The baseline"), help_text=_("Every other system is compared with this one.")
    )
    margin = Number(
        label=_("The margin"),
        help_text=_("The largest loss that would not matter to you, in points of the score."),
    )

    def __init__(self, data: Any, *, study: Study) -> None:
        # Imported here, because pandas and SciPy would slow every command's start.
        from evaluation.studies.choosing.choices import find_baseline, usual_margin

        super().__init__(data)
        self._study = study
        fields: dict[str, Any] = self.fields
        self.measures = {f"{m.setup.pk}-{m.name}": m for m in measures_of(study)}
        several = len({measure.setup for measure in self.measures.values()}) > 1
        fields["measure"].choices = [
            (key, f"{m.caption} · {m.setup.caption}" if several else m.caption)
            for key, m in self.measures.items()
        ]
        fields["baseline"].choices = [(s.name, s.name) for s in study.systems.all()]
        stored, measure, baseline = Stopping.of(study), find_measure(study), find_baseline(study)
        questions = [EVERYTHING]
        self.initial = {"question": stored.question if stored else EVERYTHING}
        if measure:
            questions.append(Stopping.Question.BEST.value)
            self.initial["measure"] = f"{measure.setup.pk}-{measure.name}"
        if measure and baseline:
            questions.append(_BASELINE)
            self.initial |= {"baseline": baseline.name, "margin": usual_margin(study, measure)}
        else:
            del fields["baseline"], fields["margin"]
        fields["question"].choices = [(name, question_title(name)) for name in questions]
        if len(self.measures) < 2:
            del fields["measure"]
        if data and data.get("question") != _BASELINE and "margin" in fields:
            # It is out of sight, so a fault in it must not stand in the way.
            self.data = data.copy()
            self.data["margin"] = self.initial["margin"]

    def clean_margin(self) -> float:
        margin: float = self.cleaned_data["margin"]
        if not 0 < margin < 100:
            raise forms.ValidationError(_("The margin must be above 0 and below 100."))
        return margin

    def clean(self) -> None:
        values = {**self.initial, **self.cleaned_data}
        if values["question"] == _BASELINE and not self.measures[values["measure"]].criterion:
            compared = Pairwise.objects.get(study=self._study).systems.all()
            if compared and values["baseline"] not in {system.name for system in compared}:
                self.add_error("baseline", _("This system is not compared in pairs."))

    def values(self) -> dict[str, Any]:
        """A refused value shows its error, and the stored one stands in."""
        self.is_valid()
        return {**self.initial, **getattr(self, "cleaned_data", {})}


@form_page
def question(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    take_looks(study)
    stopping = Stopping.of(study)
    if stopping and stopping.is_fixed:
        return _fixed_plan(request, study, stopping)
    return _choose(request, study)


def _choose(request: HttpRequest, study: Study) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.studies.choosing.choices import design_choices

    goes_back = "back" in request.POST
    form = QuestionForm(None if goes_back else submitted(request), study=study)
    values = form.values()
    measure = form.measures.get(values.get("measure", ""))
    names = {"criterion": measure.name, "setup": measure.setup.name} if measure else {}
    choices = design_choices(
        study, **names, baseline=values.get("baseline", ""), margin=values.get("margin")
    )
    chosen = next((c for c in choices if c.question == values["question"]), choices[0])
    if goes_back or ("save" in request.POST and form.is_valid()):
        with show_errors(request):
            summary = set_design(request, study, **(choices[0] if goes_back else chosen).settings)
            show_success(request, [str(_("Saved")), *summary.warnings])
        return redirect("question", slug=study.slug)
    context = {
        "form": form,
        "choices": choices,
        "chosen": chosen,
        "margin": measure and "margin" in values and measure.in_words(values["margin"]),
        "is_judged": is_rated(study),
    }
    return render_page(request, study, "question", context, tab="design")


def _fixed_plan(request: HttpRequest, study: Study, stopping: Stopping) -> HttpResponse:
    if request.method == "POST":
        with show_errors(request):
            if "round" in request.POST:
                return _rate_together(request, study)
            if "go_on" not in request.POST:
                raise InputError(str(_("The first look has fixed the plan, so nothing was saved.")))
            budget = {"units_to_rate": None} if request.POST["go_on"] == "all" else {}
            summary = set_design(request, study, stopping={"rate_everything": True}, **budget)
            show_success(request, [str(_("Saved")), *summary.warnings])
        return redirect("question", slug=study.slug)
    work = Workload(study)
    within, beyond = (work.hours_left(keep_budget=keep) for keep in (True, False))
    context = {
        "apart": _pairs_apart(study, budgeted_units(study)),
        "apart_beyond": _pairs_apart(study, None) if beyond > within else "",
        "round_slug": next_slug(study),
        "round_hours": sum(work.total(kind, overlap=study.overlap) for kind in (RATE, COMPARE)),
        "plan": plan_in_words(study),
        "verdict": verdict_of(study),
        "goes_on": stopping.rate_everything,
        "hours": within,
        "hours_beyond": beyond if beyond > within else None,
    }
    return render_page(request, study, "fixed_plan", context, tab="design")


def _pairs_apart(study: Study, budget: set[str] | None) -> str:
    return short_list([" · ".join(pair) for pair in pairs_rated_apart(study, budget)])


def _rate_together(request: HttpRequest, study: Study) -> HttpResponse:
    """Start a round that has every system's answers, and no plan."""
    with study.locked():
        keep = answering_systems(study)
        new = start_from_page(request, study, slug=request.POST["round"], keep=keep)
        set_design(request, new, stopping=None)
        # Kept answers would wait for new ones.
        new.systems.update(is_kept=False)
    messages.success(request, _("This is the new round. The assessors’ links lead on to it."))
    return redirect("study", slug=new.slug)
