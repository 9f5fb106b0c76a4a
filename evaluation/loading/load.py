from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import refresh_statistics
from evaluation.errors import InputError
from evaluation.loading.columns import IGNORE, is_column, match_columns, means, plain, squeezed
from evaluation.loading.duplicate_warnings import lookalikes
from evaluation.loading.judge_columns import ask_if_models_judged
from evaluation.loading.loaders import LOADERS
from evaluation.loading.nested_columns import add_path_columns, nested_questions
from evaluation.loading.questions import Decisions
from evaluation.loading.source import Source, Use
from evaluation.loading.summary import Summary
from evaluation.loading.transaction import changing, log_file
from evaluation.models import Activity, Answer, Assessor, Opinion, Preference, Rating, Study, Unit
from evaluation.models.activity import BY_COMMAND
from evaluation.tables.reading import read_sheet
from evaluation.tables.table import Sheet
from evaluation.text import listed, quoted, repair_text

__all__ = ["LOADERS", "Load", "load_table"]

_LARGE_TABLES = (Unit, Answer, Assessor, Rating, Preference, Opinion)


def load_table(
    *,
    slug: str,
    table: str,
    data: bytes,
    file_name: str,
    dry_run: bool = False,
    by: str = BY_COMMAND,
    **options: Any,
) -> Summary:
    """Load a file whole, or raise InputError and change nothing. `options` are those of `Load`."""
    load = Load(table, data, file_name, by=by, **options)
    with transaction.atomic():
        summary = load.run(slug, dry_run=dry_run)
        if not dry_run:
            tallies = {name: asdict(tally) for name, tally in summary.tallies.items()}
            log_file(
                Study.objects.get(slug=slug),
                Activity.Action.LOAD,
                file_name,
                data,
                by=by,
                table=table,
                tallies=tallies,
                notes=[repair_text(note) for note in summary.notes + summary.warnings],
            )
    return summary


@dataclass
class Load:
    """One try at loading a file. It keeps what it learnt of the file, even if it fails."""

    table: str
    data: bytes
    file_name: str
    #: A column's name, and the header or the path that the lead chose for it.
    columns: Sequence[tuple[str, str]] = ()
    encoding: str | None = None
    key_base: int | None = None
    sheet: str | None = None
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
    source: Source | None = field(default=None, init=False)

    def run(self, slug: str, *, dry_run: bool) -> Summary:
        summary = Summary()
        with transaction.atomic():
            with changing(slug, summary, file_name=self.file_name) as study:
                self.source = source = self._read(study)
                try:
                    self._store(study, source, summary)
                except InputError as error:
                    source.report(error)
                if not (self.keep_json or self.in_bundle):
                    # Only now is it known which columns are a system's answers, or options.
                    source.questions += nested_questions(source)
                source.check()
            if not dry_run:
                added = sum(tally.added for tally in summary.tallies.values())
                refresh_statistics(_LARGE_TABLES, added=added)
            transaction.set_rollback(dry_run)
        summary.notes[:0] = [*self.content.notes, *_column_notes(source)]
        summary.warnings[:0] = self.content.warnings
        return summary

    def _read(self, study: Study) -> Source:
        loader = LOADERS[self.table]
        chosen = {squeezed(header) for _name, header in self.columns} - {""}
        read_sheet(
            self.content,
            self.data,
            name=self.file_name,
            knows=lambda cell: squeezed(cell) in chosen or is_column(cell, loader.columns),
            encoding=self.encoding,
            sheet_name=self.sheet,
            usual_names=(self.table, *loader.sheet_names),
        )
        add_path_columns(self.content, [header for _name, header in self.columns])
        # What a path leaves behind would else be matched by its name, or be kept as a tag.
        named = {header for _name, header in self.columns}
        left = [(IGNORE, header) for header in self.content.parents.values() if header not in named]
        if self.whose:
            self._add_owner(self.whose)
        match = match_columns(
            self.content.headers,
            loader.columns,
            chosen=[*self.columns, *left],
            uses=loader.uses,
            reserved=loader.reserved(study),
        )
        return Source(
            self.content,
            match,
            key_base=self.key_base,
            scales=self.scales,
            in_bundle=self.in_bundle,
            decided=Decisions(
                self.reword, self.drop_answers, self.replace, self.next_trial, self.by
            ),
        )

    def _add_owner(self, name: str) -> None:
        loader = LOADERS[self.table]
        ignored = {header for use, header in self.columns if use == IGNORE}
        if not loader.owner or any(
            means(h, loader.owner, loader.columns) for h in self.content.headers if h not in ignored
        ):
            raise InputError(_("the file itself says whose each row is, so no name can be given"))
        # Beside an ignored column of that name, it needs a header of its own.
        header = f"{loader.owner}_" if loader.owner in ignored else loader.owner
        self.content.headers.append(header)
        for _number, cells in self.content.rows:
            cells[header] = name

    def _store(self, study: Study, source: Source, summary: Summary) -> None:
        if self.scales and self.table != "ratings":
            raise InputError(_("only ratings have a scale, so none can be given for this table"))
        if source.rows and not self.in_bundle and "assessor" in LOADERS[self.table].columns:
            ask_if_models_judged(study, source)
        if not source.rows and not self.content.faults:
            if self.table in ("units", "answers"):
                raise InputError(_("the file has no rows of data"))
            # A study without such judgments exports this, and it must load back.
            if self.content.headers:
                source.require(*LOADERS[self.table].required(source.match))
            summary.warnings.append(_("Warning: the file has no rows, so nothing was loaded."))
        if source.rows and not source.match.errors:
            source.require(*LOADERS[self.table].required(source.match))
            LOADERS[self.table].load(study, source, summary)
        if "units" in summary.tallies:
            summary.warnings += lookalikes(study, added=summary.tallies["units"].added)


def _column_notes(source: Source) -> list[str]:
    renamed = [
        _("%(header)s as %(name)s") % {"header": quoted(header), "name": name}
        for name, header in source.headers.items()
        if plain(header) != name
    ]
    notes = [_("Read %(columns)s") % {"columns": ", ".join(renamed)}] if renamed else []
    for use, note in {
        Use.SYSTEM: _("Read as a system's answers each: %(headers)s"),
        Use.CRITERION: _("Read as a criterion's ratings each: %(headers)s"),
        Use.QUESTION: _("Read as a question's opinions each: %(headers)s"),
        Use.TAG: _("Kept as tags: %(headers)s"),
        Use.ATTRIBUTE: _("Kept as attributes: %(headers)s"),
        Use.IGNORED: _("Ignored columns: %(headers)s"),
    }.items():
        if headers := [header for header in source.uses if source.uses[header] is use]:
            notes.append(note % {"headers": listed(headers)})
    return notes
