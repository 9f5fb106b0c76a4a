"""Reasoning and broken-off replies on the lead's pages: kept out, found and mended."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotate.readiness import check_readiness
from evaluation.models import Answer, Rating, Setup, Study, System, Unit
from tests.support.desk import Visitor
from tests.support.studies import design, load, make_study
from tests.support.workbench import api_client, make_user

pytestmark = pytest.mark.django_db

THOUGHT = "Hm.\n</think>\n\nTea."


def stored():
    return {a.system.name: (a.text, a.thinking) for a in Answer.objects.all()}


def flaws():
    concerns = check_readiness(Study.objects.get()).concerns
    return [(c.kind, c.system) for c in concerns if c.kind not in ("missing", "twins")]


@pytest.fixture
def flawed(lead):
    """Answers as version 0.1.0 stored them. That of `judged` has a rating."""
    replies = {
        "thinks": {"text": THOUGHT},
        "endless": {"text": "<think>Hm, or"},
        "filtered": {"text": "Te", "finish_reason": "Content_Filter"},
        "judged": {"text": "<think>Well.</think>Milk."},
        "plain": {"text": "Write `</think>`.", "finish_reason": "STOP"},
    }
    make_study(units=1, systems=replies)
    for system, fields in replies.items():
        Answer.objects.filter(system__name=system).update(**fields)
    load("ratings", [{"unit": 1, "system": "judged", "assessor": "lee", "value": 5}])


def by_page(lead):
    assert "now apart: 1. Replies removed: 2" in lead.get("/studies/s/team/").press("Mend").text


def by_api(lead):
    api = api_client(make_user("jo", "s"))
    assert api.get("/api/v1/studies/s/check/").json()["can_mend"]
    mended = api.post("/api/v1/studies/s/check/mend/", content_type="application/json").json()
    assert mended == {"outdated": 0, "moved": 1, "removed": 2, "judged": 1}


def by_command(lead):
    call_command("invite", "s", "kim", stdout=io.StringIO(), stderr=(said := io.StringIO()))
    assert "nunchi mend s" in said.getvalue()
    call_command("mend", "s", "--dry-run")
    assert Answer.objects.count() == 5
    call_command("mend", "s")


@pytest.mark.parametrize("mend", [by_page, by_api, by_command])
def test_the_check_finds_and_mends_all_but_what_was_judged(lead, flawed, mend):
    assert flaws() == [
        ("reasoning", "thinks"),
        ("broken_off", "endless"),
        ("broken_off", "filtered"),
        ("judged_flawed", "judged"),
    ]
    assert len(lead.get("/studies/s/answers/", state="flawed").all(".rows li")) == 4
    mend(lead)
    assert stored() == {
        "thinks": ("Tea.", "Hm."),
        "judged": ("<think>Well.</think>Milk.", ""),
        "plain": ("Write `</think>`.", ""),
    }
    assert (flaws(), Rating.objects.count()) == ([("judged_flawed", "judged")], 1)
    assert "Mend" not in lead.get("/studies/s/check/").text


def test_a_page_that_shows_the_old_text_is_withdrawn(flawed):
    Visitor("kim")
    seen = Answer.objects.get(system__name="thinks")
    before = set(seen.items.all())
    call_command("mend", "s")
    assert before
    assert not before & set(seen.items.all())
    assert "Tea." in Visitor("kim").texts


def test_cut_reasoning_without_tags_is_removed_with_the_rest():
    make_study(units=4, systems="a")
    Answer.objects.update(text=THOUGHT)
    Answer.objects.filter(unit__key="4").update(text="Hm, or", finish_reason="length")
    call_command("mend", "s")
    assert list(Answer.objects.values_list("text", flat=True)) == ["Tea."] * 3


def test_pasting_and_editing_keep_reasoning_apart(lead):
    design("[systems.app]")
    load("units", [{"question": "q"}])
    lead.get(f"/studies/s/systems/{System.objects.get().pk}/paste/")
    lead.press("Save and", text="<think>Hm, or", anyway="")
    assert ("never ends" in lead.text, "anyway" in lead.text, stored()) == (True, False, {})
    lead.press("Save and", text=THOUGHT)
    assert stored() == {"app": ("Tea.", "Hm.")}

    lead.get(f"/studies/s/answers/{Answer.objects.get().pk}/")
    assert "never ends" in lead.press("Save", text="<think>Hm, or").text
    lead.press("Save", text="<thought>Well.</thought>Milk.").press("Replace")
    assert stored() == {"app": ("Milk.", "Well.")}


def test_a_fixture_keeps_reasoning_apart(tmp_path):
    design("[systems.app]")
    load("units", [{"question": "q"}])
    slot = {model.__name__.lower(): model.objects.get().pk for model in (Unit, System, Setup)}

    def load_fixture(**fields):
        entry = {"model": "evaluation.answer", "fields": slot | fields}
        (tmp_path / "a.json").write_text(json.dumps([entry]))
        call_command("loaddata", tmp_path / "a.json")

    with pytest.raises(CommandError, match="was broken off"):
        load_fixture(text="Te", finish_reason="abort")
    load_fixture(text=THOUGHT)
    assert stored() == {"app": ("Tea.", "Hm.")}
