"""Reading and applying a study file's `[stopping]`."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.assessing.scope import comparable_units
from evaluation.criteria import type_of
from evaluation.errors import InputError, SettingError
from evaluation.models import Answer, Kind, Pairwise, Preference, Rating, Setup, Stopping, Study
from evaluation.models.guards.stopping_plan import why_fixed
from evaluation.models.stopping import VOTES, VOTES_APART
from evaluation.stats.look_plan import LEAST_UNITS
from evaluation.studies.design.study_file import StoppingSection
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
        raise SettingError(f"stopping.{key}", cause)
    return known[name]


def drop_stopping(study: Study) -> None:
    """Remove the plan, if there is one. Raises InputError once it is fixed."""
    if stopping := Stopping.of(study):
        if stopping.is_fixed:
            raise SettingError("stopping", _("can’t be removed, because %s") % why_fixed())
        stopping.delete()


def release_from_plan(study: Study, row: object, what: str) -> None:
    """Make way for removing a system, setup or criterion, or raise InputError if it is needed."""
    if (stopping := Stopping.of(study)) is None:
        return
    if not stopping.is_fixed:
        if row == stopping.baseline:
            raise InputError(_("The %s is the baseline. Choose another first.") % what)
        stopping.looks.all().delete()
    elif row in (stopping.criterion, stopping.setup, *stopping.planned_systems()):
        raise InputError(
            _("The %(what)s stays, because %(cause)s.") % {"what": what, "cause": why_fixed()}
        )


def stopping_warnings(study: Study, *, is_new: bool) -> list[str]:
    if (stopping := Stopping.of(study)) is None or stopping.is_fixed:
        return []
    warnings = []
    # Units and answers may be loaded after the study file.
    units = len(comparable_units(stopping)) or study.units_to_rate
    if units and units < LEAST_UNITS:
        warning = _(
            "Warning: a study can stop early only if it compares systems on at least %(least)s "
            "units, and this one has %(count)s. It will take no look."
        )
        warnings.append(warning % {"least": LEAST_UNITS, "count": units})
    judgments = (
        model.objects.filter(assessor__study=study, origin=Rating.Origin.DESK)
        for model in (Rating, Preference)
    )
    if is_new and any(rows.exists() for rows in judgments):
        warnings.append(
            _(
                "Warning: assessors have begun. The verdict can be trusted only if the question "
                "and the margin were chosen without sight of the results."
            )
        )
    return warnings


def other_work_warnings(study: Study) -> list[str]:
    """A warning if the study asks for ratings and votes, since only one answers its question."""
    stopping = Stopping.of(study)
    pairwise = Pairwise.objects.filter(study=study, assessors_per_pair__gt=0)
    if stopping is None or stopping.rate_everything or not pairwise.exists():
        return []
    if stopping.kind == Kind.RATE:
        warning = _(
            "Warning: the question is about the ratings, and the comparing in pairs ends when it "
            "is answered, perhaps before any vote. For all the votes, go on to rate everything."
        )
    else:
        warning = _(
            "Warning: the question is about the votes, and the rating ends when it is answered, "
            "perhaps before any rating. For all the ratings, go on to rate everything."
        )
    return [warning] if stopping.kind == Kind.RATE or stopping.asks_for_ratings() else []


def check_stopping(study: Study) -> None:
    """Raise InputError if the rest of the design can't answer the study's question."""
    if (stopping := Stopping.of(study)) and (problem := design_problem(stopping)):
        raise problem


def _problem(key: str, cause: str, in_words: str) -> SettingError:
    sentence = f"{in_words} " + _("See “The question”, under Design.")
    return SettingError(f"stopping.{key}", cause, sentence=sentence)


def design_problem(stopping: Stopping) -> SettingError | None:
    """The key of `[stopping]` that the rest of the design doesn't fit, and why."""
    study = stopping.study
    if stopping.question == Stopping.Question.BEST and stopping.baseline:
        return SettingError("stopping.baseline", _('is only for question = "baseline"'))
    if stopping.question == Stopping.Question.BASELINE and not stopping.baseline:
        cause = _("must name the system that the others are compared with")
        return _problem("baseline", cause, _("The study’s question needs a baseline."))
    if stopping.baseline and not stopping.margin:
        cause = _("must be above 0: the loss, in points, that would not matter")
        return _problem("margin", cause, _("The study’s question needs a margin above 0."))
    if (criterion := stopping.criterion_in_use()) is None:
        return _problem_with_votes(stopping)
    if not type_of(criterion).has_score:
        cause = _("%s has no score. Name another") % quoted(criterion.name)
        words = _("The study’s question needs a criterion with a score, and this has none: %s.")
        return _problem("criterion", cause, words % quoted(criterion.caption))
    if not study.assessors_per_unit:
        cause = _("is never rated, because assessors_per_unit is 0")
        words = _("The study’s question is answered by ratings, so rating can’t be off.")
        return _problem("criterion", cause, words)
    setup = stopping.setup_in_use()
    if not (setup and setup.rated and setup.format == Setup.Format.OPEN):
        words = _("The study’s question needs a setup whose answers are rated.")
        return _problem("setup", _("must be a setup whose answers are rated"), words)
    return None


def _problem_with_votes(stopping: Stopping) -> SettingError | None:
    study = stopping.study
    pairwise = Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).first()
    if pairwise is None:
        words = _("The study’s question is answered by votes, so comparing can’t be off.")
        return _problem("criterion", _("the study asks for no votes. Add [pairwise]"), words)
    compared_setup = pairwise.setup or study.setups.filter(format=Setup.Format.OPEN).first()
    if stopping.setup_in_use() != compared_setup:
        words = _("The study’s question is about another setup than the one that is compared.")
        return _problem("setup", _("must be the setup whose answers are compared"), words)
    compared = set(pairwise.systems.all())
    if compared and stopping.is_fixed and not compared >= stopping.planned_systems():
        cause = _("needs all of its systems in pairwise.systems, because %s") % why_fixed()
        words = _("The first look has fixed the plan, so all its systems must stay compared.")
        return _problem("criterion", cause, words)
    if compared and stopping.baseline and stopping.baseline not in compared:
        words = _("The baseline of the study’s question must be among the compared systems.")
        return _problem("baseline", _("must be among pairwise.systems"), words)
    return None
