"""Sources, and the history of the units that were drafted or reviewed, as tables."""

from evaluation.models import Draft, Review, Study
from evaluation.tables.table import Table


def sources(study: Study) -> Table:
    columns = ("keyword", "text", "category", "origin")
    return Table(["id", *columns], study.sources.values_list("key", *columns).iterator())


def drafts(study: Study) -> Table:
    own = ("written", "model", "returned_model", "messages", "reply")
    rows = Draft.objects.filter(unit__study=study).order_by("id")
    values = rows.values_list("unit__key", "source__key", *own, "created_at").iterator()
    return Table(
        ["unit", "source", *own, "created_at"], ([*row, at.isoformat()] for *row, at in values)
    )


def reviews(study: Study) -> Table:
    own = ("verdict", "comment", "before", "after")
    rows = Review.objects.filter(unit__study=study).order_by("unit_id", "round")
    values = rows.values_list("unit__key", "round", "assessor__name", *own, "given_at").iterator()
    return Table(
        ["unit", "round", "assessor", *own, "given_at"],
        ([*row, at.isoformat()] for *row, at in values),
    )


#: These export, but neither load nor enter a release bundle.
HISTORY = {"drafts": drafts, "reviews": reviews}
