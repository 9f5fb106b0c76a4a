"""What a lead does about the team, disagreements and flags."""

import re
from urllib.parse import urlsplit

import pytest

from evaluation.models import Assessor, Rating, Settlement
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, export, load, make_study

pytestmark = pytest.mark.django_db


def lead_at(page):
    return Visitor("lead", role="lead").get(f"/studies/s/{page}")


def act(action, name, **fields):
    assessor = Assessor.objects.get(name=name).pk
    return lead_at("team/").submit({"action": action, "assessor": assessor, **fields})


def scores():
    return {row["system"]: row["score"] for row in export("scores")}


def test_renewing_a_link_keeps_the_work_and_shuts_the_old_link_out():
    make_study()
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 4})
    link = act("renew", "kim").page.select_one(".link input")["value"]
    assert (kim.send([]).status_code, kim.resume().response.status_code) == (404, 404)
    assert list(kim.get(urlsplit(link).path).items[0][1].values()) == ["4"]
    act("revoke", "kim")
    assert kim.get(kim.path).response.status_code == 404


def test_inviting_a_name_twice_is_refused():
    make_study()
    lead = lead_at("team/")
    assert "/link/" in lead.submit({"action": "invite", "name": "kim"}).html
    assert "on the team already" in lead.submit({"action": "invite", "name": "kim"}).html


def test_a_leavers_units_go_to_the_others_now_and_when_answers_are_added():
    make_study("assessors_per_unit = 1")
    leaver = Visitor("leaver").finish_unit()
    leaver.save({leaver.fields[0]: 1})
    kim = Visitor("kim")
    assert "Other assessors hold" in kim.html
    act("release", "leaver")
    assert sorted(kim.resume().texts) == sorted(leaver.texts)
    kim.finish_all()
    add_answers(2, "c")
    kim.resume().finish_all()
    assert len(export("ratings", system="c")) == 2
    assert len(export("ratings", assessor="leaver")) == 3


def test_exclusion_needs_a_reason_frees_the_seats_and_can_be_undone():
    make_study("assessors_per_unit = 2\n[pairwise]", units=1)
    Visitor("kim").finish_all(lambda text: 5)
    lee = Visitor("lee").finish_all(lambda text: 1).resume().finish_all(lambda *texts: "tie")
    for reason in (" ", "No"):
        assert "Give a reason" in act("exclude", "lee", reason=reason).html
    assert scores() == {"a": 50, "b": 50}

    act("exclude", "lee", reason="Misread the scale")
    assert (scores(), export("wins"), Rating.objects.count()) == ({"a": 100, "b": 100}, [], 4)
    assert "lee is excluded: Misread the scale" in lead_at("results/").html
    assert "no more work for you" in lee.resume().html
    assert len(Visitor("park").texts) == 2
    act("include", "lee")
    assert (scores(), len(export("wins"))) == ({"a": 50, "b": 50}, 1)


def test_a_lead_closes_and_reopens_the_study():
    make_study()
    lead_at("").submit({"action": "close"})
    assert Visitor("kim").items == []
    lead_at("").submit({"action": "reopen"})
    assert Visitor("kim").items


@pytest.fixture
def split_study():
    texts = {
        "secret-a": "I am Claude.",
        "secret-b": "I am Claude.",
        "secret-c": "Close",
        "secret-d": "Agreed",
    }
    load("answers", [{"question": "q", "system": s, "text": t} for s, t in texts.items()])
    for name, values in (("kim", {"I": 1, "C": 3, "A": 2}), ("lee", {"I": 5, "C": 4, "A": 2})):
        visitor = Visitor(name)
        visitor.save({visitor.comments[visitor.texts.index("I am […].")]: f"says {name}"})
        visitor.finish_all(lambda text, values=values: values[text[0]])


def test_the_queue_is_blind_and_widest_first_with_the_comments(split_study):
    design("mask_names = false")
    lead = lead_at("disagreements/")
    cards = lead.page.select(".split")
    assert [card.select_one(".answer").get_text().strip() for card in cards] == [
        "I am […].",
        "Close",
    ]
    assert [q.text for q in cards[0].select("q")] == ["says kim", "says lee"]
    assert not re.search("secret|Claude", lead.html)


def test_a_settled_rating_stands_in_scores_only_as_a_stated_option(split_study):
    before, agreement = scores(), export("agreement")
    lead = lead_at("disagreements/")
    token = lead.page.select_one("[name=split]")["value"]
    assert "not on the scale" in lead.submit({"split": token, "value": 9}).html
    lead.submit({"split": token, "value": 5, "comment": "Right"})
    assert (len(lead.page.select(".split")), scores()) == (1, before)

    lead.submit({"use_settled": "yes"})
    assert scores() == before | {"secret-a": 100, "secret-b": 100}
    assert export("agreement") == agreement
    assert "Settled ratings stand in" in export("scores")[0]["note"]
    assert "2 settled ratings stand in" in lead_at("results/").html
    assert {(row["lead"], row["comment"]) for row in export("settlements")} == {("lead", "Right")}

    lead.submit({"split": token, "value": 5, "undo": ""})
    assert (scores(), export("settlements"), Settlement.objects.count()) == (before, [], 4)


def test_a_settlement_holds_for_an_identical_answer_that_comes_later(split_study):
    load("settlements", [{"unit": export("units")[0]["id"], "system": "secret-c", "value": 1}])
    load("answers", [{"question": "q", "system": "late", "text": "Close"}])
    lead_at("disagreements/").submit({"use_settled": "yes"})
    assert scores()["late"] == scores()["secret-c"] == 0


def test_a_flag_reaches_the_lead():
    make_study()
    Visitor("kim").save({"flag": "The context is cut off"})
    lead = lead_at("review/")
    assert ("The context is cut off" in lead.html, lead.page.select_one(".tabs .badge").text) == (
        True,
        "1",
    )
    lead.submit({"flag": lead.page.select_one("[name=flag]")["value"], "value": "yes"})
    assert lead.page.select_one(".tabs .badge") is None


def test_names_are_flagged_before_rating_and_masked_for_all_or_one_by_one():
    design("mask_names = false")
    load("answers", "question,system,text\nq,a,I am Claude.\nq,b,I am Gemini.\n")
    assert "2 answers seem to name their own model" in lead_at("results/").html
    lead = lead_at("review/").submit({"all": "", "value": "yes"})
    assert Visitor("kim").texts == ["I am […]."] * 2
    lead.submit({"answer": lead.page.select_one("[name=answer]")["value"], "value": "no"})
    assert sorted(Visitor("kim").texts) == ["I am Claude.", "I am […]."]


@pytest.mark.parametrize(
    ("name", "same_browser", "stated"),
    [("lead", False, True), ("kim", True, True), ("kim", False, False)],
)
def test_the_report_says_when_a_lead_also_rated(name, same_browser, stated):
    make_study()
    lead = lead_at("")
    Visitor(name, client=lead.client if same_browser else None).finish_unit()
    assert (f"A lead also judged, as {name}." in lead.resume().html) == stated
