import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from evaluation.models import Study
from evaluation.reports.report import build_report
from tests.support.choices import add_choice_units
from tests.support.studies import (
    PUBLIC_DATA,
    design,
    export,
    load,
    load_ratings,
    needs_public_data,
    read_csv,
)

pytestmark = pytest.mark.django_db
WORDS = {"r": "I refuse to answer this question.", "i": ""}


def answer(system, *trials, setup="c"):
    """Each trial has a letter for each unit: an option, r for refrained or i for invalid."""
    rows = (
        {"unit": unit, "system": system, "setup": setup, "trial": n, "text": WORDS.get(said, said)}
        for n, trial in enumerate(trials, 1)
        for unit, said in enumerate(trial, 1)
    )
    load("answers", rows)


@pytest.fixture(autouse=True)
def eight_units(db):
    design('[setups.c]\nformat = "choice"\ntrials = 2\npass_mark = 0.5')
    add_choice_units(8)


def test_accuracy_and_what_stands_beside_it():
    answer("a", "11112r1i", "11213r4r")
    [row] = export("accuracy", scope="overall")
    assert row == row | {
        "accuracy": 50,
        "chance": 25,
        "passes": "yes",
        "refrained": 3,
        "invalid": 1,
    }
    assert row["among_answered"] == pytest.approx(100 * 4 / 6)
    assert row["sd"] == pytest.approx(np.std([62.5, 37.5], ddof=1))

    size = 0.25 / (np.var([1, 1, 0.5, 1, 0, 0, 0.5, 0], ddof=1) / 8)
    [score] = export("scores", scope="overall", measure="accuracy")
    wanted = proportion_confint(size / 2, size, method="wilson")
    assert (score["ci_low"] / 100, score["ci_high"] / 100) == pytest.approx(wanted)
    assert {r["kind"]: r["answers"] for r in export("option_kinds")} == {
        **{"apt": 8, "literal": 2, "stray": 1, "absurd": 1, "refrained": 3, "invalid": 1}
    }
    assert [r["share"] for r in export("places")] == pytest.approx([8 / 12, 2 / 12, 1 / 12, 1 / 12])


def test_a_perfect_system_still_has_an_interval():
    answer("a", "1" * 8, "1" * 8)
    [score] = export("scores", scope="overall")
    low = 100 * proportion_confint(8, 8, method="wilson")[0]
    assert (score["score"], score["ci_low"], score["ci_high"]) == pytest.approx((100, low, 100))


def test_a_choice_is_read_against_the_order_that_was_shown():
    row = {"unit": 1, "system": "a", "setup": "c", "text": "(2)", "option_order": "3|1|4|2"}
    load("answers", [row])
    assert [(r["outcome"], r["method"]) for r in export("choices")] == [(1, "rules")]
    assert [r["answers"] for r in export("places")] == [0, 1, 0, 0]


def test_setups_are_compared_with_the_base_and_corrected_together():
    design('[setups.d]\nformat = "choice"')
    said = {"a": ("22222221", "11111111"), "b": ("11221122", "11121212")}
    for system, (base, other) in said.items():
        answer(system, base)
        answer(system, other, setup="d")
    right = [[[100.0 * (c == "1") for c in trial] for trial in pair] for pair in said.values()]
    tests = [stats.ttest_rel(other, base) for base, other in right]
    rows = export("setup_differences")
    assert [(r["system"], r["base"], r["difference"]) for r in rows] == [
        ("a", "c", 87.5),
        ("b", "c", 12.5),
    ]
    holm = multipletests([test.pvalue for test in tests], method="holm")[1]
    assert [r["p_holm"] for r in rows] == pytest.approx(holm)
    assert rows[1]["ci_low"] == pytest.approx(tests[1].confidence_interval().low)


def test_changes_of_rank_between_the_formats_are_marked():
    design("[setups.open]")
    for system, said, value in (("a", "11111111", 2), ("b", "11112222", 5), ("c", "22222222", 1)):
        answer(system, said)
        row = {"unit": 1, "system": system, "setup": "open"}
        load("answers", [row | {"text": system}])
        load_ratings([row | {"assessor": "kim", "value": value}])
    assert {r["system"]: r["change"] for r in export("formats")} == {"a": -1, "b": 1, "c": 0}
    [section] = [s for s in build_report(Study.objects.get()).sections if s.name == "formats"]
    assert [row[-1].text for row in section.parts[0].grids[0].rows] == ["↓ 1", "↑ 1", "="]


def test_the_report_warns_of_missing_and_unread_replies_and_a_fixed_key():
    answer("a", "1" * 8, ["Hmm, the gentle reading appeals to me."])
    cautions = " ".join(build_report(Study.objects.get()).sections[0].cautions)
    for words in ("missing answers: a (7)", "person reads them: a (1)", "place 1 in 100%"):
        assert words in cautions


@needs_public_data
def test_the_public_replies_are_read_as_labelled():
    folder = PUBLIC_DATA / "choice-replies"
    design((folder / "study.toml").read_text("utf-8"), "r")
    load("units", folder / "units.csv", "r")
    load("answers", folder / "answers.csv", "r")
    rows = read_csv((folder / "answers.csv").read_text("utf-8-sig"))
    assert len(rows) == 55
    read = {(r["unit"], r["system"], str(r["trial"])): r for r in export("choices", "r")}
    found = [read[row["unit"], row["system"], row["trial"]] for row in rows]
    assert [(str(r["outcome"]), r["method"]) for r in found] == [
        (r["expected"], "rules") for r in rows
    ]


def test_an_unfinished_trial_gives_no_deviation():
    answer("a", "11112222", "11")
    [row] = export("accuracy", scope="overall")
    assert (row["sd"], row["note"]) == (None, "No deviation: the trials cover different units.")
