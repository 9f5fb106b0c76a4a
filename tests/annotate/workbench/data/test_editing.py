"""Browsing and editing units and answers, and pasting answers in."""

import copy
import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evaluation.errors import InputError
from evaluation.models import Activity, Answer, Setup, System, Unit
from tests.support.desk import Visitor
from tests.support.studies import (
    add_answers,
    design,
    export,
    load,
    load_ratings,
    make_study,
    read_csv,
)
from tests.support.workbench import upload

pytestmark = pytest.mark.django_db


def test_units_and_answers_are_searched_and_filtered(lead):
    load("units", "id,category,question\n1,irony,날씨 좋네\n2,hint,100% cold\n3,hint,Late")
    rows = "1,a,비가 온다,\n1,b,,\n2,a,Cut,length\n3,a,Rated,"
    load("answers", f"unit,system,text,finish_reason\n{rows}")
    load_ratings("unit,system,assessor,value\n3,a,kim,4")

    def found(page, **query):
        return "".join(lead.get(f"/studies/s/{page}/", **query).all(".rows .key"))

    assert [found("units", q=q) for q in ("날씨", "%", "LATE", "none")] == ["1", "2", "3", ""]
    assert found("units", category="hint", state="unjudged") == "2"
    states = ("empty", "truncated", "judged", "unjudged")
    assert [found("answers", state=state) for state in states] == ["1", "2", "3", "112"]
    assert (found("answers", q="비가"), found("answers", system="a", category="hint")) == (
        "1",
        "23",
    )


def test_a_unit_with_an_opinion_is_listed_as_judged(lead):
    load("units", "id,question\n1,Tea is best\n2,Coffee is best")
    load("opinions", "unit,assessor,value\n2,kim,4")
    assert lead.get("/studies/s/units/", state="judged").all(".rows .key") == ["2"]
    assert lead.get("/studies/s/units/", state="unjudged").all(".rows .key") == ["1"]


@pytest.mark.parametrize("page", ["units", "answers", "activity"])
def test_a_list_makes_as_many_queries_for_many_rows_as_for_one(lead, page):
    counts = []
    for units in (1, 70):
        add_answers(units, "a")
        with CaptureQueriesContext(connection) as queries:
            lead.get(f"/studies/s/{page}/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_unit_is_written_and_edited_until_it_is_rated(lead):
    lead.get("/studies/s/units/new/").press("Save")
    assert lead.all(".error") == ["Is empty, and so are the context and statement"]
    lead.press("Save", question="Why?")
    load("answers", "unit,system,text\n1,a,t")
    lead.press("Save", question="How?").press("It is a typo")
    Visitor("kim").finish_all()
    assert "no longer be changed" in lead.press("Save", question="From an old page").text
    lead.get(lead.path).press("Save", category="irony")
    assert list(Unit.objects.values_list("question", "category")) == [("How?", "irony")]
    assert "Another unit has this id" in lead.follow("Write another").press("Save", key="1").text


def test_saving_an_untouched_form_changes_nothing(lead):
    odd = "\n a\rb\r\nc "
    load("units", [{"question": odd, "option_1": "x\ny", "option_2": "z", "note": odd}])
    load("answers", [{"unit": export("units")[0]["id"], "system": "a", "text": odd, "seconds": 1}])
    before = export("units"), export("answers")
    lead.get(f"/studies/s/units/{Unit.objects.get().pk}/").press("Save")
    lead.get(f"/studies/s/answers/{Answer.objects.get().pk}/").press("Save")
    assert (export("units"), export("answers")) == before


def test_an_edited_answer_loses_its_provenance_and_the_log_keeps_its_text(lead):
    load("answers", "question,system,text,returned_model\nq,a,Old,m")
    kim = Visitor("kim")
    lead.get("/studies/s/answers/").follow("Old").press("Save", text="New").press("Replace")
    assert list(Answer.objects.values_list("text", "returned_model")) == [("New", "")]
    assert Activity.objects.get(action="edit").details["changes"] == [["text", "Old", "New"]]
    assert "no longer fits" in kim.save({kim.fields[0]: 5})[0]

    kim.resume().finish_all()
    assert "no longer be changed" in lead.press("Save", text="From an old page").text
    assert "so it stays" in lead.press("Remove").text
    assert Answer.objects.get().text == "New"


def test_truncated_answers_are_removed_together_unless_they_are_judged(lead):
    rows = "".join(f"{n},q,a,t{n},{'length' * (n < 3)}\n" for n in range(4))
    load("answers", f"unit,question,system,text,finish_reason\n{rows}")
    load_ratings("unit,system,assessor,value\n0,a,kim,4")
    lead.get("/studies/s/answers/", state="truncated").press("Remove")
    assert [row["text"] for row in export("answers")] == ["t0", "t3"]


@pytest.fixture
def pasting(lead):
    design('[systems.app]\n[setups.open]\ninstructions = ["Explain."]')
    load("units", "id,question,reference\n1,one,secret\n2,two,secret\n3,three,secret")
    return lead.get("/studies/s/").follow("Paste for app")


def pasted():
    return {row["unit"]: row["text"] for row in export("answers")}


def test_the_paste_page_steps_through_the_prompts(pasting):
    assert pasting.follow("Skip").all("#prompt") == ["Explain. two"]
    pasting.press("Save", text="둘\r\n=2").press("Save", text="셋").press("Save", text="하나")
    assert pasted() == {"1": "하나", "2": "둘\n=2", "3": "셋"}
    assert export("answers")[0]["messages"] == [{"role": "user", "content": "Explain.\n\ntwo"}]
    assert "has all its answers" in pasting.text


@pytest.mark.parametrize(
    ("text", "doubt"), [(" ", "is empty"), ("Explain.\r\n\r\ntwo", "the prompt"), ("A", "the same")]
)
def test_a_slip_of_the_clipboard_is_questioned(pasting, text, doubt):
    pasting.press("Save", text="A").press("Save", text=text)
    assert (doubt in pasting.all("[role=alert]")[0], list(pasted())) == (True, ["1"])
    pasting.press("Store it anyway")
    assert pasted()["2"] == text.replace("\r", "")


def test_a_paste_for_a_changed_prompt_is_given_back_and_not_stored(pasting):
    load("units", "id,question\n1,reworded")
    assert pasting.press("Save", text="A long answer").all("#unsaved") == ["A long answer"]
    assert pasted() == {}


def test_a_prompt_sheet_is_filled_in_and_uploaded(pasting):
    pasting.press("Save", text="Pasted").follow("CSV")
    rows = read_csv(pasting.content.decode("utf-8-sig"))
    assert [row["prompt_to_copy"] for row in rows] == ["Explain.\n\ntwo", "Explain.\n\nthree"]
    rows[1]["text"] = "From the sheet"
    writer = csv.DictWriter(file := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    pasting.get("/studies/s/upload/", table="answers")
    pasting.press("Show", file=upload("sheet.csv", file.getvalue())).press("Load")
    assert pasted() == {"1": "Pasted", "3": "From the sheet"}


def test_going_back_shows_the_answered_prompt_and_not_the_next(pasting):
    first = pasting.path
    pasting.press("Save", text="하나").get(first.partition("?")[0], prompt=first.partition("=")[2])
    assert (pasting.all(".prompt"), pasting.all("#text")) == (["하나"], [])
    pasting.client.post(first, {"text": "하나, corrected"})
    assert pasted() == {"1": "하나"}


def test_a_sheet_from_before_a_rewording_is_refused_by_row(pasting):
    sheet = [
        row | {"text": "t"} for row in read_csv(pasting.follow("CSV").content.decode("utf-8-sig"))
    ]
    sheet[2]["text"] = sheet[2]["prompt_to_copy"]
    load("units", "id,question\n2,tw")
    with pytest.raises(InputError) as refusal:
        load("answers", sheet)
    places = [(problem.place, problem.column) for problem in refusal.value.problems]
    assert places == [("row 2", "prompt_to_copy"), ("row 3", "text")]


def test_an_old_tab_undoes_nothing(lead):
    make_study("[setups.open]\ntrials = 2")
    design('[setups.spare]\ninstructions = ["One"]')
    spare = Setup.objects.filter(name="spare")
    setup, system = spare.get().pk, System.objects.first().pk
    for path, meanwhile, own in (
        (f"units/{Unit.objects.first().pk}/", {"reference": "New"}, {"category": "irony"}),
        (f"design/setups/{setup}/", {"trials": 3, "instruction_2": "Two"}, {"instruction_1": "1"}),
        (f"design/systems/{system}/", {"aliases": "Nuri"}, {"model": "m"}),
    ):
        old = copy.copy(lead.get(f"/studies/s/{path}"))
        lead.press("Save", **meanwhile)
        old.press("Save", **own)
    assert Unit.objects.values_list("reference", "category").first() == ("New", "irony")
    assert spare.values_list("trials", "instructions").get() == (3, ["1", "Two"])
    assert System.objects.values_list("aliases", "model").first() == (["Nuri"], "m")
