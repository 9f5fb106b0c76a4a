"""What a round took over from the one before, as its log records it."""

from dataclasses import dataclass

from evaluation.models.activity import Activity
from evaluation.models.answers import Answer
from evaluation.models.design import Study
from evaluation.models.units import Unit


@dataclass(frozen=True)
class RoundStart:
    number: int
    #: The first round's title, which the later ones are named after.
    series: str
    #: The ids, in this round, of the kept systems and of the setups that it began with.
    systems: list[int]
    setups: list[int]
    #: The ids of the assessors who had done the practice.
    practised: list[int]

    @classmethod
    def of(cls, study: Study | int) -> "RoundStart | None":
        """None for a study that was not started as a round."""
        lines = Activity.objects.filter(study=study, action=Activity.Action.ROUND)
        details = lines.values_list("details", flat=True).first()
        return None if details is None else cls(**details["start"])


def units_awaiting_answers(study: Study) -> set[str]:
    """The keys of a round's test units that have kept answers alone, and so are not dealt yet."""
    if (start := RoundStart.of(study)) is None:
        return set()
    answers = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST)
    new = answers.exclude(system__in=start.systems, setup__in=start.setups)
    waiting = answers.exclude(unit__in=new.values("unit"))
    return set(waiting.values_list("unit__key", flat=True))
