"""A file may name a background level as participants read it."""

import pytest

from tests.support.studies import design, export, load

pytestmark = pytest.mark.django_db
BACKGROUND = """
[background.age]
question = "Age?"
levels = ["20s", "60+"]
labels = { 20s = "20대" }

[background.gender]
question = "Gender?"
levels = ["f", "m"]
labels = { f = "Woman", m = "Man" }
"""


def people():
    return [(row["age"], row["gender"]) for row in export("respondents")]


def test_labels_load_as_their_levels():
    design(BACKGROUND)
    load("respondents", "assessor,age,gender\n1,20대,woman\n2,60+, Man \n3,20s,f")
    shares = "age+gender,20대 + Woman,.5\nage+gender,60++Man,.5"
    load("population", f"attribute,level,share\n{shares}")
    assert people() == [("20s", "f"), ("60+", "m"), ("20s", "f")]
    assert [row["level"] for row in export("population")] == ["20s+f", "60++m"]


def test_a_label_that_respondents_have_as_their_level_stays():
    load("respondents", "assessor,age,gender\n1,20s,Woman")
    design(BACKGROUND)
    load("respondents", "assessor,age,gender\n2,20s,Woman")
    load("population", "attribute,level,share\ngender,Woman,1")
    assert people() == [("20s", "Woman")] * 2
    assert [row["level"] for row in export("population")] == ["Woman"]
