"""A unit's rubric on the lead's pages, in the admin and in the API."""

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction

from evaluation.assessing.assigning import next_task
from evaluation.models import Criterion, RubricItem, Study, Task, Unit
from evaluation.studies.progress import study_progress
from tests.support.every_type import add_rubric, rate
from tests.support.studies import export, make_study
from tests.support.workbench import Browser, api_client, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def unit(lead):
    toml = 'assessors_per_unit = 1\n[criteria.checklist]\ntype = "rubric"'
    return make_study(toml, systems="a").units.get(key="1")


@pytest.fixture
def items(unit):
    """The first is rated."""
    found = add_rubric(unit, Criterion.objects.get(), a=2, b=-1)
    rate("checklist", 1, part="a")
    return found


def at(lead, unit):
    return lead.get(f"/studies/s/units/{unit.pk}/")


def stored(key="1"):
    return list(RubricItem.objects.filter(unit__key=key).values_list("key", "text", "points"))


def progress():
    return [(work.done, work.wanted) for work in study_progress(Study.objects.get())]


def test_a_plain_units_page_has_no_rubric(lead):
    assert "ubric" not in at(lead, make_study().units.first()).text


def test_items_are_added_changed_and_removed(lead, unit):
    at(lead, unit).press("Add the item", text="Is rude", points=-2)
    assert "needs an item with positive points" in lead.all(".error")[0]
    lead.press("Add the item", text="Greets <b>", points=1.5)
    lead.press("Add the item", text="Is rude", points=-2)
    assert lead.all(".rubric-items li") == ["1 Greets <b> Points: +1.5", "2 Is rude Points: -2"]
    assert "has this item already" in lead.press("Add the item", text="Is  rude", points=1).text
    assert lead.press("Add the item", text=" ", points=1).all(".error") == ["Is empty"]

    assert "positive points" in at(lead, unit).follow("Greets").press("Remove").text
    assert "positive points" in lead.press("Save", points=0).text
    lead.press("Save", text="Greets", points=3)
    lead.follow("Is rude").press("Remove")
    assert stored() == [("1", "Greets", 3)]
    lead.follow("Greets").press("Remove")
    assert "This unit has none" in lead.text


def test_a_rubric_has_a_limit(lead, unit):
    at(lead, unit)
    add_rubric(unit, Criterion.objects.get(), **dict.fromkeys(map(str, range(100)), 1))
    assert "at most 100 items" in lead.press("Add the item", text="More", points=1).text
    assert "Add the item" not in at(lead, unit).text


def test_a_rated_item_keeps_its_text_and_its_points_are_corrected_on_record(lead, unit, items):
    at(lead, unit).follow("Does a")
    assert "Remove" not in lead.text
    assert "no longer be changed" in lead.press("Save", text="Other").text
    assert (
        "has ratings, so it stays" in lead.client.post(lead.path, {"remove": ""}, follow=True).text
    )
    lead.press("Save", points=4)
    assert stored()[0] == ("a", "Does a", 4)
    assert lead.follow("Log").all(".log li:first-child p") == [
        "Edited Rubric item 1 · checklist · a",
        "Stored ratings that count by the corrected points: 1",
        "Points: 2 → 4",
    ]
    for delete in (items[0].delete, RubricItem.objects.all().delete):
        with pytest.raises(ValidationError, match="has ratings"), transaction.atomic():
            delete()


def test_scores_follow_corrected_points_and_wait_for_a_new_item(lead, unit, items):
    def scores():
        return [row["score"] for row in export("scores", scope="overall") if row["units"]]

    rate("checklist", 1, part="b")
    assert scores() == [50]
    at(lead, unit).follow("Does a").press("Save", points=4)
    assert scores() == [75]
    lead.press("Add the item", text="Bows", points=2)
    assert scores() == []
    rate("checklist", 0, part="3")
    assert scores() == [50]


def test_an_old_page_undoes_nothing(lead, unit, items):
    at(lead, unit).follow("Does b")
    other = at(Browser(make_user("jun", "s")), unit).follow("Does b").press("Save", points=-3)
    assert "They made it: -3" in lead.press("Save", points=-5).text
    other.follow("Does b").press("Remove")
    assert "has been removed" in lead.press("Save").text
    assert stored() == [("a", "Does a", 2)]


def test_tasks_follow_the_rubric(lead, unit):
    assert progress() == []
    at(lead, unit).press("Add the item", text="Greets", points=1)
    assert progress() == [(0, 1)]
    kim = Study.objects.get().assessors.create(name="kim")
    assert next_task(kim, "rate").job.unit == unit
    rate("checklist", 1, part="1", origin="desk")
    assert "This rubric has ratings" not in lead.text
    assert "This rubric has ratings" in at(lead, unit).text
    lead.press("Add the item", text="Thanks", points=1)
    assert progress() == [(0, 1)]
    lead.follow("Thanks").press("Remove")
    assert progress() == [(1, 1)]
    lead.press("Add the item", text="Bows", points=1)
    assert progress() == [(0, 1)]
    assert next_task(Study.objects.get().assessors.get(), "rate") == Task.objects.get()


def test_a_unit_that_loses_its_rubric_leaves_the_work(lead, unit):
    at(lead, unit).press("Add the item", text="Greets", points=1)
    assert next_task(Study.objects.get().assessors.create(name="kim"), "rate")
    lead.follow("Greets").press("Remove")
    assert progress() == []
    assert next_task(Study.objects.get().assessors.get(), "rate") is None


def test_a_corrected_copy_carries_the_rubric_and_can_reword_it(lead, unit, items):
    at(lead, unit).follow("Retire it, and add").press("Retire it, and add this copy")
    lead.follow("Does a").press("Save", text="Mended")
    assert stored("1-v2") == [("a", "Mended", 2), ("b", "Does b", -1)]
    assert stored() == [("a", "Does a", 2), ("b", "Does b", -1)]


@pytest.mark.parametrize("kind", ["unit", "criterion"])
def test_removing_says_what_rubrics_go(lead, unit, items, kind):
    at(lead, unit) if kind == "unit" else lead.get("/studies/s/design/").follow("checklist")
    assert "Its 2 rubric items go with it." in lead.text
    assert "Rubric items: 2." in lead.press("Remove", with_judgments="on").text
    assert "Rubric items: 2" in lead.follow("Log").text
    assert not RubricItem.objects.exists()


def test_a_lead_is_told_which_units_lack_a_rubric(lead, unit):
    script = api_client(make_user("root", admin=True))

    def concerns():
        found = script.get("/api/v1/studies/s/check/").json()["concerns"]
        return [(concern["kind"], concern["count"]) for concern in found]

    assert lead.get("/studies/s/").all(".finding")[0].startswith("Next, upload the rubrics for")
    lead.follow("Upload rubrics")
    assert lead.page.select_one("[name=table][checked]")["value"] == "rubrics"
    assert concerns() == [("no_rubrics", 2)]
    add_rubric(unit, Criterion.objects.get(), a=1, b=1)
    assert "2 units · 1 without a rubric" in lead.get("/studies/s/").text
    assert 'for "checklist": 1 ("2")' in lead.get("/studies/s/check/").text
    assert lead.all(".concerns a") == ["Upload rubrics"]
    assert script.get("/api/v1/studies/s/").json()["rubrics"] == [
        {"criterion": "checklist", "items": 2, "units": 1, "missing": 1}
    ]
    Unit.objects.filter(key="2").update(role="example")
    assert (concerns(), "rubric" in lead.get("/studies/s/").text) == ([], False)


def test_the_admin_keeps_to_the_same_rules(unit, items):
    admin, rows = Browser(make_user("root", admin=True)), "/admin/evaluation/rubricitem/"
    rated, unrated = (f"{rows}{item.pk}/" for item in items)

    def post(path, **fields):
        return admin.client.post(path, fields, follow=True).text

    assert "the item has ratings" in post(f"{rated}change/", text="Other", points=2)
    assert "positive points" in post(f"{rated}change/", text="Does a", points=-2)
    assert "has ratings, so it stays" in post(f"{rated}delete/", post="yes")
    chosen = {"action": "delete_selected", "_selected_action": [item.pk for item in items]}
    assert "has ratings, so it stays" in post(rows, **chosen, post="yes")
    post(f"{rated}change/", text="Does a", points=3)
    post(f"{unrated}delete/", post="yes")
    new = {"unit": unit.pk, "key": "c", "text": "New", "points": 1}
    scale = unit.study.criteria.create(name="tact")
    assert "not a rubric criterion" in post(f"{rows}add/", **new, criterion=scale.pk)
    post(f"{rows}add/", **new, criterion=items[0].criterion_id)
    assert stored() == [("a", "Does a", 3), ("c", "New", 1)]
    assert unit.study.activities.filter(details__kind="rubric_item", by="root").count() == 3
    assert admin.get("/admin/evaluation/rating/").all(".field-part, .field-said") == ["a", "yes"]
    assert admin.get("/admin/evaluation/criterion/").follow("checklist").status == 200

    spare = unit.study.units.get(key="2")
    add_rubric(spare, items[0].criterion, a=1)
    post(f"/admin/evaluation/unit/{spare.pk}/delete/", post="yes")
    assert stored("2") == []
