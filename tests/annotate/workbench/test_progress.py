"""The table `progress`, the overview, the report and the desk tell the same story."""

import random
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from annotate.accounts.invitations import revoke
from annotate.accounts.models import Link
from annotate.exports.tables import read_table
from annotate.workbench.next_steps import next_steps
from evaluation.assessing.assigning import next_task
from evaluation.assessing.team import exclude
from evaluation.models import Assessor, Job, Participant, Study, Task
from evaluation.reports.caveats import unfinished_sentences
from evaluation.studies.progress import progress_table
from evaluation.studies.retiring import retire
from tests.support.crowd import Joiner, make_survey
from tests.support.desk import Visitor, link_for
from tests.support.studies import add_answers, design, load, load_ratings, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db

HOME, RESULTS = "/studies/s/", "/studies/s/results/"
COMPARING_CROWD = (
    '[pairwise]\nassessors_per_pair = 1\n[crowd]\nopen = true\ntask = "compare"\n'
    'completion_code = "DONE-42"\n'
)


def rows():
    return list(progress_table(Study.objects.get()).rows)


def gaps():
    return [row[2:] for row in read_table(Study.objects.get(), "gaps").rows]


def person(name):
    return Assessor.objects.get(name=name)


def overview():
    return Browser(make_user("lead", "s")).get(HOME)


def b_wins(left, _right):
    return "left" if left.endswith("b") else "right"


def test_two_assessors_for_three_seats_stall():
    make_study()
    assert rows() == [("rate", 6, 0, 6, "not_started")]
    lead, kim, lee = overview(), Visitor("kim").finish_all(), Visitor("lee")
    assert rows() == [("rate", 6, 2, 4, "under_way")]
    assert "Assessors have work left" in lead.get(RESULTS).text
    lee.finish_all()
    assert all("You are finished" in visitor.resume().html for visitor in (kim, lee))
    assert rows() == [("rate", 6, 4, 2, "stalled")]
    assert "Assessors have work left" not in lead.get(RESULTS).text
    assert "The work is not finished. Rating tasks done: 4 of 6." in lead.text
    assert "Stalled at 4 of 6 tasks" in lead.get("/").text
    assert lead.get(HOME).all(".remedies a") == [
        "Invite 1 more assessor",
        "Lower the assessors per unit",
    ]
    lead.press("Close the study")
    assert rows() == [("rate", 6, 4, 2, "closed_early")]
    assert "closed with work left. Rating tasks done: 4 of 6." in lead.get(RESULTS).text
    design("assessors_per_unit = 2\nclosed = false")
    assert rows() == [("rate", 4, 4, 0, "finished")]
    assert "is not finished" not in lead.get(RESULTS).text


def test_a_unit_that_everyone_skipped_can_be_retired():
    make_study("assessors_per_unit = 1")
    Visitor("kim").submit({"skip": ""}).finish_all()
    key, lead = Task.objects.get(skipped=True).job.unit.key, overview()
    assert lead.all(".remedies a") == ["Invite 1 more assessor", f"Retire unit {key}"]
    lead.follow("Retire unit").press("Retire")
    assert rows() == [("rate", 1, 1, 0, "finished")]


def test_a_leavers_units_have_nobody_to_take_them():
    make_study("assessors_per_unit = 2")
    Visitor("kim").finish_all()
    lee, lead = Visitor("lee").finish_unit(), overview()
    assert "The remaining work waits for lee." in lead.text
    lead.get("/studies/s/team/").client.post(
        lead.path, {"action": "release", "assessor": person("lee").pk}
    )
    assert rows() == [("rate", 4, 3, 1, "stalled")]
    assert "1 task remains, and nobody who is invited can take it" in lead.get(HOME).text
    lee.resume()
    assert rows() == [("rate", 4, 3, 1, "under_way")]


@pytest.mark.parametrize("shut_out", [revoke, lambda who: Link.objects.all().delete()])
def test_revoking_frees_the_units(shut_out):
    make_study("assessors_per_unit = 1", units=1)
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 4})
    link_for("kim")
    Link.objects.last().delete()
    assert not person("kim").away
    shut_out(person("kim"))
    assert Visitor("lee").items


def test_a_renewed_link_keeps_the_units():
    make_study("assessors_per_unit = 1", units=1)
    Visitor("kim")
    overview().get("/studies/s/team/").press("Renew link")
    assert "Nothing is free right now" in Visitor("lee").html


def test_a_link_that_an_older_release_revoked_can_be_freed():
    make_study("assessors_per_unit = 1", units=1)
    Visitor("kim")
    revoke(person("kim"))
    Assessor.objects.update(away=False)
    lee, lead = Visitor("lee"), overview()
    assert rows() == [("rate", 1, 0, 1, "stalled")]
    lead.press("Reassign the units of kim")
    assert lee.resume().items


def test_a_paused_study_stalls_until_it_is_resumed():
    make_study("assessors_per_unit = 1")
    kim, lead = Visitor("kim"), overview().press("Pause")
    assert rows() == [("rate", 2, 0, 2, "not_started")]
    kim.finish_all()
    assert rows() == [("rate", 2, 1, 1, "stalled")]
    lead.press("Resume the study")
    assert rows() == [("rate", 2, 1, 1, "under_way")]


def test_loaded_judgments_are_finished_without_a_plan():
    make_study()
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n1,b,kim,4\n2,a,kim,2\n2,b,kim,2")
    assert rows() == [("rate", 2, 2, 0, "finished")]
    assert "The tables are ready" in overview().text
    assert not Job.objects.exists()
    link_for("lee")
    assert rows() == [("rate", 6, 2, 4, "under_way")]


def test_a_comparing_crowd_is_no_survey():
    make_study(COMPARING_CROWD)
    design("[crowd]\nopen = false")
    lead = overview()
    assert (lead.all(".steps h2")[3], "Upload opinions" in lead.text) == ("The public link", False)


def test_a_crowd_study_finishes():
    make_study(COMPARING_CROWD + "per_person = 1")
    Joiner("p1").finish_all(b_wins)
    design("[crowd]\nopen = false")
    assert rows() == [("compare", 2, 1, 1, "stalled")]
    lead = overview().press("Open the public link")
    Joiner("p2").finish_all(b_wins)
    assert rows() == [("compare", 2, 2, 0, "finished")]
    assert "All the work is done" in lead.get(HOME).text
    assert "work left" not in lead.get(RESULTS).text


def test_a_survey_wants_its_quota_from_each_stratum():
    make_survey(questions=2, per_stratum=1)
    assert rows() == [("survey", 4, 0, 4, "not_started")]
    Joiner("careless").answer_all(lambda text: 1)
    Joiner("young").answer_all()
    assert rows() == [("survey", 4, 2, 2, "under_way")]
    Joiner("old", levels=("old", "f")).answer_all()
    assert rows() == [("survey", 4, 4, 0, "finished")]


def test_a_review_stalls_without_enough_reviewers():
    design("[drafting]\nrounds = 2")
    load("units", "id,question,role\n1,Why?,draft")
    assert rows() == [("review", 2, 0, 2, "not_started")]
    kim = Visitor("kim")
    _as_browser(kim).press("Accept")
    assert rows() == [("review", 2, 1, 1, "stalled")]
    assert overview().all(".remedies a") == ["Invite 1 more assessor"]


def _as_browser(visitor):
    browser = Browser()
    browser.client = visitor.client
    return browser.get(visitor.path)


def test_a_budget_is_no_missing_work():
    make_study("units_to_rate = 2\nassessors_per_unit = 1", units=5)
    kim = Visitor("kim").finish_unit()
    assert len(gaps()) == 2
    kim.finish_all()
    assert (rows(), gaps()) == ([("rate", 2, 2, 0, "finished")], [])


def test_a_beaten_system_is_no_missing_work():
    make_study("assessors_per_unit = 1\n[stopping]", units=34, systems="abc")
    chance = random.Random(1)
    kim = Visitor("kim")
    for _ in range(21):
        kim.finish_unit(lambda text: 1 if text.endswith("c") else chance.choice((4, 5)))
    assert {system for system, *_ in gaps()} == {"a", "b"}
    design("[stopping]\nrate_everything = true")
    assert {system for system, *_ in gaps()} == {"a", "b", "c"}


def test_the_overview_gives_the_verdict_and_the_desk_only_thanks():
    make_study("assessors_per_unit = 1\n[stopping]", units=34)
    kim = Visitor("kim").finish_all(lambda text: 5 if text.endswith("b") else 1)
    assert (rows(), gaps()) == ([("rate", 21, 21, 0, "finished")], [])
    assert "Rated 21 of 21" in kim.html
    assert all("You are finished" in visitor.html for visitor in (kim, Visitor("lee")))
    lead = overview()
    assert "b is the best" in lead.all(".standing p")[0]
    assert lead.follow("Go on to rate everything").status == 200


def test_identical_answers_alone_can_finish_a_study():
    design('[stopping]\nbaseline = "old"\nmargin = 5')
    same = ({"unit": u, "question": f"q{u}", "text": "Yes"} for u in range(120))
    load("answers", (row | {"system": system} for row in same for system in ("old", "new")))
    assert rows() == [("rate", 0, 0, 0, "finished")]
    assert overview().all(".finding")[0].startswith("The looks have ended the work")


def test_the_overview_says_whom_a_look_waits_for():
    make_study("assessors_per_unit = 2\n[stopping]", units=34)
    Visitor("lee")
    kim, lead = Visitor("kim"), overview()
    assert not lead.all(".standing .notice")
    for _ in range(22):
        kim.finish_unit()
    [notice] = lead.get(HOME).all(".standing .notice p")
    assert "still to be done by lee. Meanwhile 1 later task has been done" in notice


def test_a_participant_who_is_cut_short_gets_the_code():
    make_study(f"assessors_per_unit = 0\n{COMPARING_CROWD}[stopping]", units=34)
    first = Joiner("p1")
    for _ in range(20):
        first.finish_unit(b_wins)
    second = Joiner("p2")
    assert second.items
    assert "DONE-42" in first.finish_unit(b_wins).html
    assert "DONE-42" in second.resume().html
    assert "This study is full" in Joiner("p3").html
    assert Participant.objects.count() == 2


def test_a_round_is_not_started_until_its_new_answers_come():
    make_study("assessors_per_unit = 1")
    kim = Visitor("kim").finish_all()
    lead, end = overview(), kim.path
    lead.follow("Next round").press("Start")
    new = Study.objects.get(previous_round__slug="s")
    assert list(progress_table(new).rows) == [("rate", 0, 0, 0, "not_started")]
    assert "Next, add the new answers" in lead.get(f"/studies/{new.slug}/").text
    assert lead.all(".steps .primary") == ["Upload answers"]
    assert "Rounds" in lead.all(".tabs a")
    add_answers(2, "c", new.slug)
    assert any(text.endswith("c") for text in kim.get(end).texts)


def test_team_shows_active_hours():
    make_study()
    Visitor("kim").finish_unit()
    Task.objects.filter(finished=True).update(active_seconds=4500)
    assert "1.25 active hours" in overview().get("/studies/s/team/").text


def _is_dealt_anything(name):
    with transaction.atomic():
        task = next_task(person(name), "rate")
        transaction.set_rollback(True)
    return task is not None


def _act(chance, team):
    study, name = Study.objects.get(), chance.choice(list(team) or [None])
    acts = {"invite": 2, "rate": 8, "begin": 2, "skip": 2, "lapse": 1}
    acts |= {"exclude": 0.7, "revoke": 1, "retire": 0.5, "close": 0.3}
    [act] = chance.choices(list(acts), list(acts.values())) if name else ["invite"]
    if act == "invite":
        name = f"assessor {Assessor.objects.count()}"
        team[name] = Visitor(name)
    elif act == "lapse":
        claims = Task.objects.exclude(expires_at=None)
        claims.update(expires_at=timezone.now() - timedelta(minutes=1))
    elif act == "exclude":
        exclude(person(name), reason="Careless")
    elif act == "revoke":
        revoke(person(name))
        del team[name]
    elif act == "retire":
        retire(study, chance.choice(study.units.order_by("id")), by="lead")
    elif act == "close" or study.closed:
        design(f"closed = {str(not study.closed).lower()}")
    elif (visitor := team[name].resume()).items:
        values = dict.fromkeys(visitor.fields[: 1 if act == "begin" else None], 3)
        visitor.submit({"skip": ""} if act == "skip" else values)


@pytest.mark.parametrize("seed", range(6))
def test_all_agree_after_any_history(seed):
    chance, team = random.Random(seed), {}
    make_study(f"assessors_per_unit = {1 + seed % 3}", units=3)
    for _ in range(20):
        _act(chance, team)
        for _kind, wanted, done, remaining, state in rows():
            study = Study.objects.get()
            assert wanted == done + remaining
            assert (state == "finished") == (not remaining)
            assert (state == "closed_early") == bool(remaining and study.closed)
            assert bool(list(unfinished_sentences(study))) == bool(done and remaining)
            steps = next_steps(study)
            assert ("has stalled" in steps.advice) == (state == "stalled") == bool(steps.remedies)
            if remaining and not study.closed and (done or state != "not_started"):
                assert (state == "stalled") == (not any(map(_is_dealt_anything, team)))
    states = {row[-1] for row in rows()}
    ends = [visitor.resume() for visitor in team.values()]
    if states == {"stalled"}:
        assert not any(end.items for end in ends)
    if states == {"finished"}:
        assert not any("Nothing is free" in end.html for end in ends)
