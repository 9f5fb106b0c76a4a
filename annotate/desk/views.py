"""The assessor's pages. They are rendered from the blind view objects alone."""

import time
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from annotate.accounts.access import assessor_or_404
from annotate.desk import saving
from annotate.desk.keys import buttons
from evaluation.judging.assigning import next_task, open_task
from evaluation.judging.blinding import blind_desk, blind_listings, blind_task, own_tasks
from evaluation.judging.progress import assessor_progress, others_hold_work
from evaluation.models import Assessor, Kind, Task

_UNITS_A_PAGE = 100


@require_safe
@never_cache
def resume(request: HttpRequest, desk: str, kind: str | None = None) -> HttpResponse:
    """Go to the next task of the kind asked for, or else of any, first of the kind last worked on.

    Practice comes before all else. Otherwise one kind never runs into another unannounced, because
    the same keys mean other things there.
    """
    assessor = assessor_or_404(request, desk)
    if kind not in (None, *Kind.values):
        raise Http404
    last = assessor.tasks.order_by("-id").values_list("kind", flat=True).first()
    kinds = [kind] if kind else sorted(Kind.values, key=lambda other: other != last)
    for candidate in dict.fromkeys([Kind.PRACTICE.value, *kinds]):
        if found := next_task(assessor, candidate):
            return redirect("task", desk=desk, token=found.token)
    context = _frame(assessor)
    context |= {
        "ended": kind,
        "has_worked": own_tasks(assessor).exists(),
        "excluded": bool(assessor.excluded),
        "others_hold_work": others_hold_work(assessor),
        "other_kind": next((work.kind for work in context["progress"] if work.left), None),
    }
    return render(request, "desk/end.html", context)


@require_safe
@never_cache
def ahead(request: HttpRequest, desk: str, kind: str) -> HttpResponse:
    """The task after those that a page has, for its script to keep ready."""
    assessor = assessor_or_404(request, desk)
    besides = [token for token in request.GET.getlist("besides")[:100] if token.isalnum()]
    if kind not in Kind.values or not (found := next_task(assessor, kind, besides=besides)):
        return HttpResponse(status=204)
    return render(request, "desk/work.html", {"desk": blind_desk(assessor)} | _work(found))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def task(request: HttpRequest, desk: str, token: str) -> HttpResponse:
    assessor = assessor_or_404(request, desk)
    found = get_object_or_404(assessor.tasks, token=token)
    problems: Sequence[str] = ()
    if posted := request.method == "POST":
        problems = saving.save_form(request, found)
        found.refresh_from_db(fields=["finished", "skipped"])
        # After practice the page comes back, with its feedback.
        done = found.finished and found.kind != Kind.PRACTICE and "stay" not in request.POST
        if not problems and (done or "skip" in request.POST):
            return redirect("desk", desk=desk, kind=found.kind)

    context = _work(found, whole="all" in request.GET) if open_task(found) else {}
    if not context.get("items"):
        return redirect("desk", desk=desk, kind=found.kind)
    context |= _frame(assessor) | {"problems": problems, "posted": posted}
    return render(request, "desk/task.html", context, status=409 if problems else 200)


@require_safe
@never_cache
def units(request: HttpRequest, desk: str) -> HttpResponse:
    assessor = assessor_or_404(request, desk)
    page = Paginator(own_tasks(assessor), _UNITS_A_PAGE).get_page(request.GET.get("page"))
    first = page.paginator.count - page.start_index() + 1
    context = {
        "listings": list(zip(range(first, 0, -1), blind_listings(page), strict=False)),
        "pages": page.paginator.page_range,
        "page_number": page.number,
    }
    return render(request, "desk/units.html", _frame(assessor) | context)


def _work(task: Task, *, whole: bool = False) -> dict[str, Any]:
    view = blind_task(task, whole=whole)
    tokens = own_tasks(task.assessor).filter(kind=task.kind).values_list("token", flat=True)
    later = tokens.filter(id__gt=task.pk, finished=True).last() if task.finished else None
    return {
        "task": view,
        "items": [(item, [(f, buttons(f.scale)) for f in item.decisions]) for item in view.items],
        "previous": tokens.filter(id__lt=task.pk).first(),
        "later": later,
        "shown_at": int(time.time()),
    }


def _frame(assessor: Assessor) -> dict[str, Any]:
    return {"desk": blind_desk(assessor), "progress": assessor_progress(assessor)}
