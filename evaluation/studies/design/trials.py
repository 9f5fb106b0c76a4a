"""What a setup's number of trials means for the work, and the answers that lie beyond it."""

from statistics import fmean

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.assessing.forecast import seconds_a_rating
from evaluation.criteria.questions import question_counts
from evaluation.errors import InputError
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.models import Answer, Call, GenerationRun, Setup, Study, Unit
from evaluation.models.guards import judged_rows
from evaluation.models.guards.active_runs import refuse_while_judging
from evaluation.models.guards.judge_values import telling_of_dropped
from evaluation.text import quoted


def later_trials(setup: Setup) -> QuerySet[Answer]:
    """The answers beyond the setup's number. Nobody asks for more, but they count as any other."""
    return setup.answers.filter(trial__gt=setup.trials)


def lowering_warnings(setup: Setup, before: int) -> list[str]:
    if setup.trials >= before or not (count := later_trials(setup).count()):
        return []
    warning = _(
        "Warning: the answers of later trials stay (%s). They are still judged and counted, so "
        "they take as many hours as before, unless you remove them."
    )
    return [warning % f"{count:,}"]


def rating_hours(setup: Setup, answers: int) -> float:
    """Roughly how long the whole team takes to rate so many answers, spread over the units."""
    study = setup.study
    if not (study.assessors_per_unit and setup.rated and setup.format == Setup.Format.OPEN):
        return 0
    units = study.units.filter(role=Unit.Role.TEST).count() or 1
    share = min((study.units_to_rate or units) / units, 1)
    assessors = 1 + (study.assessors_per_unit - 1) * study.overlap
    decisions = fmean(list(question_counts(study).values()) or [study.criteria.count()])
    return answers * share * assessors * decisions * seconds_a_rating(study) / 3600


def remove_later_trials(study: Study, name: str, *, by: str) -> str:
    """Delete those that no assessor has worked on, and say what went. The log keeps their texts."""
    said: list[str] = []
    with study.locked(), telling_of_dropped(said.append, study, by=by):
        if (setup := study.setups.filter(name=name).first()) is None:
            raise InputError(_("The study has no %s.") % (_("setup %s") % quoted(name)))
        Call.refuse_while_live(study)
        GenerationRun.refuse_while_active(study, needing=setup)
        refuse_while_judging(study.judges.all())
        free = judged_rows.removable(study, later_trials(setup))
        gone = delete_answers(study, free.select_related("unit", "system", "setup"), by=by)
        counts = {"gone": f"{gone:,}", "kept": f"{later_trials(setup).count():,}"}
    done = _("Answers of later trials removed: %(gone)s. Judged, and so kept: %(kept)s.")
    return " ".join([done % counts, *said])
