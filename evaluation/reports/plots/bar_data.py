"""The plots of labels, errors and shares of yes, as plain values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from string import ascii_uppercase
from typing import NamedTuple

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure
from evaluation.reports.plots.plot_data import IntervalRow, Plot, StackPlot
from evaluation.reports.plots.ruler import PERCENT, Ruler

#: The most labels that a plot tells apart.
MOST_LABELS = 20
#: In percent of the axis, the least room for a letter and for a figure.
_LETTER_ROOM, _FIGURE_ROOM = 2, 4


@dataclass(frozen=True)
class BarPlot(Plot):
    """Percentages that don't add up, as bars with their intervals, in a panel for each title."""

    kind = "bars"

    axis: str
    panels: tuple[tuple[str, tuple[IntervalRow, ...]], ...]
    ruler: Ruler = PERCENT

    @property
    def placed(self) -> list[tuple[str, list[tuple[IntervalRow, str, str, str]]]]:
        return [(title, [row.along(self.ruler) for row in rows]) for title, rows in self.panels]


class Key(NamedTuple):
    """An entry of a legend."""

    letter: str
    name: str
    fill: int


class LetteredSegment(NamedTuple):
    key: Key
    #: In percent of the axis.
    start: float
    size: float
    title: str
    #: Its letter and its figure, as far as they fit.
    lines: tuple[str, ...]

    @property
    def middle(self) -> float:
        return self.start + self.size / 2


@dataclass(frozen=True)
class LetteredPlot(Plot):
    """Stacked bars whose segments carry their legend's letters, so that no colour is needed."""

    kind = "lettered"

    axis: str
    #: By the bar's name, the amount of each of the same kinds.
    bars: Mapping[str, Mapping[str, float]]
    #: Whether each bar adds up to 100.
    is_percent: bool = False

    @property
    def ruler(self) -> Ruler:
        totals = [sum(bar.values()) for bar in self.bars.values()]
        return PERCENT if self.is_percent else Ruler.over([0, *totals])

    @property
    def _groups(self) -> list[list[str]]:
        """The kinds in their order. Beyond the most that can be told apart, the rarest are one."""
        kinds = list(next(iter(self.bars.values())))
        if len(kinds) <= MOST_LABELS:
            return [[kind] for kind in kinds]
        by_size = sorted(kinds, key=lambda kind: -sum(bar[kind] for bar in self.bars.values()))
        rarest = by_size[MOST_LABELS - 1 :]
        return [*([kind] for kind in kinds if kind not in rarest), rarest]

    @property
    def keys(self) -> list[Key]:
        names = (group[0] if len(group) == 1 else _("other labels") for group in self._groups)
        return [Key(ascii_uppercase[n], name, n % StackPlot.FILLS) for n, name in enumerate(names)]

    @property
    def placed(self) -> Iterator[tuple[str, str, list[LetteredSegment]]]:
        """Each bar's name, description and segments."""
        keys, groups, ruler = self.keys, self._groups, self.ruler
        for name, bar in self.bars.items():
            amounts = [sum(bar[kind] for kind in group) for group in groups]
            starts = accumulate(amounts, initial=0.0)
            segments = [
                self._segment(key, ruler.place(start), ruler.place(amount), amount)
                for key, start, amount in zip(keys, starts, amounts, strict=False)
                if amount
            ]
            yield name, f"{name}: {', '.join(part.title for part in segments) or 0}", segments

    def _segment(self, key: Key, start: float, size: float, amount: float) -> LetteredSegment:
        lines = [key.letter] if size >= _LETTER_ROOM else []
        if self.is_percent and size >= _FIGURE_ROOM:
            lines.append(figure(amount, 0))
        title = f"{key.name} {figure(amount)}{'%' if self.is_percent else ''}"
        return LetteredSegment(key, start, size, title, tuple(lines))
