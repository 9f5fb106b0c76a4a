"""The study file, by way of forms."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.models import Endpoint, Study, System
from evaluation.studies.design.configure import change_design
from evaluation.studies.design.current_design import design_of, write_study_file
from evaluation.studies.design.study_file import NAMED_SECTIONS, SECTIONS, StudyFile
from tests.support.desk import Visitor
from tests.support.endpoint import completion
from tests.support.every_type import EVERY_TYPE
from tests.support.studies import add_answers, design
from tests.support.workbench import Browser, make_user, upload

pytestmark = pytest.mark.django_db

GENERAL = {
    "title": "눈치",
    "language": "ko",
    "seed": 7,
    "guidelines": "Be\n**fair**",
    "assessors_per_unit": 2,
    "overlap": 0.5,
    "units_to_rate": 40,
    "show_reference": True,
    "claim_minutes": 5,
    "mask_names": False,
    "use_settled": True,
    "sample": True,
    "release_background": True,
}
CRITERION = {"min": 0, "max": 3, "description": "Is it polite?"}
SETUP = {
    **{"format": "choice", "trials": 3, "temperature": 0.0, "max_tokens": 512, "shots": 1},
    **{"reasoning": True, "rated": True, "shuffle": True, "pass_mark": 0.6, "country": "Korea"},
    **{"system_prompt": "Hi", "template": "{instruction}{examples}{question}{options}{reasoning}"},
}
PAIRWISE = {
    "assessors_per_pair": 2,
    "pairs_per_unit": 4,
    "setup": "warm",
    "systems": ["gpt-4.1", "app"],
    "question": "Which?",
}
SURVEY = {
    **{"strata": "age", "per_stratum": 9, "check_rate": 0.2, "ask_understanding": True},
    **{"failed_from": 2, "inconsistent_from": 4, "least_attention": 2, "least_paraphrases": 5},
}
CROWD = {
    **{"task": "compare", "per_person": 7, "consent": "May we?", "completion_code": "C1"},
    **{"completion_url": "https://panel.example/?c=1", "full_url": "https://panel.example/full"},
    **{"id_parameter": "pid", "require_id": True, "joins_per_address": 40},
    "declined_url": "https://panel.example/declined",
}
ADDRESS = {"base_url": "https://llm.example/v1", "key_env": "LLM_KEY"}


def at_design(lead):
    return lead.get("/studies/s/design/")


def current():
    return design_of(Study.objects.get(slug="s"))


def test_every_key_is_set_in_a_form_and_downloads_as_the_study_file(lead):
    endpoint = Endpoint.objects.create(**ADDRESS)
    at_design(lead).press("Save", **GENERAL)
    lead.follow("Add a criterion").press(
        "Save", name="tact", labels="0 = Rude\n3: =Kind", **CRITERION
    )
    lead.follow("Add a setup").press("Save", name="warm", instruction_1="One", **SETUP)
    lead.follow("warm").press("Save", instruction_2="Two\r\nlines")
    lead.follow("Systems").follow("Add systems").press(
        "Save",
        name="gpt-4.1",
        endpoint=endpoint.pk,
        model="m",
        aliases="Aria\nAri",
        omit=["temperature"],
        parameters='{"top_p": 0.9}',
    )
    lead.follow("Add systems").press("Save", name="app")
    at_design(lead).follow("Turn on").press("Save", **PAIRWISE)
    lead.get("/studies/s/design/reader/").press("Save", endpoint=endpoint.pk, model="r")
    at_design(lead).follow("Set it up").follow("Add a background question")
    lead.press("Save", name="age", question="Age?", levels="y = Young\no")
    # With nothing to compare, the link stays closed.
    lead.follow("Make the link").press("Save", **CROWD).press("Open the link")
    lead.get("/studies/s/design/survey/").press("Save", **SURVEY)
    drafting = {"model": "d", "guideline": "Be brief.", "per_source": 3, "rounds": 1}
    lead.get("/studies/s/drafting/settings/").press("Save", endpoint=endpoint.pk, **drafting)
    judge = {"model": "j", "instructions": "Be strict.", "criteria": ["tact"], "margin": 0.1}
    judge |= {"omit": ["max_tokens"], "min": 0, "max": 1, "better": "lower"}
    at_design(lead).follow("Add a judge").press("Save", name="j", parameters='{"k": 1}', **judge)
    lead.follow("Overview").press("Pause")

    file = at_design(lead).follow("Download the study file").content.decode()
    system = {"model": "m", "aliases": ["Aria", "Ari"], "omit": ["temperature"], **ADDRESS}
    expected = GENERAL | {
        "paused": True,
        "criteria": {"tact": CRITERION | {"labels": {"0": "Rude", "3": "=Kind"}}},
        "systems": {"gpt-4.1": system | {"parameters": {"top_p": 0.9}}, "app": {}},
        "setups": {"warm": SETUP | {"instructions": ["One", "Two\nlines"]}},
        "judges": {"j": judge | {"parameters": {"k": 1}}},
        "pairwise": PAIRWISE,
        "reader": {"model": "r", **ADDRESS},
        "survey": SURVEY,
        "crowd": CROWD | {"open": False},
        "background": {"age": {"question": "Age?", "levels": ["y", "o"], "labels": {"y": "Young"}}},
        "drafting": drafting | ADDRESS,
    }
    assert tomllib.loads(file) == expected
    # A key that is added to the study file needs a field, and a place in this test.
    shown = {"show_tags", "show_thinking", "headings", "plain_text"}  # See test_showing.py.
    asked = {"stopping"}  # See test_question_page.py.
    assert {*expected, *shown, *asked, "closed"} == StudyFile.model_fields.keys()
    for name, section in SECTIONS.items():
        if name in asked:
            continue
        given = expected[name]
        if name in NAMED_SECTIONS:
            given = next(iter(given.values()))
        # The other keys of a criterion are in test_criterion_forms.py.
        others = tomllib.loads(EVERY_TYPE)["criteria"].values() if name == "criteria" else ()
        # A judge with a scale of its own has no endpoint. See test_judge_form.py.
        others = [ADDRESS] if name == "judges" else others
        assert set(given).union(*others) == section.model_fields.keys()
    design(file, "again")
    assert design_of(Study.objects.get(slug="again")) == current()


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from('"\\\r\n')))
def test_any_text_survives_the_study_file(text):
    design("")
    study = Study.objects.get(slug="s")
    change_design(study, {"guidelines": text, "setups": {"x": {"instructions": [text]}}}, by="t")
    written = tomllib.loads(write_study_file(study).decode())
    assert written.get("guidelines", "") == written["setups"]["x"]["instructions"][0]
    assert written.get("guidelines", "") == study.guidelines


def test_a_value_can_be_unset_again(lead):
    design("[setups.open]\ntemperature = 0.7\n[pairwise]\npairs_per_unit = 2")
    at_design(lead).follow("open").press("Save", temperature="")
    lead.follow("Change").press("Save", pairs_per_unit="")
    assert current()["setups"]["open"]["temperature"] is None
    assert current()["pairwise"]["pairs_per_unit"] is None


def test_an_old_page_does_not_undo_what_was_changed_meanwhile(lead):
    at_design(lead)
    design("mask_names = false\nassessors_per_unit = 5")
    lead.press("Save", title="New")
    assert [current()[k] for k in ("title", "mask_names", "assessors_per_unit")] == [
        "New",
        False,
        5,
    ]


def test_a_mistake_is_shown_at_its_field_and_the_rest_is_kept(lead):
    at_design(lead).follow("Add a criterion").press("Save", name="tact", labels="9 = Kind")
    assert lead.all(".error") == ["9 is not on the scale."]
    assert lead.page.select_one("[name=name]")["value"] == "tact"
    assert list(current()["criteria"]) == ["quality"]


def test_a_rated_scale_keeps_its_ends_and_asks_about_new_labels(lead):
    design('[criteria.tact]\nlabels = { 1 = "Rude" }')
    add_answers(1, "a")
    Visitor("kim").finish_all()
    at_design(lead).follow("tact").press("Save", max=7)
    assert "no longer be changed" in lead.text
    lead.press("Save", labels="1 = Kind")
    assert "If the meaning stays the same, reword it." in lead.text
    tact = current()["criteria"]["tact"]
    assert (tact["max"], tact["labels"]) == (5, {"1": "Rude"})
    at_design(lead)
    assert "so it stays" in lead.follow("tact").press("Remove").text


def test_only_an_admin_can_point_a_system_at_a_new_address(lead):
    Endpoint.objects.create(**ADDRESS)

    def apply(browser, key_env):
        file = f'[systems.a]\nbase_url = "{ADDRESS["base_url"]}"\nkey_env = "{key_env}"'
        return at_design(browser).press("Apply", file=upload("study.toml", file)).text

    assert "Ask an admin" in apply(lead, "DATABASE_URL")
    assert (Endpoint.objects.count(), System.objects.count()) == (1, 0)
    assert "New systems" in apply(lead, "LLM_KEY")
    apply(Browser(make_user("root", admin=True)), "OTHER_KEY")
    assert System.objects.get().endpoint.key_env == "OTHER_KEY"


def test_an_admin_registers_an_endpoint_from_a_preset_and_tests_it(endpoint, monkeypatch):
    monkeypatch.delenv("UPSTAGE_API_KEY", raising=False)
    admin = Browser(make_user("root", admin=True)).get("/endpoints/", preset="Upstage Solar")
    assert "not hold a key" in admin.press("Register", key_env="sk-secret").text
    admin.press("Register", key_env="UPSTAGE_API_KEY", base_url=endpoint.url)
    assert "has no variable UPSTAGE_API_KEY" in admin.text

    monkeypatch.setenv("UPSTAGE_API_KEY", "the-secret-key")
    endpoint.reply = lambda request: (503, {"error": {"message": "busy, the-secret-key"}})
    assert "HTTP 503: busy, [key]" in admin.press("Make a test call", model="m").text
    endpoint.reply = lambda request: completion("OK")
    assert "It works" in admin.press("Make a test call").text
    assert [request.body["model"] for request in endpoint.requests] == ["m", "m"]
    admin.press("Delete")
    assert not Endpoint.objects.exists()
