"""What one assessor's work on one unit takes, in ratings and in time."""

import math
from dataclasses import dataclass

from evaluation.models import Rating, Setup, Study, Unit
from evaluation.reports.ratings.answer_hashes import answer_hashes


@dataclass(frozen=True)
class Pace:
    seconds: float
    #: The timed ratings that it is the mean of.
    ratings: int


def ratings_per_seat(study: Study, *, systems: int, turns: float) -> float:
    """A conversation's ratings: every open setup on every criterion, and identical answers once.

    `turns` is their mean number. `systems` counts only while no unit has answers from two.
    """
    setups = study.setups.filter(format=Setup.Format.OPEN, rated=True)
    trials = dict(setups.values_list("id", "trials"))
    texts: dict[str, set[int]] = {}
    authors: dict[str, set[str]] = {}
    for (unit, setup, _trial), hashes in answer_hashes(study, str.strip).items():
        if setup in trials:
            texts.setdefault(unit, set()).update(hashes.values())
            authors.setdefault(unit, set()).update(hashes)
    if shown := [len(texts[unit]) for unit in texts if len(authors[unit]) > 1]:
        return study.criteria.count() * sum(shown) / len(shown) * turns
    return study.criteria.count() * systems * (sum(trials.values()) or 1) * turns


def measured_pace(study: Study) -> Pace | None:
    """The mean time of a rating. A median would miss the first, with its reading of the context."""
    timed = Rating.objects.filter(
        criterion__study=study,
        answer__unit__role=Unit.Role.TEST,
        assessor__excluded="",
        seconds__gt=0,
    )
    columns = ("assessor", "answer__unit", "criterion", "item", "answer", "seconds")
    # Identical answers were shown once, and each carries the time of that one decision.
    decisions = {
        (assessor, unit, criterion, item or answer, seconds)
        for assessor, unit, criterion, item, answer, seconds in timed.values_list(*columns)
    }
    if not decisions:
        return None
    return Pace(math.fsum(d[-1] for d in decisions) / len(decisions), len(decisions))
