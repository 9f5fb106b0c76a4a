"""Taking back a part of a study that was added by mistake."""

from django.db.models import Q, QuerySet

from evaluation.errors import InputError
from evaluation.models import Answer, Preference, Rating, Revision, Settlement, Setup, Study, System
from evaluation.text import counted, quoted

KINDS = ("unit", "system", "setup", "criterion")


def remove(study: Study, *, kind: str, name: str, with_judgments: bool) -> str:
    """Delete it with its answers, and say what went. What was judged in the browser never goes."""
    with study.locked():
        row = {
            "unit": study.units.filter(key=name),
            "system": study.systems.filter(name=name),
            "setup": study.setups.filter(name=name),
            "criterion": study.criteria.filter(name=name),
        }[kind].first()
        what = f"{kind} {quoted(name)}"
        if row is None:
            raise InputError(f"The study has no {what}.")
        if isinstance(row, System | Setup) and row.pairwise_set.exists():
            raise InputError(f"The {what} is named under [pairwise]. Change that first.")

        answers = Answer.objects.filter(Q(pk=None) if kind == "criterion" else Q(**{kind: row}))
        of_it = Q(criterion=row) if kind == "criterion" else Q(answer__in=answers)
        ratings, settlements = Rating.objects.filter(of_it), Settlement.objects.filter(of_it)
        preferences = Preference.objects.filter(Q(answer_a__in=answers) | Q(answer_b__in=answers))
        evidence: list[QuerySet] = [ratings, preferences, settlements]
        if any(rows.filter(origin=Rating.Origin.DESK).exists() for rows in evidence):
            raise InputError(f"The {what} has been judged in the browser, so it stays.")
        loaded = sum(rows.count() for rows in evidence)
        judgments = counted(loaded, "loaded judgment")
        if loaded and not with_judgments:
            raise InputError(f"The {what} has {judgments}. To remove all, add --with-judgments.")

        removed = f"Removed the {what}, with {counted(answers.count(), 'answer')} and {judgments}."
        Revision.objects.filter(Q(rating__in=ratings) | Q(preference__in=preferences)).delete()
        for rows in evidence:
            rows.delete()
        row.delete()
        study.settle_defaults()
        study.invalidate_plan()
    return removed
