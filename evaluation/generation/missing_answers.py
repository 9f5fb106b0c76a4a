"""Listing the answers that a study lacks, for generating, pasting and counting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from operator import or_
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from evaluation.asking.choices import read_by_rules
from evaluation.asking.formats import has_options
from evaluation.asking.prompts import Prompt, PromptBuilder, parameters_for
from evaluation.asking.turns import as_one_text
from evaluation.errors import InputError
from evaluation.models import Answer, Judge, Setup, Study, System, Unit
from evaluation.models.answers import ATTACHED
from evaluation.models.conversations import Conversations
from evaluation.models.design import NamedModel
from evaluation.models.guards.counted_answers import counted_answers
from evaluation.models.messages import Message
from evaluation.text import quoted

N = TypeVar("N", bound=NamedModel)

SLOT = ("unit", "system", "setup", "trial")
#: What a unit needs, to be asked in each format.
FITS: dict[str, Q] = {
    Setup.Format.OPEN: reduce(or_, (Q(**{f"{name}__regex": r"\S"}) for name in Unit.PROMPT)),
    Setup.Format.CHOICE: Q(options__1__isnull=False),
    Setup.Format.AGREE: Q(correct=None),
}


@dataclass(frozen=True, eq=False)
class AnswerRequest:
    """An answer to ask a system for, by a call or by pasting."""

    unit: Unit
    system: System
    setup: Setup
    trial: int
    builder: PromptBuilder
    conversations: Conversations
    #: The request for the turn before, if that answer is missing too.
    after: "AnswerRequest | None" = field(default=None, repr=False)

    @property
    def slot(self) -> dict[str, Any]:
        return {"unit": self.unit, "system": self.system, "setup": self.setup, "trial": self.trial}

    @property
    def slot_ids(self) -> tuple[int, int, int, int]:
        return self.unit.pk, self.system.pk, self.setup.pk, self.trial

    @property
    def asked(self) -> Prompt:
        return self.builder.ask(self.unit, self.setup, self.trial)

    def replies(self) -> list[Answer]:
        """The system's answers to the earlier turns, as stored now. Raise InputError for a gap."""
        if not (key := self.unit.follows):
            return []
        own = self.system.answers.filter(setup=self.setup, trial=self.trial)
        keys = self.conversations.earlier(self.unit.key)
        own = own.filter(unit__in=Unit.objects.filter(study=self.unit.study_id, key__in=keys))
        own = own.select_related("unit").defer("messages", "thinking", *ATTACHED)
        stored, replies = {reply.unit.key: reply for reply in own}, []
        while key:
            if key not in stored:
                raise InputError(_("The answer to an earlier turn is missing."))
            replies.append(stored.pop(key))
            key = replies[-1].unit.follows
        return replies[::-1]

    @property
    def messages(self) -> list[Message]:
        """All that is sent, the earlier turns included."""
        return [*self.builder.chat_so_far(self.replies(), self.setup), *self.asked.messages]

    @property
    def prompt(self) -> str:
        """The whole conversation as one text."""
        earlier = self.builder.replayed(self.replies(), self.setup)
        return as_one_text([*earlier, *self.asked.messages])

    def reading(self, text: str, *, finish_reason: str = "") -> dict[str, Any]:
        """Return the fields that say what a reply chose, if it is a choice."""
        if not has_options(self.setup):
            return {}
        order = self.asked.option_order
        return read_by_rules(
            self.unit, self.setup, text, option_order=order, finish_reason=finish_reason
        )

    @property
    def parameters(self) -> dict[str, Any]:
        return parameters_for(system=self.system, setup=self.setup)


def askable_units(study: Study, format: str) -> QuerySet[Unit]:
    """The units that a format asks.

    A later turn needs all those before it, so they must fit the format, and may be retired.
    """
    units, roles = study.units.filter(FITS[format]).order_by("id"), [Unit.Role.TEST]
    # Nobody rates a choice, so practice and checks have no use for one.
    if format == Setup.Format.OPEN:
        roles += [Unit.Role.PRACTICE, Unit.Role.CHECK]
    if not (conversations := Conversations.of(study.pk)):
        return units.filter(role__in=roles)
    fitting = dict(units.values_list("key", "role"))
    retired, cut_off = set[str](), set[str]()
    for key in conversations.follows:
        if fitting.get(key) in roles:
            earlier = conversations.earlier(key)
            if all(before in fitting for before in earlier):
                retired.update(before for before in earlier if fitting[before] not in roles)
            else:
                cut_off.add(key)
    return units.filter(Q(role__in=roles) | Q(key__in=retired)).exclude(key__in=cut_off)


def answering(study: Study, systems: Iterable[System]) -> list[System]:
    """Leave out those with no API that only lend their name to answers of practice and checks."""
    own = Answer.objects.filter(system=OuterRef("pk")).exclude(unit__role=Unit.Role.RETIRED)
    tests = own.filter(unit__role=Unit.Role.TEST)
    lending = study.systems.filter(Exists(own), ~Exists(tests), endpoint=None)
    left_out = set(lending.values_list("pk", flat=True))
    return [system for system in systems if system.pk not in left_out]


def is_asked(system: System, setup: Setup, role: str) -> bool:
    """Whether a unit of this role needs its answer. Nobody must paste for practice or checks."""
    return role == Unit.Role.TEST or bool(system.endpoint_id and setup.rated)


def unanswered(
    study: Study, systems: Sequence[System], setups: Iterable[Setup]
) -> list[AnswerRequest]:
    """List the answers that these systems lack.

    They come a conversation at a time, so that units are whole early, and its turns in order.
    """
    systems = answering(study, systems)
    answered = set(Answer.objects.filter(system__in=systems).values_list(*SLOT))
    builder, counted = PromptBuilder(study), counted_answers(study.pk)
    ready = [setup for setup in setups if not builder.obstacle(setup)]
    askable = {
        format: set(askable_units(study, format).values_list("id", flat=True))
        for format in {setup.format for setup in ready}
    }
    units = {unit.key: unit for unit in study.units.order_by("id")}
    conversations = Conversations({key: u.follows for key, u in units.items() if u.follows})
    trials = [(setup, trial) for setup in ready for trial in range(1, setup.trials + 1)]
    requests: list[AnswerRequest] = []
    for first in (key for key, unit in units.items() if not unit.follows):
        turns = [units[key] for key in (first, *conversations.later(first))]
        for setup, trial in trials:
            listed: dict[tuple[str, int], AnswerRequest] = {}
            for unit, system in product(turns, systems):
                if (
                    unit.pk in askable[setup.format]
                    and is_asked(system, setup, unit.working_role)
                    and (unit.pk, system.pk, setup.pk, trial) not in answered
                ):
                    after = listed.get((unit.follows, system.pk))
                    request = AnswerRequest(
                        unit, system, setup, trial, builder, conversations, after
                    )
                    listed[unit.key, system.pk] = request
            requests += listed.values()
    # A look has counted these as identical, which another trial might not be.
    barred: set[AnswerRequest] = set()
    for request in requests if counted else ():
        if request.slot_ids[:3] in counted or request.after in barred:
            barred.add(request)
    return [request for request in requests if request not in barred]


def select_by_name(rows: QuerySet[N], names: Sequence[str]) -> list[N]:
    """Return the systems, setups or judges with these names, or all of them if none is named."""
    known = {row.name: row for row in rows}
    for name in names:
        if name not in known:
            refusal = {
                Setup.__name__: _("The study has no setup %(name)s. It has %(known)s"),
                System.__name__: _("The study has no system %(name)s. It has %(known)s"),
                Judge.__name__: _("The study has no judge %(name)s. It has %(known)s"),
            }[rows.model.__name__]
            has = ", ".join(map(quoted, known)) or _("none")
            raise InputError(refusal % {"name": quoted(name), "known": has})
    return [row for name, row in known.items() if not names or name in names]
