"""The report's part on the kinds of option that were chosen, and their places."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.models.answers import INVALID, REFRAINED
from evaluation.reports.choices.choice_frame import kind_name
from evaluation.reports.formatting import percent
from evaluation.reports.layout import Cell, Fold, Grid, Part, share
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.scores import rated_scores
from evaluation.reports.plots.plot_data import StackPlot, StackRow

_NO_OPTION = (REFRAINED, INVALID)


def chosen_part(measure: Measure) -> Part:
    systems = list(rated_scores(measure))
    shares = {(r.system, r.kind): r.share for r in measure.own(measure.results.option_kinds)}
    kinds = list(dict.fromkeys(kind for _system, kind in shares))
    grid = Grid(
        "option_kinds",
        _("The share of replies that chose each kind of option"),
        [_("System"), *map(kind_name, kinds)],
    )
    for system in systems:
        cells = (share(shares[system, k], **measure.evidence(system=system, kind=k)) for k in kinds)
        grid.rows.append([Cell(system), *cells])
    return Part(
        _("What was chosen"),
        _finding(measure),
        "chosen",
        grids=[_places(measure, systems)],
        plots=[_plot(shares, systems, kinds)],
        folds=[Fold(grid.title, [grid])],
    )


def _finding(measure: Measure) -> str:
    wrong = measure.judgments.loc[measure.judgments["score"] == 0, "kind"]
    if not len(wrong):
        return _("Every reply chose the correct option.")
    counts = Counter(wrong)
    most = max(counts.values())
    kinds = [f"“{kind_name(kind)}”" for kind in sorted(counts) if counts[kind] == most]
    finding = (
        _("Of the %(count)s replies that missed, the commonest kind is %(kind)s, with %(share)s.")
        if len(kinds) == 1
        else _(
            "Of the %(count)s replies that missed, the commonest kinds are %(kind)s, "
            "with %(share)s each."
        )
    )
    return finding % {
        "count": f"{len(wrong):,}",
        "kind": ", ".join(kinds),
        "share": percent(most / len(wrong), 0),
    }


def _plot(
    shares: dict[tuple[str, str], float], systems: Sequence[str], kinds: Sequence[str]
) -> StackPlot:
    """The stacked bars. The rarest kinds are drawn as one where there are more than colours."""
    colours = StackPlot.FILLS - len(_NO_OPTION)
    groups = [[kind] for kind in kinds if kind not in _NO_OPTION]
    if len(groups) > colours:
        groups[colours - 1 :] = [[kind for [kind] in groups[colours - 1 :]]]
    fills = [*range(len(groups)), *range(colours, StackPlot.FILLS)]
    groups += [[kind] for kind in _NO_OPTION]
    names = [kind_name(group[0]) if len(group) == 1 else _("other kinds") for group in groups]
    return StackPlot(
        _("The kinds of option chosen, in percent of the replies"),
        tuple(zip(names, fills, strict=True)),
        tuple(
            StackRow(system, tuple(sum(shares[system, k] for k in group) for group in groups))
            for system in systems
        ),
    )


def _places(measure: Measure, systems: Sequence[str]) -> Grid:
    rows = {(row.system, row.place): row for row in measure.own(measure.results.places)}
    places = sorted({place for _system, place in rows})
    grid = Grid(
        "places",
        _("How often each place was chosen, among the replies that chose an option"),
        [_("System"), *(f"({place})" for place in places)],
    )
    for system in systems:
        cells = (
            share(rows[system, p].share, **measure.evidence(system=system, place=p)) for p in places
        )
        grid.rows.append([Cell(system), *cells])
    keys = measure.judgments["key_place"]
    grid.rows.append(
        [Cell(_("(the correct option)")), *(share(float((keys == p).mean())) for p in places)]
    )
    return grid
