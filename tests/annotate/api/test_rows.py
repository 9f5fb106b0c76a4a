import json

import pandas as pd
import pytest

from evaluation.models import Activity
from evaluation.tables import limits
from tests.support.studies import design, export
from tests.support.workbench import api_client, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def post():
    design("")
    api = api_client(make_user("mina", "s"))

    def post(table, body, status=200):
        response = api.post(f"/api/v1/studies/s/tables/{table}/", body, "application/json")
        assert response.status_code == status, response.content
        return response.json()

    return post


def problems(reply):
    return [(p["place"], p["column"], p["cause"]) for p in reply["error"]["problems"]]


@pytest.mark.parametrize(
    "send",
    [
        lambda frame: json.dumps(frame.to_dict("records")),
        lambda frame: json.dumps({"rows": frame.to_dict("records")}, indent=1),
        lambda frame: frame.to_json(orient="records"),
        lambda frame: json.dumps(frame.to_json(orient="records")),
        lambda frame: json.dumps({"dry_run": False, "rows": frame.to_json(orient="records")}),
    ],
)
def test_a_data_frame_loads_however_it_is_sent(post, send):
    units = {
        "id": [1, 2, 3],
        "question": ["왜?", 'Say "rows": [', "NaN"],
        "category": ["irony", None, float("nan")],
        "follows": [None, 1, None],
        "options": [None, None, ["x", "y"]],
        "correct": [None, None, 2],
    }
    post("units", send(pd.DataFrame(units)))
    columns = ("id", "question", "category", "follows", "option_2", "correct")
    assert [[row[name] for name in columns] for row in export("units")] == [
        ["1", "왜?", "irony", "", "", None],
        ["2", 'Say "rows": [', "", "1", "", None],
        ["3", "NaN", "", "", "y", 2],
    ]
    answers = {"unit": [1.0, 3.0], "system": "a", "trial": [None, 2], "text": ["One.", "Three."]}
    post("answers", send(pd.DataFrame(answers)))
    assert [(row["unit"], row["trial"], row["text"]) for row in export("answers")] == [
        ("1", 1, "One."),
        ("3", 2, "Three."),
    ]


def test_numbers_stay_as_they_were_written(post):
    post("units", '{"rows": [{"id": 1.1, "question": "a"}, {"id": 1.10, "question": "b"}]}')
    assert [row["id"] for row in export("units")] == ["1.1", "1.10"]


def test_rows_are_asked_about_tried_and_logged_as_a_file_is(post):
    body = {"rows": [{"unit": 1, "question": "q", "text": "t"}]}
    [question] = post("answers", body, 400)["error"]["questions"]
    assert question["offers"][0]["fields"] == {"whose": None}
    body["whose"] = "a"
    assert post("answers", body | {"dry_run": True})["tallies"]["answers"]["added"] == 1
    assert problems(post("answers", body | {"dryrun": True}, 400))[0][1] == "dryrun"
    assert export("answers") == []
    post("answers", body)
    [line] = Activity.objects.filter(action=Activity.Action.LOAD)
    assert (line.by, line.subject, line.details["table"]) == ("mina", "rows.json", "answers")

    body = {"rows": [{"unit": 1, "system": "a", "Kim": 5, "Lee": 1.0}]}
    offer = post("ratings", body, 400)["error"]["questions"][0]["offers"][0]
    post("ratings", body | offer["fields"])
    assert [(r["assessor"], r["value"]) for r in export("ratings")] == [("Kim", 5), ("Lee", 1)]


def test_a_bad_row_is_named_with_its_cause(post):
    deep = json.loads("[" * 51 + "]" * 51)
    rows = [{"question": "q"}, 7, {"question": "q", "note": deep}, {"question": "\ud800"}]
    for sent in (rows, json.dumps(rows, ensure_ascii=False)):
        found = problems(post("units", json.dumps({"rows": sent}), 400))
        assert [problem[:2] for problem in found] == [
            ("row 2", ""),
            ("row 3", "note"),
            ("row 4", "question"),
        ]
        assert "more than 50 levels" in found[1][2]
    assert export("units") == []


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("[]", "no rows"),
        ("{}", "rows: This field is required"),
        ("null", "rows: This field may not be null"),
        ('{"rows": {"question": ["q"]}}', "Must be a list of objects"),
        ('{"rows": "results.cases"}', "Must be a list of objects"),
        ('{"question": {"0": "q"}}', "question: Unknown key"),
        ('{"rows": [{"question": "q"}], "rows": []}', 'the key "rows" twice'),
        ('{"rows": [{"question": "q", "question": "r"}]}', 'the key "question" twice'),
        ('[{"question": "q"},\n{"question"', "line 2: not valid JSON"),
        ('{"question": "q"}\n{"question": "r"}', "not JSON in UTF-8: Extra data: line 2"),
        ('[{"question": "왜"}]'.encode("cp949"), "not JSON in UTF-8"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep list"),
        pytest.param('{"rows": ' + "[" * 100_000, "nested too deeply", id="deep object"),
    ],
)
def test_a_body_that_is_no_list_of_rows_is_refused(post, body, words):
    assert words in post("units", body, 400)["error"]["message"]


def test_the_limits_are_a_files(post, monkeypatch):
    rows = [{"id": n, "question": f"{n}" * 10**6} for n in range(3)]
    assert post("units", {"rows": rows, "dry_run": True})["tallies"]["units"]["added"] == 3
    monkeypatch.setattr(limits, "ROWS", 2)
    assert "more than 2 rows" in post("units", rows, 400)["error"]["message"]
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    assert post("units", rows, 413)["error"]["code"] == "too_large"
