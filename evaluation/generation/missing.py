"""Which answers a study still lacks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.errors import InputError
from evaluation.generation.prompts import messages_for, parameters_for
from evaluation.models import Answer, Call, Setup, Study, System, Unit
from evaluation.models.design import Named
from evaluation.text import quoted

N = TypeVar("N", bound=Named)

_SLOT = ("unit", "system", "setup", "trial")


@dataclass(frozen=True)
class Request:
    unit: Unit
    system: System
    setup: Setup
    trial: int

    @property
    def slot(self) -> dict[str, Any]:
        return {"unit": self.unit, "system": self.system, "setup": self.setup, "trial": self.trial}

    @property
    def messages(self) -> list[dict[str, str]]:
        return messages_for(unit=self.unit, setup=self.setup, trial=self.trial)

    @property
    def prompt(self) -> str:
        """The messages as one text, for a chat window."""
        return "\n\n".join(message["content"] for message in self.messages)

    @property
    def parameters(self) -> dict[str, Any]:
        return parameters_for(system=self.system, setup=self.setup)


@dataclass(frozen=True)
class Missing:
    requests: list[Request]
    #: What is missing too, but can't be generated.
    notes: list[str]


def askable_units(study: Study) -> QuerySet[Unit]:
    has_prompt = reduce(or_, (Q(**{f"{field}__regex": r"\S"}) for field in Unit.PROMPT))
    return study.units.exclude(role=Unit.Role.EXAMPLE).filter(has_prompt).order_by("id")


def unanswered(study: Study, systems: Sequence[System], setups: Iterable[Setup]) -> list[Request]:
    """The open answers that these systems lack, a unit at a time so that units are whole early.

    Nobody should have to paste answers to practice and checks, which bring their own.
    """
    answered = set(Answer.objects.filter(system__in=systems).values_list(*_SLOT))
    open_setups = [setup for setup in setups if setup.format == Setup.Format.OPEN]
    return [
        Request(unit, system, setup, trial)
        for unit in askable_units(study)
        for setup in open_setups
        for trial in range(1, setup.trials + 1)
        for system in systems
        if system.endpoint_id or unit.role == Unit.Role.TEST
        if (unit.pk, system.pk, setup.pk, trial) not in answered
    ]


def find_missing(
    study: Study,
    *,
    systems: Sequence[str] = (),
    setups: Sequence[str] = (),
    limit: int | None = None,
) -> Missing:
    """List the calls to make. Those that failed before come last, so they can't use up a limit."""
    units = study.units.exclude(role=Unit.Role.EXAMPLE).count()
    chosen_systems = chosen(study.systems.select_related("endpoint"), systems)
    chosen_setups = chosen(study.setups.all(), setups)
    if not units:
        raise InputError(_("The study has no units. Load some first."))
    if not chosen_systems:
        raise InputError(_("The study has no systems. Add one to its design first."))

    notes: list[str] = []
    for setup in chosen_setups:
        if setup.format != Setup.Format.OPEN:
            note = _("%s is not an open setup, so its answers have to be loaded from a file.")
            _cannot(note % quoted(setup.name), notes, asked=bool(setups))
    if mute := units - askable_units(study).count():
        note = ngettext(
            "Left out %s unit with no open question.",
            "Left out %s units with no open question.",
            mute,
        )
        notes.append(note % f"{mute:,}")

    requests = unanswered(study, chosen_systems, chosen_setups)
    for system in chosen_systems:
        if not system.endpoint and (count := sum(r.system is system for r in requests)):
            note = ngettext(
                "%(name)s lacks %(count)s answer and has no base_url, so it has to be pasted or "
                "loaded from a file.",
                "%(name)s lacks %(count)s answers and has no base_url, so they have to be pasted "
                "or loaded from a file.",
                count,
            )
            note %= {"name": quoted(system.name), "count": f"{count:,}"}
            _cannot(note, notes, asked=bool(systems))
    failed = set(Call.objects.filter(unit__study=study).exclude(error="").values_list(*_SLOT))
    requests.sort(key=lambda r: (r.unit.pk, r.system.pk, r.setup.pk, r.trial) in failed)
    return Missing([request for request in requests if request.system.endpoint][:limit], notes)


def _cannot(note: str, notes: list[str], *, asked: bool) -> None:
    if asked:
        raise InputError(note)
    notes.append(note)


def chosen(rows: QuerySet[N], names: Sequence[str]) -> list[N]:
    """The systems or setups with these names, or all of them if none is named."""
    known = {row.name: row for row in rows}
    for name in names:
        if name not in known:
            refusal = (
                _("The study has no setup %(name)s. It has %(known)s")
                if rows.model is Setup
                else _("The study has no system %(name)s. It has %(known)s")
            )
            has = ", ".join(map(quoted, known)) or _("none")
            raise InputError(refusal % {"name": quoted(name), "known": has})
    return [row for name, row in known.items() if not names or name in names]
