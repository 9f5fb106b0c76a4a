"""Telling which table a file is, by the tool that wrote it or by its headers."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from evaluation.errors import InputError
from evaluation.loading.columns import header_means, is_column, squeezed
from evaluation.loading.file_reader import FileReader
from evaluation.loading.headers import ANSWERS, KEY_OR_REFERENCE, PREDICTION, RATINGS
from evaluation.loading.importers import find_importer
from evaluation.loading.layouts.column_contents import NUMBER, is_judgment, is_prose
from evaluation.loading.layouts.paired_columns import find_pairs
from evaluation.loading.layouts.rating_columns import header_splits
from evaluation.loading.layouts.system_columns import names_a_system
from evaluation.loading.loaders import LOADERS
from evaluation.loading.loaders.distributions import SHARES
from evaluation.models import Answer, Study
from evaluation.tables.table import Sheet

#: The tables that a file holds, in the order in which they load.
Reading = tuple[str, ...]

_UNITS, _ANSWERS = ("units",), ("answers",)
_SAMPLE, _MOST_SHEETS = 200, 6
_OF_JUDGES = {"ratings": "judge_ratings", "preferences": "judge_preferences"}


def find_readings(data: bytes, file_name: str, study: Study | None) -> list[Reading]:
    """The ways in which the file could be meant. Raises InputError if it can't be read at all."""
    return _Finder("units", data, file_name).readings(study)


@dataclass
class _Finder(FileReader):
    """Reads the file once, knowing every table's headers."""

    def _is_known(self, cell: str) -> bool:
        return any(is_column(cell, loader.columns) for loader in LOADERS.values())

    @property
    def _usual_names(self) -> tuple[str, ...]:
        return ()

    def readings(self, study: Study | None) -> list[Reading]:
        self._study = study
        if found := self._of_a_tool():
            return found
        try:
            return _Headers(self._plain_sheet(), study).readings()
        except InputError:
            if len(names := self.content.names) < 2:
                raise
        return self._of_sheets([name for name in names if not self._is_summary(name)])

    def _of_sheets(self, names: list[str]) -> list[Reading]:
        """A workbook's tables, each from a sheet that is plainly one."""
        tables: set[str] = set()
        for name in names[:_MOST_SHEETS]:
            with suppress(InputError):
                if len(found := _Headers(self._read_sheet(name), self._study).readings()) == 1:
                    tables.update(found[0])
        return [tuple(table for table in LOADERS if table in tables)] if tables else []

    def _of_a_tool(self) -> list[Reading]:
        tables = []
        for table in LOADERS:
            with suppress(InputError):
                if find_importer(replace(self._file(), table=table)):
                    tables.append(table)
        # A file that may hold people's votes is asked about when it is loaded as theirs.
        tables = [table for table in tables if table not in map(_OF_JUDGES.get, tables)]
        if len(tables) > 1:
            tables = [table for table in tables if self._has_rows_of(table)] or tables
        judgments: list[Reading] = [(t,) for t in tables if t not in ("units", "answers")]
        if "answers" in tables:
            return [(*_ANSWERS, *table) for table in judgments] or [_ANSWERS]
        return [_UNITS] if "units" in tables else judgments

    def _has_rows_of(self, table: str) -> bool:
        """Whether the tool's file gives any such rows. One of bare prompts gives no answers."""
        file = replace(self._file(), table=table)
        try:
            sheet = (importer := find_importer(file)) and importer.rows(file)
        except InputError:
            return False
        if not sheet or not importer:
            return False
        if table == "answers":
            texts = [h for h in sheet.headers if header_means(h, "text", ANSWERS)]
            texts += [header for header, name in importer.columns.items() if name == "text"]
            return any(header in cells for _number, cells in sheet.rows for header in texts)
        return bool(sheet.rows)


class _Headers:
    def __init__(self, sheet: Sheet, study: Study | None) -> None:
        self._sheet, self._study = sheet, study
        names = study.systems.values_list("name", flat=True) if study else ()
        self._systems = set(map(squeezed, names))

    def readings(self) -> list[Reading]:
        has = self._has
        if has("judge_versions", "judge", "version", "current"):
            return [("judge_versions",)]
        if self._holds_answers():
            return self._beside_answers()
        if has("spans", "severity") and (has("spans", "assessor") or has("spans", "start")):
            return [("spans",)]
        if has("preferences", "system_a", "system_b", "winner"):
            return [self._whose("preferences")]
        if has("ratings", "system") and not self._is_only_a_tag():
            return self._about_answers()
        if has("distributions", "unit", *SHARES) and not has("units", "correct"):
            shares = [self._under("distributions", share)[0] for share in SHARES]
            if all(map(self._has_numbers, shares)):
                return [("distributions",)]
        if has("opinions", "assessor") or has("judge_ratings", "judge"):
            return self._of_people()
        if self._has_question():
            return self._of_units()
        simple = {
            "population": ("attribute", "level", "share"),
            "rubrics": ("unit", "text", "points"),
            "sources": ("keyword", "text"),
            "respondents": ("assessor",),
        }
        found: list[Reading] = [(table,) for table, names in simple.items() if has(table, *names)]
        if found == [("respondents",)] and not (self._study and self._study.units.exists()):
            # Any list has a column of names. A study's first file is to have the questions.
            return []
        if not found and has("answers", "unit"):
            others = self._others("answers")
            if has("answers", "text") or any(not self._has_numbers(h) for h in others):
                return [_ANSWERS]
            return [("ratings",), _ANSWERS] if others or has("ratings", "value") else []
        return found

    def _under(self, table: str, name: str) -> list[str]:
        return [h for h in self._sheet.headers if header_means(h, name, LOADERS[table].columns)]

    def _has(self, table: str, *names: str) -> bool:
        return all(self._under(table, name) for name in names)

    def _others(self, table: str) -> list[str]:
        return [h for h in self._sheet.headers if not is_column(h, LOADERS[table].columns)]

    def _cells(self, header: str) -> list[str]:
        rows = self._sheet.rows[:: len(self._sheet.rows) // _SAMPLE + 1]
        return [cell for _number, cells in rows if (cell := cells.get(header, "").strip())]

    def _has_numbers(self, header: str) -> bool:
        cells = self._cells(header)
        return 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > len(cells)

    def _has_question(self) -> bool:
        # 문항 is a unit's id, unless another column is.
        is_second_id = self._under("units", "id")[1:] and "문항" in self._sheet.headers
        return any(self._has("units", n) for n in ("question", "choice_question")) or bool(
            is_second_id and any(" " in cell for cell in self._cells("문항"))
        )

    def _is_only_a_tag(self) -> bool:
        """Whether `model`, beside a question, says no more than where that came from."""
        return self._has_question() and not self._holds_ratings()

    def _holds_answers(self) -> bool:
        """Whether the file has both answers and the names of their systems."""
        has = self._has
        if has("answers", "prompt_to_copy") or find_pairs(self._sheet):
            return True
        if has("answers", "system", "text"):
            # Error spans have a text too: the marked one.
            return not has("spans", "severity", "start")
        return self._has_question() and any(
            names_a_system(header, self._cells(header), self._systems)
            and not self._has_numbers(header)
            and not (has("preferences", "winner") and not is_prose(self._cells(header)))
            for header in self._others("answers")
        )

    def _holds_ratings(self) -> bool:
        judged = (h for h in self._sheet.headers if is_judgment(h) or self._scores_a_system(h))
        rated = list(filter(self._has_numbers, judged))
        is_named = self._has("ratings", "assessor") or self._has("judge_ratings", "judge")
        return bool(rated) or (is_named and any(map(self._has_numbers, self._others("answers"))))

    def _scores_a_system(self, header: str) -> bool:
        """Whether the header is like "gpt-4o score", beside a column of that system's answers."""
        return any(
            squeezed(other).startswith(squeezed(name))
            and names_a_system(other, self._cells(other), self._systems)
            and not self._has_numbers(other)
            for name, rest in header_splits(header)
            if header_means(rest, "value", RATINGS)
            for other in self._sheet.headers
        )

    def _beside_answers(self) -> list[Reading]:
        if self._has("preferences", "system_a", "system_b", "winner"):
            judgments = self._whose("preferences")
        elif self._holds_ratings() or self._has("ratings", "assessor", "value"):
            judgments = self._whose("ratings")
        else:
            return [_ANSWERS]
        if Answer.objects.filter(unit__study=self._study).exists():
            # The texts may be there only for the assessors to read.
            return [(*_ANSWERS, *judgments), judgments]
        return [(*_ANSWERS, *judgments)]

    def _whose(self, table: str) -> Reading:
        """The judges' table if the header can only mean a model. Otherwise the load asks."""
        of_judges = self._has(_OF_JUDGES[table], "judge") and not self._has(table, "assessor")
        return (_OF_JUDGES[table] if of_judges else table,)

    def _about_answers(self) -> list[Reading]:
        """For a file that names systems, and has no answers under a usual header."""
        has = self._has
        if has("ratings", "assessor") or has("judge_ratings", "judge"):
            return [self._whose("ratings")]
        if has("settlements", "value", "lead"):
            return [("settlements",)]
        if has("error_tags", "error_type") and not has("ratings", "value"):
            return [("error_tags",)]
        if has("ratings", "value") or any(map(self._has_numbers, self._others("ratings"))):
            return [("ratings",)]
        return [_ANSWERS, ("ratings",)]

    def _of_people(self) -> list[Reading]:
        """For a file that names assessors, and has no column for the system."""
        others = self._others("opinions")
        if self._systems.intersection(map(squeezed, others)):
            return [self._whose("ratings")]
        if self._has("opinions", "unit", "value"):
            return [("opinions",)]
        if self._has("ratings", "unit"):
            return [_UNITS] if self._has_question() else [self._whose("ratings")]
        if self._has_question():
            return [_UNITS]
        units = self._study.units.filter(key__in=others[:_SAMPLE]) if self._study else None
        return [("opinions" if units and units.exists() else "respondents",)]

    def _of_units(self) -> list[Reading]:
        """For a file with questions, and no system's name. `answer` may be a model answer."""
        if any(re.fullmatch(PREDICTION, squeezed(header)) for header in self._sheet.headers):
            return [_ANSWERS, _UNITS]
        replies = self._under("answers", "text")
        keys = [header for header in replies if re.fullmatch(KEY_OR_REFERENCE, squeezed(header))]
        if replies == keys and all(len(cell) <= 2 for key in keys for cell in self._cells(key)):
            return [_UNITS]
        return [_UNITS, _ANSWERS] if replies == keys else [_ANSWERS, _UNITS]
