"""Rendering a plot to SVG, PNG or PDF, with the same bytes every time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from string import printable
from threading import Lock
from typing import Any

import matplotlib
import matplotlib.style
from django.utils.translation import gettext as _
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal

from evaluation.reports.plots import charts
from evaluation.reports.plots.fonts import alias, choose_fonts
from evaluation.reports.plots.labels import label
from evaluation.reports.plots.plot_data import Plot
from evaluation.tables.typesetting.display import code_point_label, one_line

# matplotlib's settings and its list of fonts belong to the whole process.
_LOCK = Lock()
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
    "savefig.dpi": 300,
    # Outlines look the same on a machine without the fonts.
    "svg.fonttype": "path",
    "svg.hashsalt": "nunchi",
    # Publishers refuse the default, Type 3.
    "pdf.fonttype": 42,
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_TITLE_WIDTH = 92


def draw_plot(plot: Plot, format: str, *, heading: str) -> tuple[bytes, list[str]]:
    """The file, and a warning if no font had some of its characters."""
    text = one_line(" ".join([heading, plot.title, *charts.words(plot)]))
    file = io.BytesIO()
    with _styled(text, format) as missing:
        wrap = partial(label, missing=missing)
        figure = Figure(layout="constrained")
        charts.draw(figure, plot, wrap)
        _entitle(figure, f"{wrap(heading, _TITLE_WIDTH)}\n{wrap(plot.title, _TITLE_WIDTH)}")
        metadata = {"Title": one_line(f"{heading}: {plot.title}"), **_UNDATED.get(format, {})}
        figure.savefig(file, format=format, metadata=metadata)
    return file.getvalue(), [_warning(missing)] if missing else []


@contextmanager
def _styled(text: str, format: str) -> Iterator[set[str]]:
    """Our settings in place of any matplotlibrc's. Yields the characters that can't be drawn."""
    with _LOCK:
        fonts, missing = choose_fonts(printable.strip() + text)
        style: dict[str, Any] = _STYLE | {"font.family": [alias(font) for font in fonts]}
        # matplotlib embeds any font in a PDF as if it were TrueType, which strict readers refuse.
        # A path effect makes it draw outlines instead.
        if format == "pdf" and not all(font.path.lower().endswith(".ttf") for font in fonts):
            style["path.effects"] = [Normal()]
        with matplotlib.style.context(["default", style]):
            yield missing


def _entitle(figure: Figure, title: str) -> None:
    figure.set_figheight(figure.get_figheight() + charts.LINE * (title.count("\n") + 1.5))
    figure.suptitle(title, x=0.01, ha="left", fontsize=9)


def _warning(missing: set[str]) -> str:
    return _(
        "Warning: no font on this machine has %s, so the plot spells out the code. "
        "Install a font that has it."
    ) % " ".join(map(code_point_label, sorted(missing)))
