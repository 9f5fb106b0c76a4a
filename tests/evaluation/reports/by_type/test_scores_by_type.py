"""Each type's intervals, gaps and sensitivity, and what `better` turns round."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from evaluation.models import Criterion
from evaluation.reports.comparing.paired_tests import UNCUT
from evaluation.reports.export import RESULTS
from evaluation.stats.other_ranges import CUT, CUT_CATEGORY, NO_ERRORS, NO_PENALTIES
from tests.support.studies import PUBLIC_DATA, design, load, make_study, needs_public_data
from tests.support.typed_ratings import add_rubric, cells, rate, results, settle, span

pytestmark = pytest.mark.django_db

YES_NO, RUBRIC, SPANS = (f'[criteria.c]\ntype = "{t}"\n' for t in ("yes_no", "rubric", "spans"))


def beta_limits(scores, lowest, highest):
    """As docs/methods.md words them."""
    shares, limits = (np.array(scores) - lowest) / (highest - lowest), []
    for end, tail in ((0, 0.025), (1, 0.975)):
        values, weights, size = [*shares, end], [1] * len(shares) + [0.5], len(shares) + 0.5
        mean = np.average(values, weights=weights)
        variance = np.average((values - mean) ** 2, weights=weights) / (size + 1)
        weight = mean * (1 - mean) / variance - 1
        limits.append(stats.beta.ppf(tail, mean * weight, (1 - mean) * weight))
    return pytest.approx(lowest + (highest - lowest) * np.array(limits))


def test_several_assessors_of_one_answer_are_not_several_answers():
    make_study(YES_NO, units=10, systems="a")
    for unit in range(1, 11):
        for assessor, value in zip("klm", (1, 0, unit % 2), strict=True):
            rate(unit, "a", assessor, value)
    [row] = results().scores
    wilson = 100 * np.array(proportion_confint(5, 10, method="wilson"))
    assert (row.score, row.ci_low, row.ci_high) == pytest.approx((50, *wilson))


def test_a_label_has_the_interval_of_a_yes():
    design(YES_NO + '[criteria.d]\ntype = "labels"\nchoices = ["x", "y"]\n')
    chance = Random(2)
    load("units", [{"id": u, "question": u, "follows": u - 1 if u % 3 else ""} for u in range(12)])
    places = [(unit, trial) for unit in range(12) for trial in range(1, 4 + unit // 6)]
    load("answers", [{"unit": u, "system": "a", "trial": t, "text": t} for u, t in places])
    for unit, trial in places:
        for assessor in "kl"[: chance.randint(1, 2)]:
            value = chance.randint(0, 1)
            rate(unit, "a", assessor, value, trial=trial, criterion="c")
            rate(unit, "a", assessor, ["yx"[value]], trial=trial, criterion="d")
    found, limits = results(), ("ci_low", "ci_high", "units")
    assert cells(found.label_shares[:1], "share", *limits) == cells(found.scores, "score", *limits)


def test_penalties_have_beta_limits_up_to_the_highest_of_any_system_and_are_never_cut():
    make_study(SPANS, units=6)
    errors = {"a": [0, 1, 0, 0, 2, 0], "b": [30, 40, 25, 60, 35, 30]}
    for system, counts in errors.items():
        for unit, count in enumerate(counts, start=1):
            rate(unit, system, "k", [span("major")] * count)
    found = results()
    for row, counts in zip(found.scores, errors.values(), strict=True):
        assert row.score == pytest.approx(5 * np.mean(counts))
        assert (row.ci_low, row.ci_high) == beta_limits(5 * np.array(counts), 0, 300)
    test, [pair] = stats.ttest_rel(*5 * np.array(list(errors.values()))), found.comparisons
    assert (pair.ci_low, pair.ci_high) == pytest.approx(tuple(test.confidence_interval()))
    assert pair.ci_high < -100
    assert cells(found.rank_groups, "system", "rank_worst") == [("a", 1), ("b", 2)]


def test_penalties_allow_for_the_heaviest_error_though_nobody_found_one():
    make_study(
        SPANS + 'exceptions = [{ label = "Untranslated", penalty = 25 }]', units=3, systems="a"
    )
    for unit in (1, 2, 3):
        rate(unit, "a", "k", [])
    [row] = results().scores
    assert (row.score, row.ci_low, row.note) == (0, 0, NO_ERRORS)
    # Half a heaviest error in three and a half units.
    assert row.ci_high == pytest.approx(25 * stats.beta.ppf(0.975, 0.5, 3))
    Criterion.objects.update(exceptions=[])
    assert results().scores[0].ci_high == pytest.approx(row.ci_high * 10 / 25)
    Criterion.objects.update(severities={"minor": 0})
    assert cells(results().scores, "score", "ci_high", "note") == [(0, None, NO_PENALTIES)]


def test_a_rubrics_beta_limits_reach_down_to_its_lowest_score():
    make_study(RUBRIC, units=6, systems="a")
    for unit in range(1, 7):
        add_rubric(unit, p=3, q=1, bad=-unit / 6)
        rate(unit, "a", "k", {"p": unit % 2, "q": 1, "bad": 0})
    [row] = results().scores
    assert (row.ci_low, row.ci_high) == beta_limits([100, 25] * 3, -25, 100)


def test_a_mean_below_0_is_cut_but_differences_and_ranks_are_not():
    design(RUBRIC)
    answers = [(unit, system) for unit in range(8) for system in "abc"]
    rows = [
        {"unit": u, "question": u, "category": "xy"[u % 2], "system": s, "text": s}
        for u, s in answers
    ]
    load("answers", rows)
    for unit in range(8):
        add_rubric(unit, p=2, bad=-1, worse=-4)
        rate(unit, "a", "k", {"p": 0, "bad": 1, "worse": 1})
        rate(unit, "b", "k", {"p": 0, "bad": 1, "worse": 0})
        rate(unit, "c", "k", {"p": unit % 2, "bad": 1 - unit % 2, "worse": 0})
    found = results()
    scores = {(row.system, row.category or row.scope): row for row in found.scores}
    assert cells([scores["a", "overall"]], "score", "ci_low", "note") == [(0, 0, CUT)]
    assert [scores["c", place].score for place in ("x", "y", "overall", "macro")] == [
        0,
        100,
        25,
        25,
    ]
    assert scores["c", "macro"].note == CUT_CATEGORY
    assert [row.difference for row in found.comparisons] == [-200, -275, -75]
    assert all(UNCUT in row.note for row in found.comparisons)
    ranks = [(row.system, UNCUT in row.note) for row in found.rank_groups]
    assert ranks == [("c", False), ("b", True), ("a", True)]


def test_a_rubrics_gaps_go_by_its_least_rated_item_and_skip_units_without_one():
    make_study("assessors_per_unit = 2\noverlap = 1\n" + RUBRIC, units=3)
    load("units", "id,question\n4,q\n5,r\n")
    for unit in (1, 2, 4):
        add_rubric(unit, p=1, q=1)
    for assessor in "kl":
        rate(1, "a", assessor, {"p": 1, "q": 1})
        rate(1, "b", assessor, {"p": 1, "q": None})
    rate(2, "a", "k", {"p": 1, "q": 0})
    rate(2, "a", "l", {"p": 1})
    assert cells(results().gaps, "system", "unit", "gap", "ratings") == [
        ("a", "2", "few_ratings", 1),
        ("a", "4", "no_answer", 0),
        ("b", "1", "unjudged_item", 0),
        ("b", "2", "no_rating", 0),
        ("b", "4", "no_answer", 0),
    ]
    assert results().scores[-1].note == "No answer has had every item judged."


def test_labels_have_gaps():
    make_study(
        'assessors_per_unit = 1\n[criteria.c]\ntype = "labels"\nchoices = ["x", "y"]\n', units=1
    )
    rate(1, "a", "k", ["x"])
    assert cells(results().gaps, "system", "gap") == [("b", "no_rating")]


@pytest.mark.parametrize("is_settled", [False, True])
def test_an_assessor_who_is_left_out_fills_in_for_nobody(is_settled):
    """Only k saw that a is better, on an item that l couldn't judge."""
    make_study("use_settled = true\n" + RUBRIC, units=6)
    for unit in range(1, 7):
        add_rubric(unit, p=1, q=1)
        for system in "ab":
            rate(unit, system, "k", {"p": 1, "q": int(system == "a")})
            rate(unit, system, "l", {"p": 1, "q": None})
            if is_settled:
                settle(unit, system, int(system == "a"), part="q")
    found = cells(results().sensitivity, "without", "better", "better_without")
    assert found == ([] if is_settled else [("k", "a", "neither")])


def test_lower_is_better_mirrors_every_verdict_and_changes_nothing_else():
    design('[criteria.c]\n[setups.open]\n[setups.quiz]\nformat = "choice"\n')
    units, chance = range(1, 13), Random(6)
    load("units", [{"id": u, "question": u, "options": ["p", "q"], "correct": 2} for u in units])
    places = [{"unit": unit, "system": system} for unit in units for system in "abc"]
    load("answers", [place | {"setup": "open", "text": place["system"]} for place in places])
    means = {"k": {"a": 1, "b": 4, "c": 4}, "l": {"a": 3, "b": 3, "c": 3}}
    ratings = [
        place | {"assessor": who, "value": own[place["system"]] + chance.randint(0, 1)}
        for place in places
        for who, own in means.items()
    ]
    load("ratings", [row | {"setup": "open"} for row in ratings])
    pair = {"setup": "open", "system_a": "a", "system_b": "b", "assessor": "k"}
    load("preferences", [pair | {"unit": u, "winner": "ab"[u % 3 == 0]} for u in units])
    load("answers", [place | {"setup": "quiz", "text": "A"} for place in places])
    higher = results()
    Criterion.objects.update(better="lower")
    lower = results()

    def own(rows):
        return [row for row in rows if row.measure == "c"]

    turned = {"a": "b", "b": "a", "agree": "disagree", "disagree": "agree"}
    assert own(higher.sensitivity)
    assert own(higher.rank_groups)[-1].system == "a"
    assert own(lower.sensitivity) == [
        replace(
            r, **{c: turned.get(getattr(r, c), "neither") for c in ("better", "better_without")}
        )
        for r in own(higher.sensitivity)
    ]
    assert own(lower.rank_groups) == [
        replace(r, rank_best=4 - r.rank_worst, rank_worst=4 - r.rank_best, groups=turned[r.groups])
        for r in reversed(own(higher.rank_groups))
    ]
    assert [r.verdict for r in lower.crosschecks] == [turned[r.verdict] for r in higher.crosschecks]
    assert [r.open_rank for r in lower.formats] == [4 - r.open_rank for r in higher.formats] != []
    for table in RESULTS.keys() - {"sensitivity", "rank_groups", "crosschecks", "formats"}:
        assert getattr(lower, table) == getattr(higher, table), table
    assert lower.rank_groups[3:] == higher.rank_groups[3:] != []


@needs_public_data
@pytest.mark.parametrize(
    ("toml", "answers", "ratings", "best_first"),
    [
        ("[criteria.c]\nstep = 0.5", "three-units.answers", "decimal-rating", {"m1": 43.75}),
        ("", "answers", "yesno-ratings", {"B": 200 / 3, "A": 0}),
        (
            '[criteria.rank]\nmax = 2\nbetter = "lower"',
            "answers",
            "rank-ratings",
            {"A": 0, "B": 100},
        ),
    ],
)
def test_small_files_of_other_types_give_their_figures(toml, answers, ratings, best_first):
    if toml:
        design(toml)
    load("answers", PUBLIC_DATA / "failing" / f"{answers}.csv")
    load("ratings", PUBLIC_DATA / "failing" / f"{ratings}.csv")
    found = results()
    assert {row.system: row.score for row in found.scores if row.units} == pytest.approx(best_first)
    assert [row.system for row in found.rank_groups] == list(best_first)
