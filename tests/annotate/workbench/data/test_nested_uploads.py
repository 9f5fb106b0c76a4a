"""Files that are no plain table, by page, by command and by the API."""

import json
import shlex

import pytest
from django.core.management import CommandError, call_command

from evaluation.models import Unit
from tests.evaluation.tables.files import workbook
from tests.support.studies import design, export, make_study
from tests.support.workbench import api_client, make_user, upload

pytestmark = pytest.mark.django_db

CASE = {"system_prompt": "Be brief.", "input": "Why?", "run": {"model_name": "m", "reply": "So."}}
KEYED = json.dumps({"a1": CASE, "a2": CASE | {"input": "How?"}}, indent=1)
REPORT = json.dumps({"about": [{"x": 1}], "out": {"cases": [CASE], "n": 1}}, indent=1)
HELLASWAG = json.dumps({"ctx": "It sinks, so it is", "endings": ["lead", "cork"], "label": 0})


def preview(lead, table, name, content):
    return lead.get("/studies/s/upload/").press("Show", table=table, file=upload(name, content))


def answers():
    return [(row["unit"], row["system"], row["text"]) for row in export("answers")]


def test_the_rows_and_each_column_are_chosen_from_what_the_page_shows(lead):
    preview(lead, "answers", "report.json", REPORT).press("out.cases")
    assert lead.all(".paths label") == ["model_name", "reply"]
    assert lead.all(".paths .samples") == ["m", "So."]
    lead.press("Update", column=["", "question", "", "system", "text"]).press("Load")
    assert (Unit.objects.get().question, answers()[0][1:]) == ("Why?", ("m", "So."))


def test_the_likely_columns_are_one_click_each(lead):
    preview(lead, "answers", "cases.json", KEYED)
    lead.press('"input" as question').press('"run.model_name" as system').press('"run.reply" as')
    lead.press("Load")
    assert answers() == [("a1", "m", "So."), ("a2", "m", "So.")]


def test_the_flags_that_a_refusal_names_load_the_file(tmp_path):
    (file := tmp_path / "report.json").write_text(REPORT)
    flags = []
    for cause in ("which part of it holds the rows", "no column for"):
        with pytest.raises(CommandError, match=cause) as raised:
            call_command("load", "s", "answers", file, *flags)
        flags += shlex.split(str(raised.value).partition("Try: ")[2].split(", or ")[0])
    call_command("load", "s", "answers", file, *flags)
    assert (Unit.objects.get().question, answers()[0][1:]) == ("Why?", ("m", "So."))


def test_lines_are_offered_and_keep_in_step(lead):
    preview(lead, "units", "source.txt", 'Es regnet, aber wir gehen.\n\n"Ja", sagte sie.\nGut.\n')
    lead.press("Each line").press("Load")
    client, path = api_client(make_user("bo", "s")), "/api/v1/studies/s/tables/%s/"
    sent = {"file": upload("m.txt", "It rains.\n\n\n"), "lines": True, "whose": "m"}
    assert "has 3 lines, but the units run to 4" in client.post(path % "answers", sent).text
    assert answers() == [("1", "m", "It rains."), ("3", "m", "")]
    sent = {"file": upload("ref.txt", "Rain."), "lines": True, "column": "reference=line"}
    client.post(path % "units", sent)
    assert [(u["id"], u["reference"]) for u in export("units")] == [
        ("1", "Rain."),
        ("3", ""),
        ("4", ""),
    ]


def test_a_tools_file_says_which_table_it_is_and_can_be_read_plainly(lead):
    preview(lead, "ratings", "h.jsonl", HELLASWAG)
    assert "layout of HellaSwag, which loads as Units" in lead.text
    lead.press("Load it as Units")
    assert "Layout: HellaSwag" in lead.text
    lead.press("Update", plain="on")
    assert ("Layout:" in lead.text, "no column for question" in lead.text) == (False, True)


def test_a_sheet_of_models_answers_is_offered_as_answers(lead):
    design("")
    preview(lead, "units", "u.csv", "question,gpt-4o,otter\nWhy?,So.,Thus.")
    lead.press("Load it as Answers").press("Load the")
    assert [row[1:] for row in answers()] == [("gpt-4o", "So."), ("otter", "Thus.")]


def test_assessors_columns_and_sheets_are_one_click(lead):
    make_study()
    preview(lead, "ratings", "r.csv", "unit,system,Kim,Lee\n1,a,5,4").press("They are assessors")
    lead.press("Load")
    rows = [["unit", "system", "score"], [2, "a", 3]]
    preview(lead, "ratings", "r.xlsx", workbook(Park=rows, Cho=rows)).press("Each sheet")
    lead.press("Load")
    found = [(row["assessor"], row["value"]) for row in export("ratings")]
    assert found == [("Kim", 5), ("Lee", 4), ("Park", 3), ("Cho", 3)]
