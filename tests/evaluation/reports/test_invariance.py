"""What must not change a figure."""

from itertools import count
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.models import Study
from evaluation.reports.export import RESULTS
from evaluation.reports.results import Results
from tests.support.studies import load

pytestmark = pytest.mark.django_db

SLUGS = (f"s{n}" for n in count())
UNITS, SYSTEMS, ASSESSORS = range(6), "abc", ("kim", "lee", "park")


def draw_study(chance):
    answers = [
        {"unit": u, "question": f"q{u}", "category": "xy"[u % 2], "system": s, "trial": t}
        | {"text": "w" * chance.randint(1, 9)}
        for u in UNITS
        for s in SYSTEMS
        for t in range(1, chance.randint(1, 2) + 1)
    ]
    ratings = [
        {name: answer[name] for name in ("unit", "system", "trial")}
        | {"assessor": assessor, "value": chance.randint(1, 5)}
        for answer in answers
        for assessor in chance.sample(ASSESSORS, chance.randint(2, 3))
    ]
    votes = [
        {"unit": u, "system_a": a, "system_b": b, "trial_a": 1, "trial_b": 1, "assessor": assessor}
        | {"winner": chance.choice(["a", "b", "tie"]), "left": chance.choice("ab")}
        for u in UNITS
        for a, b in [chance.sample(SYSTEMS, 2)]
        for assessor in ASSESSORS
    ]
    return {"answers": answers, "ratings": ratings, "preferences": votes}


def results_of(tables):
    slug = next(SLUGS)
    for table, rows in tables.items():
        load(table, rows, slug)
    return Results(Study.objects.get(slug=slug))


@settings(max_examples=4)
@given(st.integers(min_value=0))
def test_row_order_changes_no_figure(seed):
    chance = Random(seed)
    tables = draw_study(chance)
    shuffled = {name: chance.sample(rows, len(rows)) for name, rows in tables.items()}
    first, second = results_of(tables), results_of(shuffled)
    for table in RESULTS:
        assert set(getattr(first, table)) == set(getattr(second, table)), table


@settings(max_examples=4)
@given(st.integers(min_value=0))
def test_copying_every_trial_narrows_no_interval(seed):
    tables = draw_study(Random(seed))
    trials = ("trial", "trial_a", "trial_b")
    doubled = {
        name: rows + [row | {t: row[t] + 2 for t in trials if t in row} for row in rows]
        for name, rows in tables.items()
    }
    once, twice = results_of(tables), results_of(doubled)
    for table in ("scores", "comparisons", "wins", "biases", "ranking", "agreement"):
        for before, after in zip(getattr(once, table), getattr(twice, table), strict=True):
            if before.ci_low is None:
                assert after.ci_low is None
                continue
            # Agreement statistics themselves move a little with the number of items.
            least = 0.9 if table == "agreement" else 1 - 1e-9
            assert after.ci_high - after.ci_low >= least * (before.ci_high - before.ci_low), before
