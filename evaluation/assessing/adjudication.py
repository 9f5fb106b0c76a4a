"""Showing a lead an answer that assessors split on, still blind, and recording the lead's word."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.assessing.blinding import BlindAnswer, BlindUnit
from evaluation.assessing.transcripts.transcript import Transcript
from evaluation.criteria import written
from evaluation.models import Answer, Criterion, Rating, Settlement, Study
from evaluation.models.judgments import Value


@dataclass(frozen=True)
class BlindSplit:
    unit: BlindUnit
    answer: BlindAnswer
    #: Each assessor's name, value (None for "cannot judge") and comment.
    ratings: tuple[tuple[str, float | str | None, str], ...]


def blind_split(
    study: Study, *, answers: Sequence[int], criterion: Criterion, ref: str = ""
) -> BlindSplit:
    """Several answers are identical ones that were shown once. `ref` names them on the page."""
    rows = list(Answer.objects.filter(id__in=answers).select_related("unit"))
    ratings = Rating.objects.filter(answer__in=answers, criterion=criterion, assessor__excluded="")
    given = set(ratings.values_list("assessor__name", "value", "comment"))
    in_order = sorted(given, key=lambda r: (r[1] is None, r[1] or 0, r[0]))
    transcript = Transcript(rows[0].unit, study, mask_names=True)
    return BlindSplit(
        unit=transcript.unit(ref),
        answer=transcript.answer(rows, ref),
        ratings=tuple((name, written(criterion, value), said) for name, value, said in in_order),
    )


def settlement_of(answers: Sequence[int], criterion: Criterion) -> Settlement | None:
    """The settlement in force for these identical answers."""
    rows = criterion.settlements.filter(answer__in=answers).order_by("id")
    last = {row.answer_id: row for row in rows}
    return next((row for _answer, row in sorted(last.items()) if row.value is not None), None)


def settle(
    *, answers: Sequence[int], criterion: Criterion, value: Value | None, comment: str, lead: str
) -> None:
    """Record a settled rating, or with None take it back. The assessors' own stay."""
    Settlement.objects.bulk_create(
        Settlement(
            answer_id=answer,
            criterion=criterion,
            comment=comment,
            lead=lead,
            **Settlement.columns(value),
        )
        for answer in answers
    )
