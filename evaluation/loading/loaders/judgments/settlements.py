"""Loading the ratings that a lead settled on."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.criteria import written
from evaluation.loading.cells import Row
from evaluation.loading.layouts.criterion_columns import Criteria, read_value
from evaluation.loading.loaders.judgments.rubric_parts import PartIndex
from evaluation.loading.names import AnswerIndex
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Answer, Rating, Settlement, Study


def load_settlements(study: Study, source: SourceFile, summary: Summary) -> None:
    answers, parts = AnswerIndex(study, source), PartIndex(study)
    criteria = Criteria(study, source, summary, with_spans=True)
    standing = Settlement.in_force(study)
    tally = summary.tally("settlements")

    def read(row: Row) -> None:
        found = answers.find(row)
        [(criterion, _cell)] = criteria.cells(row)
        answer, part = found.id, parts.find(row, found.unit, criterion)
        if not Rating.objects.filter(answer=answer, criterion=criterion, part=part).exists():
            raise row.error(None, _("this answer has no ratings to settle. Load the ratings first"))
        if earlier := source.earlier_place((answer, criterion.pk, part), row):
            raise row.error(None, _("this answer is settled in %(place)s too") % {"place": earlier})
        if (value := read_value(row, criterion)) is None:
            raise row.error("value", _("is empty"))
        if criterion.type == "spans":
            _check_places(row, value, answer)

        stored = standing.get((answer, criterion.pk, part))
        if stored and written(criterion, stored.given) == written(criterion, value):
            tally.unchanged += 1
            return
        if stored and stored.origin == Rating.Origin.DESK:
            raise row.error("value", _("differs from what a lead settled in the browser"))
        Settlement.objects.create(
            answer_id=answer,
            criterion=criterion,
            part=part,
            **Settlement.columns(value),
            comment=row.text("comment"),
            lead=row.name("lead"),
            origin=Rating.Origin.FILE,
        )
        tally.changed += bool(stored)
        tally.added += not stored

    source.each(read)


def _check_places(row: Row, spans: Any, answer: int) -> None:
    length = len(Answer.objects.values_list("text", flat=True).get(pk=answer))
    if (end := max((span["end"] or 0 for span in spans), default=0)) > length:
        cause = _("%(end)s is past the answer’s end, at %(length)s")
        raise row.error("value", cause % {"end": end, "length": length})
