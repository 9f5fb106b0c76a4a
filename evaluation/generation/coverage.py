"""Counting, in the database, the answers that each system has and lacks."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q

from evaluation.generation.missing_answers import answering, askable_units, is_asked, unanswered
from evaluation.models import Answer, Study, System, Unit
from evaluation.models.finish_reasons import TRUNCATED
from evaluation.models.guards.counted_answers import counted_answers

EMPTY = ~Q(text__regex=r"\S")


@dataclass(frozen=True)
class Coverage:
    system: System
    answers: int
    missing: int
    empty: int
    truncated: int


def coverage(study: Study) -> list[Coverage]:
    answers = Answer.objects.filter(system__study=study).exclude(unit__role=Unit.Role.RETIRED)
    counts = answers.values("system").annotate(
        all=Count("id"),
        empty=Count("id", filter=EMPTY),
        truncated=Count("id", filter=TRUNCATED),
    )
    rows = {row["system"]: row for row in counts}
    systems = list(study.systems.select_related("endpoint"))
    missing = _missing(study, answering(study, systems))
    found = []
    for system in systems:
        row = rows.get(system.pk, {"all": 0, "empty": 0, "truncated": 0})
        lacks = missing[system.pk]
        found.append(Coverage(system, row["all"], lacks, row["empty"], row["truncated"]))
    return found


def _missing(study: Study, systems: list[System]) -> Counter[int]:
    missing: Counter[int] = Counter()
    for setup in study.setups.all():
        if setup.trials > 1 and counted_answers(study.pk):
            # Only the list knows which further trials a look has barred.
            missing.update(request.system.pk for request in unanswered(study, systems, [setup]))
            continue
        units = askable_units(study, setup.format).order_by()
        answers = setup.answers.filter(unit__in=units, trial__lte=setup.trials)
        by_role = answers.values_list("system", "unit__role", "unit__retired_from")
        have = {row[:3]: row[3] for row in by_role.annotate(Count("id"))}
        for role, before, count in units.values_list("role", "retired_from").annotate(Count("id")):
            for system in systems:
                if is_asked(system, setup, Unit(role=role, retired_from=before).working_role):
                    stored = have.get((system.pk, role, before), 0)
                    missing[system.pk] += count * setup.trials - stored
    return missing
