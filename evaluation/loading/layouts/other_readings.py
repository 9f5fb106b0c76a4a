"""Asking whether a file that was refused is to be read in another way."""

from django.utils.translation import gettext as _

from evaluation.loading.questions import Offer, QuestionError
from evaluation.loading.summary import table_title
from evaluation.tables.table import IsKnownHeader, RowPath
from evaluation.tables.xlsx.workbook import EVERY_SHEET, SeveralSheetsError
from evaluation.text import excerpt, printable, quoted

_MOST_SHEETS, _MOST_PATHS = 6, 4


def table_offer(table: str) -> Offer:
    return Offer(_("Load it as %(table)s") % {"table": table_title(table)}, "table", table)


def table_question(tables: dict[str, str], *, may_be_plain: bool) -> QuestionError:
    """`tables` has each table that the file loads as, with the tool that it is then taken for."""
    message = _("the file has the layout of %(tool)s, which loads as %(tables)s")
    values = {"tool": next(iter(tables.values())), "tables": " / ".join(map(table_title, tables))}
    flag, offers = f"the table {' or '.join(tables)}", list(map(table_offer, tables))
    if may_be_plain:
        flag += ", or --plain to read it as a plain table"
        offers.append(Offer(_("Read it as a plain table"), "plain"))
    return QuestionError(message % values, flag=flag, offers=offers)


def sheet_question(error: SeveralSheetsError, *, owner: str) -> QuestionError:
    offers = [Offer(printable(name), "sheet", name) for name in error.names[:_MOST_SHEETS]]
    if not owner:
        return QuestionError(str(error), flag=error.flag, offers=offers)
    return QuestionError(
        str(error),
        flag=f"{error.flag}, or --sheet '*' if each is one {owner}'s",
        offers=[Offer(every_sheet_words(owner), "sheet", EVERY_SHEET), *offers],
    )


def every_sheet_words(owner: str) -> str:
    if owner == "system":
        return _("Each sheet is one system’s")
    if owner == "judge":
        return _("Each sheet is one judge’s")
    return _("Each sheet is one assessor’s")


def rows_question(paths: list[RowPath], is_known: IsKnownHeader) -> QuestionError:
    best = sorted(paths, key=lambda p: (-sum(map(is_known, p.keys)), -p.size))[:_MOST_PATHS]
    return QuestionError(
        _("the file is no table as a whole. Say which part of it holds the rows"),
        flag=", or ".join(f"--rows {quoted(each.path, limit=300)}" for each in best),
        offers=[Offer(rows_title(p), "rows", p.path, excerpt(", ".join(p.keys))) for p in best],
    )


def rows_title(rows: RowPath) -> str:
    where = _("Each key of the file") if rows.path == "." else printable(rows.path)
    return f"{where} ({rows.size:,})"


def lines_question() -> QuestionError:
    return QuestionError(
        _("the file has no header row that names a column. Say whether each line is one text"),
        flag="--lines, or --column NAME=HEADER if it is a table",
        offers=[Offer(_("Each line is one text"), "lines")],
    )
