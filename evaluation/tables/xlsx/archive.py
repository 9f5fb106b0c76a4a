"""An XLSX file's XML, for what calamine doesn't tell or can't safely be asked.

Alone, calamine reads 007 as 7, #N/A as an empty cell and an uncomputed formula as 0, while openpyxl
is several times slower and leaves a text's control characters escaped, as in _x000D_.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits

#: A row and a column, both counted from 0.
Position = tuple[int, int]
Attributes = dict[str, str]

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d+)")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_SHOWN_FORMAT = re.compile(r"00+|0(\.0+)?%")
# Sheets pack about 10 to 1. A small file may do better, and does no harm.
_MOST_PACKING, _HARMLESS_BYTES = 200, 50 * 10**6


@dataclass
class SheetDetails:
    """What a sheet's XML says beyond its cells' values."""

    filled: int = 0
    lowest: Position = (0, 0)
    rightmost: Position = (0, 0)
    errors: set[Position] = field(default_factory=set)
    uncomputed: set[Position] = field(default_factory=set)
    #: Number formats that change what a number says, such as 000 and 0%.
    formats: dict[Position, str] = field(default_factory=dict)
    hides_rows: bool = False


class XlsxArchive:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower().replace("\\", "/"): name for name in self._zip.namelist()}
        if "xl/workbook.xml" not in self._names:
            raise InputError(
                _("this is an archive or a document, but no XLSX workbook. Save it as .xlsx or CSV")
            )
        unpacked = sum(part.file_size for part in self._zip.infolist())
        most = min(limits.UNPACKED_BYTES, max(_HARMLESS_BYTES, _MOST_PACKING * len(data)))
        if unpacked > most:
            raise InputError(
                _("the workbook unpacks to more than %(most)s MB. Save the sheet as CSV UTF-8")
                % {"most": f"{most // 10**6:,}"}
            )
        # This also finds a part that is larger than it says, which calamine would unpack whole.
        if part := self._zip.testzip():
            raise zipfile.BadZipFile(part)

    def details(self, sheet_name: str) -> SheetDetails:
        scanner = _SheetScanner(self._formats(), zero_is_result=not self._awaits_calculation())
        self._parse(self._part_of(sheet_name), scanner.start, scanner.text)
        return scanner.details

    def _awaits_calculation(self) -> bool:
        """Whether the writer left formulas to a spreadsheet, as XlsxWriter does, with 0 in each."""
        settings = (a for tag, a in self._elements("xl/workbook.xml") if tag == "calcPr")
        return any(a.get("fullCalcOnLoad") in ("1", "true") for a in settings)

    def _part_of(self, sheet_name: str) -> str:
        sheets = [a for tag, a in self._elements("xl/workbook.xml") if tag == "sheet"]
        sheet = next(a for a in sheets if a["name"] == sheet_name)
        link = next(value for name, value in sheet.items() if name.endswith(":id"))
        links = self._elements("xl/_rels/workbook.xml.rels")
        target = next(a["Target"] for _tag, a in links if a.get("Id") == link)
        return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/").lower()

    def _formats(self) -> dict[str, str]:
        """The number formats that matter, by the style number that cells give."""
        codes, styles, section = dict(_BUILT_IN_FORMATS), [], ""
        for tag, a in self._elements("xl/styles.xml") if "xl/styles.xml" in self._names else []:
            if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                section = tag
            elif (section, tag) == ("numFmts", "numFmt"):
                codes[a["numFmtId"]] = re.sub(r"_.|;.*", "", a["formatCode"]).strip()
            elif (section, tag) == ("cellXfs", "xf"):
                styles.append(codes.get(a.get("numFmtId", ""), ""))
        return {str(n): code for n, code in enumerate(styles) if _SHOWN_FORMAT.fullmatch(code)}

    def _elements(self, part: str) -> list[tuple[str, Attributes]]:
        found: list[tuple[str, Attributes]] = []
        self._parse(part, lambda tag, a: found.append((tag.rpartition(":")[2], a)))
        return found

    def _parse(
        self,
        part: str,
        start: Callable[[str, Attributes], None],
        text: Callable[[str], None] | None = None,
    ) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = start, text
        parser.StartDoctypeDeclHandler = _refuse_doctype
        with self._zip.open(self._names[part]) as file:
            while piece := file.read(2**20):
                parser.Parse(piece)
        parser.Parse(b"", True)


def _refuse_doctype(*_details: object) -> None:
    # No spreadsheet writes one, and its entities could expand past any limit.
    raise expat.ExpatError("DOCTYPE")


class _SheetScanner:
    def __init__(self, formats: dict[str, str], *, zero_is_result: bool) -> None:
        self.details, self._formats = SheetDetails(), formats
        self._no_results = ("",) if zero_is_result else ("", "0")
        self._row = self._column = -1
        self._cell: Attributes = {}
        self._tag = ""

    def start(self, tag: str, attributes: Attributes) -> None:
        tag = tag.rpartition(":")[2]
        previous, self._tag = self._tag, tag
        if tag == "c":
            self._cell = attributes
            if "r" in attributes:
                self._row, self._column = _position(attributes["r"])
            else:
                self._column += 1
        elif tag in ("v", "is"):
            self._note_value()
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            self.details.hides_rows |= attributes.get("hidden") in ("1", "true")
            limits.check_rows(self._row)
        elif tag == "f" and previous == "c":
            self.details.uncomputed.add((self._row, self._column))

    def text(self, text: str) -> None:
        if self._tag == "v" and self.details.uncomputed and text.strip() not in self._no_results:
            self.details.uncomputed.discard((self._row, self._column))

    def _note_value(self) -> None:
        details, at = self.details, (self._row, self._column)
        details.filled += 1
        if at > details.lowest:
            details.lowest = at
        if at[1] > details.rightmost[1]:
            details.rightmost = at
        kind = self._cell.get("t")
        if kind == "e":
            details.errors.add(at)
        elif kind in ("str", "inlineStr"):
            # A formula may well give an empty text.
            details.uncomputed.discard(at)
        elif code := self._formats.get(self._cell.get("s", "")):
            details.formats[at] = code


def _position(reference: str) -> Position:
    if not (found := _REFERENCE.fullmatch(reference)):
        raise ValueError(reference)
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1
