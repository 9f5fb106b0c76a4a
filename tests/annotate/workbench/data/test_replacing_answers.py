"""A generated or pasted answer gives way to another only when the lead says so."""

import json

import pytest
from django.core.management import CommandError, call_command

from annotate.accounts.models import User
from evaluation.errors import InputError
from evaluation.loading.load import load_table
from evaluation.models import Activity, Answer
from tests.support.endpoint import completion
from tests.support.generating import generate, prepare
from tests.support.studies import export, exported, load, load_ratings
from tests.support.workbench import api_client, upload

OTHERS = "unit,system,text\n0,a,other\n1,a,reply to q1\n"


@pytest.fixture
def generated(lead, endpoint):
    prepare(endpoint, units=2, key="")
    generate()
    return export("answers")


def texts():
    return [(row["unit"], row["trial"], row["text"]) for row in export("answers")]


def test_a_load_asks_and_changes_nothing(generated):
    with pytest.raises(InputError, match=r"generated or pasted \(1\)") as caught:
        load("answers", OTHERS)
    assert caught.value.flag == "--replace, or --next-trial"
    with pytest.raises(InputError, match="not both"):
        load("answers", OTHERS, replace=True, next_trial=True)
    assert export("answers") == generated


def test_replacing_logs_the_old_text(lead, generated):
    lead.get("/studies/s/upload/", table="answers").press(
        "Show the preview", file=upload("a.csv", OTHERS)
    )
    lead.press("Replace").press("Load the file")
    first, second = export("answers")
    assert (first["text"], first["returned_model"], second) == ("other", "", generated[1])
    assert "reply to q0" in str(Activity.objects.get(action="remove").details)


def test_the_next_trial_takes_the_whole_run_once(generated):
    load_ratings("unit,system,assessor,value\n0,a,kim,4\n")
    load("answers", "unit,system,text\n0,b,loaded\n")
    client = api_client(User.objects.get())
    for _ in range(2):
        sent = {"file": upload("a.csv", OTHERS + "0,b,loaded\n"), "next_trial": True}
        assert client.post("/api/v1/studies/s/tables/answers/", sent).status_code == 200
        assert export("answers")[:2] == generated
        assert texts()[2:] == [("0", 1, "loaded"), ("0", 2, "other"), ("1", 2, "reply to q1")]


def test_of_an_edited_export_only_the_edit_is_a_new_trial(generated):
    load("answers", [generated[0] | {"text": "other"}, generated[1]], next_trial=True)
    assert texts()[2:] == [("0", 2, "other")]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "json", "jsonl"])
def test_an_unchanged_export_asks_nothing(db, endpoint, format):
    endpoint.reply = lambda request: completion("=1\r\n 'two'\t\x1b 한 \r")
    prepare(endpoint, key="")
    generate()
    before, data = export("answers"), exported("answers", format)
    summary = load_table(slug="s", table="answers", data=data, file_name=f"answers.{format}")
    assert (summary.tallies["answers"].unchanged, export("answers")) == (1, before)


def test_a_pasted_answer_is_asked_about_and_a_plain_loaded_one_is_not(lead):
    load("answers", "unit,question,system,text\n1,Why?,a,first\n")
    load("answers", "unit,system,text\n1,a,second\n")
    load("units", "id,question\n2,How?\n")
    lead.get("/studies/s/").follow("Paste for a").press("Save", text="pasted")
    lead.follow("Correct the last one").press("Save", text="mended")
    with pytest.raises(InputError, match="generated or pasted"):
        load("answers", "unit,system,text\n2,a,other\n")
    assert texts() == [("1", 1, "second"), ("2", 1, "mended")]


@pytest.mark.parametrize(("button", "trial"), [("Replace", 1), ("Add as the next trial", 2)])
def test_typing_over_a_generated_answer_asks(lead, generated, button, trial):
    lead.get(f"/studies/s/answers/{Answer.objects.first().pk}/").press("Save", text="typed")
    assert export("answers") == generated
    lead.press(button)
    [typed] = export("answers", text="typed")
    assert (typed["trial"], typed["returned_model"], len(texts())) == (trial, "", 1 + trial)


def test_a_fixture_asks_too(generated, tmp_path):
    entry = {"model": "evaluation.answer", "pk": Answer.objects.first().pk}
    (file := tmp_path / "a.json").write_text(json.dumps([entry | {"fields": {"text": "other"}}]))
    with pytest.raises(CommandError, match="--replace"):
        call_command("loaddata", file)
    call_command("loaddata", file, "--replace")
    assert export("answers", text="other")[0]["returned_model"] == ""
