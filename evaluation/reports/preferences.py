"""Wins, losses and ties, and the ranking that they give."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from evaluation.reports.observations import Observations
from evaluation.reports.rows import Rank, Wins
from evaluation.stats.estimate import Floats
from evaluation.stats.votes import Votes, rank, win_rate
from evaluation.text import gettext_noop

_PADDED = gettext_noop(
    "Some systems never lost to the rest, so one tie was added to each pair that met."
)
_APART = gettext_noop("Ranked only within its group: the groups never met.")


def wins(observations: Observations) -> Iterator[Wins]:
    for setup, frame in observations.compared():
        systems, votes = _numbered(frame)
        for a, b in sorted(set(zip(votes.a.tolist(), votes.b.tolist(), strict=True))):
            between = votes.where((votes.a == a) & (votes.b == b))
            rate = win_rate(between, seed=observations.seed)
            figures = (*_record(between.share), rate.value, rate.low, rate.high)
            yield Wins(setup, systems[a], systems[b], *figures, rate.note)


def ranking(observations: Observations) -> Iterator[Rank]:
    for setup, frame in observations.compared():
        systems, votes = _numbered(frame)
        groups = rank(votes, seed=observations.seed)
        for number, group in enumerate(groups, start=1):
            notes = [_PADDED] * group.padded + [_APART] * (len(groups) > 1)
            for system, e in sorted(
                group.strengths.items(), key=lambda pair: -(pair[1].value or 0)
            ):
                shares = [votes.share[votes.a == system], 1 - votes.share[votes.b == system]]
                figures = (e.value, e.low, e.high, number, *_record(np.concatenate(shares)))
                yield Rank(setup, systems[system], *figures, " ".join([*notes, e.note]).strip())


def _numbered(frame: pd.DataFrame) -> tuple[list[str], Votes]:
    systems = sorted({*frame["system_a"], *frame["system_b"]})
    numbers = {system: number for number, system in enumerate(systems)}
    return systems, Votes(
        unit=frame["unit"].to_numpy(dtype=np.int64),
        a=frame["system_a"].map(numbers).to_numpy(dtype=np.int64),
        b=frame["system_b"].map(numbers).to_numpy(dtype=np.int64),
        share=frame["share"].to_numpy(dtype=np.float64),
    )


def _record(shares: Floats) -> tuple[int, int, int]:
    return int((shares == 1).sum()), int((shares == 0).sum()), int((shares == 0.5).sum())
