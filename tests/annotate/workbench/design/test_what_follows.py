"""What a choice in the design brings with it, and where it leads."""

import pytest

from evaluation.models import Crowd, Endpoint, Pairwise, Study
from evaluation.studies.design.configure import change_design
from evaluation.survey.public_link import why_empty
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, load, make_study

pytestmark = pytest.mark.django_db
COMPARE = '[crowd]\ntask = "compare"'


def test_a_crowd_that_compares_gets_its_pairs_by_the_form(lead):
    add_answers(1, "ab")
    lead.get("/studies/s/design/crowd/").press("Save", task="compare").press("Open the link")
    assert (Crowd.objects.get().open, Pairwise.objects.get().assessors_per_pair) == (True, 3)


@pytest.mark.parametrize(("before", "seats"), [(0, 3), (7, 7)])
def test_a_request_turns_comparing_on_again_and_keeps_a_number(before, seats):
    design(f"[pairwise]\nassessors_per_pair = {before}")
    change_design(Study.objects.get(), {"crowd": {"task": "compare", "open": True}}, by="t")
    assert Pairwise.objects.get().assessors_per_pair == seats


def test_a_file_turns_comparing_on_unless_it_says_otherwise():
    make_study(COMPARE)
    assert why_empty(Crowd.objects.get()) == ""
    design(f"[pairwise]\nassessors_per_pair = 0\n{COMPARE}")
    assert "comparing in pairs is turned on" in why_empty(Crowd.objects.get())


def test_a_new_system_leads_to_generating_only_if_it_can_answer(lead):
    endpoint = Endpoint.objects.create(base_url="http://models.example/v1").pk
    new = "/studies/s/design/systems/new/"
    assert lead.get(new).press("Save", name="a", endpoint=endpoint).all("tbody th a") == ["a"]
    load("units", [{"id": 1, "question": "q"}])
    assert lead.get(new).press("Save", name="b").all("tbody th a") == ["a", "b"]
    assert "This makes 2 calls" in lead.get(new).press("Save", name="c", endpoint=endpoint).text


def test_a_renamed_criterion_keeps_its_ratings_and_says_what_can_be_done(lead):
    make_study()
    Visitor("kim").finish_unit()
    assert "can’t be replaced" in lead.get("/studies/s/design/").follow("quality").text
    lead.press("Save", name="tact").follow("tact")
    assert lead.all("form .notice a") == ["Add a criterion"]
