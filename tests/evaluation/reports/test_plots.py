from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np
import pytest

from evaluation.reports.plots import PLOT_FORMATS, bar_data, fonts, plot_data
from evaluation.reports.plots.drawing import draw_plot
from evaluation.reports.plots.labels import columns, label
from evaluation.stats.boxes import box_stats

# matplotlib warns when it draws a box for a character, and when the axes don't fit.
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def fresh_machine(monkeypatch):
    monkeypatch.setattr(fonts, "_system_fonts", list)


def plots(*systems):
    values = np.array([0, 60, 65, 70, 80.0])
    rates = tuple(tuple(None if a == b else 0.5 for b in systems) for a in systems)
    return [
        plot_data.BoxPlot(
            "점수", "a", tuple(plot_data.BoxRow(s, box_stats(values), 55) for s in systems)
        ),
        plot_data.IntervalPlot(
            "t", "a", tuple(plot_data.IntervalRow(s, 1, None, None, "a b") for s in systems)
        ),
        plot_data.SharePlot(
            "t", "u", tuple(plot_data.ShareRow(s, (1, 0.5, 0.5), "요약") for s in systems)
        ),
        plot_data.MatrixPlot("t", systems, rates),
        plot_data.StackPlot(
            "t",
            (("정답", 0), ("$x", 7)),
            tuple(plot_data.StackRow(s, (0.99, 0.01)) for s in systems),
        ),
        bar_data.LetteredPlot("t", "a", {s: {"오역": 2, "$x <script>": 1} for s in systems}),
        bar_data.BarPlot(
            "t", "a", (("$오역", tuple(plot_data.IntervalRow(s, 5, 1, 9) for s in systems)),)
        ),
    ]


@pytest.mark.parametrize("format", PLOT_FORMATS)
def test_every_kind_draws_korean_long_names_and_broken_maths(format):
    start = {"svg": b"<?xml", "png": b"\x89PNG", "pdf": b"%PDF"}[format]
    for plot in plots("하이퍼클로바 똠방각하", r"$\frac{$ --><script>", "W" * 200):
        data, warnings = draw_plot(plot, format, heading="이해도")
        assert (data.startswith(start), warnings, b"<script" in data) == (True, [], False)


def test_a_character_with_no_font_is_spelled_out_with_a_warning():
    data, [warning] = draw_plot(plots("aก")[0], "svg", heading="h")
    assert "[U+0E01]" in warning
    assert b"a[U+0E01]" in data


def test_threads_get_the_same_bytes_and_leave_the_settings_alone():
    jobs = [(plots(name, "b")[0], format) for name in ("a", "가") for format in PLOT_FORMATS]
    before = matplotlib.rcParams["font.family"]
    with ThreadPoolExecutor(4) as pool:
        files = list(pool.map(lambda job: draw_plot(*job, heading="h"), jobs * 2))
    assert files[: len(jobs)] == files[len(jobs) :]
    assert matplotlib.rcParams["font.family"] == before


def test_a_long_name_is_wrapped_whole():
    name = "meta-llama/Llama-3.1-405B-Instruct_" + "한" * 30
    lines = label(name, 20, ()).split("\n")
    assert "".join(lines) == name
    assert max(map(columns, lines)) <= 20
