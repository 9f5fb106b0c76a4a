"""Removing answers. The log keeps what they said."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models import Activity, Answer, Study
from evaluation.models.conversations import later_replies
from evaluation.models.guards import judged_rows
from evaluation.models.guards.counted_answers import counted_answers, why_counted


def delete_answers(study: Study, answers: Iterable[Answer], *, by: str) -> int:
    """Delete answers that nobody has judged or commented on, and return how many went.

    What their systems replied in later turns goes with them.
    """
    with study.locked():
        rows, later = list(answers), set[Answer]()
        for answer in rows:
            if answer not in later:
                later.update(later_replies(answer))
        if any(map(_is_judged, rows)):
            raise InputError(_("The answer has been judged, so it stays."))
        if any(map(judged_rows.is_remarked_on, rows)):
            raise InputError(_("An assessor has commented on the answer, so it stays."))
        if any(_is_judged(reply) or judged_rows.is_remarked_on(reply) for reply in later):
            raise InputError(_("Assessors have worked on a later turn, so the answer stays."))
        if counted_answers(study.pk).keys() & {answer.slot[:3] for answer in (*rows, *later)}:
            raise InputError(_("The answer stays, because %s.") % why_counted())
        rows += sorted(later.difference(rows), key=lambda reply: reply.pk)
        log_removed(study, [(answer.label, answer.text) for answer in rows], by=by)
        for answer in rows:
            answer.delete()
        study.invalidate_plan()
    return len(rows)


def _is_judged(answer: Answer) -> bool:
    return Answer.objects.filter(judged_rows.judged(), pk=answer.pk).exists()


def log_removed(study: Study, answers: Iterable[tuple[str, str]], *, by: str) -> None:
    """Log the labels and the texts of answers that are removed or replaced."""
    if changes := [(label, text, None) for label, text in answers]:
        Activity.log(study, Activity.Action.REMOVE, by=by, kind="answer", changes=changes)
