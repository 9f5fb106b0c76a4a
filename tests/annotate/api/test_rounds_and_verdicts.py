import pytest

from evaluation.models import Activity, Study
from tests.support.desk import Visitor, link_for
from tests.support.studies import design, export, make_study
from tests.support.workbench import api_client, make_user

pytestmark = pytest.mark.django_db

STUDIES, JSON = "/api/v1/studies/", "application/json"
PLAN = 'assessors_per_unit = 1\n[stopping]\nbaseline = "a"\nmargin = 5'


def lead_of(*args, **options):
    make_study(*args, **options)
    return api_client(make_user("mina", "s"))


def get(api, route):
    response = api.get(f"{STUDIES}s/{route}")
    assert response.status_code == 200, response.content
    return response.json()


def patch(api, values):
    return api.patch(f"{STUDIES}s/design/", values, JSON).status_code


def test_a_round_is_started_once_and_listed_for_those_who_lead_it():
    api = lead_of(PLAN, systems="abc")
    order = {"slug": "two", "keep": ["c"], "baseline": "b", "title": "Week 2"}
    assert api.post(f"{STUDIES}s/rounds/", order | {"keep": ["z"]}, JSON).status_code == 400
    started = api.post(f"{STUDIES}s/rounds/", order, JSON)
    assert (started.status_code, started.json()["title"]) == (201, "Week 2")
    assert api.post(f"{STUDIES}s/rounds/", order, JSON).status_code == 400
    assert {row["system"] for row in export("answers", "two")} == {"b", "c"}
    assert api.get(f"{STUDIES}two/verdict/").json()["baseline"] == "b"
    assert Activity.objects.get(action=Activity.Action.ROUND).by == "mina"

    def seen(client):
        listed = client.get(f"{STUDIES}two/rounds/").json()["results"]
        rows = client.get(f"{STUDIES}two/tables/rounds/").json()["results"]
        assert client.get(f"{STUDIES}two/tables/rounds.json?round=s").getvalue().count(b'"s"') == (
            len(listed) - 1
        )
        return [(row["slug"], row["previous"]) for row in listed], [row["round"] for row in rows]

    assert seen(api) == ([("two", "s"), ("s", None)], ["s", "two"])
    assert seen(api_client(make_user("joon", "two"))) == ([("two", None)], ["two"])


def test_the_verdict_has_one_shape_before_any_look():
    api = lead_of(units=34)
    none = get(api, "verdict/")
    assert (none["state"], none["systems"], none["question"]) == ("no_plan", {}, None)
    design(PLAN)
    link_for("kim")
    waiting = get(api, "verdict/")
    assert waiting.keys() == none.keys()
    assert (waiting["state"], waiting["systems"]) == ("open", {"a": "baseline", "b": "open"})
    assert (waiting["pairs"], waiting["looks_taken"], waiting["next_look_units"]) == ([], 0, 21)
    design("closed = true")
    assert get(api, "verdict/")["state"] == "closed_early"
    design("closed = false\nunits_to_rate = 19")
    assert get(api, "verdict/")["state"] == "too_few_units"
    assert (patch(api, {"stopping": None}), get(api, "verdict/")) == (200, none)
    design(PLAN)
    assert api.post(f"{STUDIES}s/removals/", {"kind": "stopping"}, JSON).status_code == 200
    assert get(api, "verdict/") == none


def test_a_verdict_stands_when_the_lead_goes_on_and_progress_agrees_everywhere():
    def progress():
        [row], [shown] = get(api, "tables/progress/")["results"], get(api, "")["progress"]
        assert shown == row | {"left": row["remaining"]} == get(api, "verdict/")["progress"]
        return row["done"], row["remaining"], row["state"]

    api = lead_of(PLAN, units=34)
    Visitor("kim").finish_all(lambda text: 5 if text.endswith("a") else 2)
    verdict = get(api, "verdict/")
    assert (verdict["state"], verdict["systems"]["b"]) == ("answered", "worse")
    assert (verdict["ratings_used"], verdict["ratings_of_everything"]) == (42, 68)
    [pair] = verdict["pairs"]
    assert (pair["system_a"], pair["units"], pair["difference"]) == ("b", 21, -75)
    assert pair["ci_low"] < -75 < pair["ci_high"] < -5
    assert progress() == (21, 0, "finished")

    assert patch(api, {"stopping": None}) == 400
    assert patch(api, {"stopping": {"rate_everything": True}}) == 200
    after = get(api, "verdict/")
    assert (after["state"], after["pairs"], after["rate_everything"]) == ("answered", [pair], True)
    assert progress() == (21, 13, "under_way")


def test_a_choice_of_design_is_taken_by_sending_its_settings():
    api = lead_of("assessors_per_unit = 3", units=100)
    everything, _best, against = get(api, "design/choices/?baseline=b&margin=8")["results"]
    assert (everything["is_current"], against["question"]) == (True, "baseline")
    assert 0 < against["least_hours"] < against["most_hours"] < everything["typical_hours"]
    assert patch(api, against["settings"]) == 200
    verdict = get(api, "verdict/")
    assert (verdict["baseline"], verdict["margin"], Study.objects.get().overlap) == ("b", 8, 0.2)
    for query in ("baseline=z", "margin=0", "margin=nan", "margin=inf", "setup=z", "marjin=5"):
        assert api.get(f"{STUDIES}s/design/choices/?{query}").status_code == 400, query
