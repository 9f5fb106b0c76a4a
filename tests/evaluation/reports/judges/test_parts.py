"""What the judges' parts print, against their tables. The ratings are simulated."""

import pytest

from evaluation.reports.judge_parts.sections import judge_details, judges_sections
from evaluation.reports.judges import assistance
from tests.evaluation.reports.judges.test_figures import SCALE, YES_NO, judge, rate, read, truth
from tests.support.studies import load, make_study
from tests.support.typed_ratings import cells, span

pytestmark = pytest.mark.django_db

LABELS = '[criteria.c]\ntype = "labels"\nchoices = ["x", "y"]\n'
#: The columns that each table's grids print with an interval.
ESTIMATES = {
    "judge_scores": {"judge_scores": "score"},
    "judge_label_shares": {"judge_label_shares": "share"},
    "judge_wins": {"judge_wins": "win_rate"},
    "judge_agreement": {"judge_agreement": "value"},
    "judge_verdicts": {"judge_agreement": "value"},
    "judge_biases": {"judge_biases": "bias"},
    "assisted_scores": {"assisted_scores": "score", "scores": "score"},
    "assisted_differences": {"assisted_differences": "difference", "comparisons": "difference"},
}


def parts(results):
    sections = [*judges_sections(results, set()), *(d.section() for d in judge_details(results))]
    return [part for section in sections for part in section.parts]


def grids(results, table):
    return [grid for part in parts(results) for grid in part.all_grids if grid.table == table]


def vote(table, whose, winner):
    sides = ["ab", "ba"] if table == "judge_preferences" else ["ab"]
    rows = (
        f"{unit},{a},{b},{'a' if winner(unit) == a else 'b'}\n"
        for unit in range(1, 41)
        for a, b in sides
    )
    load(table, f"unit,system_a,system_b,winner\n{''.join(rows)}", whose=whose)


def test_every_printed_estimate_is_its_tables():
    make_study(SCALE, units=40)
    rate("kl", truth, range(31))
    judge(lambda unit, system: min(5, truth(unit, system) + unit % 2))
    vote("preferences", "k", lambda unit: "ab"[unit % 3 == 0])
    vote("judge_preferences", "j", lambda unit: "ab"[unit % 6 == 0])
    found, seen = read(), set()
    for table, sources in ESTIMATES.items():
        rows = [
            r for t, c in sources.items() for r in cells(getattr(found, t), c, "ci_low", "ci_high")
        ]
        for cell in (c for grid in grids(found, table) for row in grid.rows for c in row if c.low):
            scale, within = (100, 0.51) if cell.text.endswith("%") else (1, 0.0051)
            texts = (cell.text.rstrip("%"), cell.low, cell.high)
            printed = tuple(float(text.replace("−", "-")) / scale for text in texts)
            assert pytest.approx(printed, abs=within / scale) in rows
            assert scale == 1 or max(map(abs, printed)) <= 1
            seen.add(table)
    assert seen == ESTIMATES.keys() - {"judge_label_shares"}


def test_label_shares_are_in_percent_once_and_are_drawn():
    make_study(LABELS, units=8)
    judge(lambda unit, _: ["x" if unit <= 5 else "y"])
    found = read()
    grid = grids(found, "judge_label_shares")[0]
    assert [cell.text for cell in grid.rows[0]] == ["a", "62.50", "37.50"]
    assert [row.value for row in parts(found)[-1].plots[0].rows] == [62.5, 37.5] * 2


def test_a_lone_judge_of_pairs_is_drawn_and_counts_its_own_pairs():
    make_study(units=40)
    vote("judge_preferences", "j", lambda unit: "ab"[unit % 4 == 0])
    found = read()
    plot = parts(found)[-1].plots[0]
    assert (plot.rows[0].value, plot.title.endswith("j (untested)")) == (75, True)
    grid = grids(found, "judge_verdicts")[0]
    assert (grid.headers[3:], grid.rows[0][3].text) == (["Pairs in both orders"], "40")


def test_a_metric_is_not_called_a_penalty():
    make_study('[criteria.c]\ntype = "spans"\n')
    rate("k", lambda *_: [span("major")])
    judge(lambda *_: 5)
    judge(lambda *_: 0.75, name="comet", min=0, max=1, better="higher")
    shown = [(g.title, g.rows[0][1].text) for g in grids(read(), "judge_scores")[:2]]
    assert shown == [
        ("Penalty per answer (lower is better), according to j (untested)", "5.00"),
        ("Its own scale, put on 0 (best) to 100 (worst), according to comet (untested)", "25.00"),
    ]


@pytest.mark.parametrize(
    ("settings", "value", "rated", "weight"),
    [(SCALE, truth, 33, None), (YES_NO, lambda unit, _: unit > 2, 60, 0)],
)
def test_a_changed_judge_that_cannot_assist_leaves_the_whole_figure(settings, value, rated, weight):
    make_study(settings, units=70)
    rate("k", value, range(rated + 1))
    judge(value, instructions="first")
    judge(value, instructions="second")
    found, figures = read(), ("score", "ci_low", "ci_high", "units")
    assert cells(found.assisted_scores[:2], *figures) == cells(found.scores, *figures)
    changed, first = found.assisted_differences
    assert (changed.difference, changed.units) == (found.comparisons[0].difference, rated)
    assert (changed.weight, assistance.HALF_WORTH in changed.note) == (weight, False)
    assert weight is None or (changed.ci_low, changed.ci_high) == (first.ci_low, first.ci_high)


def test_a_changed_judges_note_says_what_it_was_worth():
    make_study(SCALE, units=70)
    rate("k", truth, range(61))
    judge(truth, instructions="first")
    judge(truth, instructions="second")
    notes = [assistance.HALF_WORTH in row.note for row in read().assisted_scores]
    assert notes == [True, True, False, False]
