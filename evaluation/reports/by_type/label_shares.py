"""How often each system's answers get each label, averaged as a score is."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from evaluation.reports.by_type.standing import answer_weights, standing_lists, systems_of
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_scores import LabelShare
from evaluation.stats.accuracy import accuracy


def label_shares(observations: Observations) -> Iterator[LabelShare]:
    for setup, criterion, given in observations.given("labels"):
        lists = standing_lists(observations, criterion, given)
        lists = lists.join(answer_weights(observations, lists["answer"]), on="answer")
        by_system = dict(iter(lists.groupby("system")))
        for system in systems_of(observations, setup):
            shares = _shares(by_system.get(system, lists[:0]), criterion.choices)
            for label, figures in zip(criterion.choices, shares, strict=True):
                yield LabelShare(setup, criterion.name, system, label, *figures)


def marks(lists: pd.Series, labels: Sequence[str]) -> csr_array:
    """Lists × labels, with 1 where the list has the label."""
    places = {label: place for place, label in enumerate(labels)}
    columns = np.array([places[label] for own in lists for label in own], dtype=np.int64)
    rows = np.arange(len(lists)).repeat([len(own) for own in lists])
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(lists), len(labels)))


def _shares(
    lists: pd.DataFrame, labels: list[str]
) -> Iterator[tuple[float | None, float | None, float | None, int]]:
    """For each label: one system's share, its limits, and its conversations."""
    if lists.empty:
        yield from [(None, None, None, 0)] * len(labels)
        return
    conversations = np.unique(lists["conversation"], return_inverse=True)[1]
    count = int(conversations.max()) + 1
    weights = 100 * count * lists["weight"] * lists["share"]
    averaging = csr_array((weights, (conversations, np.arange(len(lists)))))
    by_label = (averaging @ marks(lists["data"], labels)).T.tocsr()
    trials = lists.groupby(["conversation", "unit"])["answer"].nunique()
    answers = float(trials.groupby("conversation").mean().sum())
    for place in range(len(labels)):
        # Rounded, so that a label that every answer has comes to 100 and no more.
        found = accuracy([by_label[[place]].toarray()[0].round(11)], answers=answers)
        yield found.value, found.low, found.high, count
