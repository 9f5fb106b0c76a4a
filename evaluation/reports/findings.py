"""What a table says, in a sentence that claims no more than its figures do."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.reports.grids import STATISTICS, figure, percent, translated
from evaluation.reports.rows import Agreement, Rank, Score
from evaluation.stats.estimate import ROUNDING

_RELIABLE, _TENTATIVE = 0.800, 0.667
_HIGH_RAW_AGREEMENT = 0.7


def score_finding(overall: Sequence[Score]) -> str:
    """From the overall scores, best first."""
    rated = [(row, row.score) for row in overall if row.score is not None]
    if len(rated) == 1:
        only = {"system": rated[0][0].system, "score": figure(rated[0][1])}
        return _("%(system)s scores %(score)s of 100.") % only
    return _lead(
        rated,
        alone=_(
            "%(first)s has the highest score, %(value)s, followed by %(second)s with %(next)s."
        ),
        shared=_("The highest score, %(value)s, is shared by %(systems)s."),
    )


def ranking_finding(ranking: Sequence[Rank]) -> str:
    if (groups := max(row.group for row in ranking)) > 1:
        return (
            _("The systems fall into %s groups that never met, so there is no one ranking.")
            % groups
        )
    return _lead(
        [(row, row.strength or 0) for row in ranking],
        alone=_("%(first)s is the strongest, at %(value)s, followed by %(second)s with %(next)s."),
        shared=_("The greatest strength, %(value)s, is shared by %(systems)s."),
    )


def _lead(rows: Sequence[tuple[Score | Rank, float]], *, alone: str, shared: str) -> str:
    (best, value), (second, second_value) = rows[:2]
    level = [row.system for row, other in rows if value - other < ROUNDING]
    if len(level) > 1:
        return shared % {"value": figure(value), "systems": ", ".join(level)}
    names = {"first": best.system, "second": second.system}
    finding = alone % (names | {"value": figure(value), "next": figure(second_value)})
    if best.ci_low is None or second.ci_high is None:
        return finding + " " + _("There is too little data to say how sure that is.")
    return (
        finding + " " + _("Their intervals overlap.") if best.ci_low <= second.ci_high else finding
    )


def agreement_finding(agreement: Sequence[Agreement]) -> str:
    """From one measure's rows, the first of which is its headline alpha."""
    alpha = agreement[0]
    if alpha.value is None:
        return _("Agreement can’t be measured.") + " " + translated(alpha.note)
    exact = next(row.value or 0 for row in agreement if row.statistic == "exact")
    if alpha.value >= _RELIABLE:
        reading = _("%(alpha)s is %(value)s: reliable by Krippendorff’s threshold of 0.800.")
    elif alpha.value >= _TENTATIVE:
        reading = _(
            "%(alpha)s is %(value)s: enough for tentative conclusions only (0.667 to 0.800)."
        )
    else:
        reading = _("%(alpha)s is %(value)s: below the 0.667 needed for tentative conclusions.")
    sentences = [
        reading % {"alpha": _(STATISTICS[alpha.statistic]), "value": figure(alpha.value, 3)},
        _("Two assessors agree exactly %s of the time.") % percent(exact),
    ]
    if alpha.value < _TENTATIVE and exact >= _HIGH_RAW_AGREEMENT:
        sentences.append(
            _(
                "Raw agreement is high beside α because chance alone gives much of it, "
                "all the more where most judgments are the same."
            )
        )
    return " ".join(sentences)
