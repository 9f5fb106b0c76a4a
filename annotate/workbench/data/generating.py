"""Starting a run, after a look at what it will send, and watching it."""

from collections import Counter
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.pages import form_page, posted, posted_id, show_errors
from annotate.readiness import check_readiness
from annotate.workbench.durations import duration
from annotate.workbench.next_steps import next_steps
from annotate.workbench.page import render_page, set_design, show_success
from evaluation.asking.turns import as_one_text
from evaluation.errors import InputError
from evaluation.generation import background
from evaluation.generation.coverage import coverage
from evaluation.generation.purposes import PURPOSES
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.requeue import goes_on
from evaluation.models import Setup, Study
from evaluation.models.answers import MOST_TRIALS
from evaluation.models.usual_texts import setup_caption
from evaluation.studies.design.trials import later_trials, rating_hours, remove_later_trials

_RUNS_LISTED = 10


class RunForm(forms.Form):
    systems = forms.MultipleChoiceField(label=_("Systems"), widget=forms.CheckboxSelectMultiple)
    setups = forms.MultipleChoiceField(label=_("Setups"), widget=forms.CheckboxSelectMultiple)
    limit = forms.IntegerField(
        label=_("At most this many answers"),
        required=False,
        min_value=1,
        max_value=10**9,
        help_text=_("Try a few first, to see that the prompt works."),
    )
    concurrency = forms.IntegerField(
        label=_("Calls at once"), min_value=1, max_value=background.MOST_CONCURRENCY
    )

    def __init__(self, data: Any, *, study: Study) -> None:
        names = {
            "systems": [system.name for system in study.systems.exclude(endpoint=None)],
            "setups": [setup.name for setup in study.setups.all()],
        }
        super().__init__(data or names | {"concurrency": background.DEFAULT_CONCURRENCY})
        fields: dict[str, Any] = self.fields
        for field, choices in names.items():
            caption = setup_caption if field == "setups" else str
            fields[field].choices = [(name, caption(name)) for name in choices]
        self.has_systems = bool(names["systems"])
        self.advanced = [*(field for field in names if len(names[field]) == 1), "concurrency"]


class TrialsForm(forms.Form):
    trials = forms.IntegerField(label=_("Trials"), min_value=1, max_value=MOST_TRIALS)


class PaceForm(forms.Form):
    """For the runs that have nothing else to choose."""

    concurrency = forms.IntegerField(
        label=_("Calls at once"),
        required=False,
        initial=background.DEFAULT_CONCURRENCY,
        min_value=1,
        max_value=background.MOST_CONCURRENCY,
    )

    def clean_concurrency(self) -> int:
        return self.cleaned_data["concurrency"] or background.DEFAULT_CONCURRENCY


def valid_data(form: forms.Form) -> dict[str, Any]:
    """What a form says that its page doesn't show again. Raises InputError for its first fault."""
    for name, errors in form.errors.items():
        raise InputError(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


@form_page
def generate(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if "setup" in request.POST:
        with show_errors(request):
            setup = get_object_or_404(study.setups, pk=posted_id(request, "setup"))
            show_success(request, _change_trials(request, setup))
        return redirect(request.get_full_path())
    form = RunForm(request.POST or request.GET, study=study)
    context: dict[str, Any] = {
        "form": form,
        "setups": [(setup, later_trials(setup).count()) for setup in study.setups.all()],
        "most_trials": MOST_TRIALS,
        "runs": study.runs.filter(purpose="answers").order_by("-id")[:_RUNS_LISTED],
    }
    if form.is_valid():
        with show_errors(form):
            order = dict(form.cleaned_data)
            if request.method == "POST":
                # Never more calls than the page showed, whatever has changed since.
                order["limit"] = posted_id(request, "calls")
                started = background.start_run(study, **order, by=lead_name(request, study))
                return redirect("run", slug=slug, pk=started.pk)
            del order["concurrency"]
            answers = AnswerPurpose(study, **order)
            first = next(iter(answers.missing), None)
            context |= {
                "calls": len(answers.missing),
                "by_system": Counter(asked.system for asked in answers.missing).most_common(),
                "later": sum(bool(asked.unit.follows) for asked in answers.missing),
                "first": first,
                "prompt": first and as_one_text(first.messages),
                "then": next((asked for asked in answers.missing if asked.after is first), None),
                "notes": answers.notes,
                "order": [
                    *((name, value) for name in ("systems", "setups") for value in order[name]),
                    ("concurrency", form.cleaned_data["concurrency"]),
                ],
            }
    return render_page(request, study, "generate", context, tab="answers")


def _change_trials(request: HttpRequest, setup: Setup) -> list[str]:
    """Do what the form for trials asks, and say what that does to the work."""
    study = setup.study
    if "remove_later" in request.POST:
        return [remove_later_trials(study, setup.name, by=lead_name(request, study))]
    before = sum(row.missing for row in coverage(study))
    summary = set_design(request, study, setups={setup.name: valid_data(TrialsForm(request.POST))})
    said = [gettext("Saved")]
    if change := sum(row.missing for row in coverage(study)) - before:
        more, fewer = gettext("More answers to get: %s."), gettext("Fewer answers to get: %s.")
        said.append((more if change > 0 else fewer) % f"{abs(change):,}")
        if hours := rating_hours(setup, abs(change)):
            rating = gettext("Rating so many takes the whole team about %s.")
            said[-1] += " " + rating % duration(hours)
    return said + summary.warnings


@form_page
def run(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = study_or_404(request, slug)
    found = get_object_or_404(study.runs, pk=pk)
    if request.method == "POST":
        with show_errors(request):
            if posted(request, "action") == "resume":
                found = background.resume_run(found, by=lead_name(request, study))
            else:
                background.stop_run(found)
        return redirect("run", slug=slug, pk=found.pk)
    purpose = PURPOSES[found.purpose]
    counts = {"done": f"{found.answers:,}", "total": f"{found.total:,}"}
    context = {
        "run": found,
        "goes_on": goes_on(found),
        "running": gettext(purpose.title),
        "progress": gettext(purpose.progress) % counts,
    }
    if found.purpose == "answers" and not (found.is_active or found.left):
        steps = next_steps(study)
        if steps.takes_names and steps.next is steps.steps[3]:
            context |= {"inviting": steps, "readiness": check_readiness(study)}
    if "live" in request.GET:
        return render(request, "workbench/run_progress.html", context | {"study": study})
    tab = {"drafts": "units", "judging": "judges"}.get(found.purpose, "answers")
    return render_page(request, study, "run", context, tab=tab)
