"""Every route, page and API alike, against everyone who might try it."""

import pytest
from django.test import Client

from evaluation.generation.background import start_run
from evaluation.loading.uploads import keep_upload
from evaluation.models import Answer, Study
from tests.support.desk import Visitor
from tests.support.studies import design, load, load_ratings, make_study
from tests.support.workbench import Browser, address, api_client, make_user, routes

pytestmark = pytest.mark.django_db

ADMIN, LEAD, LINKED = "admin", "lead", "lead with a link"
OTHER, ASSESSOR, STRANGER = "another study's lead", "assessor", "stranger"
OPEN_TO_ALL = ("join/", "", "link/", "welcome/", "sign-in/", "sign-out/", "language/", "desk/")


@pytest.fixture
def study():
    make_study(slug="other")
    make_study('title = "<i>t</i>"\n[pairwise]', systems=["<i>a", "<i>b"])
    design('[systems."<i>a"]\nbase_url = "http://127.0.0.1:9/v1"\n[setups.open]\ntrials = 2')
    design('[judges."<i>j"]\nmodel = "<i>"\ninstructions = "<i>"')
    load("units", [{"id": 1, "question": "question 1", "category": "<i>", "<i>tag": "<i>"}])
    load("units", [{"id": "<i>", "question": "<i>"}])
    load("answers", [{"unit": "<i>", "system": "<i>a", "text": "<i>"}])
    Answer.objects.update(documents=[{"title": "<i>", "text": "<i>"}])
    load_ratings([{"unit": 2, "system": "<i>a", "assessor": f"<i>{n}", "<i>c": n} for n in (1, 4)])
    found = Study.objects.get(slug="s")
    start_run(found, by="<i>")
    keep_upload(found, table="units", name="<i>.csv", data=b"question,<i>\n<i>,<i>")
    return found


@pytest.fixture
def users(study):
    return {
        ADMIN: make_user("root", admin=True),
        LEAD: make_user("mina", "s"),
        OTHER: make_user("jun", "other"),
    }


@pytest.fixture
def browsers(users):
    return {who: Browser(user).client for who, user in users.items()} | {
        LINKED: Visitor("sora", role="lead").client,
        ASSESSOR: Visitor("kim").client,
        STRANGER: Client(),
    }


def may_open(route):
    if route.startswith(("people/", "endpoints/", "backup/")):
        return {ADMIN}
    if route.startswith(("account/", "new-study/")):
        return {ADMIN, LEAD, OTHER}
    assert route.startswith("studies/"), "say who may open this route"
    return {ADMIN, LEAD} if route.endswith("/copy/") else {ADMIN, LEAD, LINKED}


def test_each_page_opens_for_its_own_people_alone(study, browsers):
    for route in routes():
        if route.startswith("api/") or "".join(route.partition("/")[:2]) in OPEN_TO_ALL:
            continue
        path = address(route, study)
        for who, client in browsers.items():
            if who in may_open(route):
                response = client.get(path)
                assert response.status_code in (200, 302, 405), (who, path)
                is_page = response["Content-Type"].startswith("text/html")
                assert not (is_page and b"<i>" in response.content), path
            else:
                statuses = {client.get(path).status_code, client.post(path).status_code}
                assert statuses - {405} == {404}, (who, path)


def test_a_form_with_nothing_in_it_breaks_nothing(study, browsers):
    for route in routes():
        for fields in ({}, dict.fromkeys(("action", "save", "name", "prompt", "table"), "\0")):
            if route != "sign-out/":
                path = address(route, study)
                assert browsers[ADMIN].post(path, fields).status_code < 500, path
                assert browsers[ADMIN].get(path, fields).status_code < 500, path


def test_a_lead_cannot_reach_anothers_rows_through_their_own_study(study, browsers, users):
    theirs = [route for route in routes() if "<int:" in route and "studies/" in route]
    assert theirs
    for route in theirs:
        path = address(route, study).replace("/s/", "/other/")
        client = api_client(users[OTHER]) if route.startswith("api/") else browsers[OTHER]
        assert {client.get(path).status_code, client.post(path).status_code} - {405} == {404}, path


def test_the_api_has_the_same_rules(study, users, browsers):
    link = Visitor("lee").link.split("/")[2]
    clients = {who: api_client(user) for who, user in users.items()} | {
        ASSESSOR: Client(headers={"Authorization": f"Bearer {link}"}),
        "a lead's cookies": browsers[LEAD],
        STRANGER: Client(),
    }
    for route in routes():
        if not route.startswith("api/v1/studies/<"):
            continue
        path = address(route, study)
        for who, client in clients.items():
            tries = (client.get, client.post, client.patch, client.delete)
            statuses = {send(path).status_code for send in tries} - {405}
            if who in (ADMIN, LEAD):
                assert statuses <= {200, 202, 400, 415}, (who, path)
            else:
                assert statuses == {404 if who == OTHER else 401}, (who, path)

    listed = {who: client.get("/api/v1/studies/").json() for who, client in clients.items()}
    slugs = {who: [s["slug"] for s in body.get("results", ())] for who, body in listed.items()}
    assert {who: found for who, found in slugs.items() if found} == {
        ADMIN: ["other", "s"],
        LEAD: ["s"],
        OTHER: ["other"],
    }


def test_a_desk_opens_for_its_assessor_alone(browsers):
    lee = Visitor("lee")
    assert lee.client.get(lee.path).status_code == 200
    assert {client.get(lee.path).status_code for client in browsers.values()} == {404}


def test_the_list_of_studies_holds_ones_own(users):
    shown = {who: Browser(user).get("/").all(".places a") for who, user in users.items()}
    assert shown == {ADMIN: ["<i>t</i>", "other"], LEAD: ["<i>t</i>"], OTHER: ["other"]}
