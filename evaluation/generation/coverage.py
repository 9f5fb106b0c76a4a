"""How many of its answers each system has, counted in the database."""

from dataclasses import dataclass

from django.db.models import Count, F, Q

from evaluation.generation.missing import askable_units
from evaluation.models import Answer, Setup, Study, System, Unit

EMPTY = ~Q(text__regex=r"\S")
TRUNCATED = Q(finish_reason="length")


@dataclass(frozen=True)
class Coverage:
    system: System
    answers: int
    missing: int
    empty: int
    truncated: int

    @property
    def wanted(self) -> int:
        return self.answers + self.missing


def coverage(study: Study) -> list[Coverage]:
    units = askable_units(study)
    trials = sum(s.trials for s in study.setups.filter(format=Setup.Format.OPEN))
    asked = Q(unit__in=units, setup__format=Setup.Format.OPEN, trial__lte=F("setup__trials"))
    is_test = Q(unit__role=Unit.Role.TEST)
    counts = {
        row["system"]: row
        for row in Answer.objects.filter(system__study=study)
        .values("system")
        .annotate(
            all=Count("id"),
            tests=Count("id", filter=is_test),
            asked=Count("id", filter=asked & (is_test | Q(system__endpoint__isnull=False))),
            empty=Count("id", filter=EMPTY),
            truncated=Count("id", filter=TRUNCATED),
        )
    }
    all_units, test_units = units.count(), units.filter(role=Unit.Role.TEST).count()
    found = []
    for system in study.systems.select_related("endpoint"):
        wanted = trials * (all_units if system.endpoint else test_units)
        if (row := counts.get(system.pk)) is None:
            found.append(Coverage(system, 0, wanted, 0, 0))
            continue
        # Such a system only lends its name to the answers of practice and checks.
        stands_in = not system.endpoint and not row["tests"]
        missing = 0 if stands_in else wanted - row["asked"]
        found.append(Coverage(system, row["all"], missing, row["empty"], row["truncated"]))
    return found
