"""Helpers for every page under a study: its lock, its shared context and its messages."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.accounts.access import lead_name, study_or_404
from annotate.pages import form_page
from evaluation.assessing.own_names import undecided_answers
from evaluation.loading.summary import Summary
from evaluation.models import Answer, Flag, Rating, Study
from evaluation.models.guards.judge_values import telling_of_dropped
from evaluation.studies.design.configure import change_design
from evaluation.survey.public_link import has_survey


def edit_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorate a page with an EditForm, so that nobody writes between its check and its save."""

    @wraps(view)
    def locked(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        with study_or_404(request, slug).locked() if request.method == "POST" else nullcontext():
            return view(request, slug, **arguments)

    return form_page(locked)


def render_page(
    request: HttpRequest, study: Study, name: str, context: dict[str, Any], *, tab: str = ""
) -> HttpResponse:
    shared = {
        "study": study,
        "tab": tab or name,
        "open_flags": Flag.objects.filter(unit__study=study, resolved=False).count(),
        "has_assessors": study.assessors.exists(),
        # Called only where the tab isn't shown anyway.
        "has_own_names": Answer.objects.filter(
            unit__study=study, own_names__0__isnull=False
        ).exists,
        "has_ratings": Rating.objects.filter(criterion__study=study).exists(),
        "has_survey": has_survey(study),
        "has_judges": study.judges.exists(),
        "has_rounds": bool(study.previous_round_id) or study.next_rounds.exists(),
        "unmasked": undecided_answers(study),
    }
    return render(request, f"workbench/{name}.html", shared | context)


def set_design(request: HttpRequest, study: Study, **values: object) -> Summary:
    answers = {name: name in request.POST for name in ("reword", "release_drafts")}
    return change_design(study, values, by=lead_name(request, study), **answers)


def warn_of_dropped(request: HttpRequest, study: Study) -> AbstractContextManager[None]:
    """Say on the next page, and in the log, if the block deletes judges' values."""
    tell = partial(messages.warning, request)
    return telling_of_dropped(tell, study, by=lead_name(request, study))


def show_success(request: HttpRequest, lines: list[str]) -> None:
    messages.success(request, "\n".join(lines))
