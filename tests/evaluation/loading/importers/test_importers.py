"""Other tools' files, and what the preview and the summary say they were taken for."""

import io
import json
import zipfile

import pytest

from evaluation.errors import InputError
from evaluation.loading import importers
from evaluation.loading.importers.base import Importer
from evaluation.loading.load import load_table
from evaluation.models import Unit
from evaluation.tables.table import Sheet
from tests.support.studies import export, exported, load
from tests.support.workbench import upload

pytestmark = pytest.mark.django_db

OPTIONS = ["lead", "cork", "gold"]
QUESTION = {"question_id": 7, "question": "Floats?", "options": OPTIONS}
MMLU_PRO = QUESTION | {"answer": "B", "answer_index": 1, "src": "x"}
HELLASWAG = {"ctx": "It sinks, so it is", "endings": OPTIONS, "label": 0}


def layouts(summary):
    return [note.rpartition(" of ")[2] for note in summary.notes if "layout" in note]


def unit():
    return Unit.objects.values_list("question", "correct", "tags").get(study__slug="s")


@pytest.mark.parametrize("text", ["generated_text", "model_outputs"])
def test_mmlu_pros_results_give_units_and_answers(text):
    summary = load("answers", [MMLU_PRO | {text: "The answer is (C)."}], whose="m")
    assert layouts(summary) == ["MMLU-Pro"]
    assert unit() == ("Floats?", 2, {"answer_index": "1", "src": "x"})
    assert [(row["unit"], str(row["outcome"])) for row in export("answers")] == [("7", "3")]


def test_mmlu_pros_questions_load_and_their_export_is_a_plain_table():
    assert layouts(load("units", [MMLU_PRO])) == ["MMLU-Pro"]
    again = load("units", exported("units", "csv").decode("utf-8-sig"))
    assert (layouts(again), again.tallies["units"].unchanged) == ([], 1)


def test_mmlu_pros_two_keys_are_asked_about_where_they_differ():
    with pytest.raises(InputError, match="could each be correct"):
        load("units", [MMLU_PRO, MMLU_PRO | {"question_id": 8, "answer_index": 2}])


@pytest.mark.parametrize(
    ("columns", "tags"),
    [
        ([("correct", "Answer Index")], ["answer", "src"]),
        ([("ignore", "answer")], ["src"]),
        ([("ignore", "answer_index")], ["src"]),
        ([("other", "src")], ["answer_index", "src"]),
    ],
)
def test_the_lead_overrules_an_importer(columns, tags):
    load("units", [MMLU_PRO], columns=columns, key_base=0)
    assert (unit()[1], sorted(unit()[2])) == (2, tags)


@pytest.mark.parametrize(
    ("more", "found", "stored"),
    [
        ({}, ["HellaSwag"], (HELLASWAG["ctx"], 1, {})),
        ({"query": "Which?"}, [], ("Which?", 1, {"ctx": HELLASWAG["ctx"]})),
    ],
)
def test_hellaswags_context_is_the_question_unless_there_is_one(more, found, stored):
    assert (layouts(load("units", [HELLASWAG | more])), unit()) == (found, stored)


def test_the_preview_names_the_layout_even_of_a_file_that_it_refuses(lead):
    file = upload("r.json", json.dumps([MMLU_PRO | {"generated_text": "C"}]))
    lead.get(lead.client.post("/studies/s/upload/", {"table": "answers", "file": file}).url)
    assert "which system gave" in lead.text
    assert "Layout: MMLU-Pro" in lead.text


def test_an_importer_can_read_an_archive_that_is_no_table(monkeypatch):
    def rows(file):
        log = json.loads(zipfile.ZipFile(io.BytesIO(file.data)).read("log.json"))
        cells = {"question": log["sample"]["in"], "system": "m", "text": log["sample"]["out"]}
        return Sheet(headers=list(cells), rows=[(1, cells)])

    logs = Importer("Logs", ("answers",), lambda file: b"log.json" in file.data, rows)
    monkeypatch.setattr(importers, "IMPORTERS", {"logs": logs} | importers.IMPORTERS)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("log.json", json.dumps({"sample": {"in": "Why?", "out": "So."}}))
    summary = load_table(slug="s", table="answers", data=file.getvalue(), file_name="run.log")
    assert (layouts(summary), unit()[0], export("answers")[0]["text"]) == (["Logs"], "Why?", "So.")
