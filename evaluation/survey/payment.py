"""Deciding which participants to pay, by Prolific's rules and regardless of screening."""

from enum import StrEnum, auto

from evaluation.models import Participant, Unit
from evaluation.survey.screening import Checked, side

NEUTRAL = 3
#: Prolific lets one do in a study of under five minutes. Two hold for a study of any length.
_REJECTED_FROM = 2


class Payment(StrEnum):
    APPROVE = auto()
    MAY_REJECT = auto()
    UNFINISHED = auto()


def is_nonsense_item(unit: Unit) -> bool:
    """Whether it is an attention check that a whole side passes, and so may offer no neutral."""
    return unit.role == Unit.Role.CHECK and unit.expected_points in ({1, 2}, {4, 5})


def payment(participant: Participant, checked: Checked) -> Payment:
    if sum(_is_failed(unit, value) for unit, value in checked) >= _REJECTED_FROM:
        return Payment.MAY_REJECT
    # An exclusion stops someone's work, and is no reason to leave it unpaid.
    is_done = participant.finished_at or participant.assessor.excluded
    return Payment.APPROVE if is_done else Payment.UNFINISHED


def _is_failed(unit: Unit, value: int) -> bool:
    """Neither a neutral answer fails, nor one on the expected side."""
    sides = set(map(side, unit.expected_points))
    return bool(sides) and value != NEUTRAL and side(value) not in sides
