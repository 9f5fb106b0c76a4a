"""Renaming a system or a criterion, and replacing the default one, after work has begun."""

import json
import re

import pytest
from django.core.management import call_command

from evaluation.errors import InputError
from evaluation.generation.background import start_run
from evaluation.models import Answer, Item, Pair, Rating, Study
from evaluation.studies.renaming import rename
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, make_study
from tests.support.workbench import api_client, make_user

pytestmark = pytest.mark.django_db


def study():
    return Study.objects.get(slug="s")


def test_no_figure_and_no_shown_pair_changes_though_the_order_of_names_does():
    make_study("[pairwise]\npairs_per_unit = 2", units=6, systems="abc")
    cells = [(unit, place, name) for unit in range(1, 7) for place, name in enumerate("abc")]
    rows = [
        {"unit": unit, "system": name, "assessor": who, "value": 1 + (unit * place + len(who)) % 5}
        for unit, place, name in cells
        for who in ("kim", "park")
    ]
    load("ratings", rows)
    lee = Visitor("lee")
    lee.get(f"{lee.desk}compare/")
    for place in range(5):
        lee.finish_unit(lambda *pair, place=place: ("left", "right")[place % 2])
    shown = set(Item.objects.exclude(pair=None).values_list("pair", flat=True))

    def figures(name):
        tables = ("scores", "agreement", "ranking")
        rows = [json.dumps(row) for table in tables for row in export(table)]
        rows = [re.sub(r"-?\d+\.\d+(e-\d+)?", lambda n: f"{float(n[0]):z.9f}", r) for r in rows]
        return sorted(row.replace(f'"{name}"', '"it"') for row in rows)

    before = figures("a")
    call_command("rename", "s", "system", "a", "zeta-2")
    assert figures("zeta-2") == before
    assert len(shown) == 12
    assert lee.get(f"{lee.desk}compare/").texts
    assert set(Pair.objects.values_list("id", flat=True)) == shown


def test_a_generated_system_keeps_its_model_and_its_runs(twenty_calls, endpoint):
    run = start_run(study(), limit=1, by="mina")
    with pytest.raises(InputError, match="Stop the run first"):
        rename(study(), kind="system", name="a", to="Ours")
    study().runs.update(last_state="stopped", tallies=[{"system": "a", "answers": 0}])
    rename(study(), kind="system", name="a", to="Ours")
    run.refresh_from_db()
    assert (run.systems, run.tallies) == (["Ours"], [{"system": "Ours", "answers": 0}])
    call_command("generate", "s", "--limit", "1")
    assert endpoint.requests[0].body["model"] == "a"


@pytest.mark.parametrize(
    ("old", "text", "hidden", "shown"),
    [
        ("Nuri-7B", "I am Nuri, and I like tea.", "Nuri", "tea"),
        ("gpt-prod", "ChatGPT was asked this.", "ChatGPT", "asked"),
        ("base", "The base is wide. I am ChatGPT.", "ChatGPT", "The base is wide"),
    ],
)
def test_the_old_name_stays_masked_but_not_as_a_word(old, text, hidden, shown):
    rows = [{"unit": n, "question": "q", "system": old, "text": "The base."} for n in (1, 2)]
    load("answers", [rows[0] | {"text": text}, rows[1]])
    rename(study(), kind="system", name=old, to="B")
    texts = []
    kim = Visitor("kim")
    kim.finish_all(lambda said: texts.append(said) or 3)
    assert hidden not in " ".join(texts)
    assert shown in " ".join(texts)


def test_the_old_name_is_masked_in_answers_that_come_later():
    design("[systems.Nuribot]")
    rename(study(), kind="system", name="Nuribot", to="B")
    load("answers", [{"unit": 1, "question": "q", "system": "B", "text": "Nuribot likes tea."}])
    assert Visitor("kim").texts[0].split()[1:] == ["likes", "tea."]
    assert "Nuribot" not in Visitor("lee").html


def test_the_api_renames_and_refuses_a_name_that_is_taken():
    make_study()
    client = api_client(make_user("mina", "s"))

    def send(**body):
        return client.post("/api/v1/studies/s/renamings/", body, content_type="application/json")

    assert b"already" in send(kind="system", name="a", to="b").content
    assert b"has no system" in send(kind="system", name="x", to="y").content
    assert send(kind="system", name="a", to="c").status_code == 200
    assert [system.name for system in study().systems.all()] == ["c", "b"]


def test_a_criterion_keeps_its_ratings_its_waiting_entries_and_what_names_it(lead):
    make_study('[judges.j]\ncriteria = ["quality"]')
    Answer.objects.update(expected="quality=4|5")
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 2})
    lead.get("/studies/s/design/").follow("quality").press("Save", name="tact")
    assert kim.save({kim.fields[1]: 5}) == [""]
    assert [(row["criterion"]) for row in export("ratings")] == ["tact", "tact"]
    assert study().judges.get().criteria == ["tact"]
    assert {answer.expected for answer in Answer.objects.all()} == {"tact=4|5"}


def test_an_old_page_neither_undoes_a_renaming_nor_adds_a_system(lead):
    make_study()
    lead.get("/studies/s/systems/").follow("b")
    rename(study(), kind="system", name="b", to="c")
    lead.press("Save", model="m")
    assert list(study().systems.values_list("name", "model")) == [("a", ""), ("c", "m")]
    lead.follow("c").press("Save", name="d")
    assert lead.all("tbody th a") == ["a", "d"]


@pytest.fixture
def asked(lead):
    make_study()
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 1, kim.comments[0]: "odd"})
    kim.save({kim.fields[0]: 2})
    kim.finish_unit()
    lead.get("/studies/s/design/").follow("quality").follow("Replace it")
    lead.press("Save", name="tact", max=7)
    assert "quality, has ratings (2)" in lead.text
    assert (study().criteria.count(), Rating.objects.count()) == (1, 2)
    return kim


def test_replacing_the_default_criterion_asks_and_deals_the_units_again(lead, asked):
    lead.press("Replace it")
    assert list(study().criteria.values_list("name", "max")) == [("tact", 7)]
    assert Rating.objects.count() == 0
    assert Item.objects.filter(comment="odd").exists()
    asked.resume().finish_all(lambda text: 7)
    assert [row["value"] for row in export("ratings")] == [7] * 4


def test_both_can_be_kept_and_no_rating_goes_that_the_question_did_not_count(lead, asked):
    asked.finish_unit()
    assert "nothing was saved" in lead.press("Replace it").text
    lead.press("Save").press("Keep both")
    assert (study().criteria.count(), Rating.objects.count()) == (2, 4)


def test_only_the_default_criterion_goes_with_ratings_from_the_desk():
    make_study("[criteria.tact]")
    Visitor("kim").finish_unit()
    with pytest.raises(Exception, match="judged in the browser"):
        call_command("remove", "s", "criterion", "tact", "--with-trial-ratings")
    assert Rating.objects.count() == 2
