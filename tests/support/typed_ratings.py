"""Ratings of any type of criterion, stored without a file or the desk."""

from evaluation.models import Answer, Assessor, Criterion, Rating, RubricItem, Settlement, Unit
from evaluation.reports.results import Results


def answer_of(unit, system, trial=1):
    return Answer.objects.get(unit__key=unit, system__name=system, trial=trial)


def rate(unit, system, assessor, value, *, trial=1, criterion=None, **fields):
    """`value` is as it is stored, or a dict of a rubric's items. None is "cannot judge"."""
    criterion = Criterion.objects.get(**({"name": criterion} if criterion else {}))
    who = Assessor.objects.get_or_create(study_id=criterion.study_id, name=assessor)[0]
    fields |= {"answer": answer_of(unit, system, trial), "criterion": criterion, "assessor": who}
    Rating.objects.bulk_create(
        Rating(
            part=part,
            status="cannot_judge" if own is None else "rated",
            **Rating.columns(own),
            **fields,
        )
        for part, own in (value if isinstance(value, dict) else {"": value}).items()
    )


def settle(unit, system, value, part=""):
    place = {"answer": answer_of(unit, system), "criterion": Criterion.objects.get()}
    Settlement.objects.create(**place, part=part, **Settlement.columns(value))


def add_rubric(unit, **points):
    """Each item's text is its key."""
    own = {"unit": Unit.objects.get(key=unit), "criterion": Criterion.objects.get(type="rubric")}
    RubricItem.objects.bulk_create(
        RubricItem(**own, key=key, text=key, points=number) for key, number in points.items()
    )


def span(severity="minor", start=None, end=None, label=""):
    return {"start": start, "end": end, "label": label, "severity": severity}


def results(**options):
    return Results(Criterion.objects.first().study, **options)


def cells(rows, *columns):
    """These columns of each row, with numbers rounded to six places."""
    found = [[getattr(row, column) for column in columns] for row in rows]
    return [tuple(round(c, 6) if isinstance(c, float) else c for c in row) for row in found]
