"""Loading the ratings that a lead settled on."""

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row
from evaluation.loading.layouts.criterion_columns import Criteria, read_value
from evaluation.loading.names import AnswerIndex
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Rating, Settlement, Study


def load_settlements(study: Study, source: SourceFile, summary: Summary) -> None:
    answers, criteria = AnswerIndex(study, source), Criteria(study, source, summary)
    standing = Settlement.in_force(study)
    tally = summary.tally("settlements")

    def read(row: Row) -> None:
        answer = answers.find(row).id
        [(criterion, _cell)] = criteria.cells(row)
        if not Rating.objects.filter(answer=answer, criterion=criterion).exists():
            raise row.error(None, _("this answer has no ratings to settle. Load the ratings first"))
        if earlier := source.earlier_place((answer, criterion.pk), row):
            raise row.error(None, _("this answer is settled in %(place)s too") % {"place": earlier})
        if (value := read_value(row, criterion)) is None:
            raise row.error("value", _("is empty"))

        stored = standing.get((answer, criterion.pk, ""))
        if stored and stored.value == value:
            tally.unchanged += 1
            return
        if stored and stored.origin == Rating.Origin.DESK:
            raise row.error("value", _("differs from what a lead settled in the browser"))
        Settlement.objects.create(
            answer_id=answer,
            criterion=criterion,
            **Settlement.columns(value),
            comment=row.text("comment"),
            lead=row.name("lead"),
            origin=Rating.Origin.FILE,
        )
        tally.changed += bool(stored)
        tally.added += not stored

    source.each(read)
