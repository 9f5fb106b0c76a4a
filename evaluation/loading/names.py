"""Finding what a row names: a system, an assessor, an answer."""

from collections import defaultdict
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Manager

from evaluation.loading.columns import listed, plain
from evaluation.loading.source import Row
from evaluation.loading.summary import Summary
from evaluation.models import Answer, Setup, Study
from evaluation.models.answers import MOST_TRIALS
from evaluation.models.design import Named
from evaluation.text import quoted

N = TypeVar("N", bound=Named)


class Roster(Generic[N]):
    """A study's systems, say, by name. A new name is created, and the summary says so."""

    def __init__(self, rows: Manager[N], kind: str, summary: Summary) -> None:
        self._rows, self._kind, self._summary = rows, kind, summary
        self.known = {row.name: row for row in rows.all()}
        self._spellings = {plain(name): name for name in self.known}

    def get(self, name: str) -> N:
        if name not in self.known:
            if (alike := self._spellings.setdefault(plain(name), name)) != name:
                self._summary.notes.append(
                    f"Warning: {quoted(name)} and {quoted(alike)} are kept as two {self._kind}."
                )
            self.known[name] = self._rows.create(name=name)
            self._summary.created.setdefault(self._kind, []).append(name)
        return self.known[name]


class Found(NamedTuple):
    id: int
    setup: str
    format: str
    trial: int


class AnswerIndex:
    """Finds the answer that a judgment is about. It never guesses between two."""

    def __init__(self, study: Study) -> None:
        self._units = set(study.units.values_list("key", flat=True))
        self._systems = list(study.systems.values_list("name", flat=True))
        self._answers: dict[tuple[str, str], list[Found]] = defaultdict(list)
        for unit, system, *rest in Answer.objects.filter(unit__study=study).values_list(
            "unit__key", "system__name", "id", "setup__name", "setup__format", "trial"
        ):
            self._answers[unit, system].append(Found._make(rest))

    def find(
        self, row: Row, *, system_column: str = "system", trial_column: str = "trial"
    ) -> Found:
        unit = row.name("unit", required=True)
        system = row.name(system_column, required=True)
        if unit not in self._units:
            raise row.error(
                "unit", f"the study has no unit {quoted(unit)}. Load units and answers first"
            )
        if system not in self._systems:
            known = f"It has {listed(self._systems)}" if self._systems else "Load answers first"
            raise row.error(system_column, f"the study has no system {quoted(system)}. {known}")

        found = self._answers[unit, system]
        if not found:
            raise row.error(system_column, f"{quoted(system)} has no answer to unit {quoted(unit)}")
        if setup := row.name("setup"):
            found = [answer for answer in found if answer.setup == setup]
        else:
            found = [answer for answer in found if answer.format == Setup.Format.OPEN] or found
        column = "setup"
        if len({answer.setup for answer in found}) == 1:
            column = trial_column
            if trial := row.integer(trial_column, 1, MOST_TRIALS):
                found = [answer for answer in found if answer.trial == trial]
        if len(found) == 1:
            return found[0]
        answers = f"{quoted(system)} has {len(found) or 'no'} answers to unit {quoted(unit)}"
        raise row.error(
            column,
            f"{answers}, so this column must say which is meant"
            if found
            else f"{answers} in {column.partition('_')[0]} {quoted(row.text(column))}",
        )
