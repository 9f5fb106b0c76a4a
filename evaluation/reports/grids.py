"""Result tables laid out for reading, on a page or in a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from evaluation.reports.rows import Agreement, Rank, Score, Wins

_STATISTICS = {
    "alpha_ordinal": "Ordinal α",
    "alpha_interval": "Interval α",
    "alpha_nominal": "Nominal α",
    "exact": "Exact agreement",
    "within_one": "Within one point",
}


def figure(value: float, places: int = 2) -> str:
    """Round half up, as a spreadsheet does, after dropping the noise of floating point."""
    rounded = Decimal(f"{value:.10f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return str(rounded + 0).replace("-", "−")


def percent(share: float) -> str:
    return f"{figure(100 * share)}%"


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    #: The number of the grid's note that applies.
    note: int | None = None
    strong: bool = False


@dataclass
class Grid:
    caption: str
    headers: list[str]
    rows: list[list[Cell]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def estimate(
        self,
        value: float | None,
        row: Score | Agreement | Wins | Rank,
        *,
        as_percent: bool = False,
        places: int = 2,
        strong: bool = False,
    ) -> Cell:
        if row.note and row.note not in self.notes:
            self.notes.append(row.note)
        note = self.notes.index(row.note) + 1 if row.note else None
        if value is None:
            return Cell("—", note=note)
        scale, sign = (100, "%") if as_percent else (1, "")
        interval = ""
        if row.ci_low is not None and row.ci_high is not None:
            interval = (
                f"{figure(scale * row.ci_low, places)} to {figure(scale * row.ci_high, places)}"
            )
        return Cell(figure(scale * value, places) + sign, interval, note, strong)


def score_grid(scores: Sequence[Score], systems: Sequence[str]) -> Grid:
    cells = {(score.system, score.scope, score.category): score for score in scores}
    order = ("overall", "macro", "category")
    columns = sorted(dict.fromkeys(key[1:] for key in cells), key=lambda c: order.index(c[0]))
    names = {"overall": "Overall", "macro": "Category mean"}
    grid = Grid(
        "Scores from 0 to 100, with 95% intervals",
        ["System", *(names.get(scope, category) for scope, category in columns), "Units"],
    )
    for system in systems:
        row = [cells[system, *column] for column in columns]
        estimates = [grid.estimate(s.score, s, strong=s.scope == "overall") for s in row]
        grid.rows.append([Cell(system), *estimates, Cell(f"{row[0].units:,}")])
    return grid


def agreement_grid(agreement: Sequence[Agreement]) -> Grid:
    statistics = list(dict.fromkeys(row.statistic for row in agreement))
    grid = Grid(
        "Krippendorff’s α and raw agreement, with 95% intervals",
        ["Units", *(_STATISTICS[name] for name in statistics), "Items"],
    )
    for scope in dict.fromkeys((row.scope, row.category) for row in agreement):
        rows = [row for row in agreement if (row.scope, row.category) == scope]
        estimates = [
            grid.estimate(row.value, row, places=3, strong=row is agreement[0])
            if row.statistic.startswith("alpha")
            else grid.estimate(row.value, row, as_percent=True)
            for row in rows
        ]
        grid.rows.append([Cell(scope[1] or "All"), *estimates, Cell(f"{rows[0].items:,}")])
    return grid


def ranking_grid(ranking: Sequence[Rank]) -> Grid:
    grouped = any(row.group > 1 for row in ranking)
    grid = Grid(
        "Bradley-Terry strength, with 95% intervals",
        ["System", *["Group"] * grouped, "Strength", "Wins", "Losses", "Ties"],
    )
    for row in ranking:
        group = [Cell(str(row.group))] * grouped
        strength = grid.estimate(row.strength, row, strong=True)
        grid.rows.append([Cell(row.system), *group, strength, *_record(row)])
    return grid


def wins_grid(wins: Sequence[Wins]) -> Grid:
    grid = Grid(
        "Head to head, for the system named first, with 95% intervals",
        ["Pair", "Win rate", "Wins", "Losses", "Ties"],
    )
    for row in wins:
        rate = grid.estimate(row.win_rate, row, as_percent=True, strong=True)
        grid.rows.append([Cell(f"{row.system_a} against {row.system_b}"), rate, *_record(row)])
    return grid


def _record(row: Wins | Rank) -> list[Cell]:
    return [Cell(f"{count:,}") for count in (row.wins, row.losses, row.ties)]
