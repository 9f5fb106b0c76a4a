"""Loading answers: a row for each, or a column for each system."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import chain

from django.utils.translation import gettext as _

from evaluation.asking.formats import has_options
from evaluation.asking.prompts import PromptBuilder
from evaluation.errors import InputError
from evaluation.loading.answer_fields import answer_fields, check_prompt, expected_ratings
from evaluation.loading.cells import ErrorCollector, Row, cached_by_cell
from evaluation.loading.checks.reply_filter import ReplyFilter
from evaluation.loading.choices.choice_fields import option_order
from evaluation.loading.choices.reply_column import check_reply_column
from evaluation.loading.choices.reply_labels import ReplyLabels
from evaluation.loading.columns import ColumnMatch, header_means, option_number, snake_case
from evaluation.loading.headers import ANSWERS, UNIT_CONTENT
from evaluation.loading.layouts.missing_columns import ask_for_columns
from evaluation.loading.layouts.system_columns import drop_answer_tags, find_systems, is_wide
from evaluation.loading.loaders.answer_setups import SetupFinder
from evaluation.loading.loaders.answer_writer import AnswerWriter
from evaluation.loading.loaders.system_prompts import ask_if_system_prompts
from evaluation.loading.loaders.unit_rubrics import load_unit_rubrics, take_rubrics_header
from evaluation.loading.loaders.units_with_answers import create_units
from evaluation.loading.names import NameIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.unit_finder import UnitFinder
from evaluation.loading.updates.replaced_answers import Slot
from evaluation.models import Setup, Study, Unit
from evaluation.models.answers import MOST_TRIALS, PROVENANCE
from evaluation.text import quoted


def required(match: ColumnMatch) -> list[str]:
    unit = [] if match.has("question", "choice_question") else ["unit"]
    return unit if is_wide(match) else [*unit, "system", "text"]


def reserved(study: Study) -> set[str]:
    """The systems' names that look like a reference's header. Under gold, say, are its answers."""
    names = study.systems.values_list("name", flat=True)
    return {snake_case(name) for name in names if header_means(name, "reference", ANSWERS)}


def load_answers(study: Study, source: SourceFile, summary: Summary) -> None:
    summary.tally("answers")
    has_units, has_systems = source.has("question", "choice_question"), is_wide(source.match)
    rubrics = take_rubrics_header(source) if has_units else ""
    systems = find_systems(study, source) if has_systems else {}
    source.use(systems, HeaderUse.SYSTEM)
    ask_if_system_prompts(source, study.systems.values_list("name", flat=True))
    if systems:
        # One cell can't describe several systems' answers.
        _ignore(
            source,
            [*PROVENANCE, "steps", "documents", "expected", "explanation", "outcome", "method"],
        )
    others = [header for header in source.others if header not in source.uses]
    units = {unit.key: unit for unit in study.units.all()}
    keys = {}
    if has_units:
        keys = create_units(study, source, units, others, summary)
        if rubrics:
            rows = ((row, units[keys[row.at]]) for row in source.rows if row.at in keys)
            load_unit_rubrics(study, source, summary, rubrics, rows)
    else:
        if not units and not systems:
            ask_for_columns(study, source, ANSWERS, ["question"])
        source.use(others, HeaderUse.IGNORED)
        options = [name for name in source.headers if option_number(name) is not None]
        _ignore(source, [*UNIT_CONTENT, *options])
    reader = _AnswerReader(study, source, summary, units=units, keys=keys, wide=systems)
    check_reply_column(source, reader.known_unit)
    source.scan(reader.read)
    reader.finish()
    drop_answer_tags(source, [*systems, *source.sheet.stacked], units.values(), summary)
    if source.sheet.format == "text":
        summary.warnings += _line_count_warnings(source, units)


def _line_count_warnings(source: SourceFile, units: Iterable[str]) -> list[str]:
    """Warn of a file that ends early. If it lacks a line, each later answer is another unit's."""
    last = max((int(key) for key in units if re.fullmatch("[0-9]{1,9}", key)), default=0)
    if len(source.rows) >= last:
        return []
    warning = _("Warning: the file has %(lines)s lines, but the units run to %(last)s.")
    return [warning % {"lines": len(source.rows), "last": last}]


def _ignore(source: SourceFile, columns: list[str]) -> None:
    source.use((source.headers[name] for name in columns if source.has(name)), HeaderUse.IGNORED)


class _AnswerReader:
    def __init__(
        self,
        study: Study,
        source: SourceFile,
        summary: Summary,
        *,
        units: dict[str, Unit],
        keys: dict[int, str],
        wide: dict[str, str],
    ) -> None:
        self._study, self._source, self._summary = study, source, summary
        self._units, self._row_keys, self._wide = units, keys, wide
        # A row that has its unit's columns is that unit's, whatever its turn.
        self._finder = None if keys else UnitFinder(study, source, units)
        self._keys = IdReader(source, "unit", units)
        self._systems = NameIndex(study.systems, "systems", summary)
        file_units = [units[key] for key in keys.values()]
        self._setups = SetupFinder(study, source, summary, file_units=file_units)
        labels = ReplyLabels(source, list(wide) or [source.headers["text"]], self.known_unit)
        self._writer = AnswerWriter(study, source, summary, labels)
        self._criteria = list(study.criteria.all())
        self._is_prompt_sheet = source.has("prompt_to_copy")
        self._needless_expected: list[Row] = []
        self._replies = ReplyFilter(summary, in_bundle=source.in_bundle)
        by_id_alone = self._finder and not self._finder.turn_header
        self._find_unit = cached_by_cell("unit", self._unit) if by_id_alone else self._unit
        self._trial = cached_by_cell("trial", lambda row: row.integer("trial", 1, MOST_TRIALS) or 1)
        self._system = cached_by_cell("system", lambda row: row.name("system", required=True))
        self._unfilled = 0

    @cached_property
    def _builder(self) -> PromptBuilder:
        return PromptBuilder(self._study)

    def read(self, row: Row) -> None:
        if self._is_prompt_sheet and not row.text("text").strip():
            self._unfilled += 1
            return
        if row.sheet.format == "text" and not row.text("text").strip() and not self.known_unit(row):
            # An empty line was no unit either.
            return
        with ErrorCollector() as check:
            unit = check(self._find_unit, row)
            setup = check(self._setups.find, row, unit)
            trial = check(self._trial, row)
            cells = [
                (system, cell, check(answer_fields, cell)) for system, cell in self._cells(row)
            ]
            own = "" if self._wide else check(self._system, row)
        if self._is_prompt_sheet:
            order = option_order(row, unit, setup) if has_options(setup) else ""
            asked = self._builder.ask(unit, setup, trial, option_order=order)
            check_prompt(row, unit, asked)
            # The prompt shows the order, also where its column has been deleted.
            for _system, _cell, fields in cells if row.text("prompt_to_copy").strip() else ():
                fields["option_order"] = asked.option_order
        with ErrorCollector() as check:
            for system, cell, fields in cells:
                slot = (unit.id, self._systems.get(system or own).id, setup.id, trial)
                if not self._replies.admit(cell, fields, setup, self._writer.stored(slot)):
                    continue
                if self._source.repeats(
                    slot, row, chain(cell.headers.values(), row.headers.values())
                ):
                    continue
                self._check_once(slot, row)
                if fields.get("expected") and setup.format == Setup.Format.OPEN:
                    self._read_expected(row, unit, fields)
                check(self._writer.add, slot, fields, cell, unit, setup)

    def finish(self) -> None:
        self._writer.finish(self._units.values(), self._systems.known.values())
        self._replies.report()
        if self._unfilled:
            note = (
                _("Empty cells, taken as no answer: %(count)s")
                if self._wide
                else _("Rows that are not filled in yet, and were skipped: %(count)s")
            )
            self._summary.notes.append(note % {"count": f"{self._unfilled:,}"})
        if self._needless_expected:
            note = _(
                "Warning: expected has no effect in %(place)s, and the answer counts in the "
                "results, because its unit's role is not practice or check."
            )
            self._summary.warnings.append(note % {"place": self._needless_expected[0].place})
        self._writer.report()

    def _cells(self, row: Row) -> list[tuple[str, Row]]:
        """Each answer in the row, with its system if a header names it."""
        if not self._wide:
            return [("", row)]
        filled = [header for header in self._wide if row.cells.get(header, "").strip()]
        self._unfilled += len(self._wide) - len(filled)
        return [(self._wide[header], row.under(header, "text")) for header in filled]

    def known_unit(self, row: Row) -> Unit | None:
        with suppress(InputError):
            return self._find_unit(row)
        return None

    def _unit(self, row: Row) -> Unit:
        key = self._row_keys.get(row.at) or (self._finder or self._keys).find(row)
        if key not in self._units:
            cause = _(
                "the study has no unit %(unit)s. Load the units first, "
                "or add a question column to this file"
            )
            raise row.error("unit", cause % {"unit": quoted(key)})
        return self._units[key]

    def _check_once(self, slot: Slot, row: Row) -> None:
        if earlier := self._source.earlier_place(slot, row):
            cause = _(
                "%(place)s has this system's answer to this unit too. "
                "Give each its own trial: 1, 2, 3"
            )
            raise row.error("trial", cause % {"place": earlier})

    def _read_expected(self, row: Row, unit: Unit, fields: dict[str, object]) -> None:
        if unit.role in (Unit.Role.PRACTICE, Unit.Role.CHECK, Unit.Role.RETIRED):
            fields["expected"] = expected_ratings(row, self._criteria, unit)
        else:
            self._needless_expected.append(row)
