"""An answer takes the rating that a file gave to an identical one."""

import pytest

from annotate.exports.reports import export_report
from annotate.exports.tables import read_table
from evaluation.assessing.planning import ensure_inherited
from evaluation.models import Job, Rating, Study
from evaluation.reports.report import build_report
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.progress import study_progress
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, load_ratings

pytestmark = pytest.mark.django_db


def add(text="same", **slot):
    load("answers", [{"unit": 1, "question": "q", "text": text, **slot}])


def rate(system, value, assessor="kim", **more):
    row = {"unit": 1, "system": system, "assessor": assessor, "value": value}
    return load_ratings([row | more])


def values(**wanted):
    return {row["system"]: row["value"] for row in export("ratings", **wanted)}


def plan():
    return [(work.done, work.remaining) for work in study_progress(Study.objects.get())]


@pytest.mark.parametrize("steps", ["rate add", "add rate", "add open rate", "open rate add"])
def test_the_order_of_events_makes_no_difference(steps):
    add(system="a")
    add("other", system="c")
    actions = {
        "rate": lambda: rate("a", 4),
        "add": lambda: add(" same\n", system="b"),
        "open": lambda: Visitor("kim"),
    }
    for step in steps.split():
        actions[step]()
    kim = Visitor("kim")
    assert [texts for texts, fields in kim.items if None in fields.values()] == [["other"]]
    kim.submit({name: value or 1 for _, fields in kim.items for name, value in fields.items()})
    assert (values(), kim.items) == ({"a": 4, "b": 4, "c": 1}, [])


def test_it_finishes_the_task_without_its_assessor_and_claims_no_blinding():
    design("assessors_per_unit = 1\n[setups.x]\n[setups.y]")
    add(system="a", setup="x")
    rate("a", 2, comment="curt")
    add(system="a", setup="x", trial=2)
    add(system="b", setup="y")
    assert (plan(), Visitor("lee").items) == ([(1, 0)], [])
    assert [(row["value"], row["comment"]) for row in export("ratings")] == [(2, "curt")] * 3
    assert set(Rating.objects.values_list("origin", flat=True)) == {"file"}
    assert "random order" not in build_report(Study.objects.get()).methods


def test_cannot_judge_is_inherited():
    add(system="a")
    add(system="b")
    rate("a", "", status="cannot_judge")
    assert Visitor("kim").items == []
    assert [row["status"] for row in export("ratings")] == ["cannot_judge"] * 2


def test_the_missing_criteria_are_asked_once_for_both():
    design("[criteria.tact]\n[criteria.wit]\n[criteria.ease]")
    add(system="a")
    add(system="b")
    rate("a", 4, criterion="tact")
    rate("b", 2, criterion="wit")
    kim = Visitor("kim")
    [(_texts, fields)] = kim.items
    assert list(fields.values()) == ["4", "2", None]
    kim.save({kim.fields[2]: 5})
    assert [values(criterion=name) for name in ("tact", "wit", "ease")] == [
        {"a": value, "b": value} for value in (4, 2, 5)
    ]


def test_they_are_one_item_for_agreement_also_in_a_reloaded_bundle():
    add(system="a")
    add(system="b")
    add("other", system="c")
    for assessor, value in (("kim", 4), ("lee", 5)):
        rate("a", value, assessor)
        rate("c", 1, assessor)
        plan()
    bundle = export_report(Study.objects.get(), "zip", by="").data
    load_bundle(open_bundle(bundle, "b.zip"), slug="copy")
    assert [row["items"] for row in export("agreement", statistic="exact")] == [2]
    assert [row["score"] for row in export("scores")] == [87.5, 87.5, 0]
    for table in ("scores", "agreement"):
        assert export(table, "copy") == export(table)


def test_answers_that_a_file_rated_apart_stay_so_until_their_assessor_comes():
    add(system="a")
    add(system="b")
    rate("a", 4, "kim")
    rate("b", 2, "lee")
    plan()
    assert Rating.objects.count() == 2
    assert Visitor("kim").items == []
    assert (values(assessor="kim"), values(assessor="lee")) == ({"a": 4, "b": 4}, {"b": 2})


def test_it_follows_a_correction_and_gives_way_to_a_rating_of_its_own():
    for system in "abc":
        add(system=system)
    rate("a", 4, item="")
    plan()
    assert rate("a", 4, item="").tallies["ratings"].unchanged == 1
    assert load_ratings(export("ratings")).tallies["ratings"].unchanged == 3
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n1,b,kim,4\n")
    assert values() == {"a": 3, "b": 4, "c": 3}
    rate("a", 1)
    assert values() == {"a": 1, "b": 4, "c": 1}
    assert [bool(row["item"]) for row in export("ratings")] == [True, False, True]


def test_a_change_at_the_desk_reaches_the_heir():
    add(system="a")
    kim = Visitor("kim")
    rate("a", 4)
    add(system="b")
    plan()
    kim.shown[kim.fields[0]] = "4"
    assert kim.save({kim.fields[0]: 2}) == [""]
    assert values() == {"a": 2, "b": 2}


def test_a_page_that_was_open_does_not_rate_it_again():
    add(system="a")
    add(system="b")
    kim = Visitor("kim")
    rate("a", 4)
    assert kim.save({kim.fields[0]: 2}) != [""]
    assert (values(), kim.resume().items) == ({"a": 4, "b": 4}, [])


def test_an_export_has_it_before_anyone_has_come():
    add(system="a")
    add(system="b")
    rate("a", 4)
    assert len(list(read_table(Study.objects.get(), "ratings").rows)) == 2
    assert not Job.objects.exists()


def test_a_second_reading_writes_nothing_until_the_study_changes(django_assert_num_queries):
    add(system="a")
    rate("a", 4)
    ensure_inherited(Study.objects.get())
    with django_assert_num_queries(1):
        ensure_inherited(Study.objects.get())
    add(system="b")
    ensure_inherited(Study.objects.get())
    assert values() == {"a": 4, "b": 4}


def test_a_closed_studys_page_has_it_too(lead):
    add(system="a")
    add(system="b")
    rate("a", 4)
    design("closed = true")
    assert "is shared by a, b" in lead.get("/studies/s/results/").text


def test_an_export_has_what_a_late_answer_takes_from_the_desk():
    add(system="a")
    Visitor("kim").finish_all()
    add(system="b")
    assert len(list(read_table(Study.objects.get(), "ratings").rows)) == 2


@pytest.mark.parametrize(("loaded", "kept"), [("", "second"), ("curt", "curt")])
def test_a_comment_at_the_desk_leaves_a_loaded_rating_a_loaded_one(loaded, kept):
    design("[criteria.tact]\n[criteria.wit]")
    add(system="a")
    rate("a", 4, criterion="tact", comment=loaded)
    kim = Visitor("kim")
    for comment in ("first", "second"):
        assert kim.save({kim.comments[0]: comment}) == [""]
    assert "random order" not in build_report(Study.objects.get()).methods
    design("[criteria.tact]\nmax = 7")
    kim.resume().save({kim.fields[1]: 2})
    stored = Rating.objects.order_by("id").values_list("origin", "value", "comment")
    assert list(stored) == [("file", 4, kept), ("desk", 2, "second")]
