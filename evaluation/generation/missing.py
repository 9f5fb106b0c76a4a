"""Which answers a study still lacks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from evaluation.errors import InputError
from evaluation.generation.prompts import messages_for, parameters_for
from evaluation.models import Answer, Call, Setup, Study, System, Unit
from evaluation.models.design import Named
from evaluation.text import counted, quoted

N = TypeVar("N", bound=Named)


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
    def parameters(self) -> dict[str, Any]:
        return parameters_for(system=self.system, setup=self.setup)


@dataclass(frozen=True)
class Missing:
    requests: list[Request]
    #: What is missing too, but can't be generated.
    notes: list[str]


def find_missing(
    study: Study,
    *,
    systems: Sequence[str] = (),
    setups: Sequence[str] = (),
    limit: int | None = None,
) -> Missing:
    """List the calls to make, a unit at a time so that whole units are ready to rate early.

    Calls that have failed before come last, where they can't use up a limit on every run.
    """
    units = list(study.units.exclude(role=Unit.Role.EXAMPLE).order_by("id"))
    chosen_systems = _chosen(study.systems.select_related("endpoint"), systems, "system")
    chosen_setups = _chosen(study.setups.all(), setups, "setup")
    if not units:
        raise InputError(f"The study has no units. Load some: nunchi load {study.slug} units FILE")
    if not chosen_systems:
        raise InputError("The study has no systems. Add one under [systems] in its study file")

    notes: list[str] = []
    for setup in chosen_setups:
        if setup.format != Setup.Format.OPEN:
            _cannot(f"{quoted(setup.name)} is not an open setup", notes, asked=bool(setups))
    askable = [u for u in units if (u.question + u.statement + u.context).strip()]
    if len(askable) < len(units):
        notes.append(
            f"Left out {counted(len(units) - len(askable), 'unit')} with no open question."
        )

    columns = ("unit", "system", "setup", "trial")
    answered = set(Answer.objects.filter(unit__study=study).values_list(*columns))
    failed = set(Call.objects.filter(unit__study=study).exclude(error="").values_list(*columns))
    fresh: list[Request] = []
    retries: list[Request] = []
    for unit in askable:
        for setup in chosen_setups:
            for trial in range(1, setup.trials + 1) if setup.format == Setup.Format.OPEN else ():
                for system in chosen_systems:
                    if (slot := (unit.pk, system.pk, setup.pk, trial)) not in answered:
                        queue = retries if slot in failed else fresh
                        queue.append(Request(unit, system, setup, trial))

    requests = fresh + retries
    for system in chosen_systems:
        if not system.endpoint and (count := sum(r.system is system for r in requests)):
            reason = f"{quoted(system.name)} lacks {counted(count, 'answer')} and has no base_url"
            _cannot(reason, notes, asked=bool(systems))
    return Missing([request for request in requests if request.system.endpoint][:limit], notes)


def _cannot(reason: str, notes: list[str], *, asked: bool) -> None:
    message = f"{reason}, so its answers have to be loaded from a file."
    if asked:
        raise InputError(message)
    notes.append(message)


def _chosen(rows: Iterable[N], names: Sequence[str], kind: str) -> list[N]:
    known = {row.name: row for row in rows}
    for name in names:
        if name not in known:
            has = ", ".join(map(quoted, known)) or "none"
            raise InputError(f"The study has no {kind} {quoted(name)}. It has {has}")
    return [row for name, row in known.items() if not names or name in names]
