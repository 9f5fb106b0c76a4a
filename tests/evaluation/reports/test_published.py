"""Figures against the literature, and against independent libraries on public data."""

from itertools import combinations

import pytest

from tests.support.studies import (
    PUBLIC_DATA,
    design,
    export,
    load,
    make_study,
    needs_public_data,
    read_csv,
)

pytestmark = pytest.mark.django_db


def agreement_of(items, toml=""):
    """From each item's values, in the order of the assessors."""
    make_study(toml, units=len(items), systems="a")
    rows = (
        {"unit": unit, "system": "a", "assessor": f"k{place}", "value": value}
        for unit, values in enumerate(items, start=1)
        for place, value in enumerate(values)
        if value != "."
    )
    load("ratings", rows)
    return {
        row["statistic"]: row["value"] and round(row["value"], 3) for row in export("agreement")
    }


def test_alpha_matches_krippendorffs_example():
    """Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers."""
    observers = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
    found = agreement_of(list(zip(*observers.values(), strict=True)))
    alphas = [found[f"alpha_{level}"] for level in ("nominal", "ordinal", "interval")]
    assert alphas == [0.743, 0.815, 0.849]


def test_a_mean_rating_is_scaled_as_in_the_pragmatics_paper():
    """Park et al. (2024): 4.29 on the scale from 1 to 5 is 82.25."""
    make_study(units=100, systems="a")
    load(
        "ratings",
        (
            {"unit": n, "system": "a", "assessor": "k", "value": 4 + (n <= 29)}
            for n in range(1, 101)
        ),
    )
    assert export("scores")[0]["score"] == 82.25


def test_icc_matches_shrout_and_fleiss():
    """Shrout and Fleiss (1979), table 2: six targets and four judges."""
    targets = [(9, 2, 5, 8), (6, 1, 3, 2), (8, 4, 6, 8), (7, 1, 2, 6), (10, 5, 6, 9), (6, 2, 4, 7)]
    found = agreement_of(targets, "[criteria.rank]\nmax = 10")
    assert (found["icc_2_1"], found["icc_2_k"]) == (0.290, 0.620)


def test_kappa_matches_fleiss():
    """Fleiss (1971), table 1: six psychiatrists' diagnoses of 30 patients."""
    patients = (
        "444444 222555 233335 555555 222444 113333 333355 113334 114444 555555 "
        "144444 124444 222333 144444 224445 333335 111455 111112 224444 133555 "
        "555555 244444 224555 114444 144445 222224 111155 224444 133333 555555"
    )
    assert agreement_of(patients.split())["fleiss_kappa"] == 0.430


def test_strengths_match_the_1987_baseball_season():
    """The American League East, as in the BradleyTerry2 package: wins over each later team."""
    teams = ["Milwaukee", "Detroit", "Toronto", "New York", "Boston", "Cleveland", "Baltimore"]
    wins = [7, 9, 7, 7, 9, 11, 7, 5, 11, 9, 9, 7, 7, 8, 12, 6, 7, 10, 7, 12, 6]
    make_study(units=13, systems=teams)
    games = (
        {"unit": n, "system_a": a, "system_b": b, "assessor": "k", "winner": "ab"[n > won]}
        for (a, b), won in zip(combinations(teams, 2), wins, strict=True)
        for n in range(1, 14)
    )
    load("preferences", games)
    found = {row["system"]: row["strength"] for row in export("ranking")}
    against_baltimore = [found[team] - found["Baltimore"] for team in teams[:-1]]
    assert against_baltimore == pytest.approx([1.581, 1.436, 1.295, 1.248, 1.108, 0.684], abs=1e-3)


KEYS = {
    "scores": ("measure", "system", "scope"),
    "comparisons": ("measure", "system_a", "system_b"),
    "agreement": ("measure", "scope", "statistic"),
    "assessor_pairs": ("measure", "assessor_a", "assessor_b"),
    "wins": ("system_a", "system_b"),
    "ranking": ("system",),
}


@needs_public_data
@pytest.mark.parametrize("name", ["summeval-op", "rankme", "pandalm", "mqm-ted"])
def test_public_data_gives_every_expected_file(name):
    folder = PUBLIC_DATA / name
    if (folder / "study.toml").exists():
        design((folder / "study.toml").read_text())
    for table in ("units", "answers", "ratings", "spans", "preferences"):
        if (folder / f"{table}.csv").exists():
            load(table, folder / f"{table}.csv")

    files = list((folder / "expected").iterdir())
    assert files
    for file in files:
        keys = KEYS[file.stem]
        found = {tuple(row[key] for key in keys): row for row in export(file.stem)}
        for row in read_csv(file.read_text()):
            own = found.pop(tuple(row[key] for key in keys))
            wanted = {column: float(value) for column, value in row.items() if column not in keys}
            assert {c: own[c] for c in wanted} == pytest.approx(wanted, rel=1e-5, abs=1e-7), row
        assert not found or file.stem == "agreement"
