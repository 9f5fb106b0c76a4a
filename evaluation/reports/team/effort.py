"""What one assessor's work on one unit takes, in ratings and in time."""

import math
from dataclasses import dataclass

from evaluation.models import Answer, Rating, Setup, Study, Unit


@dataclass(frozen=True)
class Pace:
    seconds: float
    #: The timed ratings that it is the mean of.
    ratings: int


def ratings_per_seat(study: Study, *, systems: int) -> float:
    """A unit's ratings: every open setup on every criterion, and identical answers once.

    `systems` counts only while no unit has answers from two.
    """
    answers = Answer.objects.filter(
        unit__study=study,
        unit__role=Unit.Role.TEST,
        setup__format=Setup.Format.OPEN,
        setup__rated=True,
    )
    texts: dict[int, set[int]] = {}
    authors: dict[int, set[int]] = {}
    for unit, system, text in answers.values_list("unit", "system", "text").iterator():
        texts.setdefault(unit, set()).add(hash(text.strip()))
        authors.setdefault(unit, set()).add(system)
    if shown := [len(texts[unit]) for unit in texts if len(authors[unit]) > 1]:
        return study.criteria.count() * sum(shown) / len(shown)
    setups = study.setups.filter(format=Setup.Format.OPEN, rated=True)
    return study.criteria.count() * systems * (sum(setup.trials for setup in setups) or 1)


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
