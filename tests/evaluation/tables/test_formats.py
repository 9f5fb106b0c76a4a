import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.errors import InputError
from evaluation.tables import limits
from evaluation.tables.table import Table
from evaluation.tables.writing import FORMATS, write_file
from tests.evaluation.tables.files import cells, read, texts


@pytest.mark.parametrize(
    "data",
    [
        'id,text\n007,"눈치\nNA"\n'.encode(),
        'id,text\r\n007,"눈치\r\nNA"\r\n'.encode("utf-8-sig"),
        'id,text\r007,"눈치\rNA"'.encode(),
        '\nid;text;\n;;\n007;"눈치\nNA";\n'.encode(),
        'sep=|\nid|text\n007|"눈치\nNA"\n'.encode(),
        'id\ttext\r\n007\t"눈치\nNA"\r\n'.encode("utf-16"),
        'id, text\n007, "눈치\nNA"\n'.encode(),
        'Study 1, round 2, final\n\nid;text\n007;"눈치\nNA"\n'.encode(),
        'Study,,\nMay,,\n,,\n,id,text\n,007,"눈치\nNA"\n'.encode(),
        'sep=;\r\nStudy\r\nid;text\r\n007;"눈치\r\nNA"'.encode("utf-16-le"),
        'id\ttext\n007\t"눈치\nNA"\n'.encode("utf-16-be"),
        'id,text\r\r\n007,"눈치\r\nNA"\r\r\n'.encode(),
        ',id,text\n0,007,"눈치\nNA"\n'.encode(),
    ],
)
def test_csv_as_people_save_it(data):
    assert cells(data) == [{"id": "007", "text": "눈치\nNA"}]


def test_what_is_above_the_header_is_named():
    sheet = read(b"Round 2\n\nid,text\n1,x\n")
    assert (sheet.header_row, sheet.rows) == (3, [(4, {"id": "1", "text": "x"})])
    assert '"Round 2"' in sheet.notes[0]


def test_a_row_that_looks_like_a_header_stays_data():
    assert cells(b"id,gpt,solar\n1,id,text\n") == [{"id": "1", "gpt": "id", "solar": "text"}]


def test_a_title_may_be_a_columns_name():
    assert cells(b"text\nid,gpt\n1,x\n") == [{"id": "1", "gpt": "x"}]


def test_a_list_inside_one_object_is_the_table():
    assert cells(b'{"data": [{"id": 1}, {"id": 2}]}', "t.json") == [{"id": "1"}, {"id": "2"}]


@pytest.mark.parametrize(
    ("limit", "name", "data", "message"),
    [
        ("FILE_BYTES", "t.csv", b"id\n1\n", "larger than"),
        ("ROWS", "t.csv", b"id\n1\n2\n3\n4\n", "more than 3 rows"),
        ("ROWS", "t.jsonl", b'{"id": 1}\n' * 4, "more than 3 rows"),
        ("ROWS", "t.json", b"[{}, {}, {}, {}]", "more than 3 rows"),
        ("COLUMNS", "t.csv", b"id,a,b,c\n", "more than 3 columns"),
        ("CELL_CHARACTERS", "t.csv", b"id\nlong\n", "row 2: a cell holds more than 3"),
        ("CELL_CHARACTERS", "t.json", b'[{"id": "long"}]', 'row 1, column "id": a cell holds'),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, name, data, message):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=message):
        cells(data, name)


@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "t"])
def test_json_values_stay_as_written(name):
    line = '{"id": 1.10, "a": true, "b": null, "c": "x\u2028y", "d": [1]}\n'
    expected = {"id": "1.10", "a": "true", "c": "x\u2028y", "d": "[1]"}
    assert cells((line * 2).encode(), name) == [expected] * 2


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", b"", "the file is empty"),
        ("t.csv", b'a,b\n1,"x\ny"\n2,"open\n3,z\n', "row 3: a quote is opened and never closed"),
        ("t.csv", b"a,b\n1,x,y\n", 'row 2: "y", in column 3, stands under no header'),
        ("t.csv", b"a,b\n1\n", 'row 2: the row ends before the column "b"'),
        ("t.csv", b"a,a\n1,2\n", 'two columns are called "a"'),
        ("t.csv", b"id,text\n1,x\nid,text\n2,y\n", "row 3: repeats the header"),
        ("t.csv", b"1,x\nid,text\n2,y\n", "row 1: looks like data, but the header is below it"),
        ("t.csv", b"PK\x03\x04", "the workbook is damaged"),
        ("t.xls", b"\xd0\xcf\x11\xe0", "has a password, or is in the old .xls format"),
        ("t.json", b'[{"a": ' + b"[" * 60 + b"]" * 60 + b"}]", 'row 1, column "a".*too deeply'),
        ("t.json", b'[{"a": 1},\n{"a": }]', "line 2: not valid JSON at character 7"),
        ("t.json", b'[{"a": 1}, 2]', "row 2: expected an object"),
        ("t.json", b"[" * 100_000, "nested too deeply"),
        ("t.jsonl", b'{"a": 1}\n\n{"a": 1, "a": 2}', 'line 3: an object has the key "a" twice'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_is_refused_with_its_place(name, data, message):
    with pytest.raises(InputError, match=message):
        cells(data, name)


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers():
    table = Table(["a", "b", "c"], [["=1+1", "@x", -0.5]])
    assert b"".join(write_file(table, "csv")).decode() == "\ufeffa,b,c\n'=1+1,'@x,-0.5\n"


@pytest.mark.parametrize("format", FORMATS)
@given(st.lists(texts, min_size=1))
def test_any_text_survives_writing_and_reading(format, texts):
    columns = ["id", "keyword", "category", "origin", "text"]
    data = b"".join(write_file(Table(columns, [[*"abcd", text] for text in texts]), format))
    assert [row["text"] for row in cells(data, f"t.{format}")] == texts
