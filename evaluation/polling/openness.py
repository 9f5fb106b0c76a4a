"""Whether a study has a survey, and what its public link needs before it can be open."""

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models import (
    Background,
    Crowd,
    Distribution,
    Kind,
    Opinion,
    Pairwise,
    Study,
    Survey,
)
from evaluation.polling.strata import split
from evaluation.text import listed


def check_crowd(study: Study) -> None:
    crowd = Crowd.objects.filter(study=study, open=True).first()
    if crowd is None:
        return
    if crowd.task == Kind.COMPARE:
        if not Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).exists():
            raise InputError(
                "crowd.open: " + _("the crowd is to compare, so turn comparing on first")
            )
        return
    asked = set(study.background.values_list("name", flat=True))
    if unasked := [name for name in split(Survey.of(study).strata) if name not in asked]:
        cause = _("the strata need a background question called %s")
        raise InputError("crowd.open: " + cause % listed(unasked))


def has_survey(study: Study) -> bool:
    """Whether it has any part of a survey, or a crowd."""
    designed = (model.objects.filter(study=study) for model in (Survey, Crowd, Background))
    answered = (model.objects.filter(unit__study=study) for model in (Opinion, Distribution))
    return any(rows.exists() for rows in (*designed, *answered))
