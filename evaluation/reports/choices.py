"""What systems chose in multiple choice, beyond their accuracy."""

from collections.abc import Iterator

import pandas as pd

from evaluation.models import Study
from evaluation.models.answers import INVALID, REFRAINED
from evaluation.reports.observations import Observations
from evaluation.reports.rows import Accuracy, Choice, OptionKind, Place
from evaluation.stats.estimate import ROUNDING, defined
from evaluation.text import gettext_noop

ONE_TRIAL = gettext_noop("No deviation: there is one trial.")
UNEVEN_TRIALS = gettext_noop("No deviation: the trials cover different units.")
_NONE_ANSWERED = gettext_noop("No reply chose an option.")


def choices(observations: Observations) -> Iterator[Choice]:
    columns = ["key", "system", "setup", "trial", "outcome", "method"]
    for *slot, outcome, method in observations.choices[columns].itertuples(index=False):
        unit, system, setup, trial = slot
        yield Choice(
            unit, system, setup, trial, int(outcome) if outcome.isdecimal() else outcome, method
        )


def _mean(answers: pd.DataFrame, column: str = "score") -> float:
    """Over a unit's trials, and then over the units."""
    return float(answers.groupby("unit")[column].mean().mean())


def accuracies(study: Study, observations: Observations) -> Iterator[Accuracy]:
    marks = dict(study.setups.values_list("name", "pass_mark"))
    for setup, frame in observations.chosen():
        mark = None if (share := marks[setup]) is None else round(100 * share, 9)
        for system, own in frame.assign(chance=100 / frame["order"].map(len)).groupby("system"):
            scopes = [
                ("category", name, own[own["category"] == name]) for name in observations.categories
            ]
            for scope, category, answers in (("overall", "", own), *scopes):
                if len(answers):
                    yield _accuracy((setup, str(system), scope, category), answers, mark)


def _accuracy(
    place: tuple[str, str, str, str], answers: pd.DataFrame, mark: float | None
) -> Accuracy:
    value, answered = _mean(answers), defined(_mean(answers[answers["place"] > 0]))
    trials = answers.groupby("trial")["score"]
    is_even = len(answers) == len(trials) * answers["unit"].nunique()
    sd = defined(float(trials.mean().std())) if is_even else None
    no_sd = "" if sd is not None else ONE_TRIAL if is_even else UNEVEN_TRIALS
    return Accuracy(
        *place,
        accuracy=value,
        among_answered=answered,
        sd=sd,
        chance=_mean(answers, "chance"),
        pass_mark=mark,
        passes="" if mark is None else "yes" if value > mark - ROUNDING else "no",
        refrained=int((answers["outcome"] == REFRAINED).sum()),
        invalid=int((answers["outcome"] == INVALID).sum()),
        undecided=int(answers["undecided"].sum()),
        answers=len(answers),
        note=f"{_NONE_ANSWERED * (answered is None)} {no_sd}".strip(),
    )


def option_kinds(observations: Observations) -> Iterator[OptionKind]:
    """The kinds of correct options come first, then the commonest, and last what chose none."""
    for setup, frame in observations.chosen():
        kinds = frame[frame["place"] > 0].groupby("kind")["score"].agg(["mean", "size"])
        ranked = kinds.sort_values(["mean", "size"], ascending=False, kind="stable").index
        for system, own in frame.groupby("system"):
            counts = own["kind"].value_counts()
            for kind in dict.fromkeys((*ranked, REFRAINED, INVALID)):
                count = int(counts.get(kind, 0))
                yield OptionKind(setup, str(system), kind, count / len(own), count)


def places(observations: Observations) -> Iterator[Place]:
    for setup, frame in observations.chosen():
        for system, own in frame.groupby("system"):
            chose = int((own["place"] > 0).sum())
            for place in range(1, int(frame["order"].map(len).max()) + 1):
                count, key = int((own["place"] == place).sum()), (own["key_place"] == place).mean()
                yield Place(
                    setup, str(system), place, count / chose if chose else None, float(key), count
                )
