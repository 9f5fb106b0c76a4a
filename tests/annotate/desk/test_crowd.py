import re
from collections import Counter
from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from evaluation.errors import InputError
from evaluation.models import Job, Opinion, Participant, Study, Task
from tests.support.crowd import BACKGROUND, Joiner, form_values, make_survey, public_path
from tests.support.desk import Visitor, entries_for
from tests.support.studies import design, export, load
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def careless(text):
    return 1 if text == "Attention" else 4


def counts():
    return Counter(row["unit"] for row in export("opinions") if row["unit"].startswith("q"))


def seats():
    return sorted(Job.objects.filter(seats__lt=Job.EVERYONE).values_list("id", "taken"))


def replanned_seats():
    Study.objects.get().invalidate_plan()
    Browser(make_user("root", admin=True)).get("/studies/s/")
    return seats()


def test_nothing_is_stored_before_consent_and_background():
    make_survey()
    visitor = Browser().get(public_path())
    assert "Nothing about you has been stored" in visitor.press("I don’t consent").text
    visitor.get(public_path()).press("I consent")
    assert visitor.all("main label") == [
        *("young", "old", "Prefer not to answer", "Woman", "m", "Prefer not to answer")
    ]
    assert "required" in visitor.press("Start").text
    assert Participant.objects.count() == 0


def test_a_participant_gets_the_cap_with_the_checks_that_screening_needs():
    make_survey(questions=20, per_person=9)
    kim = Joiner("kim")
    assert "DONE-42" not in kim.html
    seen = kim.answer_all()
    assert Counter(text.split()[0] for text in seen) == {"Question": 5, "Attention": 1, "Same": 3}
    assert "DONE-42" in kim.html
    assert export("screening") == [{"assessor": "kim", "verdict": "kept"}]
    assert export("respondents")[0] | {"age": "young", "gender": "f"} == export("respondents")[0]


def test_checks_come_at_the_set_rate_and_anywhere():
    make_survey(questions=30, per_stratum=9, per_person=20)
    more = ({"id": f"x{n}", "question": f"Same x{n}", "group": "g"} for n in range(20))
    load("units", [unit | {"role": "check"} for unit in more])
    design("[survey]\ncheck_rate = 0.4")
    orders = [[text.startswith("Question") for text in Joiner().answer_all()] for _ in range(3)]
    assert [(len(order), order.count(False)) for order in orders] == [(20, 8)] * 3
    assert len(set(map(tuple, orders))) > 1


def test_a_check_looks_like_any_question():
    make_survey()
    kim, pages = Joiner(), set()
    kim.finish_unit(lambda text: 4)
    while kim.items:
        main = str(kim.page.main).replace(kim.texts[0], "")
        pages.add(re.sub(r"[0-9a-f]{24}|\w{64}|\d{10}", "", main))
        kim.finish_unit(lambda text: 4)
    assert len(pages) == 1


def test_a_full_stratum_is_turned_away_and_another_is_not():
    make_survey(per_stratum=1, crowd='full_url = "https://panel.example/full"')
    Joiner().answer_all()
    late = Joiner()
    assert "all the answers that we need" in late.html
    assert ("DONE-42" in late.html, "https://panel.example/full" in late.html) == (False, True)
    for levels in (("old", "f"), ("prefer not to answer",)):
        assert len(Joiner(levels=levels).answer_all()) == 10


def test_the_seats_of_someone_screened_out_go_to_others():
    make_survey(per_stratum=1)
    Joiner("out").answer_all(careless)
    Joiner("in").answer_all()
    assert set(counts().values()) == {2}
    assert [(row["stratum"], row["filled"]) for row in export("strata")] == [
        ("young", 1),
        ("old", 0),
    ]
    assert seats() == replanned_seats()


def test_the_seats_of_a_leaver_go_to_others_after_a_while():
    make_survey(per_stratum=1)
    leaver = Joiner("leaver")
    while not counts():
        leaver.finish_unit(careless)
    Opinion.objects.exclude(unit__role="test").delete()
    long_ago = timezone.now() - timedelta(days=1)
    Participant.objects.update(active_at=long_ago)
    Task.objects.filter(finished=False).update(expires_at=long_ago)
    assert len(Joiner("next").answer_all()) == 10


def test_the_last_participant_still_gets_enough_checks():
    make_survey(questions=7, per_stratum=1)
    Joiner().answer_all()
    assert len(Joiner().answer_all()) == 5
    assert {row["verdict"] for row in export("screening")} == {"kept"}


def test_a_returning_participant_resumes_on_any_device():
    make_survey()
    first = Joiner("kim").finish_unit(lambda text: 4)
    assert Joiner("kim").path == first.path
    anonymous = Joiner()
    assert Joiner(client=anonymous.client).path == anonymous.path
    assert Joiner("lee", client=first.client).desk != first.desk
    assert Participant.objects.count() == 3


def test_a_form_that_is_sent_twice_joins_once():
    make_survey()
    click, second_click = Client(), Client()
    consent = form_values(click.get(public_path()).content, ())
    values = form_values(click.post(public_path(), consent).content, ("old", "m"))
    second_click.cookies.load({name: cookie.value for name, cookie in click.cookies.items()})
    assert click.post(public_path(), values).url == second_click.post(public_path(), values).url


def test_an_id_never_opens_an_invited_assessors_desk():
    make_survey()
    invited = Visitor("kim")
    assert (invited.items, Joiner("kim").desk != invited.desk) == ([], True)


@pytest.mark.parametrize("query", ["?PROLIFIC_PID={{%25PROLIFIC_PID%25}}", ""])
def test_an_unfilled_or_missing_id_is_refused(query):
    make_survey(crowd="require_id = true")
    assert "lacks your participant id" in Client().get(public_path() + query).text


def test_the_end_can_be_a_redirect():
    make_survey(questions=1, checks=False, crowd='completion_url = "https://panel.example/?cc=1"')
    kim = Joiner("kim")
    kim.save({kim.fields[0]: 4})
    assert kim.client.get(kim.desk).url == "https://panel.example/?cc=1"
    assert "Withdraw" in kim.resume().html


def test_a_paused_study_gives_no_code():
    make_survey()
    kim = Joiner("kim")
    design("paused = true")
    assert "DONE-42" not in kim.finish_unit().html
    assert "isn’t taking participants" in Joiner("lee").html
    design("paused = false")
    assert kim.resume().items


def test_joining_is_limited_for_each_address(settings):
    settings.NUNCHI_URL = "http://testserver:8080"
    make_survey(crowd="joins_per_address = 2")

    def behind(address):
        return Client(headers={"X-Forwarded-For": f"203.0.113.9, {address}"})

    statuses = [
        Joiner(f"p{n}", client=behind("198.51.100.1")).response.status_code for n in range(3)
    ]
    assert statuses == [200, 200, 429]
    assert Joiner("p0", client=behind("198.51.100.1")).items
    assert Joiner("far", client=behind("198.51.100.2")).items


def test_understanding_is_optional_and_may_come_first_or_last():
    make_survey(checks=False)
    kim = Joiner()
    assert kim.save({kim.comments[0]: 2}) == [""]
    assert kim.save({kim.fields[0]: 6}) != [""]
    kim.save({kim.fields[0]: 5})
    assert [(row["value"], row["understood"]) for row in export("opinions")] == [(5, 2)]
    kim.save({kim.comments[0]: 3})
    kim.resume().finish_unit()
    assert [row["understood"] for row in export("opinions")] == [3, None]


def test_withdrawing_erases_every_trace_and_frees_the_seats():
    make_survey(per_stratum=1)
    kim = Joiner("zq9kim", ("old", "m"))
    kim.save({kim.fields[0]: 4})
    kim.save({kim.fields[0]: 5})
    kim.resume().answer_all()
    lead = Browser(make_user("mina", "s")).get("/studies/s/survey/")
    lead.press("Exclude", name="zq9kim", reason="rude").press("Include again", name="zq9kim")
    assert "are erased" in kim.client.post(f"{kim.desk}withdraw/").text
    stored = [row for model in apps.get_models() for row in model._base_manager.values()]
    assert ("zq9kim" in str(stored), Opinion.objects.count()) == (False, 0)
    assert {taken for _job, taken in seats()} == {0}
    assert kim.client.get(kim.desk).status_code == 404


def test_the_link_needs_a_question_for_each_stratum():
    with pytest.raises(InputError, match='need a background question called "region"'):
        make_survey(strata="age+region")


def test_a_crowd_compares_stances_and_the_result_splits_by_group():
    design(f'[setups.ask]\nformat = "agree"\n{BACKGROUND}')
    said = {"zq9bold": "(5) because yes", "zq9wary": "(3) because maybe", "other": "1"}
    rows = [{"question": f"Q{n}", "system": s, "text": said[s]} for n in range(3) for s in said]
    load("answers", rows)
    design(
        '[pairwise]\nsetup = "ask"\nassessors_per_pair = 107\nsystems = ["zq9bold", "zq9wary"]\n'
        '[crowd]\nopen = true\ntask = "compare"\nper_person = 2'
    )
    for age, word in (("young", "Strongly agree"), ("young", "Strongly agree"), ("old", "Neutral")):
        voter = Joiner(levels=(age, "f"))
        assert "zq9" not in voter.html
        voter.finish_all(lambda left, right, word=word: "left" if word in left else "right")
    assert [(r["level"], r["wins"], r["losses"], r["assessors"]) for r in export("group_wins")] == [
        ("old", 0, 2, 1),
        ("young", 4, 0, 2),
    ]
    assert set(Counter(row["unit"] for row in export("preferences")).values()) == {2}
    lead = Browser(make_user("mina", "s")).get("/studies/s/results/")
    assert "age: young" in lead.follow("Preferences").text


def test_the_lead_watches_strata_screening_and_margins():
    make_survey()
    Joiner("in").answer_all()
    Joiner("out").answer_all(careless)
    Joiner("busy").finish_unit()
    lead = Browser(make_user("mina", "s")).get("/studies/s/survey/")
    assert lead.all(".screening tbody tr")[:2] == [
        "Kept150.00%",
        "Failed an attention check150.00%",
    ]
    assert lead.all(".strata tbody tr")[0].startswith("young50%")
    assert "± 98.0%" in lead.all(".listed tbody tr")[0]
    assert lead.follow("Download the participants").content.count(b"\n") == 4


def test_answers_are_final_once_the_code_is_given():
    make_survey(questions=1, checks=False)
    kim = Joiner()
    path, name, was = kim.path, kim.fields[0], {kim.fields[0]: "4"}
    kim.answer_all()
    [outcome] = kim.send(entries_for(path, {name: 1}, were=was)).json()["outcomes"]
    assert ("no longer be changed" in outcome["problem"], kim.get(path).items) == (True, [])
    assert export("opinions")[0]["value"] == 4


def test_seats_that_are_only_held_are_not_called_full():
    make_survey(questions=1, per_stratum=1, checks=False)
    first = Joiner()
    assert "try the same link again later" in Joiner().html
    first.answer_all()
    assert "all the answers that we need" in Joiner().html


def test_a_skipped_check_is_made_up_for():
    make_survey()
    load("units", [{"id": "p9", "question": "Same 9", "group": "g", "role": "check"}])
    kim = Joiner()
    while not kim.texts[0].startswith("Same"):
        kim.finish_unit(lambda text: 4)
    kim.submit({"skip": ""}).answer_all()
    assert export("screening")[0]["verdict"] == "kept"


def test_a_device_can_be_handed_to_the_next_person():
    make_survey(questions=1, checks=False)
    first = Joiner()
    first.answer_all()
    first.client.post(f"{first.desk}withdraw/", {"hand_on": ""})
    first.client.post(first.link, first.last_form)
    assert first.client.get(f"{first.desk}units/").status_code == 404
    Joiner(client=first.client).answer_all()
    assert Opinion.objects.count() == 2


def test_a_design_that_would_waste_participants_is_warned_of():
    make_survey()
    load("population", "attribute,level,share\nage,young,1")
    warnings = " ".join(design("[crowd]\nper_person = 4").warnings)
    assert ("needs 4 checks" in warnings, 'can choose "old"' in warnings) == (True, True)
