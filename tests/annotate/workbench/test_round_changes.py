"""The page of rounds opens each difference's evidence, and tells of changes since a look."""

import pytest

from tests.support.stopping import ONE_EACH, planned_units, rate
from tests.support.studies import design, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def test_a_round_is_marked_once_its_units_no_longer_give_its_verdict():
    plan = '[stopping]\nquestion = "baseline"\nbaseline = "a"\nmargin = 5'
    make_study(ONE_EACH, units=50, systems="ac")
    design(plan)
    rate(due := planned_units()[:20], "ac")
    mina = Browser(make_user("mina", "s")).get("/studies/s/rounds/")
    assert mina.all("tbody td")[0] == "Worse by more than the margin"
    assert mina.all(".warning") == []
    [link] = mina.page.select("tbody td a")
    assert "Look 1" in mina.get(link["href"]).text

    rate(due, "ac", value=lambda text: 3 + len(text) % 2)
    mina.get("/studies/s/rounds/")
    assert mina.all("tbody td a") == ["Judgments changed since", link.text]
    assert "the judgments have changed since a look" in mina.all(".warning")[0]
    assert "At the look" in mina.get(mina.page.select("tbody td a")[0]["href"]).text
