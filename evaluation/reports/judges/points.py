"""A judge's value beside the assessors', answer by answer."""

from dataclasses import dataclass

from evaluation.reports.judges.overlap import Overlap
from evaluation.stats.reliability.judge_agreement import ranks


@dataclass(frozen=True)
class Point:
    """An answer, or a pair. Labels have no scores, and a pair's are its first answer's share."""

    unit: str
    system: str
    answer: int
    other_system: str
    other: int | None
    assessors: float | None
    judge: float | None
    #: How far the two are apart: in points, in percentiles where their units differ, and for labels
    #: as the percentage of assessors who chose otherwise.
    gap: float


def points(overlap: Overlap) -> list[Point]:
    """In the order of the units and systems."""
    answers = overlap.assessors.observations.answers
    if (rows := overlap.scores if overlap.has_score else overlap.judgments).empty:
        return []
    if overlap.has_score:
        rated, judged = rows["assessors"].to_numpy(), rows["judge"].to_numpy()
        gaps = rated - judged if overlap.is_comparable else ranks(rated) - ranks(judged)
        rows = rows.assign(gap=abs(gaps).round(9))
    else:
        differing = 100 * (rows["value"] != rows["judge"]).groupby(rows["answer"]).mean()
        rows = differing.reset_index(name="gap").join(answers, on="answer")
        rows = rows.assign(assessors=None, judge=None)
    if overlap.type:
        rows = rows.assign(other_system="", other=None)
    else:
        rows = rows.assign(other_system=rows["other"].map(answers["system"].astype(str)))
        rows = rows[rows["system"].astype(str) < rows["other_system"]]
    rows = rows.sort_values(["unit", "system", "trial", "other_system"])
    columns = ("key", "system", "answer", "other_system", "other", "assessors", "judge", "gap")
    return [Point(*row) for row in zip(*(rows[c].tolist() for c in columns), strict=True)]


def disagreements(overlap: Overlap) -> list[Point]:
    """The widest first. Of answers that the assessors saw as one, only the widest."""
    found = sorted((point for point in points(overlap) if point.gap), key=lambda p: -p.gap)
    if not (found and overlap.type):
        return found
    given = overlap.assessors.given[overlap.place]
    items, widest = dict(zip(given["answer"], given["item"], strict=True)), dict[int, Point]()
    for point in found:
        widest.setdefault(items[point.answer], point)
    return list(widest.values())
