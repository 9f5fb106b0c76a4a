"""How many judgments a study has used, beside those of judging everything."""

from evaluation.criteria import type_of
from evaluation.models import Answer, Pair, Pairwise, Preference, Rating, RubricItem, Setup, Study
from evaluation.models.units import Unit


def rating_counts(study: Study) -> tuple[int, int]:
    """Those given, and those of every answer by all its assessors. A whole rubric is one rating."""
    answers = Answer.objects.filter(
        unit__study=study,
        unit__role=Unit.Role.TEST,
        setup__format=Setup.Format.OPEN,
        setup__rated=True,
    )
    asked = 0
    for criterion in study.criteria.all():
        units = RubricItem.objects.filter(criterion=criterion).values("unit")
        asked += (
            answers.filter(unit__in=units) if type_of(criterion).has_parts else answers
        ).count()
    given = Rating.objects.filter(answer__in=answers, assessor__excluded="")
    used = given.values("answer", "assessor", "criterion").distinct().count()
    return used, asked * study.assessors_per_unit


def vote_counts(study: Study) -> tuple[int, int]:
    """Those given, and those of every planned pair by all its assessors."""
    pairwise = Pairwise.objects.filter(study=study).first()
    pairs = Pair.objects.filter(unit__study=study, unit__role=Unit.Role.TEST).count()
    given = Preference.objects.filter(
        assessor__study=study, assessor__excluded="", answer_a__unit__role=Unit.Role.TEST
    )
    return given.count(), pairs * pairwise.assessors_per_pair if pairwise else 0
