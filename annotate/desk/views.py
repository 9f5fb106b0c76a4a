"""The assessor's pages. They are rendered from the blind view objects alone."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotate.accounts.access import assessor_or_404, browser_key
from annotate.accounts.leading_on import round_with_work
from annotate.desk import joining, reviewing, saving
from annotate.desk.first_visit import opens_guidelines
from annotate.desk.folds import render_fold
from annotate.pages import form_page, page, paginate
from evaluation.assessing.assigning import kinds_for, next_task, open_task
from evaluation.assessing.blind_tasks import blind_fold, blind_listings, blind_task, own_tasks
from evaluation.assessing.blinding import blind_desk
from evaluation.assessing.crowd.browsers import FIRST, Browser
from evaluation.assessing.kinds import KINDS
from evaluation.db.prepared import Prepared
from evaluation.db.sqlite_write_queue import threads_turn
from evaluation.models import Assessor, Kind, Participant, Task
from evaluation.studies.assessor_progress import assessor_progress, others_hold_work
from evaluation.studies.looks import take_looks
from evaluation.studies.progress import study_progress

_UNITS_A_PAGE = 100
#: The views of the kinds of task that don't use the desk's page and script.
_OWN_PAGES = {Kind.REVIEW.value: reviewing.review}
_previous = Prepared(
    lambda who, kind, pk: (
        own_tasks(who).filter(kind=kind, id__lt=pk).values_list("token", flat=True)[:1]
    )
)
_later = Prepared(
    lambda who, kind, pk: (
        own_tasks(who)
        .filter(kind=kind, id__gt=pk, finished=True)
        .reverse()
        .values_list("token", flat=True)[:1]
    )
)


@page
def resume(request: HttpRequest, desk: str, kind: str | None = None) -> HttpResponse:
    """Go to the next task of the kind asked for, or else of any, first of the kind last worked on.

    Practice comes before all else. Otherwise one kind never runs into another unannounced, because
    the same keys mean other things there.
    """
    assessor = assessor_or_404(request, desk)
    if kind not in (None, *KINDS):
        raise Http404
    take_looks(assessor.study)
    if participant := Participant.of(assessor):
        if found := next_task(assessor, participant.task):
            return redirect("desk:task", desk=desk, token=found.token)
        return joining.ending(request, participant)
    last = assessor.tasks.order_by("-id").values_list("kind", flat=True).first()
    kinds = [kind] if kind else sorted(kinds_for(assessor), key=lambda other: other != last)
    first = [other.name for other in KINDS.values() if other.is_preliminary]
    for candidate in dict.fromkeys([*first, *kinds]):
        if found := next_task(assessor, candidate):
            return redirect("desk:task", desk=desk, token=found.token)
    if other := round_with_work(request, assessor):
        return redirect("desk:resume", other.token, *filter(None, [kind]))
    context = _frame(assessor)
    context |= {
        "ended": kind and KINDS[kind],
        "has_worked": own_tasks(assessor.pk).exists(),
        "is_over": assessor.study.is_answered,
        "others_hold_work": others_hold_work(assessor)
        and any(work.remaining for work in study_progress(assessor.study)),
        "other_kind": next((KINDS[work.kind] for work in context["progress"] if work.left), None),
    }
    return render(request, "desk/end.html", context)


@page
def ahead(request: HttpRequest, desk: str, kind: str) -> HttpResponse:
    """The task after those that a page has, for its script to keep ready."""
    besides = [token for token in request.GET.getlist("besides")[:100] if token.isalnum()]
    is_scripted = kind in KINDS and kind not in _OWN_PAGES
    with threads_turn():
        assessor = assessor_or_404(request, desk)
        if not is_scripted or not (found := next_task(assessor, kind, besides=besides)):
            return HttpResponse(status=204)
        work = _work(found, browser_key(request, assessor))
        return render(request, "desk/work.html", {"desk": blind_desk(assessor)} | work)


@form_page
def task(request: HttpRequest, desk: str, token: str) -> HttpResponse:
    assessor = assessor_or_404(request, desk)
    found = get_object_or_404(assessor.tasks, token=token)
    if own_page := _OWN_PAGES.get(found.kind):
        return own_page(request, found)
    if (participant := Participant.of(assessor)) and participant.finished_at:
        return redirect("desk:resume", desk=desk)
    problems: Sequence[str] = ()
    if posted := request.method == "POST":
        problems = saving.save_form(request, found)
        found.refresh_from_db(fields=["finished", "skipped"])
        stays = KINDS[found.kind].gives_feedback or "stay" in request.POST
        if not problems and ((found.finished and not stays) or "skip" in request.POST):
            return redirect("desk:resume", desk=desk, kind=found.kind)

    browser = browser_key(request, assessor)
    context = _work(found, browser, whole="all" in request.GET) if open_task(found) else {}
    if not (context and context["task"].items):
        return redirect("desk:resume", desk=desk, kind=found.kind)
    context |= _frame(assessor) | {"problems": problems, "posted": posted}
    context["opens_guidelines"] = opens_guidelines(request, assessor)
    return render(request, "desk/task.html", context, status=409 if problems else 200)


@page
def fold(request: HttpRequest, desk: str, token: str) -> HttpResponse:
    found = get_object_or_404(assessor_or_404(request, desk).tasks, token=token)
    return render_fold(request, found.assessor.study, partial(blind_fold, found))


@page
def units(request: HttpRequest, desk: str) -> HttpResponse:
    assessor = assessor_or_404(request, desk)
    if browser_key(request, assessor) != FIRST:
        raise Http404
    tasks, context = paginate(request, own_tasks(assessor.pk), _UNITS_A_PAGE)
    first = tasks.paginator.count - tasks.start_index() + 1
    context["listings"] = list(zip(range(first, 0, -1), blind_listings(tasks), strict=False))
    return render(request, "desk/units.html", _frame(assessor) | context)


def _work(task: Task, browser: str, *, whole: bool = False) -> dict[str, Any]:
    place, shown = (task.assessor_id, task.kind, task.pk), blind_task(task, whole=whole)
    if participant := Participant.of(task.assessor):
        shown = Browser(participant, browser).own_part(shown)
    return {
        "task": shown,
        "task_kind": KINDS[task.kind],
        "previous": _previous.first(*place) if browser == FIRST else None,
        "later": _later.first(*place) if task.finished and browser == FIRST else None,
        "shown_at": int(time.time()),
    }


def _frame(assessor: Assessor) -> dict[str, Any]:
    return {"desk": blind_desk(assessor), "progress": assessor_progress(assessor)}
