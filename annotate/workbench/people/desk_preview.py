"""The assessor's pages, for a lead to try. They answer as the desk does, and store no rating."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.accounts.access import study_or_404
from annotate.desk.folds import render_fold
from annotate.desk.saving import malformed, read_entries, render_feedback
from annotate.pages import as_id, asked, form_page, page
from evaluation.assessing.blinding import Fold, blind_desk
from evaluation.assessing.desk_preview import preview_task, preview_units
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.transcripts.transcript import Transcript
from evaluation.models import Assessor, Study, Unit
from evaluation.studies.assessor_progress import Progress

#: In the session, since feedback waits until each of an answer's criteria has been tried.
_ATTEMPTS = "preview_attempts"


def _unit_id(token: str) -> int:
    return as_id(token.rpartition("-")[2])


@page
def resume(request: HttpRequest, desk: str, kind: str | None = None) -> HttpResponse:
    """Go to the unit asked for, or else the first."""
    study = study_or_404(request, desk)
    wanted = {"pk": as_id(asked(request, "unit"))} if "unit" in request.GET else {}
    for candidate in [kind] if kind in KINDS else KINDS:
        if unit := preview_units(study, candidate).filter(**wanted).first():
            return redirect("preview:task", desk=desk, token=f"{candidate}-{unit.pk}")
    messages.warning(request, _("There is nothing here that an assessor would be shown."))
    return redirect("study", slug=desk)


@form_page
def task(request: HttpRequest, desk: str, token: str) -> HttpResponse:
    study, kind = study_or_404(request, desk), token.partition("-")[0]
    if kind not in KINDS:
        raise Http404
    units = preview_units(study, kind)
    unit = get_object_or_404(units, pk=_unit_id(token))
    if request.method == "POST":
        following = units.filter(pk__gt=unit.pk).first() or units[0]
        return redirect("preview:task", desk=desk, token=f"{kind}-{following.pk}")
    request.session.pop(_ATTEMPTS, None)
    counts = {other: preview_units(study, other).count() for other in KINDS}
    progress = [Progress(other, 0, count) for other, count in counts.items() if count]
    return render(request, "desk/task.html", _work(study, unit, kind) | {"progress": progress})


@page
def ahead(request: HttpRequest, desk: str, kind: str) -> HttpResponse:
    study = study_or_404(request, desk)
    last = max(map(_unit_id, request.GET.getlist("besides")), default=0)
    if kind in KINDS and (unit := preview_units(study, kind).filter(pk__gt=last).first()):
        return render(request, "desk/work.html", _work(study, unit, kind))
    return HttpResponse(status=204)


@require_POST
@never_cache
def save(request: HttpRequest, desk: str) -> HttpResponse:
    study = study_or_404(request, desk)
    if (entries := read_entries(request)) is None:
        return malformed()
    feedback: dict[str, str] = {}
    for entry in entries:
        kind, pk = entry.task.partition("-")[0], _unit_id(entry.task)
        if kind in KINDS and KINDS[kind].gives_feedback and entry.name.startswith("j-"):
            attempts = request.session.get(_ATTEMPTS, {}) | {entry.name: entry.value}
            request.session[_ATTEMPTS] = attempts
            for unit in preview_units(study, kind).filter(pk=pk):
                feedback |= render_feedback(preview_task(unit, kind, attempts=attempts))
    outcomes = [{"problem": "", "stored": None} for _entry in entries]
    reply = {"outcomes": outcomes, "held": [], "edition": study.edition, "feedback": feedback}
    return JsonResponse(reply)


@page
def fold(request: HttpRequest, desk: str, token: str) -> HttpResponse:
    study = study_or_404(request, desk)
    unit = get_object_or_404(study.units, pk=_unit_id(token))

    def find(part: str, back: int, ref: str) -> Fold | None:
        answers = list(unit.answers.filter(pk__in=map(as_id, ref.split("-"))))
        return Transcript(unit, study, mask_names=study.mask_names).whole(part, back, answers, ref)

    return render_fold(request, study, find)


@page
def units(request: HttpRequest, desk: str) -> HttpResponse:
    return redirect("units", slug=study_or_404(request, desk).slug)


def _work(study: Study, unit: Unit, kind: str) -> dict[str, Any]:
    desk = replace(blind_desk(Assessor(study=study, token=study.slug)), closed=False)
    task = preview_task(unit, kind)
    return {"desk": desk, "task": task, "task_kind": KINDS[kind], "is_preview": True}
