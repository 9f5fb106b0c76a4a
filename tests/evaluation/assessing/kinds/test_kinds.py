"""The desk, its preview and the forecast agree, since they ask the same kind of task."""

import pytest

from evaluation.assessing.assigning import next_task
from evaluation.assessing.blind_tasks import blind_task
from evaluation.assessing.desk_preview import preview_task
from evaluation.assessing.forecast import forecast
from evaluation.assessing.kinds import KINDS
from evaluation.models import Kind, Study
from tests.support.crowd import Joiner, make_survey
from tests.support.desk import Visitor
from tests.support.studies import load, make_study

pytestmark = pytest.mark.django_db


def test_each_stored_kind_has_its_module_and_a_plain_name():
    assert list(map(repr, KINDS)) == list(map(repr, Kind.values))


@pytest.mark.parametrize(("kind", "decisions"), [("practice", 2), ("rate", 6), ("compare", 6)])
def test_the_preview_and_the_forecast_have_the_items_of_the_desk(kind, decisions):
    make_study("[pairwise]\n[criteria.tact]\n[criteria.wit]", units=1, systems="abc")
    practice = {"unit": "p", "question": "q", "role": "practice", "system": "a", "text": "t"}
    load("answers", [practice])
    load("answers", [{"unit": "1", "system": "twin", "text": "answer 1 a"}])
    study = Study.objects.get()
    task = next_task(study.assessors.create(name="kim"), kind)

    def shown(page):
        items = ((sorted(item.texts), [d.control for d in item.decisions]) for item in page.items)
        return page.unit, sorted(items, key=repr)

    desk = blind_task(task, whole=True)
    assert shown(preview_task(task.job.unit, kind)) == shown(desk)
    assert sum(len(item.decisions) for item in desk.items) == decisions
    assert {share.kind: share.decisions for share in forecast(study).shares}[kind] == decisions


def test_only_practice_has_a_notice():
    make_study(units=1)
    assert not Visitor("kim").page.select(".notice:not([hidden], template *)")


def test_a_surveys_quotas_ask_for_no_assessors_in_the_team():
    make_survey(per_stratum=50)
    assert Joiner().items
    assert forecast(Study.objects.get()).needed == 0


def test_the_overview_names_each_kind_in_which_answers_are_judged():
    make_study("[pairwise]", units=1)
    Visitor("kim")
    text = Visitor("lead", role="lead").get("/studies/s/").page.get_text()
    assert "Rating tasks done: 0 /" in text
    assert "Comparing tasks done: 0 /" in text
