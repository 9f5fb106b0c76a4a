"""Leaving small groups out of the files that are passed on."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from django.utils.translation import gettext as _

from evaluation.reports.survey.weighted_opinions import SurveyData

Row = TypeVar("Row")
#: What people are divided by, a group's level of that, and its size.
Group = tuple[Hashable, str, int]

LEAST_RESPONDENTS = 5
#: The bundle has each voter's votes, among which a smaller group's totals would find its members.
LEAST_VOTERS = 20


def without_small_groups(
    rows: Sequence[Row], group: Callable[[Row], Group], *, least: int
) -> list[Row]:
    """The rows of groups that have `least` people, or nobody.

    What is left out can be had by subtraction, so the next smallest go too until it is that large.
    """
    hidden: set[Group] = set()
    totals: dict[Hashable, int] = defaultdict(int)
    for found in sorted(dict.fromkeys(map(group, rows)), key=lambda found: found[:0:-1]):
        division, _level, size = found
        if 0 < size < least or 0 < totals[division] < least:
            hidden.add(found)
            totals[division] += size
    return [row for row in rows if group(row) not in hidden]


def small_groups_note() -> str:
    return _(
        "To protect their members, the tables by background leave out groups of fewer than "
        "%(respondents)s respondents or %(voters)s voters, and any group that would give them "
        "away by subtraction."
    ) % {"respondents": LEAST_RESPONDENTS, "voters": LEAST_VOTERS}


def weighting_warnings(survey: SurveyData) -> list[str]:
    """Warn the lead where the weighted shares give away a small group that no table shows."""
    is_small = any(0 < row.respondents < LEAST_RESPONDENTS for row in survey.weights)
    if survey.study.release_background or not is_small or len(survey.opinion_weights) < 2:
        return []
    warning = _(
        "Warning: a weight rests on fewer than %s respondents. Nobody is named, but how that group "
        "answered as a whole can be worked out from the weighted shares. Merge levels, or recruit "
        "more, before you publish."
    )
    return [warning % LEAST_RESPONDENTS]
