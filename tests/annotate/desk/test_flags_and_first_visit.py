import pytest

from evaluation.models import Assessor, Flag, Task, Unit
from tests.support.crowd import Joiner, make_survey
from tests.support.desk import Visitor
from tests.support.studies import design, load, make_study

pytestmark = pytest.mark.django_db


def reasons():
    return [flag.reason for flag in Flag.objects.all()]


def test_a_flag_without_a_reason_is_refused_and_the_ratings_beside_it_are_kept():
    make_study()
    kim = Visitor("kim")
    assert "needs a reason" in kim.save({"flag": " \n"})[0]
    kim.submit({kim.fields[0]: 4, "stay": "flag", "reason": ""})
    assert (kim.response.status_code, reasons(), kim.shown[kim.fields[0]]) == (409, [], "4")
    kim.submit({"stay": "flag", "reason": "Odd"}).submit({"stay": "flag", "reason": ""})
    assert (kim.response.status_code, reasons()) == (409, ["Odd"])


def test_a_stale_page_neither_replaces_nor_withdraws_a_newer_reason():
    make_study()
    kim, stale = Visitor("kim"), Visitor("kim")
    kim.save({"flag": "Cut off"})
    stale.save({"flag": "Cut"})
    stale.save({"flag": "A typo"})
    assert "another device" in stale.save({"flag": ""})[0]
    assert reasons() == ["Cut off\nA typo"]


def test_a_changed_flag_comes_before_the_lead_again_and_is_nobody_elses():
    make_study(units=1)
    kim, lee = Visitor("kim"), Visitor("lee")
    kim.save({"flag": "Cut off"})
    Flag.objects.update(resolved=True)
    kim.save({"flag": "Still cut off"})
    assert "ut off" not in lee.resume().html
    lee.submit({"stay": "unflag"})
    assert list(Flag.objects.values_list("reason", "resolved")) == [("Still cut off", False)]


@pytest.mark.parametrize("earlier", [[""], ["One", "", "Two"]])
def test_flags_that_were_stored_empty_or_repeatedly_can_be_withdrawn(earlier):
    make_study(units=1)
    kim = Visitor("kim")
    for reason in earlier:
        Flag.objects.create(unit=Unit.objects.get(), assessor=Assessor.objects.get(), reason=reason)
    assert not kim.resume().page.select_one(".flagged").has_attr("hidden")
    kim.submit({"stay": "unflag"})
    assert reasons() == []


def test_a_flag_is_found_under_my_units_even_if_its_unit_went_to_another():
    make_study("assessors_per_unit = 1", units=1)
    kim = Visitor("kim")
    kim.save({"flag": "Cut off"})
    Task.objects.update(expires_at="2020-01-01T00:00Z")
    assert Visitor("lee").items
    kim.get(kim.get(f"{kim.desk}units/").page.select_one(".listing li a")["href"])
    assert kim.page.select_one(".flagged q").text == "Cut off"


def is_guided(visitor):
    return not visitor.page.select_one("#guide").has_attr("popover")


def test_guidelines_open_once_in_a_browser_until_work_has_begun():
    make_study(units=3)
    assert not is_guided(Visitor("kim"))
    design('guidelines = "Be fair."')
    tried, kim = Visitor("kim"), Visitor("kim")
    assert (is_guided(tried), is_guided(kim), is_guided(kim.resume())) == (True, True, False)
    kim.finish_unit()
    assert not is_guided(Visitor("kim"))
    assert is_guided(Visitor("lee", client=kim.client))


def test_guidelines_open_for_reviewers_and_participants():
    design('guidelines = "Be fair."')
    make_survey()
    load("units", "question,role\nCats are best.,draft\n")
    assert (is_guided(Joiner()), is_guided(Visitor("kim"))) == (True, True)
