from evaluation.loading import ratings
from evaluation.loading.columns import Columns
from evaluation.loading.names import AnswerIndex
from evaluation.loading.source import Row, Source
from evaluation.loading.summary import Summary
from evaluation.models import Rating, Settlement, Study

_LIKE_RATINGS = ("unit", "system", "value", "criterion", "setup", "trial", "comment")
COLUMNS: Columns = {**{name: ratings.COLUMNS[name] for name in _LIKE_RATINGS}, "lead": ""}


def load_settlements(study: Study, source: Source, summary: Summary) -> None:
    source.require("unit", "system", "value")
    answers, criteria = AnswerIndex(study), ratings.Criteria(study, source, summary)
    standing = Settlement.standing(study)
    tally = summary.tally("settlements")

    def read(row: Row) -> None:
        answer = answers.find(row).id
        [(criterion, _, _)] = criteria.cells(row)
        if not Rating.objects.filter(answer=answer, criterion=criterion).exists():
            raise row.error(None, "this answer has no ratings to settle. Load the ratings first")
        if earlier := source.earlier_place((answer, criterion.pk), row):
            raise row.error(None, f"this answer is settled in {earlier} too")
        if (value := row.integer("value", criterion.min, criterion.max)) is None:
            raise row.error("value", "is empty")

        stored = standing.get((answer, criterion.pk))
        if stored and stored.value == value:
            tally.unchanged += 1
            return
        if stored and stored.origin == Rating.Origin.DESK:
            raise row.error("value", "differs from what a lead settled in the browser")
        Settlement.objects.create(
            answer_id=answer,
            criterion=criterion,
            value=value,
            comment=row.text("comment"),
            lead=row.name("lead"),
            origin=Rating.Origin.FILE,
        )
        tally.changed += bool(stored)
        tally.added += not stored

    source.each(read)
