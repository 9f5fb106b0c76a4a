"""Result tables laid out for reading, on a page or in a terminal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _

from evaluation.reports.rows import Agreement, Rank, Score, Wins
from evaluation.text import gettext_noop

STATISTICS = {
    "alpha_ordinal": gettext_noop("Ordinal α"),
    "alpha_interval": gettext_noop("Interval α"),
    "alpha_nominal": gettext_noop("Nominal α"),
    "exact": gettext_noop("Exact agreement"),
    "within_one": gettext_noop("Within one point"),
}


def figure(value: float, places: int = 2) -> str:
    """Round half up, as a spreadsheet does, after dropping the noise of floating point."""
    rounded = Decimal(f"{value:.10f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return str(rounded + 0).replace("-", "−")


def percent(share: float, places: int = 2) -> str:
    return f"{figure(100 * share, places)}%"


def translated(note: str) -> str:
    """A row's note, which is one or more of the sentences marked with gettext_noop."""
    return " ".join(_(sentence) for sentence in re.split(r"(?<=\.) ", note) if sentence)


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    #: The number of the grid's note that applies.
    note: int | None = None
    strong: bool = False


@dataclass
class Grid:
    title: str
    headers: list[str]
    rows: list[list[Cell]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def caption(self) -> str:
        return _("%(title)s, with %(level)s intervals") % {"title": self.title, "level": "95%"}

    def estimate(
        self,
        value: float | None,
        row: Score | Agreement | Wins | Rank,
        *,
        as_percent: bool = False,
        places: int = 2,
        strong: bool = False,
    ) -> Cell:
        if (words := translated(row.note)) and words not in self.notes:
            self.notes.append(words)
        note = self.notes.index(words) + 1 if words else None
        if value is None:
            return Cell("—", note=note)
        scale, sign = (100, "%") if as_percent else (1, "")
        interval = ""
        if row.ci_low is not None and row.ci_high is not None:
            ends = {"low": row.ci_low, "high": row.ci_high}
            interval = _("%(low)s to %(high)s") % {
                n: figure(scale * v, places) for n, v in ends.items()
            }
        return Cell(figure(scale * value, places) + sign, interval, note, strong)


def score_grid(scores: Sequence[Score], systems: Sequence[str]) -> Grid:
    cells = {(score.system, score.scope, score.category): score for score in scores}
    order = ("overall", "macro", "category")
    columns = sorted(dict.fromkeys(key[1:] for key in cells), key=lambda c: order.index(c[0]))
    names = {"overall": _("Overall"), "macro": _("Category mean")}
    grid = Grid(
        _("Scores from 0 to 100"),
        [_("System"), *(names.get(scope, category) for scope, category in columns), _("Units")],
    )
    for system in systems:
        row = [cells[system, *column] for column in columns]
        estimates = [grid.estimate(s.score, s, strong=s.scope == "overall") for s in row]
        grid.rows.append([Cell(system), *estimates, Cell(f"{row[0].units:,}")])
    return grid


def agreement_grid(agreement: Sequence[Agreement]) -> Grid:
    statistics = list(dict.fromkeys(row.statistic for row in agreement))
    grid = Grid(
        _("Krippendorff’s α and raw agreement"),
        [_("Units"), *(_(STATISTICS[name]) for name in statistics), _("Items")],
    )
    for scope in dict.fromkeys((row.scope, row.category) for row in agreement):
        rows = [row for row in agreement if (row.scope, row.category) == scope]
        estimates = [
            grid.estimate(row.value, row, places=3, strong=row is agreement[0])
            if row.statistic.startswith("alpha")
            else grid.estimate(row.value, row, as_percent=True)
            for row in rows
        ]
        grid.rows.append([Cell(scope[1] or _("All")), *estimates, Cell(f"{rows[0].items:,}")])
    return grid


def ranking_grid(ranking: Sequence[Rank]) -> Grid:
    grouped = any(row.group > 1 for row in ranking)
    grid = Grid(
        _("Bradley-Terry strength"),
        [_("System"), *[_("Group")] * grouped, _("Strength"), _("Wins"), _("Losses"), _("Ties")],
    )
    for row in ranking:
        group = [Cell(str(row.group))] * grouped
        strength = grid.estimate(row.strength, row, strong=True)
        grid.rows.append([Cell(row.system), *group, strength, *_record(row)])
    return grid


def wins_grid(wins: Sequence[Wins]) -> Grid:
    grid = Grid(
        _("Head to head, for the system named first"),
        [_("Pair"), _("Win rate"), _("Wins"), _("Losses"), _("Ties")],
    )
    for row in wins:
        rate = grid.estimate(row.win_rate, row, as_percent=True, strong=True)
        grid.rows.append(
            [
                Cell(
                    _("%(first)s against %(second)s")
                    % {"first": row.system_a, "second": row.system_b}
                ),
                rate,
                *_record(row),
            ]
        )
    return grid


def _record(row: Wins | Rank) -> list[Cell]:
    return [Cell(f"{count:,}") for count in (row.wins, row.losses, row.ties)]
