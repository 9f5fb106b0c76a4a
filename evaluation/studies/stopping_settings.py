"""Reading and applying a study file's `[stopping]`."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.models import Answer, Pairwise, Setup, Stopping, Study
from evaluation.models.stopping import VOTES, VOTES_APART
from evaluation.studies.study_file import StoppingSection
from evaluation.text import listed, quoted


def votes_name(study: Study) -> str:
    return VOTES_APART if study.criteria.filter(name=VOTES).exists() else VOTES


def stopping_names(stopping: Stopping) -> dict[str, str]:
    """The keys that name a row. One that is left to its default is empty."""
    criterion = votes_name(stopping.study) if stopping.on_votes else stopping.criterion
    named = {"baseline": stopping.baseline, "criterion": criterion, "setup": stopping.setup}
    return {key: str(row or "") for key, row in named.items()}


def stopping_fields(stopping: Stopping, section: StoppingSection) -> dict[str, Any]:
    """The section as the model's fields. Raises InputError for a name that the study lacks."""
    study, fields = stopping.study, section.given("baseline", "criterion", "setup")
    given = section.model_fields_set
    if fields.get("question") == Stopping.Question.BEST:
        fields["baseline"] = None
    if section.baseline:
        # The answers may be loaded after the study file.
        if not Answer.objects.filter(system__study=study).exists():
            study.systems.get_or_create(name=section.baseline)
        fields["baseline"] = _named(study.systems.all(), section.baseline, "baseline")
        fields.setdefault("question", Stopping.Question.BASELINE.value)
    # A plan that is fixed keeps what its defaults were.
    unsets = not (stopping.pk and stopping.is_fixed)
    if section.criterion == votes_name(study):
        fields |= {"on_votes": True, "criterion": None}
    elif section.criterion:
        criterion = _named(study.criteria.all(), section.criterion, "criterion", votes_name(study))
        fields |= {"on_votes": False, "criterion": criterion}
    elif "criterion" in given and unsets:
        fields |= {"on_votes": False, "criterion": None}
    if section.setup:
        fields["setup"] = _named(study.setups.all(), section.setup, "setup")
    elif "setup" in given and unsets:
        fields["setup"] = None
    return fields


def _named(rows: Any, name: str, key: str, *others: str) -> Any:
    known = {row.name: row for row in rows}
    if name not in known:
        cause = _("the study has no %(name)s. It has %(known)s")
        cause %= {"name": quoted(name), "known": listed([*known, *others]) or _("none")}
        raise InputError(f"stopping.{key}: {cause}")
    return known[name]


def check_stopping(study: Study) -> None:
    """Raise InputError if the rest of the design can't answer the study's question."""
    if (stopping := Stopping.of(study)) and (problem := _problem(stopping)):
        raise InputError("stopping.{}: {}".format(*problem))


def _problem(stopping: Stopping) -> tuple[str, str] | None:
    study, criterion, setup = stopping.study, stopping.criterion_in_use(), stopping.setup_in_use()
    if stopping.question == Stopping.Question.BEST and stopping.baseline:
        return "baseline", _('is only for question = "baseline"')
    if stopping.question == Stopping.Question.BASELINE and not stopping.baseline:
        return "baseline", _("must name the system that the others are compared with")
    if stopping.baseline and not stopping.margin:
        return "margin", _("must be above 0: the loss, in points, that would not matter")
    if criterion:
        if not type_of(criterion).has_score:
            return "criterion", _("%s has no score. Name another") % quoted(criterion.name)
        if not study.assessors_per_unit:
            return "criterion", _("is never rated, because assessors_per_unit is 0")
        if not (setup and setup.rated and setup.format == Setup.Format.OPEN):
            return "setup", _("must be a setup whose answers are rated")
        return None
    pairwise = Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).first()
    if pairwise is None:
        return "criterion", _("the study asks for no votes. Add [pairwise]")
    if setup != (pairwise.setup or study.setups.filter(format=Setup.Format.OPEN).first()):
        return "setup", _("must be the setup whose answers are compared")
    return None
