"""What a round is still waiting for."""

from evaluation.models.answers import Answer
from evaluation.models.design import Study
from evaluation.models.units import Unit


def units_awaiting_answers(study: Study) -> set[str]:
    """The keys of a round's test units that have kept answers alone, and so are not dealt yet."""
    if study.round_number == 1:
        return set()
    answers = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST)
    new = answers.exclude(system__is_kept=True, setup__is_kept=True)
    waiting = answers.exclude(unit__in=new.values("unit"))
    return set(waiting.values_list("unit__key", flat=True))
