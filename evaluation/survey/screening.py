"""Screening respondents by their attention checks and paraphrases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto

from django.db.models import Exists, OuterRef, Q, QuerySet

from evaluation.models import Assessor, Opinion, Preference, Rating, Study, Survey, Unit

#: A check, and the opinion given on it.
Checked = list[tuple[Unit, int]]


class Verdict(StrEnum):
    KEPT = auto()
    FAILED_ATTENTION = auto()
    INCONSISTENT = auto()
    TOO_FEW_CHECKS = auto()
    EXCLUDED = auto()


def side(value: int) -> int:
    return (value > 3) - (value < 3)


def respondents(study: Study) -> QuerySet[Assessor]:
    """Those who gave an opinion, and those whom a file lists with attributes and no judgment."""
    if not Opinion.objects.filter(unit__study=study).exists():
        return study.assessors.none()
    opined, rated, compared = (
        Exists(model.objects.filter(assessor=OuterRef("pk")))
        for model in (Opinion, Rating, Preference)
    )
    listed = Q(~Q(attributes={}), ~rated, ~compared, participant=None)
    return study.assessors.filter(Q(opined) | listed)


def paraphrase_counts(checked: Checked) -> Iterator[tuple[int, int]]:
    """For each group of paraphrases: the answers, and how many are off the commonest side."""
    groups: dict[str, Counter[int]] = defaultdict(Counter)
    for unit, value in checked:
        if unit.group and unit.role != Unit.Role.RETIRED:
            groups[unit.group][side(value)] += 1
    for sides in groups.values():
        yield sides.total(), sides.total() - max(sides.values())


class Screener:
    def __init__(self, study: Study) -> None:
        self.survey = Survey.of(study)
        self.checks = {unit.pk: unit for unit in study.units.survey_checks().order_by("id")}
        self._retired = {unit.pk: unit for unit in study.units.retired_survey_checks()}
        #: A minimum applies only where the study has that kind of check.
        has_attention = any(unit.expected for unit in self.checks.values())
        has_paraphrases = any(unit.group for unit in self.checks.values())
        self.least_attention = self.survey.least_attention if has_attention else 0
        self.least_paraphrases = self.survey.least_paraphrases if has_paraphrases else 0

    def checked(self, **of: Assessor) -> dict[int, Checked]:
        """The opinions on checks by assessor id: everyone's, or those of the one `assessor`."""
        found: dict[int, Checked] = defaultdict(list)
        checks = self.checks | self._retired
        opinions = Opinion.objects.filter(unit__in=list(checks), **of)
        for assessor, unit, value in opinions.values_list("assessor", "unit", "value"):
            found[assessor].append((checks[unit], value))
        return found

    def verdicts(self, people: Iterable[Assessor]) -> dict[int, Verdict]:
        checked = self.checked()
        return {person.pk: self.verdict(person, checked[person.pk]) for person in people}

    def verdict(self, person: Assessor, checked: Checked) -> Verdict:
        """Screen one person. A retired check fails nobody, but counts as a check given."""
        passed = [
            value in unit.expected_points or unit.pk in self._retired
            for unit, value in checked
            if unit.expected
        ]
        groups = list(paraphrase_counts(checked))
        if person.excluded:
            return Verdict.EXCLUDED
        if passed.count(False) >= self.survey.failed_from:
            return Verdict.FAILED_ATTENTION
        if any(off >= self.survey.inconsistent_from for _answers, off in groups):
            return Verdict.INCONSISTENT
        paraphrases = sum(bool(unit.group) for unit, _value in checked)
        if len(passed) < self.least_attention or paraphrases < self.least_paraphrases:
            return Verdict.TOO_FEW_CHECKS
        return Verdict.KEPT
