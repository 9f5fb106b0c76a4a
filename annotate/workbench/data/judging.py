"""The page of a study's judges: how far each has come, and starting a run after a look at it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.pages import form_page, posted_id, show_errors
from annotate.workbench.page import render_page
from evaluation.generation import background
from evaluation.generation.purposes.judging import JudgingPurpose, first_of_each_kind, obstacle
from evaluation.models import Judge, JudgeCall

_RUNS_LISTED = 10
_FAILURES_SHOWN = 5
_TRIAL_CALLS = 10


class JudgingForm(forms.Form):
    judges = forms.MultipleChoiceField(label=_("Judges"), widget=forms.CheckboxSelectMultiple)
    limit = forms.IntegerField(
        label=_("At most this many calls"),
        required=False,
        min_value=1,
        max_value=10**9,
        help_text=_("Units come in the random order in which assessors get them."),
    )
    concurrency = forms.IntegerField(
        label=_("Calls at once"), min_value=1, max_value=background.MOST_CONCURRENCY
    )

    advanced = ("concurrency",)

    def __init__(self, data: Any, *, names: list[str]) -> None:
        super().__init__(data or {"judges": names, "concurrency": background.DEFAULT_CONCURRENCY})
        field: Any = self.fields["judges"]
        field.choices = [(name, name) for name in names]


@form_page
def judges(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    listed = list(study.judges.select_related("endpoint"))
    names = [judge.name for judge in listed if not obstacle(judge)]
    form = JudgingForm(request.POST or request.GET, names=names)
    if request.method == "POST" and form.is_valid():
        with show_errors(form):
            started = background.start_run(
                study,
                "judging",
                systems=form.cleaned_data["judges"],
                # Never more calls than the page showed, whatever has changed since.
                limit=posted_id(request, "calls"),
                concurrency=form.cleaned_data["concurrency"],
                by=lead_name(request, study),
            )
            return redirect("run", slug=slug, pk=started.pk)
    runs = list(study.runs.filter(purpose="judging").order_by("-id")[:_RUNS_LISTED])
    context: dict[str, Any] = {
        "form": form if names else None,
        "runs": runs,
        "active": next((run for run in runs if run.is_active), None),
    }
    if listed:
        judging = JudgingPurpose(study)
        context["judges"] = list(_rows(listed, judging))
        if names and form.is_valid():
            context |= _plan(judging, form.cleaned_data)
    return render_page(request, study, "judges", context)


def _rows(judges: list[Judge], judging: JudgingPurpose) -> Iterator[dict[str, Any]]:
    lacking = Counter(judging.model(target)[0] for target in judging.missing)
    for judge in judges:
        version, wanted = judge.version, judging.work.wanted[judge.name]
        failed = judging.work.failed[judge.name]
        failures = JudgeCall.objects.filter(pk__in=failed[:_FAILURES_SHOWN]).defer("messages")
        yield {
            "judge": judge,
            "version": version,
            "is_called": not obstacle(judge),
            "wanted": wanted,
            "done": wanted - lacking[judge.name],
            "values": version.ratings.count() + version.preferences.count(),
            "failed": len(failed),
            "failures": failures.select_related("answer__unit").order_by("id"),
        }


def _plan(judging: JudgingPurpose, order: dict[str, Any]) -> dict[str, Any]:
    chosen = [t for t in judging.missing if judging.model(t)[0] in order["judges"]]
    targets = chosen[: order["limit"]]
    return {
        "calls": len(targets),
        "trial": _TRIAL_CALLS if len(targets) > _TRIAL_CALLS else 0,
        "by_judge": Counter(target.version.judge for target in targets).items(),
        "prompts": [
            (target, sent)
            for target in first_of_each_kind(targets)
            if (sent := judging.preview(target))
        ],
        "order": [
            *(("judges", name) for name in order["judges"]),
            ("concurrency", order["concurrency"]),
        ],
    }
