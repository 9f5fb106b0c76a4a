"""Six judges on SummEval, against figures that were computed elsewhere."""

import pytest

from evaluation.models import Study
from evaluation.reports.export import OF_JUDGES, result_names, result_table
from evaluation.reports.results import Results
from tests.support.studies import PUBLIC_DATA, load, needs_public_data, read_csv

pytestmark = [pytest.mark.django_db, needs_public_data]

DATA = PUBLIC_DATA / "summeval-judges"


def rated(file):
    load("answers", DATA / "answers.csv")
    load("ratings", DATA / file)
    return Study.objects.get()


def expected(table):
    return read_csv((DATA / "expected" / f"{table}.csv").read_text())


def test_agreement_is_as_expected():
    study = rated("ratings.csv")
    load("judge_ratings", DATA / "judge_ratings.csv")
    found = {(r.measure, r.judge, r.statistic): r.value for r in Results(study).judge_agreement}
    wanted = {
        (r["measure"], r["judge"], r["statistic"]): float(r["value"])
        for r in expected("judge_agreement")
    }
    assert len(wanted) == 144
    assert {key: found[key] for key in wanted} == pytest.approx(wanted, rel=1e-6, abs=1e-7)


def test_assisted_scores_are_as_expected_and_no_human_table_changes():
    study = rated("ratings-30-units.csv")
    names, before = result_names(study), Results(study)
    tables = {name: list(result_table(before, name).rows) for name in names}
    load("judge_ratings", DATA / "judge_ratings.csv")
    results = Results(study)
    found = {
        (row.measure, row.system): row for row in results.assisted_scores if row.judge == "gpt-4o"
    }
    assert len(found) == len(expected("assisted_scores")) == 64
    for row in expected("assisted_scores"):
        for column in ("score", "ci_low", "ci_high", "weight"):
            own = getattr(found[row["measure"], row["system"]], column)
            assert own == pytest.approx(float(row[column]), rel=1e-6), row
    assert {(row.units, row.judged_units) for row in found.values()} == {(30, 70)}
    assert {name: list(result_table(results, name).rows) for name in names} == tables
    assert set(result_names(study)) - set(names) == OF_JUDGES.keys() - {"judge_label_shares"}
