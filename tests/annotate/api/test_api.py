import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command
from django.test import Client

from annotate.api import studies
from evaluation.models import Endpoint, Study
from evaluation.reports.export import RAW, RESULTS
from tests.support.desk import Visitor
from tests.support.studies import design, export, exported, make_study
from tests.support.workbench import api_client, make_user, routes, upload

pytestmark = pytest.mark.django_db

STUDY = "/api/v1/studies/s/"
JSON = "application/json"


@pytest.fixture
def api():
    make_study(units=3)
    return api_client(make_user("mina", "s"))


def test_a_design_goes_in_and_out_as_json_and_as_toml(api):
    toml = "[setups.open]\ntemperature = 0.7"
    assert api.patch(f"{STUDY}design/", toml, "application/toml").status_code == 200
    values = api.get(f"{STUDY}design/").json()
    assert values["setups"]["open"]["temperature"] == 0.7
    values["setups"]["open"]["temperature"] = None
    assert api.patch(f"{STUDY}design/", values, JSON).json()["lines"] == [
        "Set setups.open: temperature"
    ]
    assert b"temperature" not in api.get(f"{STUDY}design.toml").getvalue()


def test_only_an_admin_names_a_new_endpoint(api):
    values = {"systems": {"a": {"base_url": "http://llm.example/v1", "key_env": "SECRET"}}}
    assert "Ask an admin" in api.patch(f"{STUDY}design/", values, JSON).json()["error"]["message"]
    assert not Endpoint.objects.exists()
    api_client(make_user("root", admin=True)).patch(f"{STUDY}design/", values, JSON)
    assert api.get("/api/v1/endpoints/").json()["results"][0]["key_env"] == "SECRET"


def test_a_load_takes_the_commands_options(api):
    def send(**options):
        file = upload("u.txt", "n;ask\n9;왜 그런가".encode("cp949"))
        fields = {"file": file, "column": ["id=n", "question=ask"], "encoding": "cp949"}
        return api.post(f"{STUDY}tables/units/", fields | options).json()

    added = {"units": {"added": 1, "changed": 0, "unchanged": 0}}
    assert (send(dry_run=True)["tallies"], len(export("units"))) == (added, 3)
    assert send(dryrun=True)["error"]["problems"][0]["column"] == "dryrun"
    assert (send()["tallies"], export("units")[3]["question"]) == (added, "왜 그런가")


def test_a_refused_load_offers_the_fields_that_answer_it(api):
    def send(**fields):
        file = upload("r.csv", "unit,system,Kim,Lee\n1,a,5,1")
        return api.post(f"{STUDY}tables/ratings/", {"file": file} | fields).json()

    error = send()["error"]
    people, criteria = (offer["fields"] for offer in error["questions"][0]["offers"])
    assert people == {"column": ["assessor_ratings=Kim", "assessor_ratings=Lee"]}
    assert error["hint"].endswith(
        'column "assessor_ratings=Lee", or whose NAME if they are criteria'
    )
    assert send(**criteria)["error"]["questions"][0]["offers"][0]["fields"] == {"whose": None}
    assert send(**people)["tallies"]["ratings"]["added"] == 2


def test_every_table_is_paged_and_downloads(api):
    Visitor("kim").finish_all()
    listed = {row["name"] for row in api.get(f"{STUDY}tables/").json()["results"]}
    for table in (*RESULTS, *RAW):
        rows, page = [], {"next": f"{STUDY}tables/{table}/?limit=4"}
        while page["next"]:
            page = api.get(page["next"]).json()
            rows += page["results"]
        assert (rows, page["count"]) == (export(table), len(rows))
        assert (table in listed) == bool(rows)
        file = api.get(f"{STUDY}tables/{table}.csv", headers={"Accept": "text/csv"})
        assert file.getvalue() == exported(table, "csv")
    assert b"<h1" in api.get(f"{STUDY}report.html").getvalue()


def test_a_study_is_copied_trimmed_and_deleted(api):
    api.post(f"{STUDY}copy/", {"slug": "two", "answers": True}, JSON)
    api.post("/api/v1/studies/two/removals/", {"kind": "system", "name": "b"}, JSON)
    state = api.get("/api/v1/studies/two/").json()
    assert [(row["name"], row["answers"]) for row in state["systems"]] == [("a", 3)]
    assert api.delete("/api/v1/studies/two/").status_code == 400
    assert api.delete("/api/v1/studies/two/?confirm=two").status_code == 204
    assert Study.objects.get().slug == "s"


def test_a_run_is_planned_started_stopped_and_resumed(api, endpoint):
    design(f'[systems.c]\nbase_url = "{endpoint.url}"')
    plan = api.get(f"{STUDY}plan/?systems=c&limit=2").json()
    assert (plan["by_system"], plan["first"]["messages"][0]["content"]) == ({"c": 2}, "question 1")
    run = api.post(f"{STUDY}runs/", {"limit": 2}, JSON).json()
    assert api.post(f"{STUDY}runs/{run['id']}/stop/").json()["state"] == "stopped"
    assert api.post(f"{STUDY}runs/{run['id']}/resume/").json()["total"] == 2
    runs = api.get(f"{STUDY}runs/").json()["results"]
    assert [run["state"] for run in runs] == ["queued", "stopped"]


def test_every_error_has_one_shape(api, monkeypatch):
    api.raise_request_exception = False
    monkeypatch.setattr(studies, "check_readiness", None)
    responses = [
        (401, Client().get(STUDY)),
        (404, api.get("/api/v1/studies/nobody/")),
        (404, api.get("/api/v1/studies/%00/")),
        (404, api.post("/api/v1/nothing")),
        (404, api.get(f"{STUDY}tables/nothing/")),
        (405, api.put(STUDY)),
        (405, api.post(f"{STUDY}tables/scores/")),
        (415, api.post("/api/v1/studies/", "x", "text/plain")),
        (400, api.post("/api/v1/studies/", "{", JSON)),
        (400, api.post("/api/v1/studies/", "[" * 100_000, JSON)),
        (400, api.post("/api/v1/studies/", {"slug": "s"}, JSON)),
        (400, api.post("/api/v1/studies/", '{"slug": "x", "\\ud800": 1}', JSON)),
        (400, api.patch(f"{STUDY}design/", {"title": None}, JSON)),
        (400, api.patch(f"{STUDY}design/", '{"guidelines": "\\ud800"}', JSON)),
        (400, api.patch(f"{STUDY}design/", [], JSON)),
        (400, api.post(f"{STUDY}invitations/", {"names": ["kim", {}]}, JSON)),
        (
            400,
            api.post(f"{STUDY}tables/units/?dry_run=1", {"file": upload("u.csv", "question\nq")}),
        ),
        (400, api.get(f"{STUDY}tables/answers/?sistem=a")),
        (500, api.get(f"{STUDY}check/")),
    ]
    for status, response in responses:
        assert response.status_code == status, response.content
        assert response.json()["error"].keys() == {"code", "message", "problems"}


def test_a_bad_file_gets_every_problem(api):
    sent = {"file": upload("r.csv", "unit,system,assessor,value\n" + "1,a,kim,9\n" * 30)}
    sent["scale"] = "1-5"
    problems = api.post(f"{STUDY}tables/ratings/", sent).json()["error"]["problems"]
    assert [(p["place"], p["column"]) for p in problems] == [
        (f"row {n}", "value") for n in range(2, 32)
    ]


def test_the_schema_is_valid_covers_every_route_and_its_page_is_local(api, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    described = Client().get("/api/v1/schema/").json()["paths"]
    served = [route for route in routes() if route.startswith("api/v1/") and "schema" not in route]
    assert len(described) == len([route for route in served if route != "api/v1/"])

    page = BeautifulSoup(Client().get("/api/v1/").content, "html.parser")
    sources = [tag.get("src") or tag["href"] for tag in page.select("[src], link[href]")]
    assert {Client().get(source).status_code for source in sources} == {200}
    assert all(source.startswith("/") for source in sources)
