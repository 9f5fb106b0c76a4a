"""What becomes of the answers to a unit that is reworded: the lead keeps them, or drops them."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.questions import Confirmations, QuestionError
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.loading.updates.later_answers import keep, keep_or_drop
from evaluation.models import Answer, Call, Setup, Unit
from evaluation.models.conversations import later_units
from evaluation.models.guards import judged_rows
from evaluation.models.guards.turns import without_reply_before
from evaluation.models.guards.unit_wording import is_reworded, outdated_by, wording_digest
from evaluation.text import listed


def rewording_question(keys: Collection[str], answers: int) -> QuestionError:
    cause = _(
        "The wording of %(units)s would change, and answers were given to the old one "
        "(%(count)s). If it is a typo, keep them. If the meaning changes, drop them, to ask again"
    ) % {"units": listed(keys, most=5), "count": f"{answers:,}"}
    return keep_or_drop(cause)


def dropped_note(count: int) -> str:
    note = _("Answers to the old wording that are dropped, and count as missing again: %s")
    return note % f"{count:,}"


def check_rewording(unit: Unit, decided: Confirmations) -> QuerySet[Answer]:
    """Return the answers that saving the unit would outdate.

    Raise QuestionError if the lead has yet to say what becomes of them, and InputError or
    ValidationError if that can't be done.
    """
    stored = Unit.objects.filter(pk=unit.pk).first()
    if stored is None or not is_reworded(unit, stored):
        return Answer.objects.none()
    judged_rows.check_change(unit)
    Call.refuse_while_live(unit.study)
    if not (answers := outdated_by(unit, stored)).exists():
        return Answer.objects.none()
    if decided.reword:
        if answers.filter(unit=unit, setup__format=Setup.Format.CHOICE).exists():
            check_same_options(unit, stored)
        check_same_turn(unit, stored)
    elif not decided.drop_answers:
        raise rewording_question([unit.key], answers.count())
    elif answers.filter(judged_rows.judged() | judged_rows.commented()).exists():
        raise InputError(
            _(
                "The answers can’t be dropped, because assessors have judged or commented on "
                "them. Retire the unit, and add a corrected copy"
            )
        )
    return answers


def apply_rewording(unit: Unit, decided: Confirmations) -> int:
    """Keep or drop the answers at stake, so that the unit can be saved. Return how many went."""
    answers = check_rewording(unit, decided)
    if not answers.exists():
        return 0
    if decided.drop_answers:
        rows = answers.select_related("unit", "system", "setup")
        return delete_answers(unit.study, rows, by=decided.by)
    keep_answers(unit, answers)
    later = answers.filter(unit__in=later_units(Unit.objects.get(pk=unit.pk)))
    keep(later.select_related("unit", "setup"))
    unit.keeps_answers = True
    return 0


def keep_answers(unit: Unit, answers: QuerySet[Answer]) -> None:
    """Record that these answers of the unit hold for its wording, whatever their prompts say."""
    for format in Setup.Format.values:
        own = answers.filter(unit=unit, setup__format=format)
        own.update(kept_for=wording_digest(unit, format))


def check_same_turn(unit: Unit, stored: Unit) -> None:
    """Refuse to put answers after another turn, unless nothing says that they came elsewhere."""
    if unit.follows == stored.follows:
        return
    answers = stored.answers.all()
    lacks_reply = unit.follows and without_reply_before(answers, unit.follows).exists()
    if stored.follows or lacks_reply or answers.filter(messages__isnull=False).exists():
        cause = _("would give the answers a history that they didn’t have, so they can’t be kept")
        raise ValidationError({"follows": cause})


def check_same_options(unit: Unit, stored: Unit) -> None:
    """Refuse options that are added, removed or moved, since a choice is stored as a number."""
    if len(unit.options) != len(stored.options) or any(
        new != old and new in stored.options
        for new, old in zip(unit.options, stored.options, strict=True)
    ):
        cause = _("are added, removed or moved, which is no typo, so the answers can’t be kept")
        raise ValidationError({"options": cause})
