"""Answers stay with the wording that they were given to, on every route."""

import json

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from annotate.accounts.models import User
from annotate.readiness import check_readiness
from evaluation.errors import InputError
from evaluation.models import Answer, Study, Unit
from tests.support.generating import generate, prepare
from tests.support.studies import design, export, load, load_ratings
from tests.support.workbench import Browser, api_client, make_user, upload

ALLOWED = "id,context,question\n1,At school.,Should phones be allowed?\n2,At home.,Why?\n"
BANNED = ALLOWED.replace("allowed", "banned")
QUESTION = "Should phones be banned?"
BUTTONS = {"reword": "It is a typo", "drop_answers": "Drop the answers", "": "Save"}


@pytest.fixture
def answered(lead, endpoint):
    design(f'[systems.a]\nbase_url = "{endpoint.url}"')
    load("units", ALLOWED)
    generate()
    return Unit.objects.get(key="1")


def outdated():
    concerns = check_readiness(Study.objects.get()).concerns
    return sum(concern.count for concern in concerns if concern.kind == "outdated")


def command(*arguments, decision):
    try:
        call_command(*arguments, *[f"--{decision.replace('_', '-')}"] * bool(decision))
    except CommandError as error:
        return str(error)
    return ""


def by_page(lead, unit, decision, folder):
    asked = lead.get(f"/studies/s/units/{unit.pk}/").press("Save", question=QUESTION).text
    lead.press(BUTTONS[decision])
    assert ("Generate answers" in lead.text) == (decision == "drop_answers")
    return asked


def by_upload(lead, unit, decision, folder):
    lead.get("/studies/s/upload/", table="units")
    asked = lead.press("Show the preview", file=upload("units.csv", BANNED)).text
    if decision:
        lead.press(BUTTONS[decision]).press("Load the file")
        assert ("Generate answers" in lead.text) == (decision == "drop_answers")
    return asked


def by_api(lead, unit, decision, folder):
    sent = {"file": upload("units.csv", BANNED)} | ({decision: True} if decision else {})
    client = api_client(User.objects.get())
    return client.post("/api/v1/studies/s/tables/units/", sent).content.decode()


def by_load(lead, unit, decision, folder):
    (file := folder / "units.csv").write_text(BANNED)
    return command("load", "s", "units", str(file), decision=decision)


def by_fixture(lead, unit, decision, folder, name="units.json"):
    fields = {"study": ["s"], "key": "1", "question": QUESTION}
    entry = {"model": "evaluation.unit", "fields": fields}
    (file := folder / name).write_text(json.dumps([entry] if name.endswith("json") else entry))
    return command("loaddata", str(file), decision=decision)


def by_jsonl_fixture(*arguments):
    return by_fixture(*arguments, name="units.jsonl")


def by_admin(lead, unit, decision, folder):
    admin = Browser(make_user("root", admin=True))
    path = f"/admin/evaluation/unit/{unit.pk}/change/"
    fields = admin.fields(admin.get(path).page.select_one("#unit_form"))
    fields |= {"question": QUESTION} | ({decision: "on"} if decision else {})
    return admin.client.post(path, fields, follow=True).content.decode()


@pytest.mark.parametrize("decision", BUTTONS)
@pytest.mark.parametrize(
    "route", [by_page, by_upload, by_api, by_load, by_fixture, by_jsonl_fixture, by_admin]
)
def test_rewording_asks_on_every_route(lead, answered, route, decision, tmp_path):
    said = route(lead, answered, decision, tmp_path)
    answered.refresh_from_db()
    assert decision or "If it is a typo, keep them" in said
    assert (answered.question == QUESTION) == bool(decision)
    assert answered.answers.exists() == (decision != "drop_answers")
    assert Answer.objects.filter(unit__key="2").exists()
    assert outdated() == 0
    generate()
    assert ("banned" in answered.answers.get().text) == (decision == "drop_answers")


def test_a_plain_save_cannot_reword(answered):
    answered.question = QUESTION
    with pytest.raises(ValidationError, match="old wording"):
        answered.save()


def test_what_no_prompt_held_changes_without_a_question(answered):
    load("units", "id,question,reference,category,choice_question\n2, Why? ,So,irony,Which?\n")
    assert Answer.objects.count() == 2


@pytest.mark.parametrize("decision", ["reword", "drop_answers"])
def test_a_judged_unit_is_retired_and_not_reworded(answered, decision):
    load_ratings("unit,system,assessor,value\n1,a,kim,4\n")
    with pytest.raises(InputError, match="Retire it"):
        load("units", BANNED, **{decision: True})


def test_options_concern_only_choices_and_moving_them_is_no_typo(db, endpoint):
    prepare(endpoint, '[setups.open]\n[setups.pick]\nformat = "choice"', key="")
    units = "id,question,options,correct\n0,q0,{},1\n".format
    load("units", units("yse|no"), key_base=1)
    generate()
    with pytest.raises(InputError, match=r"old one \(1\)"):
        load("units", units("yes|no"), key_base=1)
    for options in ("no|yse", "yse|no|maybe"):
        with pytest.raises(InputError, match="no typo"):
            load("units", units(options), key_base=1, reword=True)
    load("units", units("yes|no"), key_base=1, reword=True)
    assert (Answer.objects.count(), outdated()) == (2, 0)
    load("units", units("no|yes"), key_base=1, drop_answers=True)
    assert [row["setup"] for row in export("answers")] == ["open"]


def test_rewording_an_example_concerns_the_answers_that_it_was_shown_for(db, endpoint):
    prepare(endpoint, "[setups.none]\n[setups.one]\nshots = 1", key="")
    example = "id,question,reference,role\nx,Is it so?,{},example\n".format
    load("units", example("Yes"))
    generate()
    with pytest.raises(InputError, match="typo"):
        load("units", example("No"))
    load("units", example("No"), drop_answers=True)
    assert [row["setup"] for row in export("answers")] == ["none"]


@pytest.mark.parametrize("edit", [{"question": QUESTION}, {"context": ""}, {"question": "Should"}])
def test_the_check_finds_answers_that_were_stored_for_another_wording(lead, answered, edit):
    Unit.objects.filter(key="1").update(**edit)
    assert outdated() == 1
    assert 'in "1"' in lead.get("/studies/s/check/").text
    lead.follow("See them").press("It is a typo")
    assert (outdated(), Answer.objects.count()) == (0, 2)
    Unit.objects.filter(key="1").update(question="Something else?")
    call_command("mend", "s", "--drop-answers")
    assert [row["unit"] for row in export("answers")] == ["2"]


def test_the_check_takes_a_prompt_from_elsewhere_that_holds_the_unit(answered):
    messages = [{"role": "user", "content": "Read this.\nAt home.\n\nQ: Why?"}]
    load("answers", [{"unit": 2, "system": "b", "text": "So.", "messages": messages}])
    assert outdated() == 0
