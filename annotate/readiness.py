"""The advisory check before assessors are invited. It warns, and forbids nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from evaluation.assessing.forecast import Forecast, forecast
from evaluation.assessing.scope import answer_gaps
from evaluation.generation.coverage import coverage
from evaluation.models import Answer, Pair, Pairwise, Setup, Stopping, Study, Unit
from evaluation.reports.ratings.duplicate_systems import find_duplicates
from evaluation.studies.hindrances import gap_sentence
from evaluation.studies.outdated_answers import outdated_answers
from evaluation.studies.repair_answers import FlawedAnswer, find_flaws
from evaluation.studies.rubrics import rubric_coverage
from evaluation.text import listed, quoted

if TYPE_CHECKING:
    from evaluation.studies.choosing.choices import DesignChoice


@dataclass(frozen=True)
class Concern:
    #: reasoning, broken_off, judged_flawed, outdated, no_answers, missing, empty, truncated,
    #: look_waits, twins, unpaired, no_rubrics, missing_rubrics or question.
    kind: str
    system: str
    count: int
    message: str


@dataclass(frozen=True)
class Readiness:
    concerns: list[Concern]
    work: Forecast
    #: The plan for stopping, while it is yet to take its first look.
    plan: "DesignChoice | None"

    @property
    def can_mend(self) -> bool:
        """Whether `mend_answers` has anything to do."""
        return any(concern.kind in ("reasoning", "broken_off") for concern in self.concerns)


def check_readiness(study: Study, *, team: int = 0) -> Readiness:
    """Check the answers, and share the work among `team` assessors, or those invited."""
    work = forecast(study, team=team)
    checks = (_flaws, _outdated, _gaps, _awaited_answers, _duplicates, _unpaired, _rubrics)
    concerns, plan = [concern for check in checks for concern in check(study)], _plan(study)
    concerns += [Concern("question", "", 0, message) for message in (plan.warnings if plan else ())]
    return Readiness(concerns, work, plan)


def _plan(study: Study) -> "DesignChoice | None":
    stopping = Stopping.of(study)
    if stopping is None or stopping.rate_everything or stopping.is_fixed:
        return None
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.studies.choosing.choices import design_choices

    return next((choice for choice in design_choices(study) if choice.is_current), None)


def _flaws(study: Study) -> Iterator[Concern]:
    messages = {
        "reasoning": _(
            "Answers of %(system)s that hold its reasoning: %(count)s. Assessors would read it, "
            "and could tell the model by it."
        ),
        "broken_off": _(
            "Replies of %(system)s that were broken off, or are only reasoning: %(count)s. "
            "Assessors would take them for answers."
        ),
        "judged_flawed": _(
            "Judged answers of %(system)s that hold reasoning or were broken off: %(count)s. They "
            "stay as they were judged. For judgments of the answers alone, copy the study and "
            "mend the copy."
        ),
    }
    counts = Counter((_kind(flaw), flaw.system) for flaw in find_flaws(study))
    for (kind, system), count in sorted(counts.items(), key=lambda it: [*messages].index(it[0][0])):
        words = {"system": quoted(system), "count": f"{count:,}"}
        yield Concern(kind, system, count, messages[kind] % words)


def _kind(flaw: FlawedAnswer) -> str:
    if flaw.is_judged:
        return "judged_flawed"
    return "reasoning" if flaw.changes else "broken_off"


def _outdated(study: Study) -> Iterator[Concern]:
    message = _(
        "Answers of %(system)s whose prompt had another wording than their unit has now: "
        "%(count)s, in %(units)s. They would be rated and scored against the new one."
    )
    units = defaultdict(list)
    for system, key in (
        outdated_answers(study).order_by("id").values_list("system__name", "unit__key")
    ):
        units[system].append(key)
    for system, keys in sorted(units.items()):
        words = {"system": quoted(system), "count": f"{len(keys):,}"}
        words["units"] = listed(dict.fromkeys(keys), most=5)
        yield Concern("outdated", system, len(keys), message % words)


def _gaps(study: Study) -> Iterator[Concern]:
    systems = coverage(study)
    if not any(row.answers for row in systems):
        message = _("The study has no answers yet, so assessors would find nothing to do.")
        yield Concern("no_answers", "", 0, message)
    messages = {
        "missing": _(
            "Missing answers of %(system)s: %(count)s. An answer that comes later is rated on "
            "its own, without the others beside it."
        ),
        "empty": _("Empty answers of %(system)s: %(count)s. Assessors will rate them as empty."),
        "truncated": _("Truncated answers of %(system)s: %(count)s. The token limit cut them off."),
    }
    for kind, message in messages.items():
        for row in systems:
            if count := getattr(row, kind):
                words = {"system": quoted(row.system.name), "count": f"{count:,}"}
                yield Concern(kind, row.system.name, count, message % words)


def _awaited_answers(study: Study) -> Iterator[Concern]:
    if stopping := Stopping.of(study):
        for gap in answer_gaps(stopping):
            yield Concern("look_waits", gap.system, gap.lacking, gap_sentence(gap))


def _duplicates(study: Study) -> Iterator[Concern]:
    stopping = Stopping.of(study)
    baseline = stopping and stopping.baseline and stopping.baseline.name
    for pair in find_duplicates(study):
        # A new checkpoint is expected to repeat most of its baseline's answers.
        if baseline in (pair.system_a, pair.system_b) and pair.same < pair.shared:
            continue
        message = _(
            "%(a)s and %(b)s give the same answer in %(same)s of %(shared)s cases. "
            "Was one file loaded for both?"
        )
        names = {"a": quoted(pair.system_a), "b": quoted(pair.system_b)}
        message %= names | {"same": f"{pair.same:,}", "shared": f"{pair.shared:,}"}
        yield Concern("twins", pair.system_b, pair.same, message)


def _rubrics(study: Study) -> Iterator[Concern]:
    for rubrics in rubric_coverage(study):
        words = {"name": quoted(rubrics.criterion.caption), "count": f"{rubrics.missing:,}"}
        if not rubrics.units:
            message = _("No unit has a rubric for %(name)s yet, so nothing is rated on it.")
            yield Concern("no_rubrics", "", rubrics.missing, message % words)
        elif rubrics.lacking:
            message = _(
                "Units without a rubric for %(name)s: %(count)s (%(units)s). "
                "Their answers aren’t rated on it."
            )
            words["units"] = listed(rubrics.lacking, most=5)
            yield Concern("missing_rubrics", "", rubrics.missing, message % words)


def _unpaired(study: Study) -> Iterator[Concern]:
    """The systems in no pair, as when one joins after a unit's pairs were shown."""
    pairwise = Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).first()
    if not (pairwise and pairwise.pairs_per_unit):
        return
    setup = pairwise.setup or study.setups.filter(format=Setup.Format.OPEN).first()
    answers = Answer.objects.filter(system=OuterRef("pk"), setup=setup, unit__role=Unit.Role.TEST)
    pairs = Pair.objects.filter(
        Q(answer_a__system=OuterRef("pk")) | Q(answer_b__system=OuterRef("pk"))
    )
    systems = pairwise.systems.all() or study.systems.all()
    for system in systems.filter(Exists(answers), ~Exists(pairs)):
        message = _("%s is in no pair, so it won't be compared. Raise the pairs for each unit.")
        yield Concern("unpaired", system.name, 0, message % quoted(system.name))
