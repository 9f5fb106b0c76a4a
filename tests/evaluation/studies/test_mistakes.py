"""Loads that are valid but probably not meant, and taking them back."""

import pytest

from evaluation.errors import InputError
from evaluation.studies.removing import remove
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("table", "content", "warning"),
    [
        ("answers", "unit,system,text\n1,A,x\n", '"A" and "a" are kept as two systems'),
        (
            "preferences",
            "unit,system_a,system_b,assessor,winner\n1,b,a,k,a\n",
            "other system's name",
        ),
    ],
)
def test_a_likely_slip_gets_a_warning(table, content, warning):
    make_study()
    assert warning in load(table, content).lines()[-1]


def test_rewording_a_rated_scale_gets_a_warning():
    make_study("[criteria.c]\nlabels = { 1 = 'Worst' }", units=1)
    Visitor("kim").finish_all()
    summary = design("[criteria.c]\nlabels = { 1 = 'Best' }", reword=True)
    assert "The earlier wording stays on record" in summary.lines()[-1]


def test_a_stray_criterion_goes_with_its_loaded_ratings_only_on_request():
    study = make_study()
    load_ratings("unit,system,assessor,tact,round\n1,a,k,4,1\n")
    with pytest.raises(InputError, match="has judgments from files \\(1\\)"):
        remove(study, kind="criterion", name="round", with_judgments=False)
    remove(study, kind="criterion", name="round", with_judgments=True)
    assert [row["criterion"] for row in export("ratings")] == ["tact"]


@pytest.mark.parametrize(
    ("kind", "name"), [("unit", "1"), ("system", "a"), ("setup", "open"), ("criterion", "quality")]
)
def test_what_was_judged_in_the_browser_stays(kind, name):
    study = make_study(units=1)
    Visitor("kim").finish_all()
    with pytest.raises(InputError, match="so it stays"):
        remove(study, kind=kind, name=name, with_judgments=True)


def test_a_removed_system_leaves_the_desk():
    study = make_study("[pairwise]", units=1)
    kim = Visitor("kim")
    remove(study, kind="system", name="a", with_judgments=False)
    assert kim.resume().texts == ["answer 1 b"]
    assert "You are finished" in kim.finish_all().html
