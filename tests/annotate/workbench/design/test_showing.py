"""Choosing what assessors see with a unit: tags, thinking, other headings and raw text."""

import tomllib

import pytest

from evaluation.errors import InputError
from evaluation.models import Study
from tests.support.studies import add_answers, design, load
from tests.support.workbench import api_client, make_user

SHOWN = {
    "show_tags": ["rubric"],
    "show_thinking": True,
    "headings": {"question": "Source"},
    "plain_text": True,
}


def test_the_form_offers_only_what_the_study_has(lead):
    def offered():
        names = {field["name"] for field in lead.get("/studies/s/design/").page.select("[name]")}
        return {name for name in names if name.startswith(("show_t", "heading_"))}

    add_answers(1, "a")
    assert offered() == {"heading_question", "heading_answer"}
    load("units", [{"id": 2, "question": "q", "rubric": "Be kind"}])
    load("answers", [{"unit": 2, "system": "a", "text": "t", "thinking": "Hm"}])
    assert {"show_tags", "show_thinking", "heading_thinking"} < offered()

    ticks = {"show_tags": "rubric", "show_thinking": "on", "plain_text": "on"}
    lead.press("Save", heading_question="Source", heading_answer="Translation", **ticks)
    lead.press("Save", heading_answer="")
    file = tomllib.loads(lead.follow("Download the study file").content.decode())
    assert {key: file[key] for key in SHOWN} == SHOWN


def test_the_api_sets_them_and_warns_of_a_tag_that_no_unit_has(db):
    load("units", [{"question": "q", "rubrics": "Be kind"}])
    api, path = api_client(make_user("mina", "s")), "/api/v1/studies/s/design/"
    warning = api.patch(path, SHOWN, content_type="application/json").json()["lines"][-1]
    assert "no unit has these tags" in warning
    assert "rubrics" in warning
    assert SHOWN.items() <= api.get(path).json().items()
    assert design('show_tags = ["rubrics"]').warnings == []


def test_an_unknown_heading_is_refused_with_the_known_ones(db):
    with pytest.raises(InputError, match=r"headings: .source. is not one of context, statement, "):
        design('headings = { source = "Source" }')
    assert not Study.objects.exists()
