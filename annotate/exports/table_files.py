"""A table as a file, in any format."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar, Unpack

from django.utils.translation import gettext as _

from annotate.exports.log import log_export
from annotate.exports.pseudonymized import pseudonymized_results
from annotate.exports.reports import with_each_judge
from annotate.exports.table_options import TableOptions
from annotate.exports.tables import (
    FOR_TRAINING,
    MAIN_TABLE,
    RESULT_TABLES,
    named_table,
    paper_table_of,
    reading_table,
)
from evaluation.errors import InputError
from evaluation.models import Study
from evaluation.reports import export
from evaluation.reports.draft_tables import HISTORY
from evaluation.table_titles import table_title
from evaluation.tables.table import Table
from evaluation.tables.typesetting.display import Display, plain_display
from evaluation.tables.typesetting.latex import latex_tables
from evaluation.tables.typesetting.markdown import markdown_tables
from evaluation.tables.writing import FORMATS, write_file
from evaluation.tables.xlsx.writing import write_displays

if TYPE_CHECKING:
    from evaluation.reports.results import Results


_Narrow = Callable[[Table], Table]
_Piece = TypeVar("_Piece", str, bytes)

_TABLE_WRITERS = {"tex": latex_tables, "md": markdown_tables}
TABLE_FORMATS = (*FORMATS, *_TABLE_WRITERS)


def _refuse_empty(main: Table) -> Table:
    if not main.rows:
        raise InputError(
            _(
                "There is no main table yet. It needs scores, votes, or systems’ replies to a "
                "survey that people have answered."
            )
        )
    return main


def export_text(
    study: Study, name: str, format: str, *, by: str, **options: Unpack[TableOptions]
) -> Iterator[str]:
    """A table in a format that is text, without the byte-order mark that a file may need."""
    if format in FORMATS:
        pieces = _written(study, name, FORMATS[format].write, options, is_streamed=True)
    else:
        pieces = iter(list(_TABLE_WRITERS[format](_typeset(study, name, None, options))))
    log_export(study, name, format, split=options.get("split", ""), by=by)
    return pieces


def export_file(
    study: Study,
    name: str,
    format: str,
    narrow: _Narrow | None = None,
    *,
    by: str,
    **options: Unpack[TableOptions],
) -> Iterable[bytes]:
    """A table, or the rows that `narrow` leaves. In LaTeX or Markdown those are plain."""

    def write(table: Table) -> Iterator[bytes]:
        return write_file(narrow(table) if narrow else table, format)

    if (name, format) == (MAIN_TABLE, "xlsx"):
        pieces = iter([write_displays(table_title(name), _typeset(study, name, narrow, options))])
    elif format in FORMATS:
        pieces = _written(study, name, write, options, is_streamed=not FORMATS[format].binary)
    else:
        pieces = map(
            str.encode, list(_TABLE_WRITERS[format](_typeset(study, name, narrow, options)))
        )
    log_export(study, name, format, split=options.get("split", ""), by=by)
    return pieces


def _written(
    study: Study,
    name: str,
    write: Callable[[Table], Iterator[_Piece]],
    options: TableOptions,
    *,
    is_streamed: bool,
) -> Iterator[_Piece]:
    """Any refusal comes at once. A stored table is then read anew, while it is being sent."""

    def stream() -> Iterator[_Piece]:
        with reading_table(study, name, options):
            yield from write(named_table(study, name, options))

    with reading_table(study, name, options):
        table = named_table(study, name, options)
        pieces = write(_refuse_empty(table) if name == MAIN_TABLE else table)
    return stream() if is_streamed and name in (*export.RAW, *HISTORY) else pieces


def _typeset(
    study: Study, name: str, narrow: _Narrow | None, options: TableOptions
) -> list[Display]:
    """The table for a reader, laid out with every row in memory. Results have pseudonyms."""
    if name in FOR_TRAINING:
        raise InputError(_("%s is too long for a paper. Export it as JSONL or CSV.") % name)
    with reading_table(study, name, options):
        if name in RESULT_TABLES:
            results, _warnings = pseudonymized_results(study, options.get("split", ""))
            if not narrow and (displays := _displays(results, name, options)):
                return displays
            if name == MAIN_TABLE:
                table = _refuse_empty(paper_table_of(results, options).table())
            else:
                table = export.result_table(results, name)
        else:
            table = named_table(study, name, options)
        return [plain_display(narrow(table) if narrow else table, table_title(name))]


def _displays(results: "Results", name: str, options: TableOptions) -> list[Display]:
    """The table as the report shows it, if it does."""
    from evaluation.reports.publishing.documents import table_displays
    from evaluation.reports.report import lay_out

    if name == MAIN_TABLE:
        return paper_table_of(results, options).displays()
    report = lay_out(results)
    return table_displays(with_each_judge(report, results), name) or table_displays(report, name)
