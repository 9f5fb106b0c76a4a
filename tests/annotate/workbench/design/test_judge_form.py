"""Adding, editing and removing a judge by page and by API, and the overview of a study with one."""

import pytest

from evaluation.models import Endpoint, Judge
from evaluation.studies.design.current_design import design_of
from tests.support.desk import Visitor
from tests.support.judge_rows import give_values, judge
from tests.support.studies import design, load_ratings, make_study
from tests.support.workbench import Browser, api_client, make_user

pytestmark = pytest.mark.django_db

URL = "http://judge.example/v1"


def form(lead):
    return lead.get(f"/studies/s/design/judges/{judge().pk}/")


def test_a_lead_adds_one_from_the_design_page(lead):
    design("[criteria.wit]\n[pairwise]")
    endpoint = Endpoint.objects.create(name="Local", base_url=URL)
    lead.get("/studies/s/design/").follow("Add a judge")
    asked = {"criteria": ["wit", "preference"], "margin": "0.15", "instructions": "Be\r\nstrict."}
    lead.press("Save", name="j", endpoint=endpoint.pk, model="gpt", **asked)
    stored = design_of(judge().study)["judges"]["j"]
    assert stored.items() >= {"base_url": URL, "model": "gpt", "margin": 0.15}.items()
    assert (stored["criteria"], stored["instructions"]) == (asked["criteria"], "Be\nstrict.")
    lead.get("/studies/s/design/judges/new/").press("Save", name="j")
    assert "has one with this name already" in lead.text


def test_a_metrics_scale_is_checked_at_its_field_and_can_be_cleared(lead):
    design("[judges.j]\nmargin = 0.05")
    assert "since a scale of its own has two ends" in form(lead).press("Save", min="0").text
    lead.press("Save", max="0.5", better="lower")
    assert (judge().min, judge().max, judge().better, judge().margin) == (0, 0.5, "lower", 0.05)
    form(lead).press("Save", min="", max="", better="")
    assert (judge().min, judge().max, judge().better) == (None, None, "")


def test_the_form_and_the_log_tell_of_versions(lead):
    make_study(f'[judges.j]\nbase_url = "{URL}"')
    give_values()
    assert "make a new version" in form(lead).text
    assert "is now version 2" in lead.press("Save", instructions="Be kind.").text
    assert "This is version 2" in form(lead).text
    assert "A changed one is tested only on the half" in lead.get("/studies/s/activity/").text


def test_an_old_page_undoes_nothing(lead):
    design("[judges.j]")
    form(lead)
    design('[judges.j]\ninstructions = "Newer."')
    assert "Someone changed this" in lead.press("Save", instructions="Older.").text
    assert judge().instructions == "Newer."


def test_removing_asks_about_values_that_came_since_the_page_opened(lead):
    make_study("[judges.j]")
    form(lead)
    give_values()
    assert "has values (4)" in lead.press("Remove").text
    assert "go with it (4)" in lead.text
    assert "Its values: 4" in lead.press("Remove").text
    assert not Judge.objects.exists()


def test_an_endpoint_that_a_judge_uses_stays():
    design(f'[judges.j]\nbase_url = "{URL}"')
    admin, path = Browser(make_user("root", admin=True)), f"/endpoints/{judge().endpoint_id}/"
    assert "1 judge uses it." in admin.client.post(path, {"action": "delete"}).text


def test_the_api():
    make_study()
    api, path = api_client(make_user("mina", "s")), "/api/v1/studies/s/"

    def send(method, route, body):
        return getattr(api, method)(path + route, body, content_type="application/json")

    assert "Ask an admin" in send("patch", "design/", {"judges": {"j": {"base_url": URL}}}).text
    send("patch", "design/", {"judges": {"j": {"min": 0, "max": 10}}})
    stored = api.get(f"{path}design/").json()
    assert stored["judges"]["j"]["max"] == 10
    assert send("patch", "design/", stored).status_code == 200
    give_values()
    removal = {"kind": "judge", "name": "j"}
    assert send("post", "removals/", removal).status_code == 400
    assert send("post", "removals/", removal | {"with_judgments": True}).status_code == 200
    assert not Judge.objects.exists()


def test_the_overview_counts_no_value_as_a_judgment(lead):
    make_study("[judges.j]")
    give_values()
    assert "their scores are untested" in lead.get("/studies/s/").all(".finding")[0]
    assert lead.all("[aria-current=step] .primary") == ["See the results"]
    Visitor("kim")
    assert "needs 2 more assessors" in lead.get("/studies/s/").all(".finding")[0]
    load_ratings("unit,system,assessor,value\n1,a,kim,2")
    assert "1 judgment " in lead.get("/studies/s/").text
    assert lead.all("[aria-current=step] h2") == ["Assessors"]
    assert "Can I trust it?" in lead.text
