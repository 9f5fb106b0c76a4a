"""What one assessor's work on one unit takes, in ratings and in time."""

from collections.abc import Set
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Q

from evaluation.criteria.questions import question_counts
from evaluation.models import Rating, Setup, Study, Unit
from evaluation.reports.ratings.answer_hashes import answer_hashes


@dataclass(frozen=True)
class Pace:
    seconds: float
    #: The timed ratings that it is the mean of.
    ratings: int


def ratings_per_seat(study: Study, *, units: Set[str], systems: int, turns: float) -> float:
    """A conversation's ratings: every open setup on every question, and identical answers once.

    It is the mean over the `units` with these keys, and `turns` is their mean number. `systems`
    counts only while no unit has answers from two.
    """
    setups = study.setups.filter(format=Setup.Format.OPEN, rated=True)
    trials = dict(setups.values_list("id", "trials"))
    counts = question_counts(study)
    asked = {key: counts[pk] for pk, key in study.units.values_list("id", "key") if key in units}
    texts: dict[str, set[int]] = {}
    authors: dict[str, set[str]] = {}
    for (unit, setup, _trial), hashes in answer_hashes(study, str.strip).items():
        if setup in trials and unit in asked:
            texts.setdefault(unit, set()).update(hashes.values())
            authors.setdefault(unit, set()).update(hashes)
    if given := [asked[unit] * len(texts[unit]) for unit in texts if len(authors[unit]) > 1]:
        return fmean(given) * turns
    questions = fmean(asked.values()) if asked else study.criteria.count()
    return questions * systems * (sum(trials.values()) or 1) * turns


def measured_pace(study: Study) -> Pace | None:
    """The mean time of a rating. A median would miss the first, with its reading of the context."""
    rows = Rating.objects.filter(
        Q(seconds__gt=0) | ~Q(part=""),
        criterion__study=study,
        answer__unit__role=Unit.Role.TEST,
        assessor__excluded="",
    )
    columns = ("assessor", "answer__unit", "criterion", "item", "answer", "part", "seconds")
    # Identical answers were shown once, and each carries the time of that one decision.
    decisions = {
        ((assessor, unit, criterion, item or answer), part, seconds or 0)
        for assessor, unit, criterion, item, answer, part, seconds in rows.values_list(*columns)
    }
    # One item of a rubric may carry the time of others.
    timed = {showing for showing, _part, seconds in decisions if seconds}
    times = [seconds for showing, _part, seconds in decisions if showing in timed]
    return Pace(fmean(times), len(times)) if times else None
