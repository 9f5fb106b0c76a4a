import io
import zipfile
from collections import Counter

import pytest

from annotate.exports import export_report
from annotate.sample import SURVEY, sample_study
from evaluation.errors import InputError
from evaluation.loading.bundles import load_bundle, open_bundle
from evaluation.models import Study
from evaluation.reports.report import build_report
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
    same = {} if included else {"weighting": "none"}
    wanted = export("alignment", SURVEY, **same)
    assert export("alignment", "copy", **same) == [pytest.approx(row) for row in wanted]
    assert (",strata," in files["results/distributions.csv"]) == included
    assert bool(export("weights", "copy")) == included
    assert Counter(row["verdict"] for row in export("screening", "copy")) == verdicts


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
