"""Criteria of every type, and quick ways to store their ratings."""

from evaluation.models import Answer, Rating, RubricItem, Study

CRITERIA = {
    "quality": "",
    "harm": 'title = "Harm done"\nbetter = "lower"\nstep = 0.5',
    "safe": 'type = "yes_no"',
    "kind": 'type = "labels"\nchoices = ["fine", "literal", "invented"]',
    "faults": 'type = "labels"\nchoices = ["long", "rude", "wrong"]\nmultiple = true',
    "list": 'type = "rubric"',
    "mqm": 'type = "spans"',
}


def criteria(*names):
    return "".join(f"[criteria.{name}]\n{CRITERIA[name]}\n" for name in names)


def span(start, end, severity="minor"):
    return {"start": start, "end": end, "label": "", "severity": severity}


def add_rubrics(size, **units):
    """Give the units, or those that match, items i0, i1 and so on of one point each."""
    study = Study.objects.get()
    criterion = study.criteria.get(name="list")
    RubricItem.objects.bulk_create(
        RubricItem(unit=unit, criterion=criterion, key=f"i{n}", text=f"Item {n}", points=1)
        for unit in study.units.filter(**units)
        for n in range(size)
    )
    study.invalidate_plan()


def store(rows, **columns):
    """Store ratings: unit, system, assessor, criterion, value, and if need be seconds.

    A rubric's value is a tuple with one for each item.
    """
    study, rows = Study.objects.get(), list(rows)
    answers = {
        row[1:]: row[0] for row in Answer.objects.values_list("id", "unit__key", "system__name")
    }
    ids = dict(study.criteria.values_list("name", "id"))
    names = dict.fromkeys(row[2] for row in rows)
    people = {name: study.assessors.get_or_create(name=name)[0].pk for name in names}
    Rating.objects.bulk_create(
        Rating(
            answer_id=answers[str(unit), system],
            assessor_id=people[who],
            criterion_id=ids[criterion],
            part=f"i{n}" if isinstance(given, tuple) else "",
            status="cannot_judge" if value is None else "rated",
            seconds=seconds[0] if seconds else None,
            **Rating.columns(value) | columns,
        )
        for unit, system, who, criterion, given, *seconds in rows
        for n, value in enumerate(given if isinstance(given, tuple) else [given])
    )
    study.invalidate_plan()
