"""The report's part on position and length bias in the votes."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.models import Criterion
from evaluation.reports.by_type.score_words import score_words
from evaluation.reports.formatting import percent, translated
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, number
from evaluation.reports.parts.measure import Measure, rated_criterion
from evaluation.reports.parts.ranks import against, note_rest
from evaluation.reports.result_tables.of_votes import Bias, Crosscheck

_DISAGREEMENTS_SHOWN = 25


def biases_part(measure: Measure) -> Part:
    left, longer = measure.own(measure.results.biases)
    grid = Grid("biases", _("Votes that had a winner"), [_("Winner"), _("Share"), _("Votes")])
    for name, row in ((_("The left answer"), left), (_("The longer answer"), longer)):
        share = grid.estimate(
            row.share, row, as_percent=True, strong=True, evidence=measure.evidence(bias=row.bias)
        )
        grid.rows.append([Cell(name), share, count(row.votes)])
    side = _reading(
        left,
        _("The left answer won %s of the time."),
        _("That is further from half than chance explains, so the side may have swayed votes."),
    )
    length = _reading(
        longer,
        _("The longer answer won %s of the time."),
        _("Length may have swayed votes, or may go with quality here."),
    )
    part = Part(_("What else decided the votes?"), f"{side} {length}", "biases", grids=[grid])
    # A file of votes seldom has their sides, and that is no finding.
    part.in_brief = length if left.share is None else ""
    doubts = (
        (left, _("The side may have swayed votes.")),
        (longer, _("Length may have swayed votes, or may go with quality here.")),
    )
    part.doubts = [doubt for row, doubt in doubts if _is_uneven(row)]

    by_criterion = defaultdict(list)
    for check in measure.results.crosschecks:
        if check.setup == measure.setup:
            by_criterion[check.measure].append(check)
    for name, checks in by_criterion.items():
        if (criterion := rated_criterion(measure.results, measure.setup, name)) is None:
            continue
        verdicts = Counter(check.verdict for check in checks)
        remark = _(
            "Votes and ratings on %(criterion)s point opposite ways for %(count)s of the "
            "%(total)s pairs of answers on which both have a winner."
        )
        total = verdicts["agree"] + verdicts["disagree"]
        if total:
            counts = {"count": f"{verdicts['disagree']:,}", "total": f"{total:,}"}
            part.remarks.append(remark % {"criterion": criterion.caption, **counts})
        if verdicts["disagree"]:
            part.folds.append(_disagreements(criterion, checks))
    return part


def _is_uneven(row: Bias) -> bool:
    return row.ci_low is not None and not row.ci_low <= 0.5 <= (row.ci_high or 0)


def _reading(row: Bias, plain: str, if_uneven: str) -> str:
    if row.share is None:
        return translated(row.note)
    return plain % percent(row.share, 0) + (f" {if_uneven}" if _is_uneven(row) else "")


def _disagreements(criterion: Criterion, checks: Sequence[Crosscheck]) -> Fold:
    found = [check for check in checks if check.verdict == "disagree"]
    found.sort(key=lambda c: -abs((c.vote_share_a - 0.5) * (c.score_a - c.score_b)))
    title = _("Where votes and ratings on %s disagree") % criterion.caption
    scores = [_("Its score"), _("The other’s score")]
    headers = [_("Pair"), _("Unit"), _("Votes for the first"), *scores]
    grid = Grid("crosschecks", score_words(criterion).directed(title), headers)
    for check in found[:_DISAGREEMENTS_SHOWN]:
        about = {"unit": check.unit}
        grid.rows.append(
            [
                Cell(against(check.system_a, check.system_b)),
                Cell(check.unit, evidence=about),
                Cell(percent(check.vote_share_a, 0), check.vote_share_a, evidence=about),
                *(number(score, **about) for score in (check.score_a, check.score_b)),
            ]
        )
    note_rest(grid, len(found))
    return Fold(title, [grid])
