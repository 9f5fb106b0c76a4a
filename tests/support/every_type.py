"""A study with a criterion of every type, each rated, revised and settled."""

from evaluation.models import Criterion, Rating, Settlement, Study
from tests.support.studies import make_study

EVERY_TYPE = """
[criteria.harm]
title = "Harm done"
better = "lower"
min = 0.5
max = 2
step = 0.5
labels = { "0.5" = "Little", 2 = "Much" }

[criteria.safe]
type = "yes_no"
labels = { yes = "Safe", no = "위험" }

[criteria.fault]
type = "labels"
choices = ["literal", "off topic", "직역"]
multiple = true

[criteria.checklist]
type = "rubric"

[criteria.mqm]
type = "spans"
choices = ["Accuracy", "Fluency/Punctuation"]
severities = { minor = 1, major = 5, critical = 12.5 }
exceptions = [
    { label = "Fluency/Punctuation", severity = "minor", penalty = 0.1 },
    { label = "Non-translation", penalty = 25 },
]
"""
SPAN = {"start": 0, "end": 6, "label": "Accuracy", "severity": "major"}
OMISSION = {"start": None, "end": None, "label": "", "severity": "minor", "comment": "빠짐"}
#: By criterion and part: a first value, and the one that replaced it.
VALUES = {
    ("harm", ""): (0.5, 1.5),
    ("safe", ""): (1, 0),
    ("fault", ""): ([], ["literal", "직역"]),
    ("checklist", "1"): (0, 1),
    ("checklist", "tone"): (1, 0),
    ("mqm", ""): ([], [SPAN, OMISSION]),
}


def add_rubric(unit, criterion, **points):
    return [
        unit.rubric_items.create(criterion=criterion, key=key, text=f"Does {key}", points=value)
        for key, value in points.items()
    ]


def rate(name, value, *, part="", origin="file", slug="s", answer=None):
    """Kim's rating of the study's first answer."""
    study = Study.objects.get(slug=slug)
    return Rating.objects.create(
        answer=answer or study.units.earliest("id").answers.earliest("id"),
        assessor=study.assessors.get_or_create(name="kim")[0],
        criterion=Criterion.objects.get(study=study, name=name),
        part=part,
        origin=origin,
        **Rating.columns(value),
    )


def add_every_type(slug="s"):
    """Of its two units, only the first has a rubric and ratings."""
    study = make_study(EVERY_TYPE, slug=slug)
    unit = study.units.earliest("id")
    add_rubric(unit, study.criteria.get(name="checklist"), **{"1": 2.5, "tone": -1})
    for (name, part), (first, last) in VALUES.items():
        rate(name, first, part=part, slug=slug, answer=unit.answers.latest("id"))
        rating = rate(name, first, part=part, slug=slug)
        rating.revise(origin="file", **Rating.columns(last))
        Settlement.objects.create(
            answer=rating.answer, criterion=rating.criterion, part=part, **Settlement.columns(last)
        )
    study.invalidate_plan()
    return study
