"""Opening an XLSX workbook, and choosing its sheet."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import islice
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.grid import TOP_ROWS, known_headers
from evaluation.tables.table import SHEET, Fault, IsKnownHeader, Sheet, row_place
from evaluation.tables.xlsx.archive import XlsxArchive
from evaluation.tables.xlsx.worksheet import Worksheet
from evaluation.text import listed, quoted

_ZIP = b"PK\x03\x04"
# The container of .xls files, and of any workbook that has a password.
_COMPOUND = b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, EOFError, OSError),
    *(LookupError, StopIteration, ValueError, OverflowError, RuntimeError),
)
#: No sheet can have this name.
EVERY_SHEET = "*"


class SeveralSheetsError(InputError):
    def __init__(self, names: list[str]) -> None:
        message = _("several sheets could be meant: %(names)s. Choose one")
        super().__init__(message % {"names": listed(names)}, flag=f"--sheet {quoted(names[0])}")
        self.names = names


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND))


def read_workbook(
    sheet: Sheet,
    data: bytes,
    is_known: IsKnownHeader,
    *,
    wanted: str | None,
    usual_names: Collection[str],
    is_summary: Callable[[str], bool],
) -> None:
    if data.startswith(_COMPOUND):
        raise InputError(
            _(
                "this workbook has a password, or is in the old .xls format. "
                "Save it as .xlsx, with no password"
            )
        )
    sheet.format = "xlsx"
    try:
        book = _Workbook(data)
        sheet.names = book.names
        if wanted == EVERY_SHEET:
            sheet.name = wanted
            names = [name for name in book.candidates(is_known) if not is_summary(name)]
        else:
            sheet.name = book.called(wanted) if wanted else book.choose(is_known, usual_names)
            names = [sheet.name]
        if others := [name for name in book.names if name not in names]:
            sheet.notes.append(
                _("Read the sheet %(name)s, and not %(others)s")
                % {"name": listed(names), "others": listed(others)}
            )
        if wanted == EVERY_SHEET:
            for name in names:
                _add_sheet(sheet, book, name, is_known)
        else:
            book.open(sheet.name).read(sheet, is_known)
    except _DAMAGE:
        raise InputError(
            _("the workbook is damaged or cut short. Open it in a spreadsheet, and save it again")
        ) from None


def _add_sheet(whole: Sheet, book: "_Workbook", name: str, is_known: IsKnownHeader) -> None:
    """Put a sheet's rows after those that were read, with its name in a column of their own."""
    part, start = Sheet(), max(whole.places, default=0)
    title = _("sheet %(name)s") % {"name": quoted(name)}
    try:
        book.open(name).read(part, is_known)
    except InputError as error:
        raise InputError.listing(
            [replace(p, place=", ".join(filter(None, (title, p.place)))) for p in error.problems]
        ) from None
    spellings = {_loosely(header): header for header in whole.headers}
    same = {h: h if h in whole.headers else spellings.get(_loosely(h), h) for h in part.headers}
    if len(set(same.values())) < len(same):
        same = {header: header for header in same}
    whole.headers = list(dict.fromkeys([SHEET, *whole.headers, *same.values()]))
    for number, cells in part.rows:
        whole.rows.append((start + number, {SHEET: name} | {same[h]: c for h, c in cells.items()}))
    whole.faults += [Fault(start + at, same.get(h, h), cause) for at, h, cause in part.faults]
    for number in [at for at, _cells in part.rows] + [fault.number for fault in part.faults]:
        whole.places[start + number] = f"{title}, {row_place(number)}"
    whole.notes += [f"{quoted(name)}: {note}" for note in part.notes]
    whole.warnings += [f"{warning} ({title})" for warning in part.warnings]
    limits.check_rows(len(whole.rows))
    limits.check_columns(len(whole.headers))


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._archive = XlsxArchive(data)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = [s.name for s in sheets]
        self._visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def open(self, name: str) -> Worksheet:
        return Worksheet(self._book, name, self._archive.details(name))

    def called(self, wanted: str) -> str:
        for name in self.names:
            if _loosely(name) == _loosely(wanted):
                return name
        raise InputError(
            _("the workbook has no sheet %(name)s. It has %(names)s")
            % {"name": quoted(wanted), "names": listed(self.names)}
        )

    def choose(self, is_known: IsKnownHeader, usual_names: Collection[str]) -> str:
        """The only sheet that shows, or is named for the table, or has any of its headers."""
        if len(self._visible) == 1:
            return self._visible[0]
        # "Ratings (2)" beside "Ratings" could be meant just as well.
        named = [n for n in self._visible if any(usual in _loosely(n) for usual in usual_names)]
        if len(named) == 1 and _loosely(named[0]) in usual_names:
            return named[0]
        if len(candidates := self.candidates(is_known)) > 1:
            raise SeveralSheetsError(candidates)
        return candidates[0]

    def candidates(self, is_known: IsKnownHeader) -> list[str]:
        """The sheets that show and have any of the table's headers, or else any cell."""
        fits = {n: fit for n in self._visible if (fit := self._fits(n, is_known)) is not None}
        if not fits:
            raise InputError(_("the file is empty"))
        return [name for name in fits if fits[name]] or list(fits)

    def _fits(self, name: str, is_known: IsKnownHeader) -> bool | None:
        """Whether the sheet could hold the table, or None if it is empty."""
        try:
            top = list(islice(self.open(name).records(), TOP_ROWS))
        except InputError:
            return True
        return any(known_headers(cells, is_known) for _number, cells in top) if top else None
