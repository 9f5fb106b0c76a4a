"""Removing a part of a study, such as a unit or a system, that was added by mistake."""

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.loaders.source_texts import remove_source
from evaluation.models import (
    Activity,
    Answer,
    Call,
    Criterion,
    GenerationRun,
    Opinion,
    Preference,
    Rating,
    Settlement,
    Setup,
    Stopping,
    Study,
    System,
    Unit,
)
from evaluation.models.activity import BY_COMMAND
from evaluation.models.conversations import later_replies, later_units
from evaluation.models.guards import judged_rows
from evaluation.models.guards.active_runs import refuse_while_judging
from evaluation.models.guards.counted_answers import is_counted
from evaluation.models.guards.judge_settings import check_not_sole
from evaluation.models.guards.judge_values import count_on
from evaluation.models.judgments import delete_evidence
from evaluation.models.usual_texts import criterion_caption, setup_caption
from evaluation.studies.design.stopping_settings import (
    check_stopping,
    drop_stopping,
    release_from_plan,
)
from evaluation.studies.design.trials import remove_later_trials
from evaluation.survey.public_link import check_crowd
from evaluation.text import gettext_noop, listed, quoted

KINDS = {
    "unit": gettext_noop("unit %s"),
    "system": gettext_noop("system %s"),
    "setup": gettext_noop("setup %s"),
    "criterion": gettext_noop("criterion %s"),
    "judge": gettext_noop("judge %s"),
    "background": gettext_noop("background question %s"),
    "population": gettext_noop("population attribute %s"),
    "trials": gettext_noop("setup %s"),
    "source": gettext_noop("source %s"),
    "stopping": gettext_noop("plan for stopping"),
}


def remove(
    study: Study,
    *,
    kind: str,
    name: str,
    with_judgments: bool,
    with_trial_ratings: bool = False,
    by: str = BY_COMMAND,
) -> str:
    """Delete it with its answers, and say what went.

    What was judged in the browser never goes, but for trial ratings on the default criterion.
    """
    if kind == "trials":
        return remove_later_trials(study, name, by=by)
    if kind == "source":
        return remove_source(study, name, by=by)
    if kind == "judge":
        return _remove_judge(study, name, with_values=with_judgments, by=by)
    if kind == "stopping":
        return _remove_stopping(study, by=by)
    with study.locked():
        rows = {
            "unit": study.units.filter(key=name),
            "system": study.systems.filter(name=name),
            "setup": study.setups.filter(name=name),
            "criterion": study.criteria.filter(name=name),
            "background": study.background.filter(name=name),
            "population": study.population.filter(attribute=name),
        }[kind]
        row = rows.first()
        what = what_it_is(kind, name)
        if row is None:
            raise InputError(_("The study has no %s.") % what)
        if isinstance(row, System | Setup) and row.pairwise_set.exists():
            raise InputError(
                _("The %s is chosen for comparing in pairs. Change that first.") % what
            )
        release_from_plan(study, row, what)
        if isinstance(row, Unit) and (later := later_units(row)):
            refusal = _(
                "The %(what)s has later turns: %(units)s. Remove those first, or retire it."
            )
            keys = listed([turn.key for turn in later], most=5)
            raise InputError(refusal % {"what": what, "units": keys})
        Call.refuse_while_live(study)
        if isinstance(row, System | Setup):
            GenerationRun.refuse_while_active(study, needing=row)
        if isinstance(row, Unit | System | Setup | Criterion):
            refuse_while_judging(study.judges.all())
        if isinstance(row, Criterion):
            _check_not_sole(row)

        has_answers = kind in ("unit", "system", "setup")
        answers = Answer.objects.filter(Q(**{kind: row}) if has_answers else Q(pk=None))
        evidence = _evidence(answers, Q(criterion=row) if kind == "criterion" else None)
        evidence.append(Opinion.objects.filter(Q(unit=row) if kind == "unit" else Q(pk=None)))
        is_default = isinstance(row, Criterion) and row.is_default
        is_trial = is_default and with_trial_ratings
        if not is_trial and any(e.filter(origin=Rating.Origin.DESK).exists() for e in evidence):
            refusal = _("The %s has been judged in the browser, so it stays.")
            raise InputError(refusal % what, flag="--with-trial-ratings" if is_default else "")
        if isinstance(row, Unit) and judged_rows.is_remarked_on(row):
            refusal = _("The %s has an assessor’s comment, flag or skip. Retire it instead.")
            raise InputError(refusal % what)
        if isinstance(row, Unit) and is_counted(row):
            raise InputError(_("A look has counted the %s. Retire it instead.") % what)
        if answers.filter(judged_rows.commented()).exists():
            refusal = _("An assessor has commented on an answer of the %s, so it stays.")
            raise InputError(refusal % what)
        counts = {"answers": answers.count(), "judgments": sum(e.count() for e in evidence)}
        words = {"what": what} | {noun: f"{count:,}" for noun, count in counts.items()}
        if counts["judgments"] and not (with_judgments or is_trial):
            refusal = _(
                "The %(what)s has judgments from files (%(judgments)s), which would go too."
            )
            raise InputError(refusal % words, flag="--with-judgments")

        done = (
            _("Removed the %(what)s. Answers: %(answers)s. Loaded judgments: %(judgments)s.")
            % words
        )
        if is_trial:
            done = _("Removed the %(what)s, and its ratings (%(judgments)s).") % words
        if isinstance(row, Unit | Criterion) and (items := row.rubric_items.count()):
            counts["rubric_items"] = items
            done += " " + _("Rubric items: %s.") % f"{items:,}"
        if count := count_values(row):
            counts["judge_values"] = count
            done += " " + _("Judges’ values: %s.") % f"{count:,}"
        delete_evidence(*evidence)
        rows.delete()
        check_crowd(study)
        study.ensure_defaults()
        check_stopping(study)
        study.invalidate_plan()
        Activity.log(study, Activity.Action.REMOVE, name, by=by, kind=kind, **counts)
    return done


def count_values(row: object) -> int:
    """How many of the judges' values would go with this stored row."""
    if isinstance(row, Criterion):
        return row.judge_ratings.count()
    if isinstance(row, Answer):
        answers = Answer.objects.filter(pk=row.pk) | later_replies(row)
    elif isinstance(row, Unit | System | Setup):
        answers = row.answers.all()
    else:
        return 0
    return count_on(answers)


def _check_not_sole(criterion: Criterion) -> None:
    try:
        check_not_sole(criterion)
    except ValidationError as error:
        raise InputError(error.messages[0]) from None


def _remove_stopping(study: Study, *, by: str) -> str:
    with study.locked():
        if (stopping := Stopping.of(study)) is None:
            raise InputError(_("The study has no %s.") % _(KINDS["stopping"]))
        drop_stopping(study)
        study.invalidate_plan()
        Activity.log(study, Activity.Action.REMOVE, stopping.question, by=by, kind="stopping")
    return _("Removed the plan for stopping. Everything will be rated.")


def _remove_judge(study: Study, name: str, *, with_values: bool, by: str) -> str:
    with study.locked():
        what = _(KINDS["judge"]) % quoted(name)
        if (judge := study.judges.filter(name=name).first()) is None:
            raise InputError(_("The study has no %s.") % what)
        refuse_while_judging([judge])
        count = judge.value_count
        words = {"what": what, "count": f"{count:,}"}
        if count and not with_values:
            refusal = _("The %(what)s has values (%(count)s), which would go too.")
            raise InputError(refusal % words, flag="--with-judgments")
        judge.delete()
        study.ensure_defaults()
        study.invalidate_plan()
        Activity.log(study, Activity.Action.REMOVE, name, by=by, kind="judge", judge_values=count)
    return _("Removed the %(what)s. Its values: %(count)s.") % words


def _evidence(answers: QuerySet[Answer], of_criterion: Q | None) -> list[QuerySet]:
    of_it = of_criterion or Q(answer__in=answers)
    return [
        Rating.objects.filter(of_it),
        Preference.objects.filter(Q(answer_a__in=answers) | Q(answer_b__in=answers)),
        Settlement.objects.filter(of_it),
    ]


def what_it_is(kind: str, name: str) -> str:
    """As in 'setup "open"', in the reader's words."""
    caption = {"setup": setup_caption, "criterion": criterion_caption}.get(kind, str)
    return _(KINDS[kind]) % quoted(caption(name))
