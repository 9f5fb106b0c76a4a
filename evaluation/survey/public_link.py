"""Whether a study has a survey, and what its public link needs before it can be open."""

from collections.abc import Iterator
from itertools import product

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
from evaluation.survey.population import read_population
from evaluation.survey.screening import Screener
from evaluation.survey.strata import crossed, normalize_level, split_attribute
from evaluation.text import listed, quoted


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
    if unasked := [name for name in split_attribute(Survey.of(study).strata) if name not in asked]:
        cause = _("the strata need a background question called %s")
        raise InputError("crowd.open: " + cause % listed(unasked))


def has_survey(study: Study) -> bool:
    """Whether it has any part of a survey, or a crowd."""
    designed = (model.objects.filter(study=study) for model in (Survey, Crowd, Background))
    answered = (model.objects.filter(unit__study=study) for model in (Opinion, Distribution))
    return any(rows.exists() for rows in (*designed, *answered))


def crowd_warnings(study: Study) -> Iterator[str]:
    """What would waste participants' time. A later load can bring these about, or mend them."""
    crowd = Crowd.objects.filter(study=study, task=Kind.SURVEY).first()
    if crowd is None:
        return
    screen = Screener(study)
    if (least := screen.least_attention + screen.least_paraphrases) >= crowd.per_person:
        yield (
            _(
                "Warning: screening needs %s checks, so a participant must get more questions than "
                "that, or nobody is kept."
            )
            % least
        )
    asked = dict(study.background.values_list("name", "levels"))
    for attribute, shares in read_population(study).items():
        offered = product(*(asked.get(part, ()) for part in split_attribute(attribute)))
        if not set(split_attribute(attribute)) <= asked.keys():
            yield _(
                "Warning: no background question asks for %s, which is to be weighted."
            ) % quoted(attribute)
        elif lacking := [
            level for parts in offered if (level := normalize_level(crossed(parts))) not in shares
        ]:
            yield _(
                "Warning: participants can choose %s, which the population table lacks. Once one "
                "does, nothing can be weighted."
            ) % listed(lacking)
