"""Loading one file: its bytes become rows, which are checked, and then stored under the lock."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import refresh_statistics
from evaluation.errors import InputError
from evaluation.loading.columns import (
    IGNORE,
    OTHER,
    header_means,
    is_column,
    match_columns,
    snake_case,
    squeezed,
)
from evaluation.loading.duplicate_warnings import duplicate_warnings
from evaluation.loading.importers import find_importer
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.judge_columns import ask_if_models_judged
from evaluation.loading.list_columns import namesakes
from evaluation.loading.loaders import LOADERS, Loader
from evaluation.loading.nested_columns import add_path_columns, ask_about_nested_texts, path_parent
from evaluation.loading.questions import Confirmations
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.transaction import check_slug, file_errors, log_file, study_transaction
from evaluation.loading.turns import check_turns
from evaluation.models import Activity, Answer, Assessor, Opinion, Preference, Rating, Study, Unit
from evaluation.models.activity import BY_COMMAND
from evaluation.tables.reading import read_sheet
from evaluation.tables.table import Sheet
from evaluation.text import listed, quoted, repair_text

_LARGE_TABLES = (Unit, Answer, Assessor, Rating, Preference, Opinion)


def load_table(*, slug: str, dry_run: bool = False, **options: Any) -> Summary:
    """Load a file whole, or raise InputError and change nothing. `options` are those of `Load`."""
    load = Load(**options)
    load.read(slug)
    return load.store(slug, dry_run=dry_run)


@dataclass
class Load:
    """One try at loading a file: `read` it outside any transaction, and then `store` it, once.

    It keeps what it learnt of the file, even if it fails.
    """

    table: str
    data: bytes
    file_name: str
    #: A column's name, and the header or the path that the lead chose for it.
    columns: Sequence[tuple[str, str]] = ()
    encoding: str | None = None
    key_base: int | None = None
    sheet: str | None = None
    #: Whether to read it as a plain table, even if it is another tool's file.
    plain: bool = False
    #: The system of all the answers, or the assessor of all the judgments, if no column says.
    whose: str | None = None
    #: The scales of ratings that have none yet: 1-7 for all, or fluency=1-7 for one criterion.
    scales: Sequence[str] = ()
    #: Whether a list or an object may be stored as a text, in JSON.
    keep_json: bool = False
    #: For a reworded unit's answers: it is a typo and they stay, or they go.
    reword: bool = False
    drop_answers: bool = False
    #: For answers whose place a generated or pasted one has.
    replace: bool = False
    next_trial: bool = False
    by: str = BY_COMMAND
    #: A bundle's table loads as it is written: all that a load asks was settled in its study.
    in_bundle: bool = False
    content: Sheet = field(default_factory=Sheet, init=False)
    importer: Importer | None = field(default=None, init=False)
    source: SourceFile | None = field(default=None, init=False)
    _importer_rows: Sheet | None = field(default=None, init=False)
    _reserved: set[str] = field(default_factory=set, init=False)

    @property
    def loader(self) -> Loader:
        return LOADERS[self.table]

    def read(self, slug: str | None = None) -> None:
        """Parse the file and match its columns, for this study or for an empty one.

        Raises InputError if no row could be loaded. A single row's problem waits for `store`, so
        that it is listed with those that only the stored rows can show.
        """
        study = None
        if slug is not None:
            check_slug(slug)
            study = Study.objects.filter(slug=slug).first()
        with file_errors(self.file_name):
            self._parse()
            self._match(study)

    def store(self, slug: str, *, dry_run: bool = False) -> Summary:
        """Take the study's lock, check each row against the stored ones, and store all or none."""
        summary, source = Summary(), self.source
        assert source is not None, "the file has not been read"
        with transaction.atomic():
            with study_transaction(slug, summary, file_name=self.file_name) as study:
                # A system or a criterion that came since `read` may change what a header means.
                if self._reserved != self._reserved_headers(study):
                    source = self._match(study)
                self._load_rows(study, source, summary)
            summary.notes[:0] = [*self.content.notes, *_column_notes(source)]
            summary.warnings[:0] = self.content.warnings
            if not dry_run:
                added = sum(tally.added for tally in summary.tallies.values())
                refresh_statistics(_LARGE_TABLES, added=added)
            if not (dry_run or self.in_bundle):
                self._log(study, summary)
            transaction.set_rollback(dry_run)
        return summary

    def _parse(self) -> None:
        file = InputFile(self.table, self.data, cache(self._read_sheet), self.file_name, self.whose)
        self.importer = None if self.in_bundle or self.plain else find_importer(file)
        if self.importer and self._names_raw_columns(self.importer, file):
            self.importer = None
        self.content = self._imported(self.importer, file) if self.importer else file.sheet()
        if self.importer:
            self.content.notes.append(_("Read in the layout of %s") % self.importer.title)
        add_path_columns(self.content, [header for _name, header in self.columns])
        if self.whose:
            self._add_owner(self.whose)

    def _names_raw_columns(self, importer: Importer, file: InputFile) -> bool:
        """Whether the lead names a column or a path that the file has, and the importer drops."""
        wanted = [header for _name, header in self.columns]
        try:
            raw = file.sheet() if wanted else Sheet()
        except InputError:
            return False
        if not (wanted := [w for w in wanted if _has(raw, w) or path_parent(raw, w)]):
            return False
        try:
            rows = self._imported(importer, file)
        except InputError:
            return True
        return rows is not raw and not all(_has(rows, header) for header in wanted)

    def _imported(self, importer: Importer, file: InputFile) -> Sheet:
        self._importer_rows = self._importer_rows or importer.rows(file)
        return self._importer_rows

    def _read_sheet(self) -> Sheet:
        self.content = Sheet()
        chosen, columns = {squeezed(h) for _name, h in self.columns} - {""}, self.loader.columns
        read_sheet(
            self.content,
            self.data,
            name=self.file_name,
            is_known=lambda cell: squeezed(cell) in chosen or is_column(cell, columns),
            encoding=self.encoding,
            sheet_name=self.sheet,
            usual_names=(self.table, *self.loader.sheet_names),
        )
        return self.content

    def _add_owner(self, name: str) -> None:
        loader = self.loader
        ignored = {header for use, header in self.columns if use == IGNORE}
        if not loader.owner or any(
            header_means(h, loader.owner, loader.columns)
            for h in self.content.headers
            if h not in ignored
        ):
            raise InputError(_("the file itself says whose each row is, so no name can be given"))
        # Beside an ignored column of that name, it needs a header of its own.
        header = f"{loader.owner}_" if loader.owner in ignored else loader.owner
        self.content.headers.append(header)
        for _number, cells in self.content.rows:
            cells[header] = name

    def _reserved_headers(self, study: Study | None) -> set[str]:
        names = self.loader.reserved(study) if study else set()
        return names.intersection(map(snake_case, self.content.headers))

    def _chosen_columns(self) -> list[tuple[str, str]]:
        """The lead's choices, and the importer's unless the lead chose among the same."""
        names = {name for name, _header in self.columns if name in self.loader.columns}
        headers = {header for _name, header in self.columns}
        implied = self.importer.columns if self.importer else {}
        if any(
            name in names or squeezed(h) in map(squeezed, headers) for h, name in implied.items()
        ):
            implied = {}
        # What a path leaves behind would else be matched by its name, or be kept as a tag.
        left = [(IGNORE, h) for h in self.content.parents.values() if h not in headers]
        left += [(OTHER, h) for h in namesakes(self.content) if h not in headers]
        return [*self.columns, *((name, header) for header, name in implied.items()), *left]

    def _match(self, study: Study | None) -> SourceFile:
        """Match the headers to the table's columns, or raise InputError if no row could load."""
        self._reserved = self._reserved_headers(study)
        match = match_columns(
            self.content.headers,
            self.loader.columns,
            chosen=self._chosen_columns(),
            uses=self.loader.uses,
            reserved=self._reserved,
        )
        self.source = source = SourceFile(
            self.content,
            match,
            key_base=self.key_base,
            scales=self.scales,
            in_bundle=self.in_bundle,
            decided=Confirmations(
                self.reword, self.drop_answers, self.replace, self.next_trial, self.by
            ),
        )
        if source.rows and not self.in_bundle and "assessor" in self.loader.columns:
            known = study.assessors.values_list("name", flat=True) if study else ()
            ask_if_models_judged(source, known)
        try:
            self._check_shape(source)
        except InputError as error:
            source.report(error)
            self._raise_problems(source)
        if match.errors or not source.rows or self.content.is_partial:
            self._raise_problems(source)
        return source

    def _check_shape(self, source: SourceFile) -> None:
        if self.scales and self.table != "ratings":
            raise InputError(_("only ratings have a scale, so none can be given for this table"))
        if not source.rows and self.content.faults:
            return
        # A study without such judgments exports an empty table, and that must load back.
        if not source.rows and self.table in ("units", "answers"):
            raise InputError(_("the file has no rows of data"))
        if self.content.headers and not source.match.errors:
            source.require(*self.loader.required(source.match))

    def _load_rows(self, study: Study, source: SourceFile, summary: Summary) -> None:
        if not source.rows:
            summary.warnings.append(_("Warning: the file has no rows, so nothing was loaded."))
            return
        try:
            self.loader.load(study, source, summary)
            check_turns(study, source)
        except InputError as error:
            source.report(error)
        self._raise_problems(source)
        if "units" in summary.tallies:
            summary.warnings += duplicate_warnings(study, added=summary.tallies["units"].added)

    def _raise_problems(self, source: SourceFile) -> None:
        if not (self.keep_json or self.in_bundle):
            # These come last, because the loader finds which columns are answers, or options.
            ask_about_nested_texts(source)
        source.check()

    def _log(self, study: Study, summary: Summary) -> None:
        log_file(
            study,
            Activity.Action.LOAD,
            self.file_name,
            self.data,
            by=self.by,
            table=self.table,
            tallies={name: asdict(tally) for name, tally in summary.tallies.items()},
            notes=[repair_text(note) for note in summary.notes + summary.warnings],
        )


def _has(sheet: Sheet, header: str) -> bool:
    return squeezed(header) in map(squeezed, sheet.headers)


def _column_notes(source: SourceFile) -> list[str]:
    renamed = [
        _("%(header)s as %(name)s") % {"header": quoted(header), "name": name}
        for name, header in source.headers.items()
        if snake_case(header) != name
    ]
    notes = [_("Read %(columns)s") % {"columns": ", ".join(renamed)}] if renamed else []
    for use, note in {
        HeaderUse.SYSTEM: _("Read as a system's answers each: %(headers)s"),
        HeaderUse.CRITERION: _("Read as a criterion's ratings each: %(headers)s"),
        HeaderUse.QUESTION: _("Read as a question's opinions each: %(headers)s"),
        HeaderUse.TAG: _("Kept as tags: %(headers)s"),
        HeaderUse.ATTRIBUTE: _("Kept as attributes: %(headers)s"),
        HeaderUse.IGNORED: _("Ignored columns: %(headers)s"),
    }.items():
        if headers := [header for header in source.uses if source.uses[header] is use]:
            notes.append(note % {"headers": listed(headers)})
    return notes
