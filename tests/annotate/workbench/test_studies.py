"""A study as a whole: creating, copying, pausing and deleting it, its check and its log."""

import hashlib

import pytest
from django.apps import apps

from annotate.readiness import check_readiness
from evaluation.models import Activity, Assessor, Rating, Study
from evaluation.studies.design.current_design import design_of
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, export, load, make_study, read_csv

pytestmark = pytest.mark.django_db


def row_counts():
    models = [*apps.get_app_config("evaluation").get_models(), apps.get_model("accounts.Link")]
    return {model.__name__: model.objects.count() for model in models if model is not Activity}


def test_a_new_study_gets_a_name_of_its_own(lead):
    paths = [lead.get("/new-study/").press("Create", title=t).path for t in ("S", "S!", "?")]
    assert paths == ["/studies/s-2/", "/studies/s-3/", "/studies/study/"]


@pytest.mark.parametrize(("take", "tables"), [("design", 0), ("units", 1), ("answers", 2)])
def test_a_copy_has_the_design_and_none_of_the_people(lead, take, tables):
    make_study('[pairwise]\nsystems = ["a", "b"]\n[systems.b]\n[systems.a]\n[criteria.tact]')
    Visitor("kim").finish_unit()
    design("closed = true")
    lead.get("/studies/s/copy/").press("Make the copy", title="Two", take=take)
    original, copy = (design_of(Study.objects.get(slug=slug)) for slug in ("s", "two"))
    assert (lead.status, copy) == (200, original | {"title": "Two", "closed": False})
    for place, table in enumerate(("units", "answers", "ratings", "respondents")):
        assert export(table, "two") == (export(table) if place < tables else [])


def test_a_paused_study_takes_the_unit_in_hand_and_hands_out_no_more(lead):
    make_study()
    kim = Visitor("kim")
    lead.get("/studies/s/").press("Pause")
    assert "The study is paused" in kim.finish_unit().html
    assert (Rating.objects.count(), Visitor("lee").items) == (2, [])
    lead.press("Resume")
    assert kim.resume().items


def test_deleting_needs_a_closed_study_and_its_name_and_spares_the_others(lead):
    make_study("[pairwise]", slug="other")
    Visitor("kim", slug="other").finish_all()
    design("")
    before = row_counts()
    make_study('[pairwise]\nsetup = "open"')
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 1})
    kim.finish_all().resume().finish_all(lambda *texts: "tie")
    load("settlements", "unit,system,value\n1,a,3")

    refused = lead.client.post("/studies/s/delete/", {"confirmation": "s"})
    assert b"Close it before" in refused.content
    lead.get("/studies/s/").press("Close").follow("Delete the study")
    assert "confirm its short name" in lead.press("Delete", confirmation="yes").text
    assert "is deleted" in lead.press("Delete", confirmation="s").text
    design("")
    assert row_counts() == before
    assert Activity.objects.get(study=None).details == {"judgments": 6}


def test_the_check_lists_gaps_twins_and_the_work(lead):
    design("assessors_per_unit = 2\n[criteria.tact]\n[criteria.wit]\n[systems.late]")
    texts = {"a": "one {}", "copy": " one  {}", "b": "two {}"}
    rows = [
        {"unit": unit, "question": "q", "system": system, "text": text.format(unit)}
        for unit in range(4)
        for system, text in texts.items()
    ]
    rows[2] |= {"text": " "}
    rows[5] |= {"finish_reason": "length"}
    practice = {"unit": "p", "role": "practice", "question": "q", "system": "key", "text": "t"}
    load("answers", [*rows[:-1], practice])

    found = check_readiness(Study.objects.get(), team=4)
    assert {(c.kind, c.system, c.count) for c in found.concerns} == {
        ("missing", "late", 4),
        ("missing", "b", 1),
        ("empty", "b", 1),
        ("truncated", "b", 1),
        ("twins", "copy", 4),
    }
    assert [(s.kind, s.units, s.decisions) for s in found.work.shares] == [
        ("practice", 1, 2),
        ("rate", 2, 11),
    ]
    assert len(lead.get("/studies/s/team/").all(".concerns li")) == 5
    assert len(lead.press("Make their links", name="kim\nlee").all(".link")) == 2


def test_a_system_that_joins_late_makes_only_the_missing_work(lead):
    make_study("assessors_per_unit = 1\n[pairwise]\nassessors_per_pair = 1")
    kim = Visitor("kim").finish_all().resume().finish_all(lambda *texts: "tie")
    before = export("ratings"), export("preferences")
    add_answers(2, "c")
    shown = []

    def decide(*texts):
        shown.append(sorted(text[-1] for text in texts))
        return 3 if len(texts) == 1 else "tie"

    kim.resume().finish_all(decide).resume().finish_all(decide)
    assert sorted(shown) == [["a", "c"]] * 2 + [["b", "c"]] * 2 + [["c"]] * 2
    assert (export("ratings")[:4], export("preferences")[:2]) == before


def test_the_check_says_when_a_late_system_gets_no_pair():
    make_study("assessors_per_unit = 0\n[pairwise]\npairs_per_unit = 1")
    Visitor("kim").finish_all(lambda *texts: "tie")
    add_answers(2, "c")
    concerns = check_readiness(Study.objects.get()).concerns
    assert [(concern.kind, concern.system) for concern in concerns] == [("unpaired", "c")]


def test_the_log_records_loads_designs_exclusions_and_exports(lead):
    file = "unit,question,system,text\n1,q,a,t\n"
    load("answers", file, dry_run=True)
    load("answers", file)
    lead.get("/studies/s/design/").press("Save", assessors_per_unit=2)
    lead.get("/studies/s/team/").press("Make their links", name="kim")
    lead.press("Exclude", reason="Left early")
    lead.get("/studies/s/tables/scores.xlsx")

    log = lead.get("/studies/s/activity/").all(".log li")
    rows = read_csv(lead.follow("Download all").content.decode("utf-8-sig"))
    assert [(row["by"], row["action"], row["subject"]) for row in rows][:5] == [
        ("command line", "load", "answers.csv"),
        ("mina", "design", ""),
        ("mina", "invite", "kim"),
        ("mina", "exclude", "kim"),
        ("mina", "export", "scores.xlsx"),
    ]
    assert hashlib.sha256(file.encode()).hexdigest() in log[4]
    assert "Assessors for each unit: 3 → 2" in log[3]
    assert ("Left early" in log[1], Assessor.objects.get().excluded) == (True, "Left early")


def test_a_preview_of_the_desk_stores_nothing(lead):
    make_study("[pairwise]", systems=["secret-a", "secret-b"])
    practice = {"role": "practice", "expected": 4, "explanation": "Because."}
    load("answers", [{"unit": "p", "question": "q", "system": "k", "text": "t", **practice}])
    lead.get("/studies/s/")
    before = row_counts()

    field = lead.follow("Preview the assessor").page.select_one("[type=radio]")["name"]
    entry = {"id": "1", "task": lead.path.split("/")[-2], "name": field, "value": "2"}
    reply = lead.client.post("/studies/s/preview/save/", [entry], content_type="application/json")
    assert "Because." in "".join(reply.json()["feedback"].values())
    assert sorted(lead.get("/studies/s/preview/rate/").all(".texts .prose")) == [
        "answer 1 secret-a",
        "answer 1 secret-b",
    ]
    assert "question 2" in lead.press("Save and continue").text
    assert "Left is better" in lead.get("/studies/s/preview/compare/").text
    assert row_counts() == before


def test_a_previews_feedback_waits_for_every_criterion_as_the_desks_does(lead):
    make_study("[criteria.tact]\n[criteria.wit]")
    practice = {"role": "practice", "expected": "tact=4"}
    load("answers", [{"unit": "p", "question": "q", "system": "k", "text": "t", **practice}])

    def attempt(field):
        entry = {"id": "1", "task": lead.path.split("/")[-2], "name": field, "value": "4"}
        reply = lead.client.post("/studies/s/preview/save/", [entry], "application/json")
        return "".join(reply.json()["feedback"].values())

    for _visit in range(2):
        page = lead.get("/studies/s/preview/").page
        tact, wit = (box["name"] for box in page.select("[type=radio][value='1']"))
        assert attempt(tact) == ""
        assert "<bdi>Tact</bdi> · ✓ As intended" in attempt(wit)
