"""Whether a study has a survey, and what its public link needs before it can be open."""

from collections.abc import Iterator
from itertools import product

from django.db.models import Count
from django.utils.translation import gettext as _

from evaluation.errors import SettingError
from evaluation.models import (
    Answer,
    Background,
    Crowd,
    Distribution,
    Kind,
    Opinion,
    Pairwise,
    Setup,
    Study,
    Survey,
    Unit,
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
            raise SettingError(
                "crowd.open", _("the crowd is to compare, so turn comparing on first")
            )
        return
    asked = set(study.background.values_list("name", flat=True))
    if unasked := [name for name in split_attribute(Survey.of(study).strata) if name not in asked]:
        cause = _("the strata need a background question called %s")
        raise SettingError("crowd.open", cause % listed(unasked))


def why_empty(crowd: Crowd) -> str:
    """Why the public link has no task to lead to, if it has none. It then takes nobody."""
    study = crowd.study
    if crowd.task == Kind.SURVEY:
        if study.units.survey_questions().exists():
            return ""
        return _("The public link takes nobody until the study has a question to ask.")
    pairwise = Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).first()
    if pairwise is None:
        return _("The public link takes nobody until comparing in pairs is turned on in Design.")
    answers = Answer.objects.filter(
        unit__study=study,
        unit__role=Unit.Role.TEST,
        setup=pairwise.setup or study.setups.filter(format=Setup.Format.OPEN).first(),
        system__in=pairwise.systems.all() or study.systems.all(),
        system__is_dealt=True,
    )
    units = answers.values("unit").annotate(systems=Count("system", distinct=True))
    if units.filter(systems__gt=1).exists():
        return ""
    return _("The public link takes nobody until a unit has answers of two systems to compare.")


def has_survey(study: Study) -> bool:
    """Whether it has any part of a survey, or a crowd."""
    designed = (model.objects.filter(study=study) for model in (Survey, Crowd, Background))
    answered = (model.objects.filter(unit__study=study) for model in (Opinion, Distribution))
    return any(rows.exists() for rows in (*designed, *answered))


def crowd_warnings(study: Study) -> Iterator[str]:
    """What would waste participants' time. A later load can bring these about, or mend them."""
    crowd = Crowd.objects.filter(study=study).first()
    if crowd and crowd.open and (cause := why_empty(crowd)):
        yield cause
    if crowd is None or crowd.task != Kind.SURVEY:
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
