"""The answers on which assessors disagree, the widest disagreement first."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

import pandas as pd
from django.utils.crypto import salted_hmac

from evaluation.models import Criterion, Settlement, Study
from evaluation.reports.observing import observe
from evaluation.reports.team.likeness import likeness_of


@dataclass(frozen=True)
class Disagreement:
    #: Names the split in a page. An answer's id would reveal the load order, and so its system.
    token: str
    answers: tuple[int, ...]
    criterion: Criterion
    #: The keys of the rubric's items that are split or settled. Any other type has just "".
    parts: frozenset[str]
    #: Whether all of the parts are.
    is_settled: bool


def find_disagreements(study: Study) -> list[Disagreement]:
    """List them by the distance between the furthest ratings, and then by their spread.

    Types differ in how far apart ratings can be, so a distance is measured by how far apart the
    type's ratings are by chance. A settled answer stays even if its assessors now agree.
    """
    standing = defaultdict(set)
    for answer, criterion_id, part in Settlement.in_force(study):
        standing[answer, criterion_id].add(part)
    found, by_chance = [], defaultdict(list)
    for _, criterion, ratings in observe(study).given():
        likeness = likeness_of(criterion)
        decisions = likeness.decisions(ratings)
        by_chance[criterion.type].append(likeness.width_by_chance(decisions))
        splits = likeness.splits(decisions).round(7)
        widths = dict(zip(splits.index, splits.to_numpy().tolist(), strict=True))
        split_parts = _split_parts(decisions) if likeness.its_type.has_parts else {}
        for item, answers in _members(ratings).items():
            settled = {part for a in answers for part in standing.get((a, criterion.pk), ())}
            if item in widths or settled:
                token = salted_hmac("split", f"{answers[0]} {criterion.pk}").hexdigest()[:24]
                parts = frozenset(split_parts.get(item, {""}) if item in widths else ()) | settled
                split = Disagreement(token, answers, criterion, parts, parts == settled)
                width, spread = widths.get(item, (0, 0))
                found.append((split, width, spread))
    unit = {name: fmean(widths) or 1 for name, widths in by_chance.items()}
    found.sort(key=lambda f: (-f[1] / unit[f[0].criterion.type], -f[2], f[0].token))
    return [split for split, _width, _spread in found]


def _members(ratings: pd.DataFrame) -> dict[int, tuple[int, ...]]:
    """The identical answers of each item."""
    members = defaultdict(set)
    for item, answer in zip(ratings["item"].tolist(), ratings["answer"].tolist(), strict=True):
        members[item].add(answer)
    return {item: tuple(sorted(answers)) for item, answers in members.items()}


def _split_parts(decisions: pd.DataFrame) -> dict[int, set[str]]:
    values, parts = decisions.groupby(["item", "part"])["code"].nunique(), defaultdict(set)
    for item, part in values.index[values > 1]:
        parts[item].add(part)
    return parts
