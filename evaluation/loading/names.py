"""Finding what a row names: a system, an assessor, an answer."""

from collections import defaultdict
from collections.abc import Collection
from sys import intern
from typing import Any, Generic, NamedTuple, TypeVar

from django.db.models import Manager
from django.utils.translation import gettext as _

from evaluation.criteria.base import folded
from evaluation.db.rehearsal import so_far
from evaluation.errors import InputError
from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.columns import squeezed
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.unit_finder import UnitFinder
from evaluation.models import Answer, Criterion, Setup, Study, Unit
from evaluation.models.answers import MOST_TRIALS
from evaluation.models.design import NamedModel
from evaluation.models.usual_texts import setup_name
from evaluation.text import listed, quoted

N = TypeVar("N", bound=NamedModel)


class NameIndex(Generic[N]):
    """A study's systems, say, by name. A new name is created, and the summary says so."""

    def __init__(self, rows: Manager[N], kind: str, summary: Summary) -> None:
        self._rows, self._kind, self._summary = rows, kind, summary
        self.known = {row.name: row for row in so_far(rows.all())}
        self._spellings = {squeezed(name): name for name in self.known}

    def get(self, name: str) -> N:
        if name not in self.known:
            if (alike := self._spellings.setdefault(squeezed(name), name)) != name:
                names = {"name": quoted(name), "other": quoted(alike)}
                self._summary.warnings.append(_kept_apart(self._kind) % names)
            self.known[name] = self._rows.create(name=name)
            self._summary.created.setdefault(self._kind, []).append(name)
        return self.known[name]


def named_rows(study: Study, column: str) -> Manager[Any]:
    """The study's systems, assessors or judges, by the column that names one."""
    return {"system": study.systems, "assessor": study.assessors, "judge": study.judges}[column]


def criterion_name(text: str, criteria: Collection[Criterion]) -> str:
    """The name of the criterion that has this name or else this title. A new name stays."""
    names = [c.name for c in criteria if c.name == text]
    names += [c.name for c in criteria if folded(c.name) == folded(text)]
    titled = [c.name for c in criteria if folded(text) in map(folded, c.captions)]
    if titled[1:] and not names:
        cause = _("%(text)s is the title of %(names)s. Write the name of the one that is meant")
        raise InputError(cause % {"text": quoted(text), "names": listed(titled)})
    return [*names, *titled, text][0]


def by_name_and_title(criteria: Collection[Criterion]) -> dict[str, Criterion]:
    """The criteria by their folded names and titles."""
    titled = {folded(caption): c for c in criteria for caption in c.captions}
    return titled | {folded(c.name): c for c in criteria}


def look_alike_systems(names: Collection[str], known: Collection[str] = ()) -> list[str]:
    """The warnings that a file would get for these new systems."""
    spellings = {squeezed(name): name for name in known}
    return [
        _kept_apart("systems") % {"name": quoted(name), "other": quoted(alike)}
        for name in names
        if (alike := spellings.setdefault(squeezed(name), name)) != name
    ]


def _kept_apart(kind: str) -> str:
    return {
        "systems": _("Warning: %(name)s and %(other)s are kept as two systems."),
        "setups": _("Warning: %(name)s and %(other)s are kept as two setups."),
        "criteria": _("Warning: %(name)s and %(other)s are kept as two criteria."),
        "assessors": _("Warning: %(name)s and %(other)s are kept as two assessors."),
        "judges": _("Warning: %(name)s and %(other)s are kept as two judges."),
    }[kind]


class UnitIndex:
    def __init__(self, study: Study, source: SourceFile) -> None:
        self._by_key = {unit.key: unit for unit in study.units.all()}
        self._keys = IdReader(source, "unit", self._by_key)

    def find(self, row: Row) -> Unit:
        if (key := self._keys.find(row)) not in self._by_key:
            cause = _("the study has no unit %(unit)s. Load the units first")
            raise row.error("unit", cause % {"unit": quoted(key)})
        return self._by_key[key]


class FoundAnswer(NamedTuple):
    unit: str
    id: int
    setup: str
    format: str
    trial: int


class AnswerIndex:
    """Finds the answer that a judgment is about. It never guesses between two."""

    def __init__(self, study: Study, source: SourceFile) -> None:
        self._units = set(study.units.values_list("key", flat=True))
        self._finder = UnitFinder(study, source, self._units)
        self._systems = list(study.systems.values_list("name", flat=True))
        self._found: dict[tuple[str | None, ...], FoundAnswer] = {}
        self._answers: dict[tuple[str, str], list[FoundAnswer]] = defaultdict(list)
        stored = so_far(Answer.objects.filter(unit__study=study)).values_list(
            "unit__key", "system__name", "id", "setup__name", "setup__format", "trial"
        )
        for unit, system, pk, setup, format, trial in stored.iterator():
            answer = FoundAnswer(intern(unit), pk, intern(setup), intern(format), trial)
            self._answers[answer.unit, intern(system)].append(answer)

    def find(
        self, row: Row, *, system_column: str = "system", trial_column: str = "trial"
    ) -> FoundAnswer:
        # Several assessors' rows name the same answer.
        unit = map(row.cells.get, self._finder.headers)
        cells = (*unit, *map(row.raw, (system_column, "setup", trial_column)))
        if not (found := self._found.get(cells)):
            found = self._search(row, system_column, trial_column)
            self._found[tuple([cell and intern(str(cell)) for cell in cells])] = found
        return found

    def _search(self, row: Row, system_column: str, trial_column: str) -> FoundAnswer:
        with ErrorCollector() as check:
            unit = check(self._unit, row, system_column)
            system = check(self._system, row, system_column)
        found = self._answers[unit, system]
        if not found:
            cause = _("%(system)s has no answer to unit %(unit)s")
            raise row.error(system_column, cause % {"system": quoted(system), "unit": quoted(unit)})
        found, column = _narrow(found, row, trial_column)
        if len(found) == 1:
            return found[0]
        values = {"system": quoted(system), "unit": quoted(unit), "count": len(found)}
        cause = _not_one(column, several=bool(found))
        raise row.error(column, cause % {**values, "text": quoted(row.text(column))})

    def _unit(self, row: Row, system_column: str) -> str:
        system = (row.raw(system_column) or "").strip()
        unit = self._finder.find(row, fits=lambda key: bool(self._answers.get((key, system))))
        if unit not in self._units:
            cause = _("the study has no unit %(unit)s. Load units and answers first")
            raise row.error("unit", cause % {"unit": quoted(unit)})
        return unit

    def _system(self, row: Row, column: str) -> str:
        if (system := row.name(column, required=True)) not in self._systems:
            cause = (
                _("the study has no system %(system)s. It has %(names)s")
                if self._systems
                else _("the study has no system %(system)s. Load answers first")
            )
            values = {"system": quoted(system), "names": listed(self._systems)}
            raise row.error(column, cause % values)
        return system


def _narrow(found: list[FoundAnswer], row: Row, trial_column: str) -> tuple[list[FoundAnswer], str]:
    """The answers that fit the row's setup and trial, and the column that decided last."""
    if setup := row.name("setup"):
        setup = setup_name(setup, [answer.setup for answer in found])
        found = [answer for answer in found if answer.setup == setup]
    else:
        found = [answer for answer in found if answer.format == Setup.Format.OPEN] or found
    if len({answer.setup for answer in found}) != 1:
        return found, "setup"
    if trial := row.integer(trial_column, 1, MOST_TRIALS):
        found = [answer for answer in found if answer.trial == trial]
    return found, trial_column


def _not_one(column: str, *, several: bool) -> str:
    if several:
        return _(
            "%(system)s has %(count)s answers to unit %(unit)s, "
            "so this column must say which is meant"
        )
    if column == "setup":
        return _("%(system)s has no answers to unit %(unit)s in setup %(text)s")
    return _("%(system)s has no answers to unit %(unit)s in trial %(text)s")
