"""The assessor's pages. They are rendered from the blind view objects alone."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from annotate.accounts.access import assessor_or_404
from annotate.desk.keys import buttons
from evaluation.judging.assigning import next_task, open_task
from evaluation.judging.blinding import blind_desk, blind_task
from evaluation.judging.progress import assessor_progress, others_hold_work, previous_task
from evaluation.judging.recording import RejectedError, record
from evaluation.models import Assessor, Kind, Task


@require_safe
@never_cache
def resume(request: HttpRequest, desk: str, kind: str | None = None) -> HttpResponse:
    """Go to the next task of the kind asked for, or else of any, first of the kind last worked on.

    One kind never runs into the other unannounced, because the same keys mean other things there.
    """
    assessor = assessor_or_404(request, desk)
    if kind not in (None, *Kind.values):
        raise Http404
    last = assessor.tasks.order_by("-id").values_list("kind", flat=True).first()
    for candidate in [kind] if kind else sorted(Kind.values, key=lambda other: other != last):
        if found := next_task(assessor, candidate):
            return redirect("task", desk=desk, token=found.token)
    context = _frame(assessor)
    context |= {
        "previous": previous_task(assessor),
        "others_hold_work": others_hold_work(assessor),
        "other_kind": next((work.kind for work in context["progress"] if work.left), None),
    }
    return render(request, "desk/end.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def task(request: HttpRequest, desk: str, token: str) -> HttpResponse:
    assessor = assessor_or_404(request, desk)
    found = get_object_or_404(assessor.tasks, token=token)
    if request.method != "POST":
        return _show(request, found)

    entries = {name: value for name, value in request.POST.dict().items() if name.startswith("j-")}
    problem = ""
    try:
        record(found, {name: value for name, value in entries.items() if value})
    except RejectedError as error:
        problem = str(error)
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return JsonResponse({"problem": problem}, status=409 if problem else 200)
    if found.finished and not problem:
        return redirect("desk", desk=desk, kind=found.kind)
    return _show(request, found, problem=problem, incomplete=not problem)


def _show(
    request: HttpRequest, task: Task, *, problem: str = "", incomplete: bool = False
) -> HttpResponse:
    assessor = task.assessor
    if not open_task(task) or not (view := blind_task(task, whole="all" in request.GET)).items:
        return redirect("desk", desk=assessor.token, kind=task.kind)
    context = {
        "task": view,
        "noun": "Answer" if task.kind == Kind.RATE else "Pair",
        "items": [(item, [(f, buttons(f.scale)) for f in item.fields]) for item in view.items],
        "previous": previous_task(assessor, before=task),
        "problem": problem,
        "incomplete": incomplete,
    }
    status = 409 if problem else 200
    return render(request, "desk/task.html", _frame(assessor) | context, status=status)


def _frame(assessor: Assessor) -> dict[str, Any]:
    return {"desk": blind_desk(assessor), "progress": assessor_progress(assessor)}
