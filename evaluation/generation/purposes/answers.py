"""Asking the study's systems for the answers that they lack."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.asking.prompts import PromptBuilder
from evaluation.db.prepared import Prepared, insert
from evaluation.errors import InputError
from evaluation.generation.missing_answers import (
    FITS,
    SLOT,
    AnswerRequest,
    askable_units,
    select_by_name,
    unanswered,
)
from evaluation.generation.purposes.base import ChatRequest, Purpose
from evaluation.generation.replies import CallError, Remedy, Reply, out_of_tokens
from evaluation.models import Activity, Answer, Call, Endpoint, Setup, Study, System, Unit
from evaluation.models.activity import BY_COMMAND
from evaluation.models.answers import always_reasons
from evaluation.models.finish_reasons import is_truncated
from evaluation.models.guards.counted_answers import counted_answers, no_other_trial, would_differ
from evaluation.models.messages import Message
from evaluation.text import gettext_noop, quoted

#: The fields of a unit, a system and a setup that an answer depends on.
_ASKED = {
    Unit: (*Unit.EARLIER, *Unit.PROMPT, "choice_question", "options"),
    System: ("model",),
    Setup: ("format", *Setup.PROMPT),
}


def _asked_query(model: Any) -> Prepared[Any]:
    return Prepared(lambda pk: model.objects.filter(pk=pk).values_list(*_ASKED[model]))


def _slot_query(rows: Any) -> Prepared[Any]:
    return Prepared(lambda a, b, c, d: rows.filter(unit=a, system=b, setup=c, trial=d))


_asked = {model: _asked_query(model) for model in _ASKED}
_answers, _calls = _slot_query(Answer.objects.values("id")), _slot_query(Call.objects)


class AnswerPurpose(Purpose[AnswerRequest]):
    action = Activity.Action.GENERATE
    title = gettext_noop("Generating")
    progress = gettext_noop("%(done)s of %(total)s answers are stored.")
    nothing_missing = gettext_noop("There is nothing to generate.")

    def find_missing(self) -> list[AnswerRequest]:
        """List the answers. Those that failed before come last, so they can't use up a limit."""
        study = self.study
        systems = select_by_name(study.systems.select_related("endpoint"), self.systems)
        setups = select_by_name(study.setups.all(), self.setups)
        if not study.units.exclude(role__in=(Unit.Role.EXAMPLE, *Unit.UNRELEASED)).exists():
            raise InputError(_("The study has no units. Load some first."))
        if not systems:
            raise InputError(_("The study has no systems. Add one to its design first."))

        self.notes += _setup_notes(study, setups)
        requests = unanswered(study, systems, setups)
        for system in systems:
            if not system.endpoint and (count := sum(r.system is system for r in requests)):
                note = ngettext(
                    "%(name)s lacks %(count)s answer and has no base_url, so it has to be pasted "
                    "or loaded from a file.",
                    "%(name)s lacks %(count)s answers and has no base_url, so they have to be "
                    "pasted or loaded from a file.",
                    count,
                )
                note %= {"name": quoted(system.name), "count": f"{count:,}"}
                if self.systems:
                    raise InputError(note)
                self.notes.append(note)
        # A run keeps the names, so that it spends nothing on a system or a setup added later.
        self.systems = self.systems or [system.name for system in systems if system.endpoint]
        self.setups = self.setups or [setup.name for setup in setups]
        failed = set(Call.objects.filter(unit__study=study).exclude(error="").values_list(*SLOT))
        for request in requests:
            if request.after and request.after.slot_ids in failed:
                failed.add(request.slot_ids)
        requests.sort(key=lambda request: request.slot_ids in failed)
        return [request for request in requests if request.system.endpoint]

    def model(self, target: AnswerRequest) -> tuple[str, Endpoint | None]:
        return target.system.name, target.system.endpoint

    def prompt(self, target: AnswerRequest) -> ChatRequest | None:
        if (messages := _messages_now(target)) is None:
            cause = _("not asked, because the unit, system or setup changed after the run began")
            raise CallError(cause, Remedy.GIVE_UP)
        if _answers(*target.slot_ids):
            return None
        return ChatRequest(target.unit, messages, target.parameters)

    def waits_for(self, target: AnswerRequest) -> AnswerRequest | None:
        return target.after

    def claim_row(self, target: AnswerRequest) -> Call:
        return _calls.first(*target.slot_ids) or Call(**target.slot)

    def store(self, target: AnswerRequest, sent: ChatRequest, reply: Reply) -> bool:
        if _messages_now(target) != sent.messages:
            # An earlier reply can be changed at any time. Other changes wait for a live claim, but
            # that of a run which was held up lapses.
            self._set_aside(target, sent, reply)
            cause = _(
                "the unit, system or setup changed while the call was in flight. "
                "The reply is kept in the log"
            )
            raise CallError(cause, Remedy.GIVE_UP)
        may_be_reasoning = is_truncated(reply.finish_reason) and not reply.thinking
        if may_be_reasoning and always_reasons(target.system.pk, target.setup.pk):
            raise out_of_tokens()
        fields = asdict(reply) | target.reading(reply.text, finish_reason=reply.finish_reason)
        answer = Answer(**target.slot, **fields, messages=sent.messages, parameters=sent.parameters)
        # A look may have been taken since the run began.
        if target.trial > 1 and would_differ(answer, counted_answers(self.study.pk, target.unit)):
            self._set_aside(target, sent, reply)
            raise CallError(no_other_trial(), Remedy.GIVE_UP)
        self.study.invalidate_plan()
        for call in _calls(*target.slot_ids):
            call.delete()
        # One may have been loaded in the meantime.
        if _answers(*target.slot_ids):
            return False
        insert(answer)
        return True

    def _set_aside(self, target: AnswerRequest, sent: ChatRequest, reply: Reply) -> None:
        slot = " · ".join(map(str, target.slot.values()))
        details = {"notes": [reply.text], "messages": sent.messages}
        Activity.log(self.study, Activity.Action.SET_ASIDE, slot, by=BY_COMMAND, **details)


def _messages_now(request: AnswerRequest) -> list[Message] | None:
    """None if its unit, system, setup or an earlier reply has gone, or the first three changed."""
    for row in (request.unit, request.system, request.setup):
        stored = _asked[type(row)].first(row.pk) or ()
        if list(stored) != [getattr(row, name) for name in _ASKED[type(row)]]:
            return None
    try:
        return request.messages
    except InputError:
        return None


def _setup_notes(study: Study, setups: Sequence[Setup]) -> Iterator[str]:
    """Say what these setups leave out. Raise InputError if one lacks its examples."""
    builder, tests = PromptBuilder(study), study.units.filter(role=Unit.Role.TEST)
    if any(setup.trials > 1 for setup in setups) and counted_answers(study.pk):
        yield _("Answers that a look has counted as identical get no further trial.")
    for setup in setups:
        if obstacle := builder.obstacle(setup):
            raise InputError(obstacle, flag="--setup NAME, for the other setups")
        if count := builder.unexplained(setup):
            note = _(
                "%(setup)s asks for reasoning, but examples with no rationale have none: %(count)s."
            )
            yield note % {"setup": quoted(setup.caption), "count": count}
    for format, note in {
        Setup.Format.OPEN: _("Units with no open question, which open setups leave out: %s."),
        Setup.Format.CHOICE: _("Units with no options, which choice setups leave out: %s."),
        Setup.Format.AGREE: _("Units with a correct option, which agree setups leave out: %s."),
    }.items():
        if not any(setup.format == format for setup in setups):
            continue
        left_out = tests.exclude(id__in=askable_units(study, format))
        if count := left_out.exclude(FITS[format]).count():
            yield note % f"{count:,}"
        if count := left_out.filter(FITS[format]).count():
            yield _("Later turns that are left out with an earlier one: %s.") % f"{count:,}"
