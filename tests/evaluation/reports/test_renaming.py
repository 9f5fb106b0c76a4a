"""Renaming or reordering systems, assessors and units changes no figure in any result table."""

from dataclasses import asdict
from itertools import combinations, product
from random import Random

import pytest

from evaluation.models import Study
from evaluation.reports.export import RESULTS
from evaluation.reports.pairwise.preferences import MOST_LEFT_OUT
from evaluation.reports.results import Results
from evaluation.reports.team.assessor_quality import team_quality
from tests.support.studies import design, load

pytestmark = pytest.mark.django_db

SYSTEMS = [f"system{n}" for n in range(3)]
UNITS = [f"unit{n:02}" for n in range(14)]
PEOPLE = [f"person{n:02}" for n in range(MOST_LEFT_OUT + 2)]
NAMED = ("id", "unit", "system", "system_a", "system_b", "assessor", "assessor_a", "assessor_b")
NAMED += ("without",)
CHOICES = '[setups.c]\nformat = "choice"\npass_mark = 0.5\n[setups.d]\nformat = "choice"\n'
AGES = ("young", "old")


def units(**fields):
    return [
        {"id": unit, "question": f"Why {n}?", "category": "xy"[n > 10]} | fields
        for n, unit in enumerate(UNITS)
    ]


def answers(text, setups=("open",), trials=(1,)):
    return [
        {"unit": unit, "system": system, "setup": setup, "trial": trial, "text": text(system)}
        for unit, system, setup, trial in product(UNITS, SYSTEMS, setups, trials)
    ]


def level(system):
    return SYSTEMS.index(system)


def draw_ratings(chance):
    """With choices beside them, so that formats and setups are compared too."""
    written = answers(lambda _system: "w" * chance.randint(1, 30))
    replies = answers(
        lambda system: chance.choice(["1"] * 3 * level(system) + ["1", "2", "3", "Hmm, well."]),
        setups="cd",
        trials=(1, 2),
    )
    ratings = [
        {"unit": answer["unit"], "system": answer["system"], "setup": "open", "assessor": person}
        | {"value": min(5, chance.randint(1, 4) + level(answer["system"]))}
        for answer in written
        for person in PEOPLE[:3]
    ]
    options = {"option_1": "Red", "option_2": "Green", "option_3": "Blue", "correct": 1}
    tables = {"units": units(**options), "answers": written + replies, "ratings": ratings}
    return f"[setups.open]\n{CHOICES}", tables


def draw_votes(chance):
    """Everyone votes equally often, so counts alone can't say who is left out in turn."""
    pairs = list(product(UNITS, combinations(SYSTEMS, 2)))
    votes = [
        {"unit": unit, "system_a": a, "system_b": b, "assessor": person}
        | {
            "winner": chance.choices(["a", "b", "tie"], [30, 52, 18])[0],
            "left": chance.choice("ab"),
        }
        for person in PEOPLE
        for unit, (a, b) in chance.sample(pairs, 9)
    ]
    written = answers(lambda _system: "w" * chance.randint(1, 30))
    people = [{"assessor": person, "age": chance.choice(AGES)} for person in PEOPLE]
    return "", {"units": units(), "answers": written, "respondents": people, "preferences": votes}


def draw_survey(chance):
    opinions = [
        {"unit": unit, "assessor": person, "value": chance.randint(1, 5)}
        for person in PEOPLE
        for unit in chance.sample(UNITS, 10)
    ]
    return '[survey]\nstrata = "age"\n[setups.ask]\nformat = "agree"', {
        "units": units(),
        "population": [{"attribute": "age", "level": age, "share": 0.5} for age in AGES],
        "respondents": [{"assessor": person, "age": chance.choice(AGES)} for person in PEOPLE],
        "opinions": opinions,
        "answers": answers(lambda _system: chance.choice("12345"), ["ask"], (1, 2)),
    }


def renamed(row, names):
    return row | {column: names.get(row[column], row[column]) for column in NAMED if column in row}


def turned(table, row):
    """The row as it reads with its two systems, or its two assessors, exchanged."""
    other = dict(row)
    columns = [(name, f"{name[:-1]}b") for name in row if name.endswith("_a")]
    for a, b in [*columns, *[("wins", "losses")] * ("wins" in row)]:
        other[a], other[b] = row[b], row[a]
    if table == "confusions" and row["value_b"] == "b":
        other["value_a"], other["value_b"] = "a", "b"
    whole = 0 if table == "comparisons" else 1
    mirrored = {name: name for name in ("difference", "win_rate", "share")}
    for name, source in (mirrored | {"ci_low": "ci_high", "ci_high": "ci_low"}).items():
        if row.get(source) is not None:
            other[name] = whole - row[source]
    if table == "sensitivity":
        other |= {n: {"a": "b", "b": "a"}[v] for n, v in row.items() if v in ("a", "b")}
    return other


def figures(slug, names):
    """Every table and the Team page's figures, under the given names and in a fixed order."""
    study = Study.objects.get(slug=slug)
    results, found = Results(study), {}
    for table in RESULTS:
        rows = [renamed(asdict(row), names) for row in getattr(results, table)]
        found[table] = [
            turned(table, row)
            if any(row.get(f"{kind}_a", "") > row.get(f"{kind}_b", "") for kind in NAMED)
            else row
            for row in rows
        ]
    people = results.observations.assessors
    found["team"] = [
        renamed({"assessor": people[pk], "severity": conduct.severity, **conduct.kappa}, names)
        for pk, conduct in team_quality(study).items()
    ]
    return {table: sorted(rows, key=labels) for table, rows in found.items()}


def labels(row):
    return [str(value) for value in row.values() if isinstance(value, str | int)]


def store(slug, toml, tables):
    design(toml, slug)
    for table, rows in tables.items():
        load(table, rows, slug)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("draw", "filled"),
    [
        (draw_ratings, "scores agreement comparisons accuracy setup_differences formats power"),
        (draw_votes, "agreement confusions wins ranking biases group_wins team"),
        (draw_survey, "consistency distributions alignment group_alignment"),
    ],
    ids=["ratings and choices", "votes", "survey"],
)
def test_no_figure_depends_on_a_name_or_an_order(draw, filled, seed):
    chance = Random(seed)
    toml, tables = draw(chance)
    names = {SYSTEMS[0]: "z"}
    for group in (UNITS, PEOPLE):
        names |= zip(group, chance.sample(group, len(group)), strict=True)
    store("first", toml, tables)
    shuffled = {table: chance.sample(rows, len(rows)) for table, rows in tables.items()}
    store("second", toml, {t: [renamed(r, names) for r in rows] for t, rows in shuffled.items()})

    first, second = figures("first", {}), figures("second", {b: a for a, b in names.items()})
    assert all(first[table] for table in filled.split())
    for table, rows in first.items():
        assert second[table] == [pytest.approx(row, abs=1e-8) for row in rows], table
