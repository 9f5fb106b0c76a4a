"""Changing a criterion's settings by a study file, the API or a fixture."""

import io
import json
import re

import pytest
from django.core.management import CommandError, call_command

from evaluation.errors import InputError
from evaluation.models import Criterion, Rating, RubricItem, Study, Wording
from evaluation.models.guards.rewording import RewordingError
from evaluation.studies.design.current_design import design_of
from evaluation.studies.lifecycle import delete_study
from tests.support.backups import stored
from tests.support.every_type import EVERY_TYPE, SPAN, add_every_type, rate
from tests.support.studies import design, make_study
from tests.support.workbench import api_client, make_user

pytestmark = pytest.mark.django_db

GIVEN = {"harm": 1.5, "safe": 1, "fault": ["literal", "직역"], "mqm": [SPAN]}
FIXED, OFF = "given at the desk", "stored rating 1.5 off the scale"


def change(name, toml):
    return design(f"[criteria.{name}]\n{toml}")


@pytest.mark.parametrize(
    ("name", "toml", "if_loaded", "at_desk"),
    [
        ("harm", "step = 0.25", None, FIXED),
        ("harm", "step = 1.5", OFF, FIXED),
        ("harm", "max = 3", None, FIXED),
        ("harm", "max = 1\nlabels = {}", OFF, FIXED),
        ("harm", 'better = "higher"', None, None),
        ("harm", 'title = "Damage"', None, "reword it"),
        ("harm", 'title = "Damage"\ndescription = "How bad?"', "reword it", "reword it"),
        ("harm", 'type = "yes_no"', "has ratings", "has ratings"),
        ("safe", 'type = "rubric"', "has ratings", "has ratings"),
        ("safe", 'labels = { yes = "위험", no = "Safe" }', "reword it", "reword it"),
        ("fault", 'choices = ["직역", "off topic", "literal"]', None, None),
        ("fault", 'choices = ["literal", "직역", "new"]', None, FIXED),
        ("fault", 'choices = ["Literal", "직역"]', 'drop "literal"', FIXED),
        ("fault", "multiple = false", "several labels", FIXED),
        ("mqm", 'choices = ["Accuracy", "Style"]', None, None),
        ("mqm", "choices = []", 'drop "Accuracy"', 'drop "Accuracy"'),
        ("mqm", "severities = { minor = 2, major = 10 }", None, None),
        ("mqm", "severities = { minor = 1 }", 'drop "major"', 'drop "major"'),
        ("mqm", "exceptions = []", None, None),
    ],
)
def test_what_ratings_allow(name, toml, if_loaded, at_desk):
    for slug, origin, refusal in (
        ("a", "", None),
        ("b", "file", if_loaded),
        ("c", "desk", at_desk),
    ):
        study = make_study(EVERY_TYPE, units=1, systems="a", slug=slug)
        if origin:
            rate(name, GIVEN[name], origin=origin, slug=slug)
        before = design_of(study)
        if refusal:
            with pytest.raises(InputError, match=refusal):
                design(f"[criteria.{name}]\n{toml}", slug)
        else:
            design(f"[criteria.{name}]\n{toml}", slug)
        assert (design_of(study) == before) == bool(refusal)


def test_a_new_type_keeps_only_the_title_and_the_description():
    design(EVERY_TYPE)
    change("harm", 'type = "spans"')
    row = Criterion.objects.get(name="harm")
    assert (row.title, row.better, row.labels, row.step) == ("Harm done", "", {}, 1)


def test_a_title_leaves_loaded_ratings_their_first_description():
    make_study("[criteria.tact]")
    rate("tact", 3)
    change("tact", 'title = "Politeness"')
    change("tact", 'description = "How polite?"')
    assert not Wording.objects.exclude(number=None).exists()
    with pytest.raises(RewordingError):
        change("tact", 'description = "How rude?"')


@pytest.mark.parametrize(
    ("toml", "cure"),
    [
        ('type = "yes/no"', 'Write type = "yes_no"'),
        ('type = "Binary"', 'Write type = "yes_no"'),
        ('type = "MQM"', 'Write type = "spans"'),
        ('better = "low"', 'Write better = "lower" if a low value, or no, is the better one'),
        ('labels = ["a", "b"]', 'write type = "labels" and choices = ["a", "b"]'),
        ('type = "labels"\nlabels = ["a", "b"]', 'choices = ["a", "b"]'),
        ('type = "labels"\nlabels = { a = "A" }', 'choices = ["a", "b"]'),
        ('choices = ["a", "b"]', 'It goes with type = "labels" / type = "spans"'),
        ('type = "labels"\nchoices = "a|b"', 'choices = ["a", "b"]'),
        ('type = "spans"\nseverities = { major = -5 }', "write 5 and not -5"),
        ('type = "spans"\nseverities = ["minor"]', "severities = { minor = 1, major = 5 }"),
        ('type = "spans"\nexceptions = [{ label = "a", penalty = -0.1 }]', "0.1 and not -0.1"),
        ('type = "spans"\nexceptions = { a = 1 }', 'severity = "minor", penalty = 0.1 }]'),
    ],
)
def test_a_typed_mistake_is_told_what_to_write(toml, cure):
    with pytest.raises(InputError, match=rf"criteria\.c\.\w+.*{re.escape(cure)}\n"):
        change("c", toml)


def test_a_mistyped_exception_is_warned_of():
    design(EVERY_TYPE)
    summary = change("mqm", 'exceptions = [{ label = "Acuracy", penalty = 2 }]')
    assert summary.warnings == [
        'Warning: an exception names "Acuracy". Did you mean the label "Accuracy"?'
    ]


def test_the_api_gives_and_takes_every_type():
    design(EVERY_TYPE)
    design("", "again")
    script = api_client(make_user("root", admin=True))
    given = script.get("/api/v1/studies/s/design/").json()
    assert given["criteria"]["mqm"]["exceptions"][1] == {"label": "Non-translation", "penalty": 25}
    script.patch("/api/v1/studies/again/design/", given, content_type="application/json")
    assert script.get("/api/v1/studies/again/design/").json() == given
    schemas = script.get("/api/v1/schema/", {"format": "json"}).json()["components"]["schemas"]
    assert "rubric" in schemas["CriterionSection"]["properties"]["type"]["enum"]
    assert "penalty" in schemas["ExceptionRule"]["properties"]


@pytest.fixture
def loaddata(tmp_path):
    def load(model, *rows):
        entries = [{"model": f"evaluation.{model}", "fields": fields} for fields in rows]
        (path := tmp_path / "rows.json").write_text(json.dumps(entries))
        call_command("loaddata", path, verbosity=0)

    return load


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_a_dump_of_every_type_loads_into_an_empty_database(tmp_path, format):
    study = add_every_type()
    tables = [f"evaluation_{name}" for name in ("criterion", "rubricitem", "rating", "revision")]
    before = {table: len(stored()[table]) for table in tables}, design_of(study)
    call_command("dumpdata", "evaluation", format=format, stdout=(dump := io.StringIO()))
    design("closed = true")
    delete_study(study, confirmation="s", by="mina")
    assert not any(stored()[table] for table in tables)
    (path := tmp_path / f"dump.{format}").write_text(dump.getvalue())
    call_command("loaddata", path, verbosity=0)
    assert ({t: len(stored()[t]) for t in tables}, design_of(Study.objects.get())) == before


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"type": "labels"}, "choices: needs the labels"),
        ({"type": "labels", "choices": [{"a": 1}]}, "choices.0: should be a valid string"),
        ({"type": "yes_no", "max": 3}, "max: is not a key"),
        ({"step": 0}, "step: should be greater"),
        ({"step": 1.5}, "in whole steps"),
        ({"labels": {"9": "Kind"}}, "is not on the scale"),
        ({"type": "spans", "severities": {"major": -5}}, "write 5 and not -5"),
    ],
)
def test_a_fixtures_criterion_is_checked_as_a_study_files(loaddata, fields, cause):
    design("")
    with pytest.raises(CommandError, match=rf"entry 1: criteria\.c\..*{cause}"):
        loaddata("criterion", {"study": ["s"], "name": "c", **fields})


def test_a_fixture_can_give_criteria_and_rubrics_twice(loaddata):
    make_study()
    item = {"unit": ["s", "1"], "criterion": ["s", "quality"], "key": "a", "text": "Greets"}
    for points in (1, 2):
        loaddata(
            "criterion",
            {"study": ["s"], "name": "quality", "type": "rubric"},
            {"study": ["s"], "name": "mqm", "type": "spans"},
        )
        loaddata("rubricitem", item | {"key": "b", "points": -1}, item | {"points": points})
    assert list(RubricItem.objects.values_list("key", "points")) == [("b", -1), ("a", 2)]
    assert Criterion.objects.get(name="mqm").severities == {"minor": 1, "major": 5}
    assert Study.objects.get().activities.latest("id").details["changes"] == [["points", 1, 2]]
    rate("quality", 1, part="a")
    for fields, cause in (
        ({"text": "Other"}, "the item has ratings"),
        ({"points": -2}, "needs an item with positive points"),
        ({"points": 1e300}, "must be a number from"),
        ({"key": "a|b"}, "can’t be an item’s id"),
        ({"criterion": ["s", "mqm"]}, "not a rubric criterion"),
    ):
        with pytest.raises(CommandError, match=cause):
            loaddata("rubricitem", item | {"points": 2} | fields)


def test_a_fixtures_ratings_must_fit_their_criterion(loaddata):
    study = add_every_type()
    who, count = study.assessors.create(name="lee").pk, Rating.objects.count()
    answer = study.units.earliest("id").answers.earliest("id").pk
    for name, fields, cause in (
        ("harm", {"value": 1.2}, "value: 1.2 doesn't fit"),
        ("harm", {"value": 1, "part": "1"}, "part: must be empty"),
        ("safe", {"value": 2}, "value: 2 doesn't fit"),
        ("safe", {"value": 1, "data": ["yes"]}, "data: must be null"),
        ("checklist", {"value": 1}, 'has no item ""'),
        ("checklist", {"value": 1, "part": "9"}, 'has no item "9"'),
        ("fault", {"value": 1}, "data: None doesn't fit"),
        ("fault", {"value": 1, "data": ["other"]}, "doesn't fit"),
        ("fault", {"value": 1, "data": {"literal": 1}}, "doesn't fit"),
        ("fault", {"value": 2, "data": ["literal"]}, "value: must be 1"),
        ("mqm", {"value": 1, "data": ["Accuracy"]}, "doesn't fit"),
        ("mqm", {"value": 1, "data": [SPAN | {"severity": "bad"}]}, "doesn't fit"),
        ("mqm", {"value": 1, "data": [SPAN | {"end": 11}]}, "past the answer's 10 characters"),
    ):
        row = {"answer": answer, "criterion": ["s", name], **fields}
        for model, more in (("rating", {"assessor": who}), ("settlement", {})):
            with pytest.raises(CommandError, match=f'A {model} of 1 · a .* "{name}".*{cause}'):
                loaddata(model, row | more)
    assert Rating.objects.count() == count
