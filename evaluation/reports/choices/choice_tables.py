"""What systems chose in multiple choice, beyond their accuracy."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.models import Study
from evaluation.models.answers import INVALID, REFRAINED
from evaluation.reports.comparing.withheld_verdicts import UNDECIDED, ceilings
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_choices import Accuracy, Choice, OptionKind, PlaceShare
from evaluation.stats.clusters import Clusters
from evaluation.stats.estimate import ROUNDING
from evaluation.text import gettext_noop

ONE_TRIAL = gettext_noop("No deviation: there is one trial.")
UNEVEN_TRIALS = gettext_noop("No deviation: the trials cover different units.")
_NONE_ANSWERED = gettext_noop("No reply chose an option.")
_NEEDED = (
    "category",
    "conversation",
    "unit",
    "trial",
    "score",
    "place",
    "outcome",
    "undecided",
    "chance",
)
_Columns = dict[str, NDArray[Any]]


def choices(observations: Observations) -> Iterator[Choice]:
    columns = ["key", "system", "setup", "trial", "outcome", "method"]
    for *slot, outcome, method in observations.choices[columns].itertuples(index=False):
        unit, system, setup, trial = slot
        yield Choice(
            unit, system, setup, trial, int(outcome) if outcome.isdecimal() else outcome, method
        )


def _mean(answers: _Columns, column: str, among: NDArray[np.bool_] | slice = slice(None)) -> float:
    """The mean over a unit's trials, then over a conversation's turns, and then over those."""
    _, first, units = np.unique(answers["unit"][among], return_index=True, return_inverse=True)
    by_unit = np.bincount(units, answers[column][among]) / np.bincount(units)
    means = Clusters(answers["conversation"][among][first]).means(by_unit)
    return math.fsum(means) / len(means)


def accuracies(study: Study, observations: Observations) -> Iterator[Accuracy]:
    marks = dict(study.setups.values_list("name", "pass_mark"))
    for setup, frame in observations.chosen():
        mark = None if (share := marks[setup]) is None else round(100 * share, 9)
        # As arrays, because a grid has hundreds of these small tables.
        whole = {name: frame[name].to_numpy() for name in _NEEDED}
        whole["ceiling"] = ceilings(frame).to_numpy()
        for system, own in frame.groupby("system").indices.items():
            columns = {name: column[own] for name, column in whole.items()}
            yield _accuracy((setup, str(system), "overall", ""), columns, mark)
            for category in observations.categories:
                if (among := columns["category"] == category).any():
                    answers = {name: column[among] for name, column in columns.items()}
                    yield _accuracy((setup, str(system), "category", category), answers, mark)


def _accuracy(place: tuple[str, str, str, str], answers: _Columns, mark: float | None) -> Accuracy:
    units, chose = answers["unit"], answers["place"] > 0
    value = _mean(answers, "score")
    answered = _mean(answers, "score", chose) if chose.any() else None
    trials = np.array(
        [_mean(answers, "score", answers["trial"] == n) for n in np.unique(answers["trial"])]
    )
    is_even = len(units) == len(trials) * len(np.unique(units))
    sd = float(trials.std(ddof=1)) if is_even and len(trials) > 1 else None
    no_sd = "" if sd is not None else ONE_TRIAL if is_even else UNEVEN_TRIALS
    notes = [_NONE_ANSWERED if answered is None else "", no_sd]
    passes = _passes(value, mark)
    if passes != _passes(_mean(answers, "ceiling"), mark):
        passes, notes = "", [UNDECIDED, *notes]
    return Accuracy(
        *place,
        accuracy=value,
        among_answered=answered,
        sd=sd,
        chance=_mean(answers, "chance"),
        pass_mark=mark,
        passes=passes,
        refrained=int((answers["outcome"] == REFRAINED).sum()),
        invalid=int((answers["outcome"] == INVALID).sum()),
        undecided=int(answers["undecided"].sum()),
        answers=len(units),
        note=" ".join(filter(None, notes)),
    )


def _passes(accuracy: float, mark: float | None) -> str:
    if mark is None:
        return ""
    return "yes" if accuracy > mark - ROUNDING else "no"


def option_kinds(observations: Observations) -> Iterator[OptionKind]:
    """Each kind's share: those of correct options first, then the commonest, then no option."""
    for setup, frame in observations.chosen():
        chose = frame.loc[frame["place"] > 0, ["kind", "score"]]
        kinds = chose.groupby("kind")["score"].agg(["mean", "size"])
        ranked = kinds.sort_values(["mean", "size"], ascending=False, kind="stable").index
        for system, own in frame.groupby("system")["kind"]:
            counts = Counter(own.tolist())
            for kind in dict.fromkeys((*ranked, REFRAINED, INVALID)):
                yield OptionKind(setup, str(system), kind, counts[kind] / len(own), counts[kind])


def places(observations: Observations) -> Iterator[PlaceShare]:
    for setup, frame in observations.chosen():
        most = max(map(len, frame["order"]))
        for system, own in frame.groupby("system").indices.items():
            chosen, keys = frame["place"].to_numpy()[own], frame["key_place"].to_numpy()[own]
            chose = int((chosen > 0).sum())
            for place in range(1, most + 1):
                count, key = int((chosen == place).sum()), (keys == place).mean()
                yield PlaceShare(
                    setup, str(system), place, count / chose if chose else None, float(key), count
                )
