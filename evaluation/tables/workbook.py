"""Opening an XLSX workbook, and choosing its sheet."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Collection
from itertools import islice
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables.grid import TOP_ROWS, known_headers
from evaluation.tables.table import IsKnownHeader, Sheet
from evaluation.tables.worksheet import Worksheet
from evaluation.tables.xlsx_archive import XlsxArchive
from evaluation.text import listed, quoted

_ZIP = b"PK\x03\x04"
# The container of .xls files, and of any workbook that has a password.
_COMPOUND = b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, EOFError, OSError),
    *(LookupError, StopIteration, ValueError, OverflowError, RuntimeError),
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND))


def read_workbook(
    sheet: Sheet,
    data: bytes,
    is_known: IsKnownHeader,
    *,
    wanted: str | None,
    usual_names: Collection[str],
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
        sheet.name = book.called(wanted) if wanted else book.choose(is_known, usual_names)
        if others := [name for name in book.names if name != sheet.name]:
            sheet.notes.append(
                _("Read the sheet %(name)s, and not %(others)s")
                % {"name": quoted(sheet.name), "others": listed(others)}
            )
        book.open(sheet.name).read(sheet, is_known)
    except _DAMAGE:
        raise InputError(
            _("the workbook is damaged or cut short. Open it in a spreadsheet, and save it again")
        ) from None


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
        fits = {n: fit for n in self._visible if (fit := self._fits(n, is_known)) is not None}
        candidates = [name for name in fits if fits[name]] or list(fits)
        if not candidates:
            raise InputError(_("the file is empty"))
        if len(candidates) > 1:
            raise InputError(
                _("several sheets could be meant: %(names)s. Choose one")
                % {"names": listed(candidates)},
                flag=f"--sheet {quoted(candidates[0])}",
            )
        return candidates[0]

    def _fits(self, name: str, is_known: IsKnownHeader) -> bool | None:
        """Whether the sheet could hold the table, or None if it is empty."""
        try:
            top = list(islice(self.open(name).records(), TOP_ROWS))
        except InputError:
            return True
        return any(known_headers(cells, is_known) for _number, cells in top) if top else None
