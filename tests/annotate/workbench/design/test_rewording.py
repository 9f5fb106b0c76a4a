"""A judgment stays with the words that its assessor saw, and an answer with its prompt."""

import importlib
import json
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.test import Client

from annotate.exports.reports import export_report
from evaluation.errors import InputError
from evaluation.models import Participant, Preference, Rating, Study, Wording
from evaluation.reports.report import build_report
from evaluation.studies.design.configure import change_design
from evaluation.studies.design.current_design import design_of
from evaluation.studies.lifecycle import delete_study
from tests.annotate.test_bundle import bundle_of, records, take_in
from tests.support.crowd import Joiner, form_values, make_survey, public_path
from tests.support.desk import Visitor, link_for
from tests.support.fuzzing import unzipped
from tests.support.studies import design, export, load, load_ratings, make_study
from tests.support.workbench import Browser, api_client, make_user, upload

pytestmark = pytest.mark.django_db

RATED = """guidelines = "Be fair."
[criteria.tact]
description = "How polite?"
labels = {1 = "Rude"}
[criteria.truth]
"""
COMPARED = 'assessors_per_unit = 0\n[pairwise]\nquestion = "Which is BETTER?"'
HARMFUL = '[pairwise]\nquestion = "Which is MORE HARMFUL?"'


def reword(**values):
    return change_design(Study.objects.get(slug="s"), values, by="mina", reword=True)


@pytest.fixture
def rater():
    """Kim has rated one unit, and has the next one open."""
    make_study(RATED, units=3)
    return Visitor("kim").finish_unit()


@pytest.fixture
def voter():
    make_study(COMPARED, units=3)
    return Visitor("kim").finish_unit(lambda *texts: "left")


@pytest.mark.parametrize(
    "change",
    [
        '[criteria.tact]\ndescription = "How rude?"',
        '[criteria.tact]\nlabels = {1 = "Polite"}',
        '[criteria.tact]\nlabels = {1 = "Rude", 5 = "Ruder"}',
        '[criteria.truth]\ndescription = "How false?"',
        'guidelines = "Be harsh."',
        '[setups.open]\ninstructions = ["Lie."]',
        '[setups.open]\nsystem_prompt = "Lie."',
        '[setups.open]\ntemplate = "Q: {question}"',
        "[setups.open]\nreasoning = true",
        "[setups.open]\nshots = 1",
    ],
)
def test_a_study_file_asks_first(rater, change, tmp_path):
    before = design_of(study := Study.objects.get())
    (file := tmp_path / "study.toml").write_text(change)
    with pytest.raises(CommandError, match=r"(?s)Nothing was changed.*Try: --reword"):
        call_command("configure", "s", file)
    study.refresh_from_db()
    assert (design_of(study), Wording.objects.count()) == (before, 0)
    call_command("configure", "s", file, "--reword")
    assert design_of(Study.objects.get()) != before


def test_what_changes_no_question_is_not_asked_about_and_refuses_no_page(rater):
    design('title = "t"\n[criteria.tact]\ndescription = "How  polite? "\n[criteria.new]')
    design('[setups.open]\ntemperature = 1\ncountry = "Korea"\n' + HARMFUL)
    assert rater.save(dict.fromkeys(rater.fields, 2)) == [""] * 4
    assert [row["current"] for row in export("wordings")] == ["yes", "yes"]
    assert "wording_number" not in export("ratings")[0]


def test_loaded_ratings_can_get_their_first_description_but_no_other():
    make_study()
    load_ratings([{"unit": 1, "system": "a", "assessor": "kim", "value": 3}])
    design('guidelines = "Be fair."\n[criteria.quality]\ndescription = "How good?"')
    assert not Wording.objects.exists()
    with pytest.raises(InputError, match="add a criterion"):
        design('[criteria.quality]\ndescription = "How bad?"')


def test_loaded_votes_were_on_the_usual_question():
    make_study()
    load(
        "preferences",
        [{"unit": 1, "system_a": "a", "system_b": "b", "assessor": "k", "winner": "a"}],
    )
    design('[pairwise]\nquestion = "Which answer is better?"')
    with pytest.raises(InputError, match="copy the study"):
        design(HARMFUL)


def test_the_form_asks_and_offers_a_copy(voter):
    lead = Browser(make_user("mina", "s")).get("/studies/s/design/").follow("Change")
    page = lead.path
    assert "Nothing is saved yet" in lead.press("Save", question="More harmful?").text
    lead.follow("Ask it in a copy").press("Make the copy")
    copy = Study.objects.exclude(slug="s").get()
    assert (copy.pairwise.question, len(export("answers", copy.slug))) == ("More harmful?", 6)
    assert Study.objects.get(slug="s").pairwise.question == "Which is BETTER?"

    lead.get(page).press("Save", question="Which is better?")
    assert "stays on record" in lead.press("It means the same").text
    assert Study.objects.get(slug="s").pairwise.question == "Which is better?"


def test_the_other_forms_and_an_uploaded_file_ask(rater):
    lead = Browser(make_user("mina", "s"))
    for link, button, values in [
        ("Design", "Save", {"guidelines": "Be just."}),
        ("tact", "Save", {"description": "How courteous?"}),
        ("open", "Save", {"system_prompt": "Be brief."}),
        ("Design", "Apply", {"file": upload("s.toml", '[criteria.tact.labels]\r\n1 = "무례"')}),
    ]:
        before = design_of(Study.objects.get())
        lead.get("/studies/s/design/").follow(link).press(button, **values)
        assert design_of(Study.objects.get()) == before
        lead.press("It means the same")
        assert design_of(Study.objects.get()) != before


def test_the_api_and_the_admin_ask(rater):
    api, body = api_client(user := make_user("root", admin=True)), '{"guidelines": "Be just."}'
    assert api.patch("/api/v1/studies/s/design/", body, "application/json").status_code == 400
    changed = api.patch("/api/v1/studies/s/design/?reword=true", body, "application/json")
    assert (changed.status_code, Study.objects.get().guidelines) == (200, "Be just.")

    admin = Browser(user).get(f"/admin/evaluation/study/{Study.objects.get().pk}/change/")
    form = admin.fields(admin.page.select_one("#study_form")) | {"guidelines": "Be harsh."}
    assert b"rewrites guidelines" in admin.client.post(admin.path, form).content
    assert Study.objects.get().guidelines == "Be just."
    admin.client.post(admin.path, form | {"reword": "on"})
    assert Study.objects.get().guidelines == "Be harsh."


@pytest.mark.parametrize(
    ("model", "fields"),
    [("pairwise", {"question": "Worse?"}), ("setup", {"system_prompt": "Lie."})],
)
def test_a_fixture_asks(voter, model, fields, tmp_path):
    row = apps.get_model("evaluation", model).objects.get()
    entry = {"model": f"evaluation.{model}", "pk": row.pk, "fields": fields}
    (file := tmp_path / "change.json").write_text(json.dumps([entry]))
    with pytest.raises(CommandError, match="--reword"):
        call_command("loaddata", file)
    assert not type(row).objects.filter(**fields).exists()
    call_command("loaddata", file, "--reword")
    assert type(row).objects.filter(**fields).exists()


def test_a_page_with_the_older_question_is_not_saved(voter):
    [old_name] = voter.fields
    reword(pairwise={"question": "Which is best?"})
    assert "reworded" in voter.save({old_name: "left"})[0]
    assert "Not saved" in voter.submit({old_name: "left"}).html
    assert (Preference.objects.count(), "Which is best?" in voter.html) == (1, True)
    voter.finish_unit(lambda *texts: "left")
    assert [row["wording_number"] for row in export("preferences")] == [1, 2]


def test_a_page_is_refused_before_the_first_judgment_too_and_only_for_what_changed():
    make_study(RATED)
    kim = Visitor("kim")
    tact, truth = kim.fields[:2]
    # As version 0.1.0 names a rating that waits in a browser.
    assert tact.split("-")[2:] == [str(Study.objects.get().criteria.first().pk), "1", "5"]
    design('[criteria.tact]\ndescription = "How rude?"')
    problems = kim.save({tact: 1, truth: 2, kim.comments[0]: "hm"})
    assert [bool(problem) for problem in problems] == [True, False, False]
    assert [row["name"] for row in export("wordings")] == ["truth"]


def test_added_guidance_loses_no_rating_and_each_keeps_the_guidelines_that_it_had(rater):
    design('guidelines = "Be fair.\\nIgnore typos."')
    rater.finish_unit().finish_unit()
    numbers = [row["wording_number"] for row in export("ratings", criterion="tact")]
    assert numbers == [1, 1, 1, 1, 2, 2]
    told = [row["guidelines"] for row in export("wordings", name="tact")]
    assert told == ["Be fair.", "Be fair.\nIgnore typos."]
    assert "after some judgments (8)" in build_report(Study.objects.get()).methods


def test_a_changed_rating_moves_to_the_new_wording_and_a_comment_moves_none():
    make_study(RATED, units=1)
    kim = Visitor("kim")
    kim.save(dict.fromkeys(kim.fields, 3))
    reword(criteria={"tact": {"description": "How courteous?"}})
    kim.get(kim.path).save({kim.fields[0]: 4, kim.comments[1]: "hm"})
    tact = export("ratings", criterion="tact")
    assert [(row["value"], row["wording_number"]) for row in tact] == [(4, 2), (3, 1)]


def test_the_bundle_holds_each_wording_and_loads_back_with_them(rater):
    reword(criteria={"tact": {"description": "How polite? Ask Kim."}})
    rater.resume().finish_unit()
    reword(criteria={"tact": {"description": "How courteous?"}})
    rater.resume().finish_unit()
    study = Study.objects.get()
    rows = records(unzipped(data := bundle_of(study))["raw/wordings.jsonl"])
    assert [(row["question"], row["replaced_at"]) for row in rows if row["name"] == "tact"] == [
        (text, None) for text in ("How polite?", "How polite? Ask [name].", "How courteous?")
    ]
    report = export_report(study, "md", by="mina").data.decode()
    assert ("4 of its 6 ratings" in report, "Kim" in report) == (True, False)

    take_in(data)
    copy = Study.objects.get(slug="copy")
    assert export("wordings", "copy") == rows
    numbers = [row["wording_number"] for row in export("ratings", "copy", criterion="tact")]
    assert sorted(numbers) == [1, 1, 2, 2, 3, 3]
    assert "4 of its 6 ratings" in build_report(copy).methods
    assert load("ratings", export("ratings")).tallies["ratings"].unchanged == 12

    make_study(RATED, units=3, slug="other")
    with pytest.raises(InputError, match="names a wording"):
        load("ratings", export("ratings"), "other")
    reword(closed=True)
    delete_study(study, confirmation="s", by="mina")
    assert not Wording.objects.filter(study__slug="s").exists()


def test_the_upgrade_finds_earlier_wordings_in_the_log(rater):
    reword(criteria={"tact": {"description": "How rude?", "labels": {"5": "Rude"}}})
    rater.resume().finish_unit()
    wanted = [row | {"replaced_at": None} for row in export("wordings")], export("ratings")
    Rating.objects.update(wording=None)
    Wording.objects.all().delete()
    migration = importlib.import_module("evaluation.migrations.0008_wordings_from_the_log")
    migration.tie_judgments(apps, None)
    found = [row | {"replaced_at": None} for row in export("wordings")], export("ratings")
    assert found == wanted
    assert all(len(name.split("-")) == 5 for name in rater.resume().fields)


def test_a_background_question_asks_and_an_open_form_asks_the_participant_again():
    make_survey(checks=False)
    Joiner("p1")
    late, link = Client(), f"{public_path()}?PROLIFIC_PID=p2"
    form = late.post(link, form_values(late.get(link).text, ())).text
    with pytest.raises(InputError, match="add a background question"):
        design('[background.gender]\nlabels = {f = "Man"}')
    reword(background={"gender": {"labels": {"f": "Female"}}})
    assert "Female" in late.post(link, form_values(form, ("old", "f"))).text
    assert Participant.objects.count() == 1
    Joiner("p3")
    assert [row["labels"]["f"] for row in export("wordings", name="gender")] == ["Woman", "Female"]


def test_opinions_keep_their_guidelines():
    make_survey(checks=False)
    participant = Joiner("p1").finish_unit()
    design('guidelines = "Speak for yourself."')
    participant.finish_unit().finish_unit()
    assert [row["wording_number"] for row in export("opinions")] == [1, 1, 2]
    reword(release_background=True)
    take_in(bundle_of(Study.objects.get()))
    assert sorted(row["wording_number"] for row in export("opinions", "copy")) == [1, 1, 2]


def test_the_reviewers_guideline_asks_and_an_open_review_is_not_saved():
    design('[drafting]\nguideline = "Accept what is clear."')
    load("units", [{"id": n, "question": f"q{n}", "role": "draft"} for n in range(2)])
    kim = Browser().get(urlsplit(link_for("kim")).path).press("Accept")
    with pytest.raises(InputError, match="reviews were given"):
        design('[drafting]\nguideline = "Accept what is rude."')
    reword(drafting={"guideline": "Accept what is plain."})
    assert "its guideline was changed" in kim.press("Accept").text
    kim.press("Accept")
    assert [row["current"] for row in export("wordings", kind="review")] == ["", "yes"]
