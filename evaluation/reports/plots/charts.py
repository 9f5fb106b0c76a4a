"""Drawing each kind of plot with matplotlib. Colour never carries a meaning alone."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch, Rectangle
from matplotlib.ticker import PercentFormatter

from evaluation.reports.formatting import percent
from evaluation.reports.plots.bar_data import BarPlot, Key, LetteredPlot
from evaluation.reports.plots.look_data import LookPlot
from evaluation.reports.plots.plot_data import (
    BoxPlot,
    IntervalPlot,
    MatrixPlot,
    Plot,
    SharePlot,
    StackPlot,
)
from evaluation.reports.plots.ruler import Ruler
from evaluation.reports.plots.scatter_data import ScatterPlot

#: Wraps a text to a width in letters.
Label = Callable[[str, float], str]

_BLUE, _TINT, _INK, _RULE = "#0072b2", "#cfe5f3", "#1a1a1a", "#dddddd"
# In inches. A figure is as wide as a paper's text.
_WIDTH, LINE = 6.3, 0.16
# After Okabe and Ito, each with the ink that shows on it and a hatch for print in grey.
_FILLS = (
    ("#0072b2", "white", ""),
    ("#e69f00", "k", ""),
    ("#f0e442", "k", "..."),
    ("#cc79a7", "k", "///"),
    ("#56b4e9", "k", "\\\\\\"),
    ("#009e73", "k", "xxx"),
    ("#d9d9d9", "k", ""),
    ("#4d4d4d", "white", ""),
    ("#a64f00", "white", ""),
    ("#f1b668", "k", ""),
    ("#efe9d8", "k", ""),
    ("#92c5de", "k", "..."),
    ("#0072b2", "white", "..."),
)
_NAME_WIDTH, _PANELS_ACROSS = 30, 3


def words(plot: Plot) -> list[str]:
    """Every text that the plot draws, apart from its title and its figures."""
    match plot:
        case BoxPlot():
            return [plot.axis, *(row.system for row in plot.rows)]
        case IntervalPlot():
            return [_interval_axis(plot), *(row.system + row.groups for row in plot.rows)]
        case LookPlot():
            return [plot.axis, *(row.pair + row.verdict for row in plot.rows)]
        case SharePlot():
            return [*_share_axes(plot), *(row.system + row.summary for row in plot.rows)]
        case MatrixPlot():
            return list(plot.systems)
        case StackPlot():
            return [*(name for name, _fill in plot.kinds), *(row.system for row in plot.rows)]
        case LetteredPlot():
            return [plot.axis, *plot.bars, *(key.name for key in plot.keys)]
        case BarPlot():
            return [plot.axis, *(title + r.system for title, rows in plot.panels for r in rows)]
        case ScatterPlot():
            return [plot.across, plot.up]
    raise TypeError(plot.kind)


def draw(figure: Figure, plot: Plot, label: Label) -> None:
    match plot:
        case BoxPlot():
            _boxes(figure, plot, label)
        case IntervalPlot():
            _intervals(figure, plot, label)
        case LookPlot():
            _looks(figure, plot, label)
        case SharePlot():
            _shares(figure, plot, label)
        case MatrixPlot():
            _matrix(figure, plot, label)
        case StackPlot():
            _stacks(figure, plot, label)
        case LetteredPlot():
            _lettered(figure, plot, label)
        case BarPlot():
            _bars(figure, plot, label)
        case ScatterPlot():
            _scatter(figure, plot, label)


def _interval_axis(plot: IntervalPlot) -> str:
    return _("%(title)s, with %(level)s intervals") % {"title": plot.axis, "level": "95%"}


def _share_axes(plot: SharePlot) -> tuple[str, str]:
    return plot.axis, _("Share of the votes")


def _lines(texts: Sequence[str]) -> int:
    return max((text.count("\n") + 1 for text in texts), default=1)


def _rows(figure: Figure, systems: Sequence[str], label: Label) -> Axes:
    """Axes with a row for each system, the first on top."""
    names = [label(system, _NAME_WIDTH) for system in systems]
    figure.set_size_inches(_WIDTH, 0.6 + len(names) * (0.13 + LINE * _lines(names)))
    return _with_rows(figure.add_subplot(), names)


def _with_rows(axes: Axes, names: Sequence[str]) -> Axes:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.grid(axis="x", color=_RULE, linewidth=0.6)
    axes.set_axisbelow(True)
    return axes


def _rule(axes: Axes, ruler: Ruler, *, margin: float = 0) -> None:
    low, high = ruler.ticks[0], ruler.ticks[-1]
    axes.set_xticks(ruler.ticks, ruler.labels)
    axes.set_xlim(low - margin * (high - low), high + margin * (high - low))


def _boxes(figure: Figure, plot: BoxPlot, label: Label) -> None:
    axes = _rows(figure, [row.system for row in plot.rows], label)
    for y, row in enumerate(plot.rows):
        box = row.box
        axes.plot([box.low, box.high], [y, y], "|-", color=_BLUE, linewidth=1, zorder=1)
        corner = (box.q1, y - 0.3)
        axes.add_patch(Rectangle(corner, box.spread, 0.6, fc=_TINT, ec=_BLUE, zorder=2))
        axes.vlines(box.median, y - 0.3, y + 0.3, color=_INK, linewidth=2, zorder=3)
        axes.plot(box.outliers, [y] * len(box.outliers), "o", ms=3.5, mfc="white", mec=_BLUE)
        axes.plot(row.mean, y, "o", ms=5.5, mfc=_INK, mec="white", mew=0.7, zorder=4)
    _rule(axes, plot.ruler, margin=0.02)
    axes.set_xlabel(label(plot.axis, 60))


def _intervals(figure: Figure, plot: IntervalPlot, label: Label) -> None:
    axes = _rows(figure, [row.system for row in plot.rows], label)
    for y, row in enumerate(plot.rows):
        if row.low is not None and row.high is not None:
            axes.plot([row.low, row.high], [y, y], "|-", color=_BLUE, linewidth=1.5, mew=1.2)
        axes.plot(row.value, y, "o", ms=5.5, color=_INK)
    axes.set_xlabel(label(_interval_axis(plot), 60))
    _name_on_right(axes, range(len(plot.rows)), [label(row.groups, 24) for row in plot.rows])


def _looks(figure: Figure, plot: LookPlot, label: Label) -> None:
    names = [label(row.pair, _NAME_WIDTH) for row in plot.rows]
    verdicts = [label(row.verdict, 24) for row in plot.rows]
    axes, top, middles = _with_rows(figure.add_subplot(), []), 0.0, []
    for row, *texts in zip(plot.rows, names, verdicts, strict=True):
        height = max(len(row.looks), 1.3 * _lines(texts)) + 0.8
        middles.append(top + height / 2)
        for place, look in enumerate(row.looks):
            y, ends = middles[-1] + place - (len(row.looks) - 1) / 2, look.figures
            strength = 1 if look is row.looks[-1] else 0.45
            axes.plot([ends[0], ends[-1]], [y, y], color=_BLUE, linewidth=1.5, alpha=strength)
            axes.plot(look.value, y, "o", ms=4, color=_INK, mew=0, alpha=strength)
            along = axes.get_yaxis_transform()
            axes.text(0.015, y, look.system, transform=along, va="center", size=6.5)
        axes.axhline(top := top + height, color=_RULE, linewidth=0.6)
    axes.axvline(0, color=_INK, linewidth=0.8)
    for margin in plot.margins:
        axes.axvline(margin, color=_INK, linewidth=0.8, linestyle=(0, (4, 3)))
    figure.set_size_inches(_WIDTH, 0.7 + 0.115 * top)
    axes.set_yticks(middles, names)
    axes.set_ylim(top, 0)
    _rule(axes, plot.ruler, margin=0.06)
    figure.supxlabel(label(plot.axis, 80), fontsize=9)
    _name_on_right(axes, middles, verdicts)


def _name_on_right(axes: Axes, places: Sequence[float], names: Sequence[str]) -> None:
    right = axes.secondary_yaxis("right")
    right.set_ticks(places, names)
    right.tick_params(length=0)
    right.spines["right"].set_visible(False)


def _shares(figure: Figure, plot: SharePlot, label: Label) -> None:
    across = 2 if len(plot.rows) in (2, 4) else min(_PANELS_ACROSS, len(plot.rows))
    down, width = ceil(len(plot.rows) / across), 84 / across
    titles = [f"{label(row.system, width)}\n{label(row.summary, 1.1 * width)}" for row in plot.rows]
    figure.set_size_inches(_WIDTH, 0.3 + down * (1.05 + LINE * _lines(titles)))
    for place, (row, title) in enumerate(zip(plot.rows, titles, strict=True)):
        axes = figure.add_subplot(down, across, place + 1)
        # One step for each run of equal shares keeps a file of 100,000 units small.
        starts = np.flatnonzero(np.diff(row.shares, prepend=np.inf))
        heights, edges = np.array(row.shares)[starts], [*starts, len(row.shares)]
        axes.stairs(heights, edges, fill=True, color=_TINT)
        axes.stairs(heights, edges, baseline=None, color=_BLUE, linewidth=1.3, clip_on=False)
        axes.axhline(0.5, color=_INK, linewidth=0.6, linestyle=(0, (4, 3)))
        axes.set(xlim=(0, edges[-1]), xticks=[0, edges[-1]], ylim=(0, 1), yticks=[0, 0.5, 1])
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(labelleft=place % across == 0, labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_title(title, loc="left", fontsize=8)
    along, up = _share_axes(plot)
    figure.supxlabel(label(along, 60), fontsize=9)
    figure.supylabel(label(up, 60), fontsize=9)


def _filled(fill: int) -> dict[str, Any]:
    colour, _ink, hatch = _FILLS[fill]
    return {"facecolor": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0.8}


def _stacks(figure: Figure, plot: StackPlot, label: Label) -> None:
    axes = _rows(figure, [row.system for row in plot.rows], label)
    for y, (_row, _description, segments) in enumerate(plot.placed):
        for part in segments:
            colour, ink, _hatch = _FILLS[part.fill]
            axes.add_patch(Rectangle((part.start, y - 0.38), part.size, 0.76, **_filled(part.fill)))
            if part.label:
                backing = {"facecolor": colour, "edgecolor": "none", "pad": 0.8}
                axes.text(part.middle, y, part.label, c=ink, ha="center", va="center", bbox=backing)
    axes.set_xlim(0, 100)
    axes.xaxis.set_major_formatter(PercentFormatter(100))
    names = [label(name, _NAME_WIDTH) for name, _fill in plot.kinds]
    _legend(figure, names, [_filled(fill) for _name, fill in plot.kinds], across=3)


def _legend(
    figure: Figure, names: Sequence[str], fills: Sequence[dict[str, Any]], *, across: int
) -> None:
    handles = [Patch(**fill) for fill in fills]
    figure.legend(
        handles, names, loc="outside lower center", ncols=across, frameon=False, fontsize=8
    )
    lines = ceil(len(names) / across) * _lines(names)
    figure.set_figheight(figure.get_figheight() + LINE * lines)


def _lettered(figure: Figure, plot: LetteredPlot, label: Label) -> None:
    axes, ruler = _rows(figure, list(plot.bars), label), plot.ruler
    # The letters do a hatch's work, and would be hard to read on one.
    fills: dict[Key, dict[str, Any]] = {key: _filled(key.fill) | {"hatch": ""} for key in plot.keys}
    if plot.is_percent:
        figure.set_figheight(figure.get_figheight() + 0.1 * len(plot.bars))
    for y, (_name, _description, segments) in enumerate(plot.placed):
        for part in segments:
            axes.add_patch(Rectangle((part.start, y - 0.42), part.size, 0.84, **fills[part.key]))
            text, ink = "\n".join(part.lines), _FILLS[part.key.fill][1]
            axes.text(
                part.middle, y, text, c=ink, ha="center", va="center", size=7, in_layout=False
            )
    axes.set_xticks(list(map(ruler.place, ruler.ticks)), ruler.labels)
    axes.set(xlim=(0, 100), xlabel=label(plot.axis, 60))
    across = 3 if all(len(key.name) < 20 for key in plot.keys) else 2
    names = [label(f"{key.letter}: {key.name}", 84 / across) for key in plot.keys]
    _legend(figure, names, list(fills.values()), across=across)


def _bars(figure: Figure, plot: BarPlot, label: Label) -> None:
    across = min(ceil(len(plot.panels) ** 0.5), _PANELS_ACROSS + 1)
    down, titles = ceil(len(plot.panels) / across), [label(t, 60 / across) for t, _r in plot.panels]
    names = [label(row.system, _NAME_WIDTH) for row in plot.panels[0][1]]
    height = 0.3 + LINE * _lines(titles) + len(names) * LINE * _lines(names)
    figure.set_size_inches(_WIDTH, 0.4 + down * height)
    for place, (title, (_title, rows)) in enumerate(zip(titles, plot.panels, strict=True)):
        axes = _with_rows(figure.add_subplot(down, across, place + 1), names)
        for y, row in enumerate(rows):
            axes.add_patch(Rectangle((0, y - 0.35), row.value, 0.7, fc=_TINT, ec=_BLUE, lw=0.6))
            axes.plot(row.figures, [y] * len(row.figures), color=_INK, linewidth=1)
        _rule(axes, plot.ruler)
        axes.tick_params(labelleft=place % across == 0, labelsize=8)
        axes.set_title(title, loc="left", fontsize=8)
    figure.supxlabel(label(plot.axis, 60), fontsize=9)


def _scatter(figure: Figure, plot: ScatterPlot, label: Label) -> None:
    figure.set_size_inches(_WIDTH, 4)
    axes = figure.add_subplot(xlim=(-6, 106), ylim=(-6, 106), aspect=1, axisbelow=True)
    places, labels = zip(*plot.ticks, strict=True)
    axes.set_xticks(places, labels)
    axes.set_yticks(places, labels)
    axes.grid(color=_RULE, linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.plot([0, 100], [0, 100], color=_INK, linewidth=0.6, linestyle=(0, (4, 3)))
    for x, y, radius, _count in plot.dots:
        axes.add_patch(Circle((x, y), radius, fc=_BLUE, alpha=0.6))
    axes.set(xlabel=label(plot.across, 60), ylabel=label(plot.up, 50))


def _matrix(figure: Figure, plot: MatrixPlot, label: Label) -> None:
    count = len(plot.systems)
    names = [label(f"{system} ({n})", _NAME_WIDTH) for n, system in enumerate(plot.systems, 1)]
    heads = [label(system, 44 / count) for system in plot.systems]
    if _lines(heads) > 1 + (count < 5):
        heads = [f"({n})" for n in range(1, count + 1)]
    else:
        names = [label(system, _NAME_WIDTH) for system in plot.systems]
    height = 0.2 + LINE * _lines(heads) + count * (0.18 + LINE * _lines(names))
    figure.set_size_inches(max(_WIDTH, 2.2 + 0.33 * count), height)
    axes = figure.add_subplot(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5), frame_on=False)
    axes.set_xticks(range(count), heads)
    axes.set_yticks(range(count), names)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    for y, rates in enumerate(plot.rates):
        for x, rate in enumerate(rates):
            if x != y:
                _matrix_cell(axes, x, y, rate, size=9 if count < 9 else 7)


def _matrix_cell(axes: Axes, x: int, y: int, rate: float | None, *, size: int) -> None:
    # One hue from light to dark keeps its order in grey and for every kind of colour blindness.
    fill = "white" if rate is None else colormaps["Blues"](0.05 + 0.9 * rate)
    axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=fill, ec="white", linewidth=1))
    text, ink = ("—", _INK) if rate is None else (percent(rate, 0), "white" if rate > 0.72 else "k")
    axes.text(x, y, text, color=ink, ha="center", va="center", fontsize=size, in_layout=False)
