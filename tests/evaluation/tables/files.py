"""Making files as other programs would, and reading them."""

import io

import openpyxl
from hypothesis import strategies as st

from evaluation.errors import InputError, Problem
from evaluation.tables.reading import read_sheet
from evaluation.tables.table import Sheet

_AWKWARD = [
    *"'=+-@\"\r\n\t,; \\_\x01\x1b\x85\xa0\u2028\ufeff&눈😀",
    *("\r\n", "_x000D_", "_x0041", "x005F_", "<r>", "</r>", "&amp;", "sep=", "http://a.example"),
    *("007", "4.0", "4,0", "1e5", "NA", "None", "true", "null", "#N/A", "[]", "{=1}", "id"),
]
#: Any text that a study can hold, but for two non-characters that XLSX export refuses.
texts = st.lists(st.sampled_from(_AWKWARD), max_size=6).map("".join) | st.text(
    st.characters(codec="utf-8", exclude_characters="\x00\ufffe\uffff")
)


def read(data, name="t.csv", **options):
    sheet = Sheet()
    read_sheet(sheet, data, name=name, is_known={"id", "text"}.__contains__, **options)
    if sheet.faults:
        raise InputError.listing([Problem(sheet.place(n), *rest) for n, *rest in sheet.faults])
    return sheet


def cells(data, name="t.csv", **options):
    return [row for _, row in read(data, name, **options).rows]


def workbook(rows=None, *, edit=None, **sheets):
    """A workbook of one sheet's rows, or of sheets by name. `edit` gets the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    if edit:
        edit(book.worksheets[0])
    book.save(file := io.BytesIO())
    return file.getvalue()
