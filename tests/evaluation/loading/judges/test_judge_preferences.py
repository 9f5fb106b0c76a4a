"""Loading judges' verdicts on pairs, and FastChat's files of judgments."""

import pytest

from evaluation.errors import InputError
from tests.support.studies import export, load, make_study

pytestmark = pytest.mark.django_db

HEAD = "unit,system_a,system_b,judge,winner,left\n"


def verdicts():
    return [(r["unit"], r["left"], r["winner"]) for r in export("judge_preferences")]


def test_system_a_was_shown_first_unless_left_says_otherwise():
    study = make_study()
    load("judge_preferences", f"{HEAD}1,a,b,j,a,\n1,b,a,j,a,\n2,b,a,j,tie,b\n")
    assert verdicts() == [("1", "a", "a"), ("1", "b", "b"), ("2", "a", "tie")]
    assert (study.assessors.count(), export("preferences")) == (0, [])
    with pytest.raises(InputError, match="in the same order in row 2 too"):
        load("judge_preferences", f"{HEAD}1,a,b,j,a,\n1,b,a,j,a,b\n")


def test_fastchats_pairs_give_both_orders_and_its_errors_none():
    make_study()
    shared = {"model_1": "b", "model_2": "a", "judge": ["gpt-4", "pair-v2"], "turn": 1}
    rows = [
        shared | {"question_id": 1, "g1_winner": "model_1", "g2_winner": "tie"},
        shared | {"question_id": 2, "g1_winner": "error", "g2_winner": "model_2"},
    ]
    summary = load("judge_preferences", [row | {"g1_judgment": "[[A]]"} for row in rows])
    assert verdicts() == [("1", "b", "b"), ("1", "a", "tie"), ("2", "a", "a")]
    assert export("judge_preferences", judge="gpt-4")[0]["reason"] == "[[A]]"
    assert "want of a verdict: 1," in summary.warnings[0]


def test_fastchats_scores_find_their_turn():
    make_study("[criteria.c]\nmax = 10", units=1)
    load("units", [{"question_id": 81, "turns": ["Hi", "Again"]}])
    load("answers", [{"question_id": 81, "model_id": "a", "choices": [{"turns": ["x", "y"]}]}])
    shared = {"question_id": 81, "model": "a", "judge": ["gpt-4", "single-v1"], "judgment": "So"}
    load("judge_ratings", [shared | {"score": -1, "turn": 1}, shared | {"score": 8.5, "turn": 2}])
    assert [(r["unit"], r["value"]) for r in export("judge_ratings")] == [("81-2", 8.5)]


def test_an_arenas_layout_loads_as_a_judges():
    make_study()
    text = "question_id,model_a,model_b,winner,judge,turn\n1,a,b,model_b,gpt4_pair,1\n"
    load("judge_preferences", text)
    assert verdicts() == [("1", "a", "b")]
