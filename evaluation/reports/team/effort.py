"""What one assessor's work on one unit takes, in ratings and in time."""

from collections import Counter, defaultdict
from collections.abc import Set
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Q

from evaluation.criteria import type_of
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
    """The mean time of a rating. A median would miss the first, with its reading of the context.

    Each type of criterion weighs as often as it is asked, and all of them must have been timed.
    """
    rows = Rating.objects.filter(
        Q(seconds__gt=0) | ~Q(part=""),
        criterion__study=study,
        answer__unit__role=Unit.Role.TEST,
        assessor__excluded="",
    )
    columns = ("criterion", "assessor", "answer__unit", "item", "answer", "part", "seconds")
    # Identical answers were shown once, and each carries the time of that one decision.
    decisions = {
        ((criterion, assessor, unit, item or answer), part, seconds or 0)
        for criterion, assessor, unit, item, answer, part, seconds in rows.values_list(*columns)
    }
    # One item of a rubric may carry the time of others.
    timed = {showing for showing, _part, seconds in decisions if seconds}
    types, times = dict(study.criteria.values_list("id", "type")), defaultdict(list)
    for showing, _part, seconds in decisions:
        if showing in timed:
            times[types[showing[0]]].append(seconds)
    asked = _asked_by_type(study)
    if not asked or asked.keys() - times.keys():
        return None
    mean = fmean([fmean(times[name]) for name in asked], weights=list(asked.values()))
    return Pace(mean, sum(map(len, times.values())))


def _asked_by_type(study: Study) -> Counter[str]:
    """The questions of all test units."""
    units, asked = study.units.filter(role=Unit.Role.TEST), Counter[str]()
    for criterion in study.criteria.all():
        items = criterion.rubric_items.filter(unit__in=units)
        asked[criterion.type] += (items if type_of(criterion).has_parts else units).count()
    return +asked
