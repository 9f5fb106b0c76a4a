import io
import zipfile
from collections import Counter

import openpyxl
import pytest

from annotate.exports.reports import export_report
from annotate.sample import SURVEY, sample_study
from evaluation.errors import InputError
from evaluation.models import Study
from evaluation.reports.report import build_report
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from tests.support.studies import (
    PUBLIC_DATA,
    design,
    export,
    exported,
    load,
    needs_public_data,
    read_csv,
)

pytestmark = pytest.mark.django_db
FOLDER = PUBLIC_DATA / "simulated-survey"
SHARES = [f"share_{n}" for n in range(1, 6)]


def load_public(*tables):
    design((FOLDER / "study.toml").read_text("utf-8"))
    for table in tables:
        load(table, FOLDER / f"{table}.csv")


def assert_matches(table, keys):
    expected = read_csv((FOLDER / "expected" / f"{table}.csv").read_text("utf-8"))
    found = {tuple(row[key] for key in keys): row for row in export(table)}
    assert len(found) == len(expected)
    for row in expected:
        own = found[tuple(row.pop(key) for key in keys)]
        figures = {n: v if n == "verdict" else float(v) if v else None for n, v in row.items()}
        assert {name: own[name] for name in row} == pytest.approx(figures, abs=1e-5)


@needs_public_data
def test_the_simulated_survey_matches():
    load_public("units", "respondents", "opinions", "population", "answers")
    assert_matches("screening", ["assessor"])
    assert_matches("distributions", ["unit", "weighting"])
    assert_matches("alignment", ["system", "weighting", "metric"])


@needs_public_data
def test_loaded_distributions_give_the_same_alignment():
    load_public("units", "answers")
    load("distributions", FOLDER / "expected" / "distributions.csv")
    assert_matches("alignment", ["system", "weighting", "metric"])


def small_survey(people, population="age,young,0.25\nage,old,0.75"):
    """Each person is an age and an opinion on the one question."""
    design('[survey]\nstrata = "age"\n[setups.ask]\nformat = "agree"')
    load("units", "id,question,category\nq,Why?,c")
    load("population", f"attribute,level,share\n{population}")
    load("respondents", [{"assessor": f"p{n}", "age": p[0]} for n, p in enumerate(people)])
    load(
        "opinions",
        [{"unit": "q", "assessor": f"p{n}", "value": p[1]} for n, p in enumerate(people)],
    )


def shares(weighting):
    return [export("distributions", weighting=weighting)[0][name] for name in SHARES]


def cautions():
    return " ".join(c for s in build_report(Study.objects.get()).sections for c in s.cautions)


def test_no_answer_has_the_weight_one_and_the_rest_share_the_population():
    small_survey([("young", 1), ("young", 1), ("old", 5), ("Prefer not to say", 3)])
    assert [row["weight"] for row in export("weights")] == pytest.approx([0.375, 2.25, 1])
    assert shares("strata") == pytest.approx([0.1875, 0, 0.25, 0, 0.5625])
    kish = 16 / (2 * 0.375**2 + 2.25**2 + 1)
    assert export("samples", weighting="strata")[0]["effective"] == pytest.approx(kish)
    assert export("distributions", weighting="full")[0]["margin"] == pytest.approx(
        0.98 / kish**0.5, 1e-3
    )


def test_an_empty_stratum_and_extreme_weights_are_called_so():
    population = "age,young,10%\nage,old,80%\nage,ancient,10%"
    small_survey([("young", 1)] * 9 + [("old", 5)], population)
    assert shares("strata") == pytest.approx([1 / 9, 0, 0, 0, 8 / 9])
    assert "parts of the population: age: ancient" in cautions()
    assert "Extreme weights: they run from 0.12 to 8.89" in cautions()


def test_half_is_no_majority_and_groups_have_their_own_distribution():
    small_survey([("young", 1), ("old", 4)])
    load("answers", "unit,system,text\nq,a,3\nq,b,I agree.")
    values = {(r["system"], r["metric"]): r["value"] for r in export("alignment", weighting="none")}
    assert [values["a", m] for m in ("sva", "a_sva", "n_sva")] == [0, 0, 1]
    assert [values["b", m] for m in ("sva", "a_sva", "n_sva")] == [0.5, 0.5, 0]
    groups = export("group_alignment", system="b", weighting="none", metric="sva")
    assert {row["level"]: row["value"] for row in groups} == {"old": 1, "young": 0}
    assert (
        export("category_alignment", system="b", weighting="full", metric="sva")[0]["value"] == 0.75
    )


def test_a_weighting_that_cannot_be_made_is_empty_and_says_why():
    small_survey([("young", 1)])
    design('[survey]\nstrata = "age+gender"')
    load("answers", "unit,system,text\nq,a,1")
    assert [(r["value"], r["note"]) for r in export("alignment", system="a", metric="sva")][1:] == [
        (None, "The population table lacks the strata.")
    ] * 2


@pytest.mark.parametrize(
    ("table", "content", "message"),
    [
        ("population", "attribute,level,share\nage,young,.5\nage,old,.4", r"row 2.*add up to 0.9,"),
        ("population", "attribute,level,share\nage,young,.5\nage,mid,.5", r'no row for "old"'),
        ("population", "attribute,level,share\nage+sex,young,1", r'row 2, column "level": needs'),
        ("respondents", "assessor,age\nnew,teen", r'row 2, column "age".*no level "teen"'),
        ("opinions", "unit,assessor,value\nq,p0,6", r'row 2, column "value"'),
        ("opinions", "unit,assessor,value\nq,x,1\nq,x,2", r"row 3.*in row 2 too"),
        ("opinions", "unit,assessor,value\nnone,x,1", r'no unit "none"'),
        ("distributions", f"unit,{','.join(SHARES)}\nq,.2,.2,.2,.2,.4", r"row 2.*add up to 1.2,"),
        ("units", "id,question,role,expected\nc,Q,check,7", r'column "expected"'),
    ],
)
def test_a_bad_file_names_its_place_and_cause(table, content, message):
    small_survey([("young", 1), ("old", 5)])
    before = export(table)
    with pytest.raises(InputError, match=message):
        load(table, content)
    assert export(table) == before


def test_the_tables_load_back_and_a_second_load_changes_nothing():
    sample_study(SURVEY)
    design('[survey]\nstrata = "gender+age"')
    for table in ("units", "opinions", "respondents", "population", "answers", "distributions"):
        text = exported(table, "csv", SURVEY).decode("utf-8-sig")
        load(table, text)
        again = load(table, text).tallies[table]
        assert (again.added, again.changed) == (0, 0)
    assert export("alignment") == [pytest.approx(row) for row in export("alignment", SURVEY)]


@pytest.mark.parametrize("included", [False, True])
def test_background_answers_are_in_a_bundle_only_if_included(included):
    sample_study(SURVEY)
    load("respondents", "assessor,home\nsimulated-999,town", SURVEY)
    verdicts = Counter(row["verdict"] for row in export("screening", SURVEY))
    design(f"release_background = {str(included).lower()}", SURVEY)
    data = export_report(Study.objects.get(), "zip", by="mina").data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    told = {name for name, text in files.items() if "village" in text}
    assert (told != {"study.toml", "raw/population.jsonl"}) == included
    assert [name for name in files if "LARK-" in files[name] or "simulated-0" in files[name]] == []
    load_bundle(open_bundle(data, "b.zip"), slug="copy")
    for table in ("alignment", "category_alignment"):
        assert export(table, "copy") == [pytest.approx(row) for row in export(table, SURVEY)]
    assert ",strata," in files["results/distributions.csv"]
    assert [bool(export(t, "copy")) for t in ("opinions", "respondents", "weights")] == [
        included
    ] * 3
    if included:
        assert Counter(row["verdict"] for row in export("screening", "copy")) == verdicts


def passed_on(format):
    return export_report(Study.objects.get(slug="s"), format, by="mina")


def sheets(data):
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    tables = {sheet.title: list(sheet.values) for sheet in book.worksheets[1:]}
    return {n: [dict(zip(t[0], row, strict=False)) for row in t[1:]] for n, t in tables.items()}


def test_a_minority_of_three_is_in_no_file_and_the_bundle_keeps_the_headline():
    people = [("young", 4 + n % 2) for n in range(17)] + [("old", 1), ("old", 1), ("old", 2)]
    small_survey(people)
    load("answers", "unit,system,text\nq,a,1\nq,b,4")
    bundle = passed_on("zip")
    with zipfile.ZipFile(io.BytesIO(bundle.data)) as archive:
        named = [name for name in archive.namelist() if b"assessor-" in archive.read(name)]
    assert named == ["results/screening.csv"]
    load_bundle(open_bundle(bundle.data, "b.zip"), slug="copy")
    assert export("alignment", "copy") == export("alignment")
    for table in ("s", "copy"):
        [row] = export("distributions", table, weighting="full")
        assert [row[name] for name in SHARES[:2]] == pytest.approx([0.5, 0.25])

    workbook = passed_on("xlsx")
    found = sheets(workbook.data)
    assert not found.keys() & {"weights", "strata", "group_alignment"}
    assert {row.get("most_weight") for row in found["samples"]} == {None}
    for format in ("html", "md", "tex"):
        text = passed_on(format).data.decode()
        assert ("age: old" in text, "leave out groups of fewer than 5" in text) == (False, True)
    assert all("a weight rests on fewer than 5" in made.warnings[0] for made in (bundle, workbook))
    assert (len(export("opinions")), len(export("weights"))) == (20, 2)


@pytest.mark.parametrize(
    ("sizes", "shown"),
    [((9, 6, 5), "abc"), ((9, 6, 3), "a"), ((9, 3, 2), "a"), ((9, 2, 2), ""), ((9, 6, 0), "ab")],
)
def test_a_small_group_cannot_be_had_by_subtraction(sizes, shown):
    people = [(level, 4) for level, size in zip("abc", sizes, strict=True) for _ in range(size)]
    small_survey(people, "age,a,.5\nage,b,.3\nage,c,.2")
    load("answers", "unit,system,text\nq,a,1")
    rows = sheets(passed_on("xlsx").data).get("group_alignment", [])
    assert {row["level"] for row in rows} == set(shown)


def test_a_small_group_of_voters_is_in_no_file_beside_their_votes():
    load("answers", "question,system,text\nQ,a,x\nQ,b,y")
    [unit] = export("units")
    ages = ["young"] * 25 + ["mid"] * 20 + ["old"] * 7
    load("respondents", [{"assessor": f"p{n}", "age": age} for n, age in enumerate(ages)])
    vote = {"unit": unit["id"], "system_a": "a", "system_b": "b", "winner": "a"}
    load("preferences", [vote | {"assessor": f"p{n}"} for n in range(len(ages))])
    assert [row["level"] for row in sheets(passed_on("xlsx").data)["group_wins"]] == ["young"]
    assert len(export("group_wins")) == 3


def test_opinions_load_as_statistics_programs_and_people_write_them():
    load("units", "id,question\nq,Why?")
    load(
        "opinions", "unit,respondent,answer\nq,a,4.00E+00\nq,b,NA\nq,c,Strongly disagree\nq,d,보통"
    )
    assert {row["assessor"]: row["value"] for row in export("opinions")} == {"a": 4, "c": 1, "d": 3}


def test_opinions_load_with_a_column_for_each_question():
    load("units", "id,question\nq1,Why?\nq2,How?")
    load("opinions", "respondent,q1,q2,note\na,4 - Agree,,x\nb,1,2,y")
    assert [(r["unit"], r["assessor"], r["value"]) for r in export("opinions")] == [
        *(("q1", "a", 4), ("q1", "b", 1), ("q2", "b", 2))
    ]
    with pytest.raises(InputError, match='row 2, column "q2"'):
        load("opinions", "respondent,q1,q2\nc,1,2 - Agree")
