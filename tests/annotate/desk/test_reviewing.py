"""Rounds of review, at the desk."""

import io
import json
import re
import zipfile
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotate.exports.reports import export_report
from evaluation.assessing.team import exclude, reassign_units
from evaluation.errors import InputError
from evaluation.models import Assessor, Crowd, Drafting, Participant, Review, Study, Task, Unit
from evaluation.studies.lifecycle import delete_study
from evaluation.studies.removing import remove
from tests.support.desk import Visitor, link_for
from tests.support.studies import add_answers, design, export, load
from tests.support.workbench import Browser, api_client, make_user, upload

DRAFT = "question,role\nCats are best.,draft\n"


@pytest.fixture(autouse=True)
def study(lead):
    return Study.objects.get()


def desk(name):
    return Browser().get(urlsplit(link_for(name)).path)


def has_draft(browser):
    return browser.all("h1") == ["Review this draft"]


def state():
    return [(row["question"], row["role"]) for row in export("units")]


def verdicts():
    return [(row["round"], row["assessor"], row["verdict"]) for row in export("reviews")]


def lapse():
    Task.objects.filter(finished=False).update(expires_at=timezone.now() - timedelta(minutes=1))


def test_a_draft_goes_live_after_two_people_one_after_the_other(lead):
    load("units", DRAFT)
    kim = desk("kim")
    assert "Nothing is free right now" in desk("lee").text
    assert not has_draft(kim.press("Accept", question="Cats are good.", comment="Milder"))
    assert state() == [("Cats are good.", "draft")]
    lee = desk("lee")
    assert "Round 2 of 2" in lee.text
    assert not any(hidden in lee.text for hidden in ("kim", "Milder", "best"))
    lee.press("Accept")
    assert state() == [("Cats are good.", "test")]
    assert verdicts() == [(1, "kim", "edited"), (2, "lee", "accepted")]
    assert not has_draft(desk("park"))
    assert "You accepted this draft with your edits." in kim.follow("My units").follow("Cats").text
    lead.get("/studies/s/units/").follow("Cats")
    assert "Cats are best. → Cats are good." in lead.text
    assert lead.get("/studies/s/drafting/").all(".stages dd") == ["0", "0", "1 1 with edits", "0"]


def test_a_rejection_needs_a_reason_and_ends_the_review():
    load("units", DRAFT)
    kim = desk("kim").press("Reject")
    assert kim.all(".error") == ["Say why you reject it."]
    kim.press("Reject", comment="Leading")
    assert state() == [("Cats are best.", "rejected")]
    assert not has_draft(desk("lee"))


def test_an_edit_must_leave_a_sound_unit():
    load("units", "question,option_1,option_2,correct,role\nWhich?,a,b,2,draft\n")
    kim = desk("kim")
    assert kim.press("Accept", question=" ").all(".error")
    assert kim.press("Accept", question="Which one?", options="a").all(".error")
    kim.press("Accept", options="a\r\nb\r\nc", correct="3")
    assert Review.objects.get().edits == {
        "question": "Which one?",
        "options": ["a", "b", "c"],
        "correct": 3,
    }


def test_a_double_submit_is_one_review_and_a_second_opinion_is_shown_back():
    load("units", DRAFT)
    kim = desk("kim")
    opened = kim.page, kim.path
    for question, status in (("New.", 200), ("New.", 200), ("Newer.", 409)):
        kim.page, kim.path = opened
        assert kim.press("Accept", question=question).status == status
    assert "Newer." in kim.all("[role=alert]")[-1]
    assert (state(), verdicts()) == ([("New.", "draft")], [(1, "kim", "edited")])


def test_a_stale_page_does_not_accept_a_wording_that_it_never_showed():
    load("units", DRAFT)
    kim = desk("kim")
    lapse()
    desk("lee").press("Accept", question="Dogs are best.")
    assert kim.press("Accept", question="Mine.").status == 409
    assert "Mine." in kim.text
    kim.press("Accept")
    assert state() == [("Dogs are best.", "test")]


def test_a_late_review_of_the_same_wording_counts():
    load("units", DRAFT)
    kim = desk("kim")
    lapse()
    lee = desk("lee")
    kim.press("Accept")
    assert not has_draft(desk("park"))
    lee.press("Accept")
    assert verdicts() == [(1, "kim", "accepted"), (2, "lee", "accepted")]


@pytest.mark.parametrize("leave", ["skip", "release", "exclude"])
def test_a_round_that_is_given_up_goes_to_another(leave):
    load("units", DRAFT)
    kim, row = desk("kim"), Assessor.objects.get()
    {
        "skip": lambda: kim.press("Skip"),
        "release": lambda: reassign_units(row),
        "exclude": lambda: exclude(row, reason="left"),
    }[leave]()
    assert has_draft(desk("lee"))


def test_authors_and_participants_do_not_review(lead, study):
    load("units", "question,role,Author\nCats are best.,draft,Kim\n")
    link_for("guest")
    crowd = Crowd.objects.create(study=study)
    Participant.objects.create(assessor=Assessor.objects.get(), crowd=crowd, task="survey")
    assert [has_draft(desk(name)) for name in ("kim", "guest", "lee")] == [False, False, True]
    assert "People to invite: 1." in lead.get("/studies/s/drafting/").text


def test_a_closed_study_takes_no_review():
    load("units", DRAFT)
    kim = desk("kim")
    design("closed = true")
    assert (kim.press("Accept").status, verdicts()) == (409, [])


def test_loading_again_undoes_no_review():
    load("units", DRAFT)
    for name, role in (("kim", "draft"), ("lee", "test")):
        desk(name).press("Accept", question=f"By {name}.")
        assert "review gave them" in load("units", DRAFT).warnings[0]
        assert state() == [(f"By {name}.", role)]
    with pytest.raises(InputError, match="has been reviewed"):
        load("units", [{"id": Unit.objects.get().key, "question": "Unread.", "role": "draft"}])


def test_a_fixture_undoes_no_review(tmp_path):
    for name in ("kim", "lee"):
        load_fixture(tmp_path, question="Old.", role="draft")
        desk(name).press("Accept", question="New.")
    load_fixture(tmp_path, question="Old.", role="draft")
    assert state() == [("New.", "test")]


def test_no_file_or_form_takes_a_draft_past_review(lead):
    load("units", DRAFT)
    assert load("units", DRAFT.replace("draft", "test")).warnings
    lead.get("/studies/s/units/").follow("Cats")
    assert "only review accepts" in lead.press("Save", role="test").text
    desk("kim").press("Accept")
    assert "has been reviewed" in lead.press("Save", role="draft", question="Other.").text
    assert state() == [("Cats are best.", "draft")]


CHOICE = (
    "id,question,option_1,option_2,option_3,option_types,correct,role\n"
    "1,Which?,a,b,c,x|y|z,2,draft\n"
)


def key():
    unit = Unit.objects.get()
    return unit.options[unit.correct - 1], "".join(unit.option_types)


def test_a_reason_for_rejecting_holds_up_an_acceptance():
    load("units", DRAFT)
    kim = desk("kim").press("Accept", reason="Leading")
    assert "You gave a reason for rejecting" in kim.text
    kim.client.post(kim.path, kim.fields(kim.page.select_one("main form")) | {"reason": ""})
    assert verdicts() == []
    kim.press("Reject", comment="See 2")
    assert Review.objects.values_list("verdict", "comment").get() == ("rejected", "Leading\nSee 2")


@pytest.mark.parametrize("route", ["review", "page", "file", "fixture"])
@pytest.mark.parametrize(("options", "types"), [("bc", "yz"), ("cab", "zxy"), ("bAc", "yxz")])
def test_the_key_and_the_types_follow_their_options(lead, tmp_path, route, options, types):
    load("units", CHOICE)
    if route == "review":
        kim = desk("kim")
        opened = kim.page, kim.path
        for _ in range(2):
            kim.page, kim.path = opened
            assert kim.press("Accept", options="\n".join(options)).status == 200
    elif route == "page":
        lead.get("/studies/s/units/").follow("Which").press("Save", options="\n".join(options))
    elif route == "file":
        columns = {f"option_{n}": text for n, text in enumerate(options, 1)}
        load("units", [{"id": 1, "question": "Which?", **columns}])
    else:
        load_fixture(tmp_path, options=list(options))
    assert key() == ("b", types)


def load_fixture(folder, **fields):
    entry = {"model": "evaluation.unit", "fields": {"study": ["s"], "key": "1", **fields}}
    (folder / "f.json").write_text(json.dumps([entry]))
    call_command("loaddata", folder / "f.json")


@pytest.mark.parametrize("button", ["Accept", "Save"])
def test_the_key_is_asked_for_when_its_option_goes(lead, button):
    load("units", CHOICE)
    page = desk("kim") if button == "Accept" else lead.get("/studies/s/units/").follow("Which")
    assert 'The correct option was "b"' in page.press(button, options="a\nc").text
    assert page.press(button).all(".error")
    assert key() == ("b", "xyz")
    page.press(button, correct=2)
    assert key() == ("c", "xz")


def test_a_key_from_an_old_page_is_not_read_against_newer_options(lead):
    load("units", CHOICE)
    lead.get("/studies/s/units/").follow("Which")
    Browser(make_user("jun", "s")).get(lead.path).press("Save", options="c\nb\na")
    assert "Someone changed this" in lead.press("Save", correct=3).text
    assert key() == ("b", "zyx")


def test_a_files_key_counts_its_own_options():
    design("[drafting]\nrounds = 1")
    load("units", CHOICE)
    desk("kim").press("Accept", options="b\na\nc")
    load("units", CHOICE)
    assert key() == ("b", "yxz")
    load("units", CHOICE.replace("a,b,c,x|y|z,2,draft", "c,b,a,z|y|x,2,test"))
    assert key() == ("b", "zyx")


def test_an_excluded_reviewers_acceptance_does_not_count(lead):
    load("units", DRAFT)
    desk("kim").press("Accept")
    exclude(kim := Assessor.objects.get(), reason="careless")
    lee = desk("lee")
    assert "Round 1 of 2" in lee.text
    lee.press("Accept")
    assert state() == [("Cats are best.", "draft")]
    exclude(kim, reason="")
    assert state() == [("Cats are best.", "draft")]
    design("[drafting]\nper_source = 2")
    assert state() == [("Cats are best.", "draft")]
    lead.get("/studies/s/drafting/").press("Release them")
    assert state() == [("Cats are best.", "test")]

    exclude(kim, reason="careless")
    lead.get("/studies/s/drafting/").press("Send to review (1)")
    desk("park").press("Accept")
    assert state() == [("Cats are best.", "test")]


def test_an_excluded_reviewer_decides_nothing():
    load("units", DRAFT)
    kim = desk("kim")
    exclude(Assessor.objects.get(), reason="careless")
    assert "The lead has ended your part" in kim.press("Reject", reason="Mine").text
    assert ("Mine" in kim.text, verdicts()) == (True, [])


def test_the_history_credits_each_rewrite_to_who_made_it(lead):
    load("units", "id,question,role\n1,One.,draft\n")
    lead.get("/studies/s/units/").follow("One").press("Save", question="Two.")
    load("units", "id,question\n1,Three.\n")
    kim = desk("kim").press("Accept")
    desk("lee").press("Accept", question="Four.")
    lead.get(lead.path).press("Save", question="Five.", key="renamed")
    Unit.objects.update(question="Six.")
    steps = [re.sub(r" · [\d: -]*UTC", "", s) for s in lead.get(lead.path).all(".history li")[1:]]
    assert steps == [
        "Edited mina Question: One. → Two.",
        "Edited command line Question: Two. → Three.",
        "Accepted Round 1 · kim",
        "Accepted with edits Round 2 · lee Question: Three. → Four.",
        "Edited mina Question: Four. → Five.",
        "Edited The log doesn’t say by whom. Question: Five. → Six.",
    ]
    assert "Three." in kim.follow("My units").text


@pytest.mark.parametrize("route", ["form", "upload", "command", "api"])
def test_lowering_the_rounds_asks_before_it_releases_what_has_passed(lead, tmp_path, route):
    load("units", DRAFT)
    desk("kim").press("Accept")
    lee = desk("lee")
    (file := tmp_path / "study.toml").write_text("[drafting]\nrounds = 1")
    if route == "command":
        with pytest.raises(CommandError, match="--release-drafts"):
            call_command("configure", "s", file)
        agree = partial(call_command, "configure", "s", file, "--release-drafts")
    elif route == "api":
        client, path = api_client(make_user("jun", "s")), "/api/v1/studies/s/design/"
        send = partial(client.patch, data=file.read_text(), content_type="application/toml")
        assert "1 draft would go live" in send(path).content.decode()
        agree = partial(send, f"{path}?release_drafts=true")
    else:
        if route == "form":
            lead.get("/studies/s/drafting/settings/").press("Save", rounds=1)
        else:
            lead.get("/studies/s/design/").press("Apply", file=upload("s.toml", file.read_text()))
        assert "1 draft would go live" in lead.text
        agree = partial(lead.press, "Lower the rounds and release")
    assert (state(), Drafting.of(Study.objects.get()).rounds) == ([("Cats are best.", "draft")], 2)
    agree()
    assert state() == [("Cats are best.", "test")]
    assert not has_draft(desk("park"))
    assert lee.press("Reject", comment="No").status == 409


def test_unjudged_units_are_sent_taken_back_and_rated_once_accepted(lead):
    design("assessors_per_unit = 1\n[drafting]\nrounds = 1")
    add_answers(2, "a")
    Visitor("kim").finish_unit()
    lead.get("/studies/s/drafting/").press("Send to review (1)")
    assert "Units taken back: 1" in lead.press("Take back").text
    lead.press("Send to review")
    assert sorted(role for _, role in state()) == ["draft", "test"]
    assert desk("kim").press("Accept").all("h1") == ["Next: rating"]


def test_a_reviewer_does_not_reword_what_answers_were_given_to(lead):
    design("show_reference = true\n[drafting]\nrounds = 1")
    load("units", "id,question,reference,role\n1,Allowed?,Yes,draft\n")
    kim = desk("kim")
    load("answers", "unit,system,text\n1,a,Allow them.\n")
    assert "what it asks is fixed" in kim.press("Accept", question="Banned?").text
    assert state() == [("Allowed?", "draft")]
    kim.press("Accept", reference="No")
    assert Unit.objects.values_list("question", "reference", "role").get() == (
        "Allowed?",
        "No",
        "test",
    )
    assert "since they were answered" not in lead.get("/studies/s/drafting/").text
    # Version 0.1.0 let a reviewer do it.
    Review.objects.update(before=Unit.objects.get().content | {"question": "Banned?"})
    assert "since they were answered" in lead.get(lead.path).text


def test_the_bundle_names_no_reviewer_and_reviewed_units_can_go(study):
    load("units", DRAFT + "Dogs are best.,draft\n")
    desk("Wilhelmina").press("Accept", comment="Says Wilhelmina").press("Accept")
    with zipfile.ZipFile(io.BytesIO(export_report(study, "zip", by="mina").data)) as bundle:
        assert not [name for name in bundle.namelist() if b"Wilhelmina" in bundle.read(name)]
    remove(study, kind="unit", name=study.units.first().key, with_judgments=False)
    assert Review.objects.count() == 1
    delete_study(study, confirmation="s", by="mina")
    assert not Review.objects.exists()
