import io
import zipfile
from datetime import date

import openpyxl
import pytest
import xlsxwriter

from evaluation.errors import InputError
from evaluation.tables.table import Table
from evaluation.tables.writing import write_file
from evaluation.tables.xlsx import writing
from tests.evaluation.tables.files import cells, read, workbook

HEADER = ["id", "text"]
ROWS = [HEADER, [1, "x"]]


def written(*rows):
    return b"".join(write_file(Table(HEADER, rows), "xlsx"))


def repacked(data, part, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            content = change(old.read(name)) if name == part else old.read(name)
            new.writestr(name, content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        (4.0, "0.0", "4"),
        (3.5, "0", "3.5"),
        (7, "000", "007"),
        (0.07, "0%", "7%"),
        (True, "General", "true"),
        ("007", "@", "007"),
        (" NA ", "000", " NA "),
        (date(2024, 3, 1), "yyyy-mm-dd", "2024-03-01"),
    ],
)
def test_a_cell_is_read_as_it_was_typed(value, format, text):
    data = workbook([HEADER, [1, value]], edit=lambda s: setattr(s["B2"], "number_format", format))
    assert cells(data) == [{"id": "1", "text": text}]


def test_dates_and_hidden_rows_get_a_warning():
    rows = [HEADER, [date(2024, 3, 1), "x"]]
    notes = read(
        workbook(rows, edit=lambda s: setattr(s.row_dimensions[2], "hidden", True))
    ).warnings
    assert ('"id" holds dates' in notes[0], "hidden rows" in notes[1]) == (True, True)


def test_a_formula_is_read_as_its_result():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_formula("A2", "=1+1", None, 2)
        sheet.write_formula("B2", '="a"&"b"', None, "ab")
    assert cells(file.getvalue()) == [{"id": "2", "text": "ab"}]


@pytest.mark.parametrize("text", ["=> so he is angry", "=1+1", "{=A1}"])
def test_the_zero_that_xlsxwriter_stores_for_a_formula_is_no_result(text):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, [0, text])
    with pytest.raises(InputError, match=r'^row 2, column "text": holds a formula with no stored'):
        read(file.getvalue())


def test_a_zero_that_a_spreadsheet_computed_is_a_result():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.calc_on_load = False
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, [1, "=1-1"])
    assert cells(file.getvalue()) == [{"id": "1", "text": "0"}]


def test_a_title_and_empty_margins_keep_the_sheets_row_numbers():
    rows = [["Round 2"], [], [None, *HEADER], [], [None, 1, "x"]]
    sheet = read(workbook(rows, edit=lambda s: s.merge_cells("A1:C1")))
    assert (sheet.header_row, sheet.rows) == (3, [(5, {"id": "1", "text": "x"})])


def test_a_cell_merged_downwards_belongs_to_each_row():
    data = workbook([*ROWS, [None, "y"]], edit=lambda s: s.merge_cells("A2:A3"))
    assert cells(data) == [{"id": "1", "text": "x"}, {"id": "1", "text": "y"}]


@pytest.mark.parametrize(
    ("row", "edit", "message"),
    [
        ([1, "#N/A"], None, 'row 2, column "text": holds an error'),
        ([1, "=1+1"], None, 'row 2, column "text": holds a formula with no stored result'),
        ([12345678901234567890, "x"], None, 'row 2, column "id": .* more digits'),
        ([1], lambda s: s.merge_cells("A2:B2"), 'row 2, column "id": is merged across'),
        ([1, "x"], lambda s: s.cell(1_000_000, 16_000, "."), "reaches as far as WQJ1000000"),
        ([1, "x"], lambda s: s.cell(9, 4, "."), 'row 9: ".", in column 4, stands under no header'),
    ],
)
def test_a_cell_that_cant_be_read_is_named(row, edit, message):
    with pytest.raises(InputError, match=message):
        read(workbook([HEADER, row], edit=edit))


@pytest.mark.parametrize(
    ("sheets", "options"),
    [
        ({"empty": [], "b": ROWS}, {}),
        ({"notes": [["Read me"]], "b": ROWS}, {}),
        ({"a": ROWS, "b": ROWS}, {"usual_names": ["b"]}),
        ({"a": ROWS, "b": ROWS}, {"sheet_name": "B", "usual_names": ["a"]}),
    ],
)
def test_the_sheet_that_is_meant_is_read_and_named(sheets, options):
    sheet = read(workbook(**sheets), **options)
    assert (sheet.name, sheet.names) == ("b", list(sheets))
    assert sheet.notes[0].startswith('Read the sheet "b", and not')


def test_a_hidden_sheet_is_not_meant():
    data = workbook(a=ROWS, b=ROWS, edit=lambda s: setattr(s, "sheet_state", "hidden"))
    assert read(data).name == "b"


@pytest.mark.parametrize("names", [("a", "b"), ("units", "units (2)")])
def test_of_two_likely_sheets_neither_is_chosen(names):
    with pytest.raises(InputError, match="several sheets could be meant") as caught:
        read(workbook(**dict.fromkeys(names, ROWS)), usual_names=["units"])
    assert caught.value.flag == f'--sheet "{names[0]}"'


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml + b" " * 51_000_000, "unpacks to more than 50 MB"),
        (lambda xml: xml[:-40], "damaged"),
        (lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "damaged"),
    ],
)
def test_a_workbook_that_no_spreadsheet_wrote_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        read(repacked(workbook(ROWS), "xl/worksheets/sheet1.xml", change))


def test_another_archive_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "<a/>")
    with pytest.raises(InputError, match="no XLSX workbook"):
        read(file.getvalue(), "t.ods")


def test_an_export_has_numbers_as_numbers_and_text_as_text():
    data = written([0.1 + 0.2, "=1+1"], [4, "007"], [None, "http://a.example"])
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    assert [[(c.value, c.data_type) for c in row] for row in sheet["A2:B3"]] == [
        [(0.1 + 0.2, "n"), ("=1+1", "s")],
        [(4, "n"), ("007", "s")],
    ]
    assert (sheet.freeze_panes, sheet["A1"].font.b, sheet["B4"].hyperlink) == ("A2", True, None)


@pytest.mark.parametrize(
    "text",
    [
        "<r>a</r>",
        "_x0041_x0041_",
        "_x0041\x01",
        " a\r\n\r ",
        "\x85",
        "_x000D_" * 4681,
        "\r" * 32_767,
    ],
    ids=lambda text: repr(text[:15]),
)
def test_text_that_looks_like_a_workbooks_own_markup_survives(text):
    assert cells(written([1, text])) == [{"id": "1", "text": text}]


@pytest.mark.parametrize("text", ["a" * 32_768, "😀" * 16_384, "\uffff"], ids=len)
def test_an_export_refuses_a_cell_that_excel_would_not_hold(text):
    with pytest.raises(InputError, match=r'row 2, column "text": .* Export it as CSV'):
        write_file(Table(HEADER, [[1, text]]), "xlsx")


def test_an_export_refuses_more_rows_than_excel_holds(monkeypatch):
    monkeypatch.setattr(writing, "MOST_ROWS", 2)
    with pytest.raises(InputError, match="more rows than Excel"):
        write_file(Table(HEADER, [[1, "a"], [2, "b"]]), "xlsx")
