"""A rubric makes the questions differ from unit to unit."""

import pytest

from evaluation.models import Rating, RubricItem, Task
from tests.support.desk import Visitor
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db

RUBRIC = '[criteria.checklist]\ntype = "rubric"\n'


def add_item(study, unit, key):
    study.units.get(key=unit).rubric_items.create(
        criterion=study.criteria.get(type="rubric"), key=key, text=f"item {key}", points=1
    )
    study.invalidate_plan()


def test_a_unit_with_nothing_to_ask_is_not_dealt():
    study = make_study(RUBRIC, units=3)
    for unit, key in ("11", "12", "31"):
        add_item(study, unit, key)
    Visitor("kim").finish_all(lambda text: "yes")
    assert sorted(Rating.objects.values_list("answer__unit__key", "part")) == sorted(
        [("1", "1"), ("1", "2"), ("3", "1")] * 2
    )
    assert sorted(Task.objects.values_list("job__unit__key", "finished")) == [
        ("1", True),
        ("3", True),
    ]


def test_a_task_ends_with_its_last_item_and_reopens_for_a_new_one():
    study = make_study(RUBRIC, units=1, systems="a")
    add_item(study, "1", "a")
    add_item(study, "1", "b")
    kim = Visitor("kim")
    first, second = kim.fields
    kim.save({first: "no"})
    assert not Task.objects.get().finished
    kim.save({second: "cannot_judge"})
    assert Task.objects.get().finished

    add_item(study, "1", "c")
    assert list(kim.resume().items[0][1].values()) == ["no", "cannot_judge", None]


def test_an_old_page_cannot_rate_an_item_whose_text_has_changed():
    study = make_study(RUBRIC, units=1, systems="a")
    add_item(study, "1", "a")
    kim, item = Visitor("kim"), RubricItem.objects.get()
    item.text = "something else"
    item.save()
    assert "changed after this page was opened" in kim.save({kim.fields[0]: "yes"})[0]
    assert not Rating.objects.exists()
