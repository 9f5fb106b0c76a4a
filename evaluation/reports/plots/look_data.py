"""The plot of the looks: each pair's interval, look by look."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from evaluation.reports.plots.plot_data import IntervalRow, Plot
from evaluation.reports.plots.ruler import Ruler

#: In pixels: a look's line, and the room above and below a pair's.
_LINE, _ROOM = 13, 7


@dataclass(frozen=True)
class LookSeries:
    pair: str
    #: Each is named by its look's number.
    looks: tuple[IntervalRow, ...]
    verdict: str

    @property
    def height(self) -> int:
        return _LINE * max(len(self.looks), 1) + 2 * _ROOM

    @property
    def description(self) -> str:
        looks = "; ".join(f"{_('Look')} {look.description}" for look in self.looks)
        return f"{self.pair}: {self.verdict}. {looks}"


@dataclass(frozen=True)
class LookPlot(Plot):
    kind = "looks"

    axis: str
    rows: tuple[LookSeries, ...]
    #: Where the margin lies.
    margins: tuple[float, ...]

    @cached_property
    def ruler(self) -> Ruler:
        figures = (value for row in self.rows for look in row.looks for value in look.figures)
        return Ruler.over([0, *self.margins, *figures])

    @property
    def guides(self) -> list[tuple[str, str]]:
        """Each upright line's class and place."""
        lines = [*(("tick", tick) for tick in self.ruler.ticks), ("zero", 0)]
        lines += [("margin", margin) for margin in self.margins]
        return [(name, self.ruler.across(value)) for name, value in lines]

    @property
    def placed(self) -> Iterator[tuple[LookSeries, list[tuple[object, ...]]]]:
        """Each pair with its looks, as `IntervalRow.along` gives them and with their heights."""
        for row in self.rows:
            heights = range(_ROOM + _LINE // 2, row.height, _LINE)
            yield (
                row,
                [(*look.along(self.ruler), y) for look, y in zip(row.looks, heights, strict=False)],
            )
