import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.errors import InputError
from evaluation.tables.reading import read_sheet
from evaluation.tables.table import Table
from evaluation.tables.writing import FORMATS, write_file


def cells(data, name="t.csv", **options):
    return [row for _, row in read_sheet(data, name=name, **options).rows]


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
        ',id,text\n0,007,"눈치\nNA"\n'.encode(),
    ],
)
def test_csv_as_people_save_it(data):
    assert cells(data) == [{"id": "007", "text": "눈치\nNA"}]


def test_an_encoding_can_be_named():
    assert cells("text\n눈치".encode("cp949"), encoding="cp949") == [{"text": "눈치"}]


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
        ("t.csv", b"a,b\n1,x,y\n", 'row 2, column 3: "y" stands under no header'),
        ("t.csv", b"a,b\n1\n", 'row 2, column "b": the row ends before'),
        ("t.csv", b"a,a\n1,2\n", 'two columns are called "a"'),
        ("t.csv", "a\n눈치".encode("cp949"), "line 2 is not UTF-8. Name the encoding"),
        ("t.csv", b"PK\x03\x04", "a workbook"),
        ("t.json", b'[{"a": 1},\n{"a": }]', "line 2, character 7: not valid JSON"),
        ("t.json", b'[{"a": 1}, 2]', "row 2: expected an object"),
        ("t.json", b"[" * 100_000, "nested too deeply"),
        ("t.jsonl", b'{"a": 1}\n\n{"a": 1, "a": 2}', 'line 3: an object has the key "a" twice'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_is_refused_with_its_place(name, data, message):
    with pytest.raises(InputError, match=message):
        read_sheet(data, name=name)


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers():
    table = Table(["a", "b", "c"], [["=1+1", "@x", -0.5]])
    assert b"".join(write_file(table, "csv")).decode() == "\ufeffa,b,c\n'=1+1,'@x,-0.5\n"


@pytest.mark.parametrize("format", FORMATS)
@given(st.lists(st.text("'=-\"\r\n\t,; a") | st.text(st.characters(codec="utf-8")), min_size=1))
def test_any_text_survives_writing_and_reading(format, texts):
    data = b"".join(write_file(Table(["id", "text"], [["k", text] for text in texts]), format))
    assert [row["text"] for row in cells(data, f"t.{format}")] == texts
