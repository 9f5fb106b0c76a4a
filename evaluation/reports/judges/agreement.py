"""The statistics of a judge against the assessors, and its bias for each system."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from evaluation.reports.judges.overlap import NOT_PENALTIES, NOTHING_SHARED, Overlap
from evaluation.reports.judges.tables import JudgeAgreement, JudgeBias, sentences
from evaluation.reports.judges.verdicts import JudgeTest
from evaluation.reports.ratings.agreement import WHOLE_SET
from evaluation.stats.comparisons import compare
from evaluation.stats.estimate import Estimate, Floats, Integers, defined
from evaluation.stats.reliability import judge_agreement as statistics
from evaluation.stats.reliability.agreement import NONE_SHARED
from evaluation.stats.votes import vote_share
from evaluation.text import gettext_noop

NO_POINTS = gettext_noop("The judge has a scale of its own, so no value equals an assessor’s.")
ROUNDED = gettext_noop("The judge’s fractions count as the nearest value, with halves going up.")
ONE_ORDER = gettext_noop("No pair has a verdict in both orders.")
NO_WINNER = gettext_noop("No verdict has both a winner and a record of the sides.")
NO_LENGTHS = gettext_noop("No two answers to a unit that both rated differ in length.")
_CONSTANT = gettext_noop("No interval: the differences don’t vary.")

#: A statistic's name, its figure, and its count of items.
_Figures = Iterator[tuple[str, Estimate, int]]


def agreement_rows(test: JudgeTest, lengths: pd.Series) -> Iterator[JudgeAgreement]:
    """`lengths` are the answers', by id."""
    overlap = test.overlap
    seed = overlap.assessors.observations.seed
    found = [*_correlations(overlap, seed)] if overlap.has_score else []
    found += [*_matches(overlap, seed), *_among_assessors(test, seed)]
    rows = [(name, e, items, overlap.note) for name, e, items in found]
    rows += [(*figures, "") for figures in _substitution(test, seed)]
    if overlap.type is None:
        rows += [(*figures, "") for figures in _orders(overlap, seed)]
    if overlap.has_score:
        name = "length_bias" if overlap.type else "longer_bias"
        rows.append((name, *_length_bias(overlap, lengths, seed), overlap.note))
    for name, e, items, note in rows:
        note = sentences(e.note, note)
        yield JudgeAgreement(*overlap.names, name, e.value, e.low, e.high, items, note)


def system_biases(overlap: Overlap) -> Iterator[JudgeBias]:
    """Each is a paired difference, as between two systems."""
    if (scores := overlap.scores).empty:
        return
    counts, means = scores.groupby("system").size(), _conversation_means(scores)
    rated, judged = (means[column].unstack("system") for column in ("assessors", "judge"))
    systems = np.arange(len(rated.columns))
    found = compare(np.hstack([judged, rated]), (systems, systems + len(systems)))
    for system, bias, margin in sorted(
        zip(rated.columns, found.difference, found.margin, strict=True)
    ):
        note = _CONSTANT if np.isnan(margin) else ""
        e = Estimate(float(bias), defined(bias - margin), defined(bias + margin), note)
        e = e if overlap.is_comparable else Estimate(note=NOT_PENALTIES)
        figures = (*overlap.names, system, e.value, e.low, e.high, int(counts[system]))
        yield JudgeBias(*figures, sentences(e.note, overlap.note))


def _conversation_means(scores: pd.DataFrame) -> pd.DataFrame:
    units = scores.groupby(["system", "conversation", "unit"])[["assessors", "judge"]].mean()
    return units.groupby(["system", "conversation"]).mean()


def _lacking(reason: str, *names: str) -> _Figures:
    return ((name, Estimate(note=reason), 0) for name in names)


def _arrays(rows: pd.DataFrame, a: str, b: str) -> tuple[Floats, Floats, Integers]:
    return rows[a].to_numpy(float), rows[b].to_numpy(float), rows["conversation"].to_numpy()


def _correlations(overlap: Overlap, seed: int) -> _Figures:
    if overlap.scores.empty:
        bias = ["bias"] if overlap.type else []
        yield from _lacking(NOTHING_SHARED, "pearson", "spearman", *bias, "system_kendall")
        return
    judged, rated, units = _arrays(overlap.scores, "judge", "assessors")
    yield "pearson", statistics.pearson(judged, rated, units, seed=seed), overlap.count
    yield "spearman", statistics.spearman(judged, rated, units, seed=seed), overlap.count
    if not overlap.is_comparable:
        yield from _lacking(NOT_PENALTIES, "bias")
    elif overlap.type:
        yield "bias", statistics.mean(judged - rated, units, seed=seed), overlap.count
    systems = _conversation_means(overlap.scores).groupby("system").mean()
    yield "system_kendall", statistics.kendall(*systems.to_numpy().T), len(systems)


def _both_ways(overlap: Overlap, rows: pd.DataFrame) -> pd.DataFrame:
    """Votes are entered again with the sides exchanged, since which is first is arbitrary."""
    if overlap.type:
        return rows
    items = rows["item"] + rows["item"].max() + 1
    return pd.concat(
        [rows, rows.assign(value=1 - rows["value"], point=1 - rows["point"], item=items)]
    )


def _noter(overlap: Overlap, note: str = "") -> Callable[[Estimate], Estimate]:
    whole = WHOLE_SET if overlap.criterion and overlap.criterion.multiple else ""
    return lambda e: replace(e, note=sentences(e.note, whole, note))


def _matches(overlap: Overlap, seed: int) -> _Figures:
    """The judge against each assessor, pooled."""
    if (rows := overlap.judgments).empty or overlap.is_rescaled:
        yield from _lacking(NO_POINTS if overlap.is_rescaled else NOTHING_SHARED, "exact", "kappa")
        return
    noted = _noter(overlap, "" if np.allclose(rows["point"], rows["judge"]) else ROUNDED)
    judged, rated, units = _arrays(_both_ways(overlap, rows), "point", "value")
    exact = statistics.mean((judged == rated).astype(float), units, seed=seed)
    kappa = statistics.kappa(judged, rated, units, is_nominal=overlap.is_nominal, seed=seed)
    yield "exact", noted(exact), rows["item"].nunique()
    yield "kappa", noted(kappa), rows["item"].nunique()


def _among_assessors(test: JudgeTest, seed: int) -> _Figures:
    if test.shared.empty:
        yield from _lacking(NONE_SHARED, "assessors_exact", "assessors_kappa")
        return
    overlap, count = test.overlap, test.shared["item"].nunique()
    rows, noted = _both_ways(overlap, test.shared), _noter(overlap)
    items, values, units = (rows[c].to_numpy() for c in ("item", "value", "conversation"))
    assessors = np.unique(rows["assessor"], return_inverse=True)[1]
    kappa = statistics.kappa_among(items, assessors, values, is_nominal=overlap.is_nominal)
    yield "assessors_exact", noted(statistics.exact_among(items, values, units, seed=seed)), count
    yield "assessors_kappa", noted(kappa), count


def _substitution(test: JudgeTest, seed: int) -> _Figures:
    row, advantage = test.row, Estimate()
    if row.advantage is not None:
        columns = (test.wins[c].to_numpy() for c in ("judges", "assessor", "conversation"))
        advantage = statistics.mean_of_groups(*columns, seed=seed)
    yield "advantage", replace(advantage, note=sentences(advantage.note, row.note)), row.items
    yield "winning_rate", Estimate(row.winning_rate, note=row.note), row.items


def _orders(overlap: Overlap, seed: int) -> _Figures:
    """These need no assessor, so they rest on all of the judge's verdicts."""
    pairs, orders = overlap.judge.given[overlap.place], overlap.judge.orders
    twice = pairs[pairs["orders"] == 2]
    decided = orders[orders["item"].isin(pairs["item"]) & orders["pressed"].isin(["left", "right"])]
    for name, rows, holds, lack in (
        ("order_flips", twice, twice["differs"], ONE_ORDER),
        ("first_side", decided, decided["pressed"] == "left", NO_WINNER),
    ):
        e = Estimate(note=lack)
        if len(rows):
            e = vote_share(np.asarray(holds, float), rows["conversation"].to_numpy(), seed=seed)
        yield name, e, len(rows)


def _length_bias(overlap: Overlap, lengths: pd.Series, seed: int) -> tuple[Estimate, int]:
    """What the judge gives the longer of two answers to a unit, beyond what the assessors do."""
    if (rows := overlap.scores).empty or not overlap.is_comparable:
        return Estimate(note=NOTHING_SHARED if overlap.is_comparable else NOT_PENALTIES), 0
    own, gaps = rows["answer"].map(lengths), rows["judge"] - rows["assessors"]
    if overlap.type:
        by_unit = own.groupby(rows["unit"])
        shorter, longer = (by_unit.rank("min", ascending=up) - 1 for up in (True, False))
        totals = gaps * (shorter - longer)
    else:
        shorter = (own > rows["other"].map(lengths)).astype(float)
        totals = gaps * shorter / 100
    if not shorter.any():
        return Estimate(note=NO_LENGTHS), 0
    units = rows["conversation"].to_numpy()
    found = statistics.ratio(totals.to_numpy(), shorter.to_numpy(), units, seed=seed)
    return found, int(shorter.sum())
