import tracemalloc

import pytest

from annotate.api.narrowing import narrow
from evaluation.tables.table import Table
from tests.support.studies import design, load, load_ratings, make_study, read_csv
from tests.support.workbench import api_client, make_user

TABLES = "/api/v1/studies/s/tables/"


@pytest.fixture
def api(db):
    make_study(units=3, systems="abc")
    return api_client(make_user("mina", "s"))


def column(api, address, name):
    return [row[name] for row in api.get(TABLES + address).json()["results"]]


def test_pages_and_files_hold_the_same_narrowed_rows(api):
    query = "system=a&system=c&unit=2&unit=3&trial=1&explanation="
    texts, page = [], {"next": f"{TABLES}answers/?{query}&limit=3"}
    while page["next"]:
        page = api.get(page["next"]).json()
        texts.append([row["text"] for row in page["results"]])
        assert page["count"] == 4
    assert texts == [["answer 2 a", "answer 2 c", "answer 3 a"], ["answer 3 c"]]
    file = api.get(f"{TABLES}answers.csv?{query}").getvalue().decode("utf-8-sig")
    assert [row["text"] for row in read_csv(file)] == [*texts[0], *texts[1]]
    assert api.get(f"{TABLES}answers.md?{query}").getvalue().count(b"| answer ") == 4
    assert api.get(f"{TABLES}answers/?system=nobody").json()["count"] == 0


def test_a_narrowed_result_keeps_its_figures_and_on_paper_its_pseudonyms(api):
    rows = (
        f"{n},{s},{who},{n + 1}" for n in (1, 2, 3) for s in "ab" for who in ("Kimberly", "Lee")
    )
    load_ratings("unit,system,assessor,value\n" + "\n".join(rows))
    assert column(api, "unit_scores/?system=b&score=25&score=75.0", "unit") == ["1", "3"]
    assert b"Kimberly" in api.get(f"{TABLES}assessor_pairs.csv?measure=quality").getvalue()
    paper = api.get(f"{TABLES}assessor_pairs.md?measure=quality").getvalue()
    assert (b"| quality " in paper, b"Kimberly" in paper) == (True, False)


@pytest.mark.parametrize("address", ["answers/", "answers.csv", "answers.tex"])
def test_an_unknown_column_is_refused_with_the_known_ones(api, address):
    response = api.get(f"{TABLES}{address}?model_name=a")
    [problem] = response.json()["error"]["problems"]
    assert (response.status_code, problem["column"]) == (400, "model_name")
    assert 'It has "unit", "system", "setup"' in problem["cause"]


def test_a_column_that_is_named_like_a_parameter_takes_a_prefix(api):
    load("units", "id,question,limit,page,format,split\n8,q8,1,2,csv,dev\n9,q9,2,2,csv,dev")
    assert column(api, "units/?page=2&format=csv&split=dev&limit=1", "id") == ["8"]
    assert column(api, "units/?column.limit=2&column.page=2", "id") == ["9"]
    assert api.get(f"{TABLES}units.csv?limit=1").status_code == 400
    assert set(column(api, "activity/?column.by=mina&action=export", "subject")) == {"units.json"}


def test_prompts_are_still_made_for_the_systems_named(api):
    design('[systems.d]\nbase_url = "http://llm.example/v1"\n[systems.e]')
    assert column(api, "prompts/?unit=1", "system") == ["e"]
    assert column(api, "prompts/?unit=1&system=d", "system") == ["d"]
    assert api.get(f"{TABLES}prompts.csv?system=nobody").status_code == 400


CELLS = [None, "", [], 0, 1, 7.0, 0.25, True, False, "7", "7.0", "007", "1.10", "True", "no", ["a"]]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("", [None, "", []]),
        ("null", [None]),
        ("7", [7.0, "7", "7.0"]),
        ("7.0", [7.0, "7", "7.0"]),
        ("007", [7.0, "007"]),
        ("1.1", []),
        (".25", [0.25]),
        ("0", [0, False]),
        ("true", [True, "True"]),
        ("False", [False, "no"]),
        ('["a"]', [["a"]]),
    ],
)
def test_a_value_matches_as_it_is_typed(typed, found):
    table = narrow(Table(["x"], [[cell] for cell in CELLS]), {"x": [typed]})
    assert repr([cell for [cell] in table.rows]) == repr(found)


def test_rows_that_are_left_out_are_not_kept():
    rows = ([n, f"{n:01000}"] for n in range(10_000))
    tracemalloc.start()
    kept = [n for n, _text in narrow(Table(["n", "text"], rows), {"n": ["9999"]}).rows]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (kept, peak < 10**6) == ([9999], True)
