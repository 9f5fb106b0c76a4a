"""Parquet, lines, and the layouts of JSON."""

import io
import json

import pandas as pd
import pytest
from arro3.io import infer_json_schema, read_json, write_parquet

from evaluation.errors import InputError
from evaluation.tables import limits
from tests.evaluation.tables.files import cells, read, workbook

ROWS = [
    {"id": 1, "text": "눈", "chat": [{"role": "user", "content": "Why?"}], "seconds": 1.5},
    {"id": 2, "text": "007", "chat": [], "seconds": None},
]


def parquet(rows):
    lines = "\n".join(map(json.dumps, rows)).encode()
    table = read_json(io.BytesIO(lines), infer_json_schema(io.BytesIO(lines)))
    write_parquet(table, file := io.BytesIO())
    return file.getvalue()


def test_parquet_has_the_cells_that_json_has():
    first, second = cells(parquet(ROWS), "train-00000")
    assert json.loads(first.pop("chat")) == ROWS[0]["chat"]
    assert first == {"id": "1", "text": "눈", "seconds": "1.5"}
    assert second == {"id": "2", "text": "007", "chat": "[]"}
    assert cells(parquet(ROWS), rows="chat")[0]["content"] == "Why?"


def test_a_damaged_parquet_file_is_refused():
    data = parquet(ROWS)
    for damaged in (data[:-9], data[:40] + data[-400:], data[:5] + b"\xff" * 60 + data[65:]):
        with pytest.raises(InputError, match="damaged or cut short"):
            read(damaged)


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "UNPACKED_BYTES", "SHEET_CELLS"])
def test_parquet_is_held_to_the_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="more than"):
        read(parquet(ROWS))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_line_is_a_cell_as_it_was_typed(end):
    lines = ['"Ja", sagte sie.', "", "[a]\tb\u2028c"]
    found = cells(end.join([*lines, ""]).encode(), "t.txt", lines=True)
    assert [list(row.values()) for row in found] == [[str(n), t] for n, t in enumerate(lines, 1)]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_pandas_named_index_is_each_rows_key(orient, indent):
    frame = pd.DataFrame({"text": ["a", "b"], "n": [1, 2]}, index=["q.1", "q2"])
    assert cells(frame.to_json(orient=orient, indent=indent).encode(), "t.json") == [
        {"(key)": "q.1", "text": "a", "n": "1"},
        {"(key)": "q2", "text": "b", "n": "2"},
    ]


def test_pandas_other_layouts_have_the_same_rows():
    frame = pd.DataFrame({"id": [7, 8], "text": ["a", "b"]})
    for text in (frame.to_json(orient="table", index=False), json.dumps(frame.to_dict("list"))):
        assert cells(text.encode(), "t.json") == [
            {"id": "7", "text": "a"},
            {"id": "8", "text": "b"},
        ]


def test_rows_within_a_list_get_the_fields_around_them():
    paragraph = {"context": "c", "id": "p", "qas": [{"id": "a", "text": "q"}, {"text": "r"}]}
    data = json.dumps({"version": 2, "data": [{"title": "t", "parts": [paragraph]}]}).encode()
    around = {"title": "t", "context": "c", "id": "p"}
    assert cells(data, "t.json", rows="data.parts.qas") == [
        around | {"qas.id": "a", "text": "q"},
        around | {"text": "r"},
    ]
    found = [each.path for each in read(data, "t.json").row_paths]
    assert found == ["data", "data.parts", "data.parts.qas"]
    with pytest.raises(InputError, match="no rows at"):
        read(data, "t.json", rows="data.qas")


def test_rows_within_an_object_keyed_by_id_get_its_key():
    data = json.dumps({key: {"replies": [{"text": key * 2}]} for key in "ab"}).encode()
    assert [each.path for each in read(data, "t.json").row_paths] == [".", "replies"]
    assert cells(data, "t.json", rows="replies")[1] == {"(key)": "b", "text": "bb"}


def test_lines_without_the_rows_are_counted_and_broken_ones_named():
    data = b'{"id": 1, "v1.5": [{"text": "a"}]}\n{"id": 2}\n'
    sheet = read(data, "t.jsonl", rows="v1.5")
    assert (sheet.place(1), sheet.rows) == ("line 1, v1.5 1", [(1, {"id": "1", "text": "a"})])
    assert sheet.warnings[0].endswith("1, the first in line 2.")
    with pytest.raises(InputError, match="line 3: not valid JSON"):
        read(data + b"{", "t.jsonl", rows="v1.5")


def test_every_sheet_is_read_with_its_name():
    data = workbook(
        Kim=[["id", "text"], [1, "a"]], Notes=[["Hello"]], Lee=[["Text", "id"], ["b", 2]]
    )
    sheet = read(data, sheet_name="*")
    assert [(sheet.place(at), row) for at, row in sheet.rows] == [
        ('sheet "Kim", row 2', {"(sheet)": "Kim", "id": "1", "text": "a"}),
        ('sheet "Lee", row 2', {"(sheet)": "Lee", "id": "2", "text": "b"}),
    ]
