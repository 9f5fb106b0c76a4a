"""Pasting in the answers of a system that has no API, one at a time or through a sheet."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.asking.formats import has_options
from evaluation.asking.reasoning import split_reasoning
from evaluation.errors import InputError
from evaluation.generation.missing_answers import AnswerRequest, select_by_name, unanswered
from evaluation.models import Activity, Answer, Call, Study
from evaluation.models.guards.counted_answers import counted_answers, no_other_trial, would_differ
from evaluation.models.messages import Message
from evaluation.tables.table import Table

#: "The answer is (2)." is often the same twice in a row.
_SHORT_CHOICE = 40


def prompt_sheet(study: Study, systems: Sequence[str] = ()) -> Table:
    """Make a sheet of the answers that these systems, or all with no endpoint, lack."""
    found = select_by_name(study.systems.all(), systems)
    found = [system for system in found if systems or not system.endpoint_id]
    requests = sorted(unanswered(study, found, study.setups.all()), key=lambda r: r.system.pk)
    columns = ["unit", "system", "setup", "trial", "option_order", "prompt_to_copy", "text"]
    if has_turns := any(request.unit.follows for request in requests):
        columns.insert(-2, "where_to_paste")

    def row(request: AnswerRequest) -> list[object]:
        asked, slot = request.asked, (request.unit.key, request.system.name, request.setup.name)
        # Whoever fills in the sheet may not have the chat in which a stored reply was given.
        prompt = request.prompt if request.unit.follows and not request.after else asked.text
        where = [which_chat(request) if request.after else _("Open a new chat.")]
        return [*slot, request.trial, asked.option_order, *(where if has_turns else ()), prompt, ""]

    return Table(columns, map(row, requests))


def which_chat(request: AnswerRequest) -> str:
    """Say where a later turn's prompt goes."""
    before = request.unit.follows
    if request.conversations.later(before)[0] == request.unit.key:
        return _("Continue the chat of unit %s.") % before
    return _("In the chat of unit %s, edit the message after its answer to say this.") % before


def refusal(reply: str) -> str:
    """Say why the text can't be stored as an answer, if it can't."""
    if split_reasoning(reply).unfinished:
        return _("This is reasoning that never ends, with no answer after it.")
    return ""


def doubt(request: AnswerRequest, reply: str) -> str:
    """Say why the text looks like a slip of the clipboard, if it does."""
    text = split_reasoning(reply).answer
    if not text.strip():
        return _("The answer is empty.")
    if text.split() in (request.asked.text.split(), request.prompt.split()):
        return _("This is the prompt, not an answer to it.")
    last = request.system.answers.order_by("-id").first()
    if has_options(request.setup) and len(text) < _SHORT_CHOICE:
        return ""
    if last and last.unit_id != request.unit.pk and last.text.split() == text.split():
        return _("This is the same as the answer before, to another unit.")
    return ""


def pasted_messages(request: AnswerRequest, *, new_chat: bool) -> list[Message]:
    """What the system gets. In a new chat, a conversation goes as one message."""
    unit = request.unit
    opens_conversation = not unit.follows and (
        unit.history or request.conversations.later(unit.key)
    )
    if opens_conversation or (new_chat and unit.follows):
        return [{"role": "user", "content": request.prompt}]
    return request.messages


def paste(
    study: Study, request: AnswerRequest, reply: str, *, new_chat: bool = False, by: str
) -> None:
    if cause := refusal(reply):
        raise InputError(cause)
    parts = split_reasoning(reply)
    with study.locked():
        fields = {"text": parts.answer, "thinking": parts.thinking, **request.reading(parts.answer)}
        fields["messages"] = pasted_messages(request, new_chat=new_chat)
        if would_differ(Answer(**request.slot, **fields), counted_answers(study.pk, request.unit)):
            raise InputError(no_other_trial())
        answer, created = Answer.objects.get_or_create(**request.slot, defaults=fields)
        if answer.text != parts.answer:
            raise InputError(_("Another answer to this prompt has been stored in the meantime."))
        if created:
            Call.objects.filter(**request.slot).delete()
            _log(study, request.system.name, by=by)
            study.invalidate_plan()


def _log(study: Study, system: str, *, by: str) -> None:
    """Log one line for a sitting, rather than one for each answer."""
    last = study.activities.order_by("-id").first()
    if last and (last.action, last.subject, last.by) == (Activity.Action.PASTE, system, by):
        last.details["answers"] += 1
        last.save(update_fields=["details"])
    else:
        Activity.log(study, Activity.Action.PASTE, system, by=by, answers=1)
