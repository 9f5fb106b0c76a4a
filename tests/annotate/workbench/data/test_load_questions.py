"""Each question of a load can be answered on the page, by command and by the API."""

import json

import pytest
from django.core.management import CommandError, call_command

from evaluation.models import Answer, Criterion, Rating
from tests.support.studies import export, load, make_study
from tests.support.workbench import api_client, make_user, upload

pytestmark = pytest.mark.django_db

RATINGS = "unit,system,judge,tact,correct\n1,a,Kim,3,1\n2,a,Kim,2,1"
CHAT = json.dumps(
    {"id": 1, "model": "m", "reply": [{"role": "assistant", "content": "<b>Yes</b>"}]}
)


def scores():
    return {row["measure"]: row["score"] for row in export("scores", system="a")}


def preview(lead, table, name, content):
    make_study()
    return lead.get("/studies/s/upload/").press("Show", table=table, file=upload(name, content))


def test_the_preview_asks_and_keeps_each_answer_until_the_load(lead):
    preview(lead, "ratings", "r.csv", RATINGS)
    assert "has 3 questions" in lead.text
    assert "problem" not in lead.text
    lead.press("They are people").press("From 0 to 1")
    assert "Load the file" not in lead.text
    lead.press("Update", scale=["1-5", "0-1"]).press("Load")
    assert scores() == {"tact": 37.5, "correct": 100}


@pytest.mark.parametrize(
    ("button", "text"),
    [
        ("reply.0.content", "<b>Yes</b>"),
        ("Keep lists", '[{"role": "assistant", "content": "<b>Yes</b>"}]'),
    ],
)
def test_the_preview_offers_the_texts_within_a_list(lead, button, text):
    preview(lead, "answers", "a.jsonl", CHAT)
    assert lead.all(".load-question li span")[0] == "<b>Yes</b>"
    lead.press(button).press("Load")
    assert Answer.objects.get(system__name="m").text == text


def test_the_ends_of_loaded_ratings_can_be_corrected_in_the_form(lead):
    make_study()
    load("ratings", "unit,system,assessor,tact\n1,a,Kim,3", scales=["1-5"])
    lead.get("/studies/s/design/").follow("tact").press("Save", max="2")
    assert "off the scale" in lead.text
    lead.press("Save", max="3")
    assert (Criterion.objects.get().max, scores()) == (3, {"tact": 100})


def test_the_command_names_the_flags_that_answer(tmp_path):
    make_study()
    (file := tmp_path / "r.csv").write_text(RATINGS)
    with pytest.raises(CommandError, match=r'Try: --column "assessor=judge".*\nAnd: --scale'):
        call_command("load", "s", "ratings", file)
    flags = ["--column", "assessor=judge", "--scale", "1-3", "--scale", "correct=0-1"]
    call_command("load", "s", "ratings", file, *flags)
    assert scores() == {"tact": 75, "correct": 100}
    (file := tmp_path / "a.jsonl").write_text(CHAT)
    call_command("load", "s", "answers", file, "--keep-json")
    assert Answer.objects.get(system__name="m").text.startswith("[{")


def test_the_api_takes_the_same_answers():
    make_study()
    client, path = api_client(make_user("mina", "s")), "/api/v1/studies/s/tables/%s/"
    assert client.post(path % "ratings", {"file": upload("r.csv", RATINGS)}).status_code == 400
    assert not Rating.objects.exists()
    answers = {"column": "assessor=judge", "scale": ["tact=1-3", "correct=0-1"]}
    client.post(path % "ratings", {"file": upload("r.csv", RATINGS), **answers})
    assert scores() == {"tact": 75, "correct": 100}
    for keep_json, status in ((False, 400), (True, 200)):
        sent = {"file": upload("a.jsonl", CHAT), "keep_json": keep_json}
        assert client.post(path % "answers", sent).status_code == status


@pytest.mark.parametrize(
    ("cells", "button", "stored"), [("1 0", "Yes or no", "no"), ("4 2.5", "From 1 to 5 in", 2.5)]
)
def test_the_preview_offers_yes_or_no_and_steps(lead, cells, button, stored):
    file = "unit,system,assessor,value\n1,a,Kim,{}\n2,a,Kim,{}".format(*cells.split())
    preview(lead, "ratings", "r.csv", file).press(button).press("Load")
    assert export("ratings")[1]["value"] == stored


@pytest.mark.parametrize(
    ("table", "file"),
    [
        ("rubrics", "unit,text,points\n1,answer,2"),
        ("spans", "unit,system,assessor,start,end,severity\n1,a,Kim,0,6,minor"),
    ],
)
def test_rubrics_and_spans_load_on_the_page_and_by_the_api(lead, table, file):
    preview(lead, table, "t.csv", file).press("Load")
    api, address = api_client(make_user("jo", "s")), f"/api/v1/studies/s/tables/{table}/"
    assert api.post(address, {"file": upload("t.csv", file)}).json()["tallies"][table]["unchanged"]
    assert [row["text"] for row in api.get(address).json()["results"]] == ["answer"]


@pytest.mark.parametrize("way", ["page", "command", "api"])
def test_unlisted_answers_can_be_taken_as_free_of_errors(lead, tmp_path, way):
    errors = "unit,system,assessor,start,end,severity\n1,a,Kim,0,2,major\n2,b,Kim,0,2,major"
    if way == "page":
        preview(lead, "spans", "e.csv", errors).press("They have no errors").press("Load")
    elif way == "command":
        make_study()
        (file := tmp_path / "e.csv").write_text(errors)
        call_command("load", "s", "spans", file, "--unlisted", "clean")
    else:
        make_study()
        sent = {"file": upload("e.csv", errors), "unlisted": "clean"}
        api_client(make_user("jun", "s")).post("/api/v1/studies/s/tables/spans/", sent)
    assert scores() == {"errors": 2.5}
