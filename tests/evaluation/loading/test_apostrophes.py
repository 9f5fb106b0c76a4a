"""A load takes an apostrophe off only where an export put it on."""

import csv
import io

import pytest

from annotate.exports.table_files import export_text
from annotate.exports.tables import read_table
from evaluation.loading.load import load_table
from evaluation.loading.loaders import LOADERS
from evaluation.models import Study
from evaluation.tables.formula_guard import has_export_headers
from tests.support.studies import design, export, load, read_csv

pytestmark = pytest.mark.django_db

TEXTS = ["'-ness' makes nouns", "'=' is a sign", "''@x", "'tis", "- one\n- two", "=1+1"]


def as_csv(rows, encoding="utf-8"):
    writer = csv.DictWriter(file := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode(encoding)


def printed(table):
    return read_csv("".join(export_text(Study.objects.get(slug="s"), table, "csv", by="t")))


def load_csv(table, data, slug="s"):
    load_table(slug=slug, table=table, data=data, file_name="t.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_from_elsewhere_keeps_its_apostrophes(encoding):
    slot = {"question": "q", "system": "a", "setup": "open", "trial": 1}
    rows = [{"unit": n, **slot, "text": text} for n, text in enumerate(TEXTS)]
    load_csv("answers", as_csv(rows, encoding))
    assert [row["text"] for row in export("answers")] == TEXTS


def test_an_export_is_known_after_a_spreadsheet_edited_it():
    load("units", [{"question": text, "-tag": text} for text in TEXTS])
    rows = printed("units")
    assert {row["question"][0] for row in rows} == {"'"}
    edited = [{"note": "x"} | {h: row[h] for h in reversed(row) if h != "context"} for row in rows]
    load_csv("units", as_csv(edited), "copy")
    assert [(u["question"], u["-tag"]) for u in export("units", "copy")] == [(t, t) for t in TEXTS]


def test_a_prompt_sheet_loses_its_guards_and_keeps_what_was_filled_in():
    design('[systems."+rag"]')
    load("units", [{"id": f"-{n}", "question": "q"} for n in range(len(TEXTS))])
    rows = [row | {"text": text} for row, text in zip(printed("prompts"), TEXTS, strict=True)]
    load_csv("answers", as_csv(rows))
    stored = [(row["unit"], row["system"], row["text"]) for row in export("answers")]
    assert stored == [(f"-{n}", "+rag", text) for n, text in enumerate(TEXTS)]


def test_every_export_that_loads_is_known_by_its_header():
    design("")
    study = Study.objects.get()
    assert [
        table for table in LOADERS if not has_export_headers(read_table(study, table).columns)
    ] == []
