import json

import pytest
from django.core.management import CommandError, call_command

from evaluation.models import Rating, Study, System, Unit
from tests.support.desk import Visitor
from tests.support.studies import export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db

STUDY = {"model": "evaluation.study", "fields": {"slug": "s"}}


def unit(**fields):
    return {"model": "evaluation.unit", "fields": {"study": ["s"], "key": "1", **fields}}


@pytest.fixture
def loaddata(tmp_path):
    def run(*entries):
        path = tmp_path / "units.json"
        path.write_text(json.dumps(entries))
        call_command("loaddata", path, verbosity=0)

    return run


def test_a_short_fixture_loads_twice_and_gives_a_usable_study(loaddata):
    loaddata(STUDY, unit(question="Why?"))
    loaddata(STUDY, unit(question="Why?"))
    assert (Study.objects.get().criteria.get().name, Unit.objects.get().question) == (
        "quality",
        "Why?",
    )
    load("answers", "unit,system,text\n1,a,So\n")
    assert Visitor("kim").texts == ["So"]


def test_the_shipped_fixture_loads_by_name():
    call_command("loaddata", "example_units", verbosity=0)
    assert Unit.objects.get().natural_key() == ("example", "1")


def test_what_a_fixture_leaves_out_stays(loaddata):
    make_study('title = "T"\nassessors_per_unit = 1', units=1)
    loaddata(STUDY, unit(category="c"))
    assert Study.objects.values_list("title", "assessors_per_unit").get() == ("T", 1)
    assert Unit.objects.values_list("question", "category").get() == ("question 1", "c")


def test_a_fixture_cannot_change_what_was_judged(loaddata):
    make_study(units=1)
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n")
    Rating.objects.update(origin=Rating.Origin.DESK)
    rating = Rating.objects.get()
    for entry in (
        unit(question="other"),
        {"model": "evaluation.answer", "pk": rating.answer_id, "fields": {"text": "other"}},
        {"model": "evaluation.criterion", "pk": rating.criterion_id, "fields": {"max": 9}},
        {"model": "evaluation.rating", "pk": rating.pk, "fields": {"value": 5}},
    ):
        with pytest.raises(CommandError, match=r"can't (change|overwrite)"):
            loaddata(entry)
    assert export("scores", system="a")[0]["score"] == 50


@pytest.mark.parametrize(
    ("model", "fields"),
    [(Study, {"slug": "mine"}), (Unit, {"study": ["s"], "key": "x"}), (System, {"name": "new"})],
)
def test_a_pk_cannot_take_over_another_row(loaddata, model, fields):
    make_study()
    entry = {"model": model._meta.label_lower, "pk": model.objects.first().pk, "fields": fields}
    with pytest.raises(CommandError, match=r'entry 1, field "pk": \d+ can.t overwrite'):
        loaddata(entry)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (unit(key="2"), 'entry 3, field "question": is empty'),
        (unit(key="2", qustion="q"), "entry 3.*qustion"),
        (unit(key="2", question=None), 'entry 3, field "question"'),
        (unit(key="2", question="q", role="tset"), 'entry 3, field "role"'),
        (unit(key="2", question="\x00"), 'entry 3, field "question": holds a NUL'),
        (unit(question="again"), "is also the key of entry 2"),
        (unit(question="q", study=["other"]), 'there is no study "other"'),
        (
            {"model": "evaluation.system", "fields": {"study": ["s"], "name": "n" * 500}},
            'entry 3, field "name": .* at most',
        ),
        ({"fields": {}}, "entry 3: expected an object"),
    ],
)
def test_a_bad_fixture_names_the_place_and_changes_nothing(loaddata, entry, message):
    with pytest.raises(CommandError, match=message):
        loaddata(STUDY, unit(question="q"), entry)
    assert not Study.objects.exists()
