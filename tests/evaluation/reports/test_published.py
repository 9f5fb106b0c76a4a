"""Figures against the literature, and against independent libraries on public data."""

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


def test_alpha_matches_krippendorffs_example():
    """Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers."""
    observers = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
    make_study(units=12, systems="a")
    rows = (
        {"unit": unit, "system": "a", "assessor": name, "value": value}
        for name, values in observers.items()
        for unit, value in enumerate(values, start=1)
        if value != "."
    )
    load("ratings", rows)
    found = {row["statistic"]: round(row["value"], 3) for row in export("agreement")}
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


KEYS = {
    "scores": ("measure", "system", "scope"),
    "agreement": ("measure", "scope", "statistic"),
    "wins": ("system_a", "system_b"),
    "ranking": ("system",),
}


@needs_public_data
@pytest.mark.parametrize(
    ("name", "tables"),
    [
        ("summeval-op", ["scores", "agreement"]),
        ("rankme", ["scores", "agreement"]),
        ("pandalm", ["wins", "ranking", "agreement"]),
    ],
)
def test_public_data_gives_the_expected_results(name, tables):
    folder = PUBLIC_DATA / name
    if (folder / "study.toml").exists():
        design((folder / "study.toml").read_text())
    for table in ("units", "answers", "ratings", "preferences"):
        if (folder / f"{table}.csv").exists():
            load(table, folder / f"{table}.csv")

    def figures(rows, keys, columns):
        return {
            (*(row[key] for key in keys), column): float(row[column])
            for row in rows
            for column in columns
            if row.get("statistic", "alpha").startswith("alpha")
        }

    for table in tables:
        expected = read_csv((folder / "expected" / f"{table}.csv").read_text())
        columns = [column for column in expected[0] if column not in KEYS[table]]
        wanted = figures(expected, KEYS[table], columns)
        found = figures(export(table), KEYS[table], columns)
        assert wanted
        assert found == pytest.approx(wanted, abs=1e-4)
