"""How many tasks a study wants, and how many are done. Whatever tells of progress starts here.

The caller brings the plan up to date first, if `needs_plan` says so.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext_lazy

from evaluation.models import (
    Assessor,
    Crowd,
    Item,
    Job,
    Kind,
    Opinion,
    Preference,
    Rating,
    Stopping,
    Study,
    Unit,
)
from evaluation.survey.screening import Screener, Verdict, respondents
from evaluation.survey.strata import crossed, level_of, normalize_level, split_attribute

#: Each kind's judgments, and the way from one to its unit.
_JUDGMENTS: dict[str, tuple[type[Rating | Preference | Opinion], str]] = {
    Kind.RATE.value: (Rating, "answer__unit"),
    Kind.COMPARE.value: (Preference, "answer_a__unit"),
    Kind.SURVEY.value: (Opinion, "unit"),
}
_TITLES = {
    Kind.RATE.value: gettext_lazy("Rating tasks done"),
    Kind.COMPARE.value: gettext_lazy("Comparing tasks done"),
    Kind.SURVEY.value: gettext_lazy("Opinions gathered"),
    Kind.REVIEW.value: gettext_lazy("Reviews done"),
}


@dataclass(frozen=True)
class WorkCount:
    """A task is one person's work on one unit. Practice, checks and a surplus aren't counted."""

    kind: str
    done: int
    remaining: int

    @property
    def wanted(self) -> int:
        return self.done + self.remaining

    @property
    def title(self) -> str:
        return str(_TITLES[self.kind])


def invited(study: Study) -> QuerySet[Assessor]:
    """The members of the team whose link works."""
    # The site keeps the links. That somebody has one is all that the study learns of them.
    return study.assessors.filter(participant=None).exclude(links=None)


def needs_plan(study: Study) -> bool:
    """Whether the counts or the gaps rest on the jobs. Where all was only loaded, they don't."""
    return study.units_to_rate is not None or bool(_planned_kinds(study) - {Kind.SURVEY.value})


def count_work(study: Study) -> list[WorkCount]:
    """A row for each kind of judgment that the study uses."""
    planned = _planned_kinds(study)
    counts = (
        _count_planned(study, kind) if kind in planned else _count_loaded(study, kind)
        for kind in _JUDGMENTS
    )
    ended = _ended_kinds(study, planned)
    return [count for count in counts if count.wanted or count.kind in ended]


def unfinished_work(study: Study) -> list[WorkCount]:
    """The kinds that were begun, and have tasks remaining. What was only loaded has none."""
    planned = _planned_kinds(study)
    counts = (_count_planned(study, kind) for kind in _JUDGMENTS if kind in planned)
    return [count for count in counts if count.done and count.remaining]


def _ended_kinds(study: Study, planned: set[str]) -> set[str]:
    """The kinds that the looks have ended, perhaps before anybody did a task."""
    if not study.is_answered or (stopping := Stopping.of(study)) is None:
        return set()
    jobs = study.jobs.filter(kind__in=planned - {Kind.SURVEY.value}, seats__gt=0)
    # Identical answers alone can answer the question, with no job at all.
    return {stopping.kind, *jobs.values_list("kind", flat=True).distinct()}


def _planned_kinds(study: Study) -> set[str]:
    """The kinds that people are asked for, or have been. The others are as done as they will be."""
    of_team, crowd = (
        {Kind.RATE.value, Kind.COMPARE.value},
        Crowd.objects.filter(study=study).first(),
    )
    judged = {
        kind
        for kind, (model, _unit) in _JUDGMENTS.items()
        if model.objects.filter(assessor__study=study).exists()
    }
    kinds = of_team if invited(study).exists() or not (judged or crowd) else set()
    if crowd and (crowd.open or crowd.task not in judged):
        kinds.add(crowd.task)
    shown = Item.objects.filter(task__job__study=study)
    return kinds | {
        k for k in _JUDGMENTS.keys() - kinds if shown.filter(task__job__kind=k).exists()
    }


def _count_planned(study: Study, kind: str) -> WorkCount:
    if kind == Kind.SURVEY:
        return _count_survey(study)
    finished = Count("tasks", filter=Q(tasks__finished=True, tasks__assessor__excluded=""))
    counted = study.jobs.filter(kind=kind, seats__range=(1, Job.EVERYONE - 1))
    jobs = list(counted.annotate(done=finished).values_list("done", "seats"))
    done = sum(map(min, jobs))
    return WorkCount(kind, done, 0 if study.is_answered else sum(n for _done, n in jobs) - done)


def _count_loaded(study: Study, kind: str) -> WorkCount:
    model, unit = _JUDGMENTS[kind]
    people = study.assessors.filter(excluded="")
    units = study.units.filter(role=Unit.Role.TEST)
    if kind == Kind.SURVEY:
        units = study.units.survey_questions()
    judgments = model.objects.filter(assessor__in=people, **{f"{unit}__in": units})
    return WorkCount(kind, judgments.values("assessor", unit).distinct().count(), 0)


def _count_survey(study: Study) -> WorkCount:
    """Each question wants its quota of kept opinions from each stratum that people can choose."""
    screen, questions = Screener(study), study.units.survey_questions()
    survey, asked = screen.survey, dict(study.background.values_list("name", "levels"))
    offered = product(*(asked.get(part, ()) for part in split_attribute(survey.strata)))
    strata = {crossed(parts) and normalize_level(crossed(parts)) for parts in offered}
    people, kept = list(respondents(study)), defaultdict(list)
    verdicts = screen.verdicts(people)
    for person in people:
        if verdicts[person.pk] == Verdict.KEPT:
            kept[level_of(person.attributes, survey.strata)].append(person.pk)
    done = 0
    for stratum in strata & kept.keys():
        opinions = Opinion.objects.filter(assessor__in=kept[stratum], unit__in=questions)
        counts = opinions.values_list("unit").annotate(Count("id"))
        done += sum(min(count, survey.per_stratum) for _unit, count in counts)
    wanted = len(strata) * questions.count() * survey.per_stratum
    return WorkCount(Kind.SURVEY.value, done, wanted - done)
