"""Reading a file into rows, as an importer or the lead says, and what its headers then imply."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.columns import IGNORE, OTHER, header_means, is_column, squeezed
from evaluation.loading.headers import STATISTIC
from evaluation.loading.importers import find_importer
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.layouts.nested_columns import add_path_columns, path_parent
from evaluation.loading.layouts.other_readings import (
    lines_question,
    rows_question,
    sheet_question,
    table_question,
)
from evaluation.loading.layouts.paired_columns import stack_pairs
from evaluation.loading.list_columns import namesakes
from evaluation.loading.loaders import LOADERS, Loader
from evaluation.loading.names import named_rows
from evaluation.loading.questions import QuestionError
from evaluation.models import Answer, Criterion, Study, Unit
from evaluation.tables.formula_guard import has_export_headers
from evaluation.tables.packed_rows import PackedRows
from evaluation.tables.reading import TABLE_ENDINGS, read_sheet
from evaluation.tables.table import KEY, LINE, LINE_NUMBER, SHEET, Sheet
from evaluation.tables.xlsx.workbook import EVERY_SHEET, SeveralSheetsError, is_workbook

_SUMMARY = re.compile(
    f"(({STATISTIC})s?|summary|overall|all|combined|merged|consensus|요약|집계|종합|전체|통계)+"
    "((score|rating|result)s?|점수|평점|결과|표)?"
)


@dataclass
class FileReader:
    table: str
    data: bytes
    file_name: str
    #: A column's name, and the header or the path that the lead chose for it.
    columns: Sequence[tuple[str, str]] = ()
    encoding: str | None = None
    #: A workbook's sheet, or * if each is one assessor's or one system's.
    sheet: str | None = None
    #: The path to the list, or the object keyed by id, that holds the rows.
    rows: str | None = None
    #: Whether each line is one cell, with its number as the unit's id.
    lines: bool = False
    #: Whether to read it as a plain table, even if it is another tool's file.
    plain: bool = False
    #: The system of all the answers, or the assessor of all the judgments, if no column says.
    whose: str | None = None
    #: A bundle's table loads as it is written: all that a load asks was settled in its study.
    in_bundle: bool = False
    content: Sheet = field(default_factory=Sheet, init=False)
    importer: Importer | None = field(default=None, init=False)
    _study: Study | None = field(default=None, init=False)
    _raw: Sheet | InputError | None = field(default=None, init=False)
    #: The study's systems and assessors: by each of their names, squeezed, the column it is for.
    _names: dict[str, str] = field(default_factory=dict, init=False)

    @property
    def loader(self) -> Loader:
        return LOADERS[self.table]

    def parse(self, study: Study | None) -> None:
        """Fill `content`, which keeps what was learnt of the file even if this raises."""
        if self.lines and not self.loader.line_columns:
            raise InputError(_("only units and answers can be read line by line"))
        self._study = study
        if study:
            self._names = {squeezed(system.name): "system" for system in study.systems.all()}
            if (rater := self.loader.rater) in self.loader.columns:
                names = named_rows(study, rater).values_list("name", flat=True)
                self._names |= dict.fromkeys(map(squeezed, names), rater)
        self.importer = find_importer(self._file()) if self._may_import else None
        self.content = (self.importer and self._import(self.importer)) or self._plain_sheet()
        chosen = [header for _name, header in self.columns]
        if self.table == "answers" and not (self.importer or self._has_chosen("system", "text")):
            self.content = stack_pairs(self.content, chosen)
        add_path_columns(self.content, chosen)
        if self.whose:
            self._add_owner(self.whose)

    def _has_chosen(self, *names: str) -> bool:
        return any(name in names and _holds(self.content, h) for name, h in self.columns)

    @property
    def _may_import(self) -> bool:
        return not (self.in_bundle or self.plain or self.rows or self.lines)

    def _file(self) -> InputFile:
        return InputFile(
            self.table,
            self.data,
            self._plain_sheet,
            self.file_name,
            self.whose,
            stored_units=self._stored_units,
            ignored={squeezed(header) for use, header in self.columns if use == IGNORE},
            chosen=dict(self.columns),
            stored_options=lambda: Unit.objects.filter(study=self._study).values_list(
                "key", "options"
            ),
            stored_answers=lambda: Answer.objects.filter(unit__study=self._study).values_list(
                "unit__key", "system__name", "trial", "text"
            ),
            stored_criteria=lambda: Criterion.objects.filter(study=self._study).values_list(
                "name", "type", "severities"
            ),
        )

    def _stored_units(self) -> list[tuple[Any, ...]]:
        fields = ("key", "context", "question", "history", "follows")
        return list(self._study.units.values_list(*fields)) if self._study else []

    def _import(self, importer: Importer) -> Sheet | None:
        """The importer's rows, unless the lead names a column or a path that they would lack."""
        own: list[str] = []
        with suppress(InputError):
            raw = self._plain_sheet() if self.columns else Sheet()
            own = [h for _name, h in self.columns if _holds(raw, h)]
            # An importer reads the systems from the column or the path that is chosen for them.
            add_path_columns(raw, [h for name, h in self.columns if name == "system"])
        try:
            rows = importer.rows(self._file())
            if rows is self._raw or all(_has(rows, header) for header in own):
                rows.notes.append(_("Read in the layout of %s") % importer.title)
                return rows
        except InputError as error:
            if not own or isinstance(error, QuestionError):
                raise
        self.importer = None
        return None

    def _plain_sheet(self) -> Sheet:
        if self._raw is None:
            try:
                self._raw = self._read_sheet(self.sheet)
            except InputError as error:
                self._raw = error
        if isinstance(self._raw, InputError):
            raise self._raw
        return self._raw

    def _read_sheet(self, name: str | None) -> Sheet:
        self.content = Sheet(rows=PackedRows() if self.loader.is_long else [])
        try:
            read_sheet(
                self.content,
                self.data,
                name=self.file_name,
                is_known=self._is_known,
                encoding=self.encoding,
                sheet_name=name,
                usual_names=self._usual_names,
                is_summary=self._is_summary,
                rows=self.rows,
                lines=self.lines,
            )
        except SeveralSheetsError as error:
            owner = "" if self.whose else self.loader.owner
            names = [squeezed(name) for name in error.names if not self._is_summary(name)]
            if owner and names and all(name in self._names for name in names):
                return self._read_sheet(EVERY_SHEET)
            raise sheet_question(error, owner=owner) from None
        return self.content

    @property
    def _usual_names(self) -> tuple[str, ...]:
        return (self.table, *self.loader.sheet_names)

    def _is_summary(self, sheet: str) -> bool:
        return squeezed(sheet) not in self._names and bool(_SUMMARY.fullmatch(squeezed(sheet)))

    def _is_known(self, cell: str) -> bool:
        chosen = {squeezed(header) for _name, header in self.columns} - {""}
        return is_column(cell, self.loader.columns) or squeezed(cell) in chosen

    def _says(self, name: str) -> bool:
        """Whether a header of the file's own is this column, by its name or the lead's choice."""
        chosen = {header: use for use, header in self.columns}
        return name in chosen.values() or any(
            header_means(header, name, self.loader.columns)
            for header in self.content.headers
            if header not in (KEY, *chosen)
        )

    def _add_owner(self, name: str) -> None:
        owner = self.loader.owner
        if not owner or self._says(owner):
            raise InputError(_("the file itself says whose each row is, so no name can be given"))
        # Beside a column of that name that is read as something else, it needs a header of its own.
        header = f"{owner}_" if owner in self.content.headers else owner
        self.content.headers.append(header)
        for _number, cells in self.content.rows_to_edit():
            cells[header] = name

    def implied_columns(self) -> list[tuple[str, str]]:
        """What the importer and the file's form say of headers, where the lead has said nothing."""
        names = {name for name, _header in self.columns if name in self.loader.columns}
        chosen = {squeezed(header) for _name, header in self.columns}
        implied = dict(self.importer.columns) if self.importer else {}
        if any(name in names or squeezed(h) in chosen for h, name in implied.items()):
            implied = {}
        for header, name in self._unnamed_columns():
            if squeezed(header) not in chosen:
                implied.setdefault(header, IGNORE if name in names else name)
        return [(name, header) for header, name in implied.items()]

    def _unnamed_columns(self) -> Iterator[tuple[str, str]]:
        content, columns = self.content, self.loader.columns
        # What a path leaves behind would else be matched by its name, or be kept as a tag.
        yield from ((header, IGNORE) for header in content.parents.values())
        tags = (*namesakes(content), *self._old_follows())
        yield from ((header, OTHER) for header in tags if squeezed(header) in columns)
        if self.lines:
            yield from zip((LINE_NUMBER, LINE), self.loader.line_columns, strict=False)
        if KEY in content.headers and any(map(self._says, columns.keys() & {"id", "unit"})):
            yield KEY, IGNORE
        if content.name == EVERY_SHEET:
            named = {self._names.get(squeezed(cells[SHEET])) for _number, cells in content.rows}
            order = ["system"] if named == {"system"} else [self.loader.rater, "system"]
            yield SHEET, next((n for n in order if n in columns and not self._says(n)), IGNORE)

    def _old_follows(self) -> list[str]:
        """The header `follows` of an export in which it is a tag, since it names no unit there."""
        content = self.content
        headers = [h for h in content.headers if squeezed(h) == "follows"]
        if not (headers and "id" in content.headers and has_export_headers(content.headers)):
            return []
        ids = {cells.get("id") for _number, cells in content.rows} - {""}
        ids |= {key for key, *_fields in self._stored_units()}
        return [h for h in headers if not any(row.get(h) in ids for _number, row in content.rows)]

    def other_table(self) -> QuestionError | None:
        """For a refused file: the question whether it is a tool's file of another table."""
        if self.importer or self.columns or not self._may_import:
            return None
        found: dict[str, str] = {}
        for table in LOADERS:
            with suppress(InputError):
                importer = find_importer(replace(self._file(), table=table))
                # A file that may hold people's votes is asked about when it is loaded as theirs.
                is_offered = table.removeprefix("judge_") in found
                if importer and self.table not in importer.tables and not is_offered:
                    found[table] = importer.title
        return table_question(found, may_be_plain=not is_workbook(self.data)) if found else None

    def other_reading(self) -> QuestionError | None:
        """For a file whose columns were not found: the question whether it has another form."""
        content, ending = self.content, PurePath(self.file_name).suffix.lower()
        if self.importer or self.in_bundle or self.rows or self.lines:
            return None
        paths = [p for p in content.row_paths if p.path == "." or any(map(self._is_known, p.keys))]
        is_one_line = content.format == "jsonl" and len(content.rows) < 2 and ending != ".jsonl"
        is_one_object = is_one_line and any(path.size > 1 for path in paths)
        if content.row_paths and (is_one_object or not content.headers):
            return rows_question(content.row_paths, self._is_known)
        own = [header for header in content.headers if header != self.loader.owner]
        is_text = content.format == "csv" and ending not in TABLE_ENDINGS
        if is_text and self.loader.line_columns and not any(map(self._is_known, own)):
            return lines_question()
        return None


def _holds(sheet: Sheet, header_or_path: str) -> bool:
    return _has(sheet, header_or_path) or bool(path_parent(sheet, header_or_path))


def _has(sheet: Sheet, header: str) -> bool:
    return squeezed(header) in map(squeezed, sheet.headers)
