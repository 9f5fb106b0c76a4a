"""The two ways in which judgments arrive: from the page's script, and as a plain form."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from annotate.accounts.access import assessor_or_404, browser_key, may_lead
from evaluation.assessing.blind_tasks import blind_task
from evaluation.assessing.blinding import BlindTask, blind_desk
from evaluation.assessing.claims import keep_claims
from evaluation.assessing.fields import FLAG, SKIP, normalize_value, posted_value
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.recording import (
    ClosedError,
    DeskEntry,
    Refusal,
    SaveResult,
    record_entries,
)
from evaluation.assessing.team import note_lead
from evaluation.db.sqlite_write_queue import threads_turn
from evaluation.models import Assessor, Task
from evaluation.studies.assessor_progress import assessor_progress
from evaluation.studies.looks import take_looks
from evaluation.text import decimal_number

#: A plain form can't tell reading from a break, so no decision on one counts for longer.
_LONGEST_DECISION = 120

_PROBLEMS = {
    Refusal.CONFLICT: _(
        "You have changed this in another tab or on another device, and that newer version "
        "was kept. To replace it, enter yours again."
    ),
    Refusal.OUTDATED: _(
        "The unit was changed after this page was opened, so what you entered no longer fits "
        "it. Open the unit again to see it as it is now."
    ),
    Refusal.REWORDED: _(
        "The question was reworded after this page was opened. Open the unit again, and "
        "answer it as it is now."
    ),
    Refusal.INVALID: _("That value is not on the scale."),
    Refusal.NOT_OFFERED: _(
        "That doesn’t fit the question. Open the unit again, and choose from what it offers."
    ),
    Refusal.CONTRADICTORY: _("Tick either labels or “None of these”, not both."),
    Refusal.NO_REASON: _("A flag needs a reason. Say what is wrong with the unit."),
    Refusal.FINISHED: _("You have finished, so your answers can no longer be changed."),
    Refusal.EXCLUDED: _("The lead has ended your part in this study, so nothing more is saved."),
    Refusal.ELSEWHERE: _("This was answered in another browser, and can be changed only there."),
}

_Token = Annotated[str, Field(pattern=r"^[a-z0-9-]{1,64}$")]


class _Sent(BaseModel):
    id: _Token
    task: _Token
    name: str
    value: str
    was: str = ""
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


_BATCH = TypeAdapter(list[_Sent])


def read_entries(request: HttpRequest) -> list[DeskEntry] | None:
    try:
        return [DeskEntry(**sent.model_dump()) for sent in _BATCH.validate_json(request.body)]
    except ValidationError:
        return None


def malformed() -> HttpResponse:
    return JsonResponse({"error": "Expected a list of entries."}, status=400)


@require_POST
def save(request: HttpRequest, desk: str) -> HttpResponse:
    # Before the turn, because a slow connection takes its time to send them.
    entries = read_entries(request)
    with threads_turn():
        assessor = assessor_or_404(request, desk, will_lock=True)
        return malformed() if entries is None else _save(request, assessor, entries)


def _save(request: HttpRequest, assessor: Assessor, entries: Sequence[DeskEntry]) -> HttpResponse:
    try:
        outcomes = _record(request, assessor, entries)
    except ClosedError:
        return JsonResponse({"error": "The study is closed."}, status=423)

    reply: dict[str, Any] = {
        "outcomes": [{"problem": _problem(o), "stored": o.stored} for o in outcomes],
        "held": keep_claims(assessor),
        "edition": assessor.study.edition,
        "ended": bool(assessor.excluded),
        "feedback": {},
    }
    tasks = {o.task.pk: o.task for o in outcomes if o.task}.values()
    if any(task.finished or task.skipped for task in tasks):
        context = {"desk": blind_desk(assessor), "progress": assessor_progress(assessor)}
        reply["progress"] = render_to_string("desk/progress.html", context)
    for task in tasks:
        if KINDS[task.kind].gives_feedback:
            reply["feedback"] |= render_feedback(blind_task(task, whole=True))
    return JsonResponse(reply)


def render_feedback(task: BlindTask) -> dict[str, str]:
    """The HTML of each item's feedback, by the name of its comment field."""
    return {
        item.comment.name: render_to_string("desk/feedback.html", {"item": item})
        for item in task.items
        if item.feedback
    }


def save_form(request: HttpRequest, task: Task) -> list[str]:
    """Store what was changed on a plain form, and return the problems."""
    form = request.POST.dict()
    for name, values in request.POST.lists():
        if name.startswith("j-"):
            given = list(map(_as_point, values)) if f"typed-{name}" in form else values
            form[name] = posted_value(given, was=form.get(f"was-{name}", ""))
    changed = [
        DeskEntry(task.token, name, value, was)
        for name, value in form.items()
        if name.startswith("c-") or (name.startswith("j-") and value)
        if normalize_value(value) != normalize_value(was := form.get(f"was-{name}", ""))
    ]
    decided = [entry for entry in changed if entry.name.startswith("j-")]
    if decided and (shown_at := form.get("shown_at", "")[:12]).isdecimal():
        seconds = min(max(time.time() - int(shown_at), 0) / len(decided), _LONGEST_DECISION)
        changed = [replace(e, seconds=seconds) if e in decided else e for e in changed]
    flagged = form.get("was-flag", "")
    if form.get("stay") == FLAG:
        reason = form.get("reason", "").strip()
        # Without `was`, an emptied box is refused, and doesn't withdraw the flag.
        changed.append(DeskEntry(task.token, FLAG, reason, flagged if reason else ""))
    if form.get("stay") == "unflag" and flagged:
        changed.append(DeskEntry(task.token, FLAG, "", flagged))
    if SKIP in form:
        changed.append(DeskEntry(task.token, SKIP, ""))
    try:
        outcomes = _record(request, task.assessor, changed)
    except ClosedError:
        return [str(_("The study is closed, so nothing was saved."))]
    return list(dict.fromkeys(filter(None, map(_problem, outcomes))))


def _as_point(text: str) -> str:
    """A number that a person has typed, such as 3,50, as a scale writes it."""
    return text if (number := decimal_number(text)) is None else str(number)


def _record(
    request: HttpRequest, assessor: Assessor, entries: Sequence[DeskEntry]
) -> list[SaveResult]:
    outcomes = record_entries(assessor, entries, browser=browser_key(request, assessor))
    if any(o.task and (o.task.finished or o.task.skipped) for o in outcomes):
        take_looks(assessor.study)
    if not assessor.is_lead and may_lead(request, assessor.study):
        note_lead(assessor)
    return outcomes


def _problem(result: SaveResult) -> str:
    return str(_PROBLEMS[result.refusal]) if result.refusal else ""
