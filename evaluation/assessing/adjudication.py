"""Showing a lead an answer that assessors split on, still blind, and recording the lead's word.

Several answers are identical ones that were shown once. Spans have the offsets of the first.
"""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from evaluation.assessing.blinding import BlindAnswer, BlindUnit
from evaluation.assessing.shown_text import ShownText, ShownTexts
from evaluation.assessing.transcripts.transcript import Transcript
from evaluation.criteria.spans import data_for
from evaluation.models import Answer, Criterion, Rating, Settlement, Study
from evaluation.models.judgments import Value


@dataclass(frozen=True)
class BlindSplit:
    unit: BlindUnit
    answer: BlindAnswer


class Verdict(NamedTuple):
    """An assessor's rating, or a lead's settlement."""

    name: str
    #: None for "cannot judge".
    value: Value | None
    comment: str


def blind_split(study: Study, *, answers: Sequence[int], ref: str = "") -> BlindSplit:
    """`ref` names the answers on the page."""
    rows = list(Answer.objects.filter(id__in=answers).select_related("unit"))
    transcript = Transcript(rows[0].unit, study, mask_names=True)
    return BlindSplit(unit=transcript.unit(ref), answer=transcript.answer(rows, ref))


def masked_text(study: Study, answers: Sequence[int]) -> ShownText:
    """The text to lay spans over. It is masked as the rest is, even if assessors saw the names."""
    masking = copy(study)
    masking.mask_names = True
    return ShownTexts(masking, Answer.objects.get(pk=answers[0]).unit_id).of(answers)


def ratings_of(answers: Sequence[int], criterion: Criterion) -> dict[str, list[Verdict]]:
    """By part, in the order of the assessors' names."""
    rows = criterion.ratings.filter(answer__in=answers, assessor__excluded="")
    found: dict[str, list[Verdict]] = defaultdict(list)
    for row in sorted(rows.select_related("assessor"), key=lambda row: row.assessor.name):
        if (verdict := _verdict(row.assessor.name, row, answers)) not in found[row.part]:
            found[row.part].append(verdict)
    return found


def settlements_of(answers: Sequence[int], criterion: Criterion) -> dict[str, Verdict]:
    """Those in force, by part."""
    rows = criterion.settlements.filter(answer__in=answers).order_by("id")
    last = {(row.answer_id, row.part): row for row in rows}
    return {
        part: _verdict(row.lead, row, answers)
        for (_answer, part), row in sorted(last.items(), reverse=True)
        if row.value is not None
    }


def _verdict(name: str, row: Rating | Settlement, answers: Sequence[int]) -> Verdict:
    data = row.data if row.answer_id == answers[0] else data_for(answers[0], row)
    return Verdict(name, row.value if data is None else data, row.comment)


def settle(
    *,
    answers: Sequence[int],
    criterion: Criterion,
    part: str = "",
    value: Value | None,
    comment: str,
    lead: str,
) -> None:
    """Record a settled rating, or with None take it back. The assessors' own stay."""
    first = Settlement(answer_id=answers[0], **Settlement.columns(value))
    Settlement.objects.bulk_create(
        Settlement(
            answer_id=answer,
            criterion=criterion,
            part=part,
            value=first.value,
            data=data_for(answer, first),
            comment=comment,
            lead=lead,
        )
        for answer in answers
    )
