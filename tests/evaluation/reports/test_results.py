import pytest

from annotate.sample import sample_study
from evaluation.loading.load import load_table
from evaluation.loading.loaders import LOADERS
from evaluation.models import Study
from evaluation.reports.export import TABLES
from evaluation.reports.formatting import figure
from evaluation.reports.report import build_report
from evaluation.tables.writing import FORMATS
from tests.support.crowd import SURVEY_TABLES
from tests.support.desk import Visitor
from tests.support.installation import exports
from tests.support.studies import design, export, exported, load, make_study

pytestmark = pytest.mark.django_db


def test_ratings_are_averaged_by_answer_then_unit_then_category():
    answers = "1,q,x,a,1,t\n1,q,x,a,2,t\n2,r,x,a,1,t\n3,s,y,a,1,t\n"
    load("answers", "unit,question,category,system,trial,text\n" + answers)
    ratings = "1,a,1,k,5\n1,a,1,l,5\n1,a,1,m,2\n1,a,2,k,2\n2,a,1,k,5\n3,a,1,k,1\n"
    load("ratings", "unit,system,trial,assessor,value\n" + ratings)
    assert [(r["scope"], r["category"], r["score"], r["units"]) for r in export("scores")] == [
        ("category", "x", 75, 2),
        ("category", "y", 0, 1),
        ("overall", "", 50, 3),
        ("macro", "", 37.5, 3),
    ]


def test_setups_are_never_pooled():
    load("answers", "unit,question,system,setup,text\n1,q,a,one,x\n1,q,a,two,y\n")
    load("ratings", "unit,system,setup,assessor,value\n1,a,one,k,1\n1,a,two,k,5\n")
    assert [(row["setup"], row["score"]) for row in export("scores")] == [("one", 0), ("two", 100)]


def test_what_does_not_count_is_left_out_and_counted():
    make_study()
    load("units", "id,question,role\n2,question 2,practice\n")
    rows = "1,a,k,5,\n1,b,k,,cannot_judge\n2,a,k,1,\n"
    load("ratings", "unit,system,assessor,value,status\n" + rows)
    found = [(row["system"], row["score"], row["units"]) for row in export("scores")]
    assert found == [("a", 100, 1), ("b", None, 0)]
    assert export("scores", system="b")[0]["note"] == "No ratings."
    report = build_report(Study.objects.get())
    assert report.statements == [
        "Left out of every figure: judgments of practice, check or example units (1); "
        "“cannot judge” (1)."
    ]
    assert "Incomplete: answers with no rating: b (1)." in report.sections[0].parts[0].cautions


def test_answers_shown_once_are_one_item_but_loaded_ones_merge_only_by_item():
    content = "unit,question,system,text\n1,q,a,same\n1,q,b,same\n1,q,c,other\n"
    load("answers", content)
    for name in ("kim", "lee"):
        Visitor(name).finish_all(lambda text: len(text))
    assert {row["items"] for row in export("agreement")} == {2}

    load("answers", content, "copy")
    load("ratings", [row | {"item": ""} for row in export("ratings")], "copy")
    assert {row["items"] for row in export("agreement", "copy")} == {3}


def test_no_rating_is_dropped_when_only_some_assessors_saw_answers_as_one():
    make_study(units=1)
    load("ratings", "unit,system,assessor,value,item\n1,a,k,3,x\n1,b,k,3,x\n1,a,l,3,\n1,b,l,5,\n")
    [exact] = export("agreement", statistic="exact")
    assert (exact["items"], exact["value"]) == (2, 0.5)


def test_both_bad_is_a_tie_and_an_unbeaten_system_is_explained():
    make_study(systems="cba")
    votes = "1,b,a,k,both_bad\n2,b,a,k,a\n1,c,a,k,a\n"
    load("preferences", "unit,system_a,system_b,assessor,winner\n" + votes)
    columns = ("system_a", "system_b", "wins", "losses", "ties", "win_rate")
    assert [tuple(row[c] for c in columns) for row in export("wins")] == [
        ("a", "b", 0, 1, 1, 0.25),
        ("a", "c", 0, 1, 0, 0),
    ]
    assert all("one tie was added" in row["note"] for row in export("ranking"))


@pytest.mark.parametrize("format", FORMATS)
def test_a_table_with_no_judgments_loads_back(format):
    make_study()
    for table in LOADERS.keys() - {"units", "answers"}:
        data = exported(table, format)
        summary = load_table(slug="s", table=table, data=data, file_name=f"t.{format}")
        assert summary.warnings == ["Warning: the file has no rows, so nothing was loaded."]


@pytest.mark.parametrize("table", TABLES)
def test_an_empty_study_exports_its_headers(table):
    design("")
    assert exported(table, "csv").count(b"\n") == 1


@pytest.mark.parametrize("format", FORMATS)
def test_raw_tables_load_back_to_the_same_tables(format):
    sample_study()
    visitor = Visitor("kim", slug="sample").finish_all(lambda text: len(text) % 5 + 1)
    visitor.resume().finish_unit(lambda *texts: "cannot_judge").finish_all(lambda *texts: "left")
    load("respondents", "assessor,excluded,lead,age\nsimulated-1,Left early,yes,30s\n", "sample")
    load("settlements", "unit,system,value,comment\n1,Otter,1,Why\n", "sample")
    load("sources", "keyword,text\ntact,A passage.\n", "sample")
    load("error_tags", "unit,system,error_type\n1,Otter,literal\n", "sample")
    for slug in ("sample", "copy"):
        design("use_settled = true\nassessors_per_unit = 4", slug)
    for table in (t for t in LOADERS if t not in (*SURVEY_TABLES, "rubrics", "spans")):
        data = exported(table, format, "sample")
        for slug in ("copy", "sample"):
            summary = load_table(slug=slug, table=table, data=data, file_name=f"t.{format}")
        assert (summary.tallies[table].added, summary.tallies[table].changed) == (0, 0)
    # The wordings come with the study file, which the copy hasn't had.
    tables = [table for table in TABLES if table != "wordings"]
    found = exports(tables, "json")
    for table in tables:
        assert found[f"copy/{table}"] == found[f"sample/{table}"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(82.25, "82.25"), (78.125, "78.13"), (1.005, "1.01"), (-0.001, "0.00"), (-0.5, "−0.50")],
)
def test_figures_round_half_up(value, text):
    assert figure(value) == text
