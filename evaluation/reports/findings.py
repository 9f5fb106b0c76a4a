"""What a table says, in a sentence that claims no more than its figures do."""

from collections.abc import Sequence

from evaluation.reports.grids import figure, percent
from evaluation.reports.rows import Agreement, Rank, Score
from evaluation.stats.estimate import ROUNDING
from evaluation.text import counted

RELIABLE, TENTATIVE = 0.800, 0.667
_HIGH_RAW_AGREEMENT = 0.7


def score_finding(overall: Sequence[Score]) -> str:
    """From the overall scores, best first."""
    rated = [(row, row.score) for row in overall if row.score is not None]
    best, score = rated[0]
    if len(rated) == 1:
        return f"{best.system} scores {figure(score)} of 100, over {counted(best.units, 'unit')}."
    return _lead(rated, "highest score")


def ranking_finding(ranking: Sequence[Rank]) -> str:
    if (groups := max(row.group for row in ranking)) > 1:
        return f"The systems fall into {groups} groups that never met, so there is no one ranking."
    return _lead([(row, row.strength or 0) for row in ranking], "greatest strength")


def _lead(rows: Sequence[tuple[Score | Rank, float]], superlative: str) -> str:
    (best, value), (second, second_value) = rows[:2]
    level = [row.system for row, other in rows if value - other < ROUNDING]
    if len(level) > 1:
        return f"{', '.join(level[:-1])} and {level[-1]} share the {superlative}, {figure(value)}."
    finding = (
        f"{best.system} has the {superlative}, {figure(value)}, "
        f"followed by {second.system} with {figure(second_value)}."
    )
    if best.ci_low is None or second.ci_high is None:
        return f"{finding} There is too little data to say how sure that is."
    return f"{finding} Their intervals overlap." if best.ci_low <= second.ci_high else finding


def agreement_finding(agreement: Sequence[Agreement]) -> str:
    """From one measure's rows, the first of which is its headline alpha."""
    alpha = agreement[0]
    if alpha.value is None:
        return f"Agreement can’t be measured. {alpha.note}"
    exact = next(row.value or 0 for row in agreement if row.statistic == "exact")
    if alpha.value >= RELIABLE:
        reading = f"reliable by Krippendorff’s threshold of {RELIABLE:.3f}"
    elif alpha.value >= TENTATIVE:
        reading = f"enough for tentative conclusions only ({TENTATIVE:.3f} to {RELIABLE:.3f})"
    else:
        reading = f"below the {TENTATIVE:.3f} that Krippendorff asks for tentative conclusions"
    level = alpha.statistic.removeprefix("alpha_").capitalize()
    finding = (
        f"{level} α is {figure(alpha.value, 3)}: {reading}. "
        f"Two assessors agree exactly {percent(exact)} of the time."
    )
    if alpha.value < TENTATIVE and exact >= _HIGH_RAW_AGREEMENT:
        finding += (
            " Raw agreement is high beside α because chance alone gives much of it,"
            " all the more where most judgments are the same."
        )
    return finding
