"""What a participant's id may do, and what a panel expects of a study."""

from importlib import import_module
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import Client

from annotate.accounts.models import Link
from annotate.desk.panel_ids import is_panel_id
from evaluation.models import Flag, Opinion, Participant
from tests.support.crowd import BACKGROUND, Joiner, form_values, make_survey, public_path
from tests.support.desk import Visitor, entries_for
from tests.support.studies import design, export, load, read_csv
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def values():
    return [(row["value"], row["understood"]) for row in export("opinions")]


def assert_shut_out(browser, path, fields):
    """Whatever it guesses, it gets the same refusal, which tells nothing."""
    assert browser.get(path).path != path
    assert browser.get(f"{path}?all").path != path
    for name in fields:
        for value, was in (("1", ""), ("2", ""), ("1", "2"), ("2", "2")):
            reply = browser.send(entries_for(path, {name: value}, were={name: was})).json()
            [outcome] = reply["outcomes"]
            assert ("another browser" in outcome["problem"], outcome["stored"]) == (True, None)
        browser.client.post(path, {name: "1", f"was-{name}": "2"})


def test_each_browser_has_only_the_answers_that_it_gave():
    make_survey(checks=False)
    first = Joiner("kim")
    early = first.path, [*first.fields, *first.comments]
    first.finish_unit(lambda text: 2)
    second = Joiner("kim")
    assert_shut_out(second, *early)
    # Also what the first answers while the second has the same question open.
    shared = first.path, [*first.fields, *first.comments]
    assert second.path == first.path
    first.finish_unit(lambda text: 2)
    assert_shut_out(second, *shared)
    assert values() == [(2, None)] * 2

    own = second.path, second.fields
    assert second.save({second.fields[0]: 5}) == second.save({second.fields[0]: 2}) == [""]
    assert_shut_out(first, *own)
    assert first.get(early[0]).save({first.fields[0]: 3}) == [""]
    assert second.client.get(f"{second.desk}units/").status_code == 404
    second.resume().answer_all()
    assert "DONE-42" in second.html
    assert [value for value, _understood in values()] == [3, 2, 2, 4, 4, 4]


def test_a_remark_on_an_unanswered_question_stays_in_its_browser():
    make_survey(checks=False)
    first = Joiner("kim")
    first.save({first.comments[0]: 1})
    second = Joiner("kim")
    assert set(second.shown.values()) == {""}
    assert 'value="1" checked' not in second.get(f"{second.desk}survey/ahead/").html
    assert second.resume().save({second.comments[0]: 3}) != [""]
    second.finish_unit(lambda text: 4)
    assert values() == [(4, 1)]


def test_a_second_browser_gets_only_the_pairs_that_are_left():
    design(BACKGROUND)
    load("answers", [{"question": "Q", "system": s, "text": f"by {s}"} for s in "abc"])
    design('[pairwise]\nassessors_per_pair = 9\n[crowd]\nopen = true\ntask = "compare"')
    first = Joiner("kim")
    [vote, *left], comment = first.fields, first.comments[0]
    first.save({vote: "tie", comment: "zq9 private"})
    second = Joiner("kim")
    assert (second.fields, "zq9" in second.html) == (left, False)
    assert all(second.save({vote: "left", comment: ""}))
    second.finish_unit(lambda *texts: "both_bad")
    votes = sorted((row["winner"], row["comment"]) for row in export("preferences"))
    assert votes == [("both_bad", ""), ("both_bad", ""), ("tie", "zq9 private")]


def test_only_the_browser_that_consented_erases_or_one_that_a_lead_invited():
    make_survey(checks=False)
    first = Joiner("kim").finish_unit()
    second = Joiner("kim")
    assert "browser where you started" in second.client.get(f"{first.desk}withdraw/").text
    assert second.client.post(f"{first.desk}withdraw/").status_code == 403
    assert Opinion.objects.count() == 1
    Visitor("kim", client=second.client).client.post(f"{first.desk}withdraw/")
    assert Opinion.objects.count() == 0


def test_consenting_with_a_taken_id_gives_nothing_but_a_form_sent_twice_does():
    make_survey(checks=False)
    link, forms = public_path() + "?PROLIFIC_PID=kim", []
    for levels in (("old", "m"), ("young", "f")):
        consent = form_values(Client().get(link).content, ())
        forms.append(form_values(Client().post(link, consent).content, levels))
    desk = Client().post(link, forms[0]).url
    other, again = Client(), Client()
    assert other.post(link, forms[1]).url == again.post(link, forms[0]).url == desk
    assert export("respondents")[0]["age"] == "old"
    assert [c.post(f"{desk}withdraw/").status_code for c in (other, again)] == [403, 200]


def test_second_browsers_from_before_the_upgrade_become_guests():
    make_survey()
    Joiner("kim"), Joiner("kim"), Joiner("lee"), Visitor("mina"), Visitor("mina")
    Link.objects.update(is_guest=False)
    [name] = (n for _app, n in MigrationLoader(None).disk_migrations if "later_browsers" in n)
    migration = import_module(f"annotate.accounts.migrations.{name}")
    migration.mark_later_browsers(apps, SimpleNamespace(connection=connection))
    assert [link.is_guest for link in Link.objects.order_by("id")] == [False, True, *[False] * 3]


def test_a_placeholder_is_no_id():
    make_survey()
    placeholders = [
        *("null", "NULL", "undefined", "None", "NaN", "N/A", "n.a.", "-", "0", "-1", "XXXX"),
        *("{{%PROLIFIC_PID%}}", "PROLIFIC_PID", "${e://Field/id}", "%SURVEY_CODE%", "[%RID%]"),
        *("SURVEY_CODE", "@workerId@", "__PID__", "ASSIGNMENT_ID_NOT_AVAILABLE", "[object Object]"),
    ]
    for text in placeholders:
        assert "lacks your participant id" in Joiner(quote(text)).html, text
    assert not Participant.objects.exists()
    assert Joiner(" ").desk != Joiner(" ").desk
    real = ("5f3a9c", "A2X9QKID", "david", "nana", "007", "kim@lab.example", "김민아", "null7")
    assert [text for text in real if not is_panel_id(text, parameter="pid")] == []


def test_someone_who_declines_or_withdraws_is_sent_back_to_return_the_submission():
    make_survey(crowd='completion_url = "https://panel.example/done"')
    link, kim = public_path() + "?PROLIFIC_PID=lee", Joiner("kim")
    for page in (Client().post(link, {"consent": "no"}), kim.client.post(f"{kim.desk}withdraw/")):
        assert "return your submission" in page.text
        assert 'href="https://app.prolific.com/submissions"' in page.text
        assert ("DONE-42" in page.text, "panel.example" in page.text) == (False, False)
    assert "submission" not in Client().post(public_path(), {"consent": "no"}).text
    design('[crowd]\ndeclined_url = "https://panel.example/no"')
    assert Client().post(link, {"consent": "no"}).url == "https://panel.example/no"
    assert not Participant.objects.exists()


def survey_with_checks():
    make_survey(questions=1, per_stratum=20, checks=False)
    checks = {"Week": "4|5", "Swim": "1|2", "Press five": "5"}
    units = [{"question": text, "expected": points} for text, points in checks.items()]
    units += [{"question": f"Same {n}", "group": "g"} for n in range(2)]
    load("units", [unit | {"role": "check"} for unit in units])
    design("[survey]\nleast_attention = 3\nleast_paraphrases = 2\ninconsistent_from = 1")


def test_only_two_failed_attention_checks_are_grounds_not_to_pay():
    survey_with_checks()
    people = {
        "good": {},
        "once": {"Week": 1},
        "twice": {"Week": 2, "Swim": 4},
        "mild": {"Week": 1, "Swim": 3, "Press five": 4},
        "torn": {"Same 0": 1},
        "rude": {},
    }
    for name, said in people.items():
        Joiner(name).answer_all(lambda text, said=said: ({"Swim": 1} | said).get(text, 5))
    Joiner("gone")
    lead = Browser(make_user("mina", "s")).get("/studies/s/survey/")
    lead.press("Exclude", name="rude", reason="rude").follow("Download the participants")
    verdicts = {r["assessor"]: r["verdict"] for r in read_csv(lead.content.decode("utf-8-sig"))}
    assert verdicts == dict.fromkeys(people, "approve") | {
        "twice": "may_reject",
        "gone": "unfinished",
    }
    assert [row["assessor"] for row in export("screening", verdict="kept")] == ["good"]


def test_a_nonsense_item_offers_a_panels_participant_no_neutral_point():
    survey_with_checks()
    kim, lacking = Joiner("kim"), set()
    while kim.items:
        if not kim.page.select("fieldset [value='3']"):
            lacking.add(kim.texts[0])
        kim.finish_unit(lambda text: 4)
    assert lacking == {"Week", "Swim"}


def test_someone_without_an_id_gets_a_code_by_which_a_lead_erases_them():
    make_survey(questions=1, checks=False, crowd='completion_url = "https://panel.example/done"')
    visitor = Browser().get(public_path())
    [code] = visitor.all(".erasure code")
    consent = form_values(visitor.content, ())
    kim = Joiner.__new__(Joiner)
    kim.client, kim.link = visitor.client, public_path()
    kim.client.post(kim.link, form_values(kim.client.post(kim.link, consent).content, ("old", "m")))
    kim.resume().answer_all()
    assert (code in kim.html, "panel.example/done" in kim.html) == (True, True)
    assert code in kim.client.get(f"{kim.desk}withdraw/").text
    assert consent["nonce"] not in code
    assert "erasure" not in Client().get(public_path() + "?PROLIFIC_PID=lee").text

    lead = Browser(make_user("mina", "s")).get("/studies/s/survey/")
    assert "are erased" in lead.press("Erase", name=f" {code[5:].upper()}").text
    assert (Participant.objects.count(), Opinion.objects.count()) == (0, 0)


def test_a_flag_is_read_changed_and_withdrawn_only_in_the_browser_that_raised_it():
    design(BACKGROUND)
    load("answers", [{"question": "Q", "system": s, "text": f"by {s}"} for s in "abc"])
    design('[pairwise]\nassessors_per_pair = 9\n[crowd]\nopen = true\ntask = "compare"')
    first, second = Joiner("kim"), Joiner("kim")
    for owner, other in ((first, second), (second, first)):
        assert owner.resume().save({"flag": "zq9 private"}) == [""]
        assert ("zq9" in owner.resume().html, "zq9" in other.resume().html) == (True, False)
        for value, was in (("Mine", ""), ("Mine", "zq9 private"), ("", "zq9 private"), ("", "?")):
            reply = other.send(entries_for(other.path, {"flag": value}, were={"flag": was}))
            [outcome] = reply.json()["outcomes"]
            assert ("another browser" in outcome["problem"], outcome["stored"]) == (True, None)
        assert "zq9" not in other.submit({"stay": "unflag", "was-flag": "zq9 private"}).html
        assert [flag.reason for flag in Flag.objects.all()] == ["zq9 private"]
        assert (owner.save({"flag": ""}), Flag.objects.count()) == ([""], 0)


def test_the_erasure_code_outlasts_a_reload_and_is_never_the_next_persons():
    make_survey(questions=1, checks=False)
    visitor = Browser().get(public_path())
    [code], early = visitor.all(".erasure code"), visitor.client.cookies.output(header="")
    nonce = form_values(visitor.content, ())["nonce"]
    kim = Joiner(client=visitor.client)
    kim.answer_all()
    assert (code in kim.html, nonce in kim.client.cookies.output()) == (True, False)
    # A browser that the reply to its joining never reached still has the cookie.
    unanswered = Client()
    unanswered.cookies.load(early)
    assert (nonce in unanswered.cookies.output(), code in Joiner(client=unanswered).html) == (
        True,
        False,
    )
    assert Participant.objects.count() == 2
