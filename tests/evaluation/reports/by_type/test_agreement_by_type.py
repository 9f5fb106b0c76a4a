"""Agreement on each type of criterion, against other libraries."""

from itertools import combinations
from random import Random

import krippendorff
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from evaluation.reports.export import result_table
from evaluation.stats.reliability.agreement import ALL_THE_SAME, NONE_SHARED
from evaluation.stats.reliability.span_overlap import NONE_MARKED
from tests.support.studies import design, load, make_study
from tests.support.typed_ratings import add_rubric, cells, rate, results, span

pytestmark = pytest.mark.django_db

TEAM, UNITS = ("k", "l", "m"), range(1, 13)
LABELS = '[criteria.c]\ntype = "labels"\nchoices = ["z", "x", "y", "unused"]\n'
SPANS = '[criteria.c]\ntype = "spans"\nseverities = { minor = 0.1, major = 5, fatal = 25 }\n'
PENALTIES = {"minor": 0.1, "major": 5, "fatal": 25}


def rate_all(draw, *, gaps):
    """Items × assessors. Each keeps the first one's value half of the time."""
    chance, table = Random(3), []
    for unit in UNITS:
        first = draw(chance)
        row = [first if chance.random() < 0.5 else draw(chance) for _ in TEAM]
        if gaps and unit % 3 == 0:
            row[unit % 2] = None
        for assessor, value in zip(TEAM, row, strict=True):
            rate(unit, "a", assessor, value)
        table.append(row)
    return table


def changed(table, change):
    return [[None if value is None else change(value) for value in row] for row in table]


def pairs_of(table):
    return [pair for row in table for pair in combinations(row, 2) if None not in pair]


def figures(rows, scope="overall", category=""):
    return {r.statistic: r.value for r in rows if (r.scope, r.category) == (scope, category)}


def assert_nominal(found, pair, table):
    codes = pd.factorize(np.array(table, dtype=object).ravel())[0].reshape(len(table), -1)
    data = np.where(codes < 0, np.nan, codes).T
    assert found == pytest.approx(
        {
            "alpha_nominal": krippendorff.alpha(data, level_of_measurement="nominal"),
            "exact": np.mean([a == b for a, b in pairs_of(table)]),
            "fleiss_kappa": fleiss_kappa(aggregate_raters(codes)[0]) if codes.min() == 0 else None,
        }
    )
    both = codes[(codes[:, :2] >= 0).all(axis=1), :2]
    matrix = np.zeros((codes.max() + 1,) * 2)
    np.add.at(matrix, tuple(both.T), 1)
    assert (pair.assessor_a, pair.assessor_b, pair.items) == ("k", "l", len(both))
    assert pair.kappa == pytest.approx(cohens_kappa(matrix).kappa)


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    ("toml", "values"),
    [('[criteria.c]\ntype = "yes_no"\n', [0, 1]), (LABELS, [["x"], ["y"], ["z"]])],
    ids=["yes_no", "labels"],
)
def test_one_choice_is_nominal(toml, values, gaps):
    make_study(toml, units=12, systems="a")
    table = rate_all(lambda chance: chance.choice(values), gaps=gaps)
    found = results()
    assert_nominal(figures(found.agreement), found.assessor_pairs[0], changed(table, str))
    alpha = found.agreement[0]
    assert alpha.ci_low < alpha.value < alpha.ci_high
    assert {row.value_a for row in found.confusions} in ({"yes", "no"}, {"x", "y", "z"})
    assert {"label", "f1"}.isdisjoint(result_table(found, "assessor_pairs").columns)


@pytest.mark.parametrize("gaps", [False, True])
def test_several_labels_agree_as_a_set_and_one_by_one(gaps):
    make_study(LABELS + "multiple = true\n", units=12, systems="a")
    table = rate_all(lambda chance: [c for c in "xyz" if chance.random() < 0.4], gaps=gaps)
    found = results()
    assert_nominal(figures(found.agreement), found.assessor_pairs[0], changed(table, str))
    for label in "xyz":
        pair = next(row for row in found.assessor_pairs if row.label == label)
        own = changed(table, lambda value, label=label: label in value)
        assert_nominal(figures(found.agreement, "label", label), pair, own)
        both = [
            r.items
            for r in found.confusions
            if r.label == label and r.value_a == r.value_b == "yes"
        ]
        assert sum(both) == pairs_of(own).count((True, True))
    assert cells(found.agreement[-3:-1], "category", "value") == [("unused", None), ("unused", 1)]
    assert found.agreement[-3].note == ALL_THE_SAME
    assert result_table(found, "confusions").columns[-1] == "label"


def test_a_rubric_agrees_over_its_items_and_identical_answers_count_once():
    make_study('[criteria.c]\ntype = "rubric"\n', units=4, systems="ab")
    chance, table = Random(1), []
    for unit in range(1, 5):
        add_rubric(unit, p=5, q=1, r=-2)
        given = [{key: chance.choice([0, 1, 1, None]) for key in "pqr"} for _ in TEAM]
        for assessor, value in zip(TEAM, given, strict=True):
            rate(unit, "a", assessor, value, item="shown")
            rate(unit, "b", assessor, value, item="shown")
        table += [[value[key] for value in given] for key in "pqr"]
    found = results()
    assert_nominal(figures(found.agreement), found.assessor_pairs[0], table)
    assert found.agreement[0].items == sum(row.count(None) < 2 for row in table)


def draw_spans(chance):
    starts = [chance.randrange(20) for _ in range(chance.randrange(4))]
    placed = [span(chance.choice(list(PENALTIES)), n, n + chance.randint(1, 9)) for n in starts]
    return placed + [span()] * (chance.random() < 0.2)


def f1(pairs):
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def test_spans_agree_in_their_penalties_and_in_their_characters():
    make_study(SPANS, units=12, systems="a")
    table = rate_all(draw_spans, gaps=True)
    sums = changed(table, lambda own: round(sum(PENALTIES[s["severity"]] for s in own), 6))
    marked = changed(
        table, lambda own: {n for s in own for n in range(s["start"] or 0, s["end"] or 0)}
    )
    found = results()
    alpha = krippendorff.alpha(np.array(sums, dtype=float).T, level_of_measurement="interval")
    expected = {"alpha_interval": alpha, "span_f1": f1(pairs_of(marked))}
    assert figures(found.agreement) == pytest.approx(expected)
    assert all(row.ci_low < row.value < row.ci_high for row in found.agreement)

    pair, both = found.assessor_pairs[0], pairs_of([row[:2] for row in sums])
    assert pair.f1 == pytest.approx(f1(pairs_of([row[:2] for row in marked])))
    values, matrix = np.array(found.pair_matrices[0].values), found.pair_matrices[0].counts
    assert pair.kappa == pytest.approx(cohens_kappa(matrix, (values[:, None] - values) ** 2).kappa)
    own = [row for row in found.confusions if row.assessor_b == "l"]
    assert [(r.value_a, r.value_b) for r in own for _ in range(r.items)] == sorted(both)


def test_spans_on_identical_answers_are_compared_whatever_space_is_around_them():
    design(SPANS)
    texts = {"a": "one two", "b": "\n\n\n\none two"}
    load(
        "answers", [{"unit": 1, "question": "q", "system": s, "text": t} for s, t in texts.items()]
    )
    rate(1, "a", "k", [span("major", 0, 3)], item="shown")
    rate(1, "b", "k", [span("major", 4, 7)], item="shown")
    rate(1, "b", "l", [span("major", 4, 7)])
    assert figures(results().agreement)["span_f1"] == 1


def test_spans_that_cannot_be_compared_say_why():
    make_study(SPANS, units=1, systems="a")
    rate(1, "a", "k", [])
    assert cells(results().agreement, "value", "note") == [(None, NONE_SHARED)] * 2
    rate(1, "a", "l", [])
    found = results()
    assert cells(found.agreement, "value", "note") == [(None, ALL_THE_SAME), (None, NONE_MARKED)]
    assert cells(found.assessor_pairs, "kappa", "exact", "f1") == [(None, 1, None)]


def test_a_scale_in_half_steps_agrees_by_its_steps():
    make_study("[criteria.c]\nstep = 0.5\n", units=12, systems="a")
    steps = np.arange(2, 11) / 2
    table = rate_all(lambda chance: chance.choice(steps.tolist()), gaps=False)
    found = figures(results().agreement)
    alpha = krippendorff.alpha(
        np.transpose(table), value_domain=steps, level_of_measurement="ordinal"
    )
    assert found["alpha_ordinal"] == pytest.approx(alpha)
    assert found["within_one"] == pytest.approx(
        np.mean([abs(a - b) <= 0.5 for a, b in pairs_of(table)])
    )
