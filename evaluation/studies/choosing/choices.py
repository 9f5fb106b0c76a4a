"""The designs that a lead can choose from, each with its hours."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models import Activity, Stopping, Study, System
from evaluation.studies.choosing.estimate import Estimate
from evaluation.studies.choosing.explaining import assumptions, given_up, obstacles
from evaluation.studies.choosing.measures import (
    EVERYTHING,
    Measure,
    find_measure,
    measures_of,
    planned_measure,
    question_title,
)
from evaluation.studies.choosing.noise import guess_of, noise_of
from evaluation.studies.choosing.workload import COMPARE, RATE, Workload
from evaluation.text import listed, quoted

CHEAP_OVERLAP = 0.2


@dataclass(frozen=True)
class DesignChoice:
    #: everything, best or baseline.
    question: str
    title: str
    #: Whether it is the study's question now.
    is_current: bool
    overlap: float
    #: The planned ones. A conversation counts once.
    units: int
    #: The whole team's, from the start.
    least_hours: float
    typical_hours: float
    most_hours: float
    #: What `change_design` takes to choose it.
    settings: dict[str, Any]
    assumptions: list[str] = field(default_factory=list)
    given_up: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def design_choices(
    study: Study,
    *,
    criterion: str = "",
    setup: str = "",
    baseline: str = "",
    margin: float | None = None,
) -> list[DesignChoice]:
    """Rating everything, and then each question that the study can ask.

    What is not given is as the study's plan has it. `margin` is that from the baseline.
    """
    stored, work = Stopping.of(study), Workload(study)
    besides = work.hours_of_everyone()
    choices = [_everything(study, work, besides, has_plan=stored is not None)]
    if (measure := find_measure(study, criterion=criterion, setup=setup)) is None:
        return choices
    common: dict[str, Any] = {
        "study": study,
        "setup": measure.setup,
        "criterion": measure.criterion,
    }
    common["on_votes"] = measure.criterion is None
    tie = stored.margin if stored and not stored.baseline else 0
    plans = [Stopping(question=Stopping.Question.BEST.value, margin=tie, **common)]
    if system := find_baseline(study, baseline):
        margin = usual_margin(study, measure) if margin is None else margin
        if not margin > 0:
            raise InputError(_("The margin must be above 0."))
        question = Stopping.Question.BASELINE.value
        plans.append(Stopping(question=question, baseline=system, margin=margin, **common))
    overlap, noise = study.overlap, noise_of(study, measure)
    if not stored and study.assessors_per_unit > 1:
        overlap = min(overlap, CHEAP_OVERLAP)
    for plan in plans:
        estimate = Estimate(plan, measure, overlap=overlap, work=work, noise=noise)
        is_current = stored is not None and stored.question == plan.question
        choices.append(_stopping(estimate, besides, is_current=is_current))
    return choices


def find_baseline(study: Study, name: str = "") -> System | None:
    """The system of this name. Without one, the planned baseline, or else the oldest system."""
    systems = {system.name: system for system in study.systems.order_by("id")}
    if not name:
        stored = Stopping.of(study)
        return (stored and stored.baseline) or next(iter(systems.values()), None)
    if name not in systems:
        cause = _("the study has no system %(name)s. It has %(known)s")
        raise InputError(cause % {"name": quoted(name), "known": listed(systems) or _("none")})
    return systems[name]


def usual_margin(study: Study, measure: Measure) -> float:
    stored = Stopping.of(study)
    return stored.margin if stored and stored.baseline else guess_of(measure).difference


def _everything(study: Study, work: Workload, besides: float, *, has_plan: bool) -> DesignChoice:
    overlap = _overlap_before_plan(study) if has_plan else study.overlap
    hours = besides + sum(work.total(kind, overlap=overlap) for kind in (RATE, COMPARE))
    seats = (work.seats(kind, overlap=overlap) for kind in (RATE, COMPARE))
    units = {work.first_turn(work.keys[unit]) for own in seats for unit in own if own[unit]}
    return DesignChoice(
        question=EVERYTHING,
        title=question_title(EVERYTHING),
        is_current=not has_plan,
        overlap=overlap,
        units=len(units),
        least_hours=hours,
        typical_hours=hours,
        most_hours=hours,
        settings={"stopping": None, "overlap": overlap},
    )


def _overlap_before_plan(study: Study) -> float:
    """What it was, if it last changed together with the plan's coming."""
    for row in study.activities.filter(action=Activity.Action.DESIGN).order_by("-id"):
        before = {key: old for key, old, _new in row.details.get("changes", ())}
        began = before.get("stopping.question", "") is None
        if began or "overlap" in before:
            return float(before.get("overlap", study.overlap)) if began else study.overlap
    return study.overlap


def _stopping(estimate: Estimate, besides: float, *, is_current: bool) -> DesignChoice:
    plan, measure = estimate.stopping, estimate.measure
    baseline = str(plan.baseline or "")
    # A study with nothing else to go by keeps its file and its log short.
    is_named = measures_of(plan.study) != [planned_measure(Stopping(study=plan.study))]
    section = {
        "question": plan.question,
        "baseline": baseline,
        "criterion": measure.name if is_named else "",
        "setup": measure.setup.name if is_named else "",
        "margin": plan.margin,
        "rate_everything": False,
    }
    return DesignChoice(
        question=plan.question,
        title=question_title(plan.question, baseline),
        is_current=is_current,
        overlap=estimate.overlap,
        units=len(estimate.units),
        least_hours=besides + estimate.least_hours,
        typical_hours=besides + estimate.typical_hours,
        most_hours=besides + estimate.most_hours,
        settings={"stopping": section, "overlap": estimate.overlap},
        assumptions=list(assumptions(estimate)),
        given_up=list(given_up(estimate)),
        warnings=list(obstacles(estimate)),
    )
