from collections import Counter

import pytest

from evaluation.models import Revision
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, export, load, make_study

pytestmark = pytest.mark.django_db

ONLY_PAIRS = "assessors_per_unit = 0\n[pairwise]\n"


def tie(*texts):
    return "tie"


def meetings():
    return Counter(row["system_a"] + row["system_b"] for row in export("preferences"))


def test_sides_are_random_and_recorded():
    make_study(ONLY_PAIRS, units=40, systems="ba")
    on_the_left = {}

    def prefer_b(left, right):
        on_the_left[left.split()[1]] = left[-1]
        return "left" if left.endswith("b") else "right"

    Visitor("kim").finish_all(prefer_b)
    assert {row["unit"]: row["left"] for row in export("preferences")} == on_the_left
    assert set(on_the_left.values()) == {"a", "b"}
    assert [(row["wins"], row["losses"], row["ties"]) for row in export("wins")] == [(0, 40, 0)]


def test_pairs_are_balanced_over_systems_and_shared_by_assessors():
    make_study(ONLY_PAIRS + "pairs_per_unit = 4\nassessors_per_pair = 2", units=10, systems="abcde")
    for name in "xyz":
        Visitor(name).finish_all(tie)
    assert list(meetings().values()) == [8] * 10
    votes = Counter((r["unit"], r["system_a"], r["system_b"]) for r in export("preferences"))
    assert set(votes.values()) == {2}


def test_balance_holds_when_a_system_arrives_late():
    make_study(ONLY_PAIRS + "pairs_per_unit = 1", units=12)
    kim = Visitor("kim")
    add_answers(12, "c")
    kim.finish_all(tie)
    assert meetings() == {"ab": 4, "ac": 4, "bc": 4}


def test_more_pairs_than_systems_draw_on_other_trials():
    make_study(ONLY_PAIRS + "pairs_per_unit = 2", units=1)
    load("answers", "unit,system,trial,text\n1,a,2,x\n1,b,2,y\n")
    assert sorted(Visitor("kim").texts) == ["answer 1 a", "answer 1 b", "x", "y"]


def test_comparison_can_be_limited_to_some_systems():
    make_study(units=1, systems="abc")
    design(ONLY_PAIRS + 'systems = ["a", "c"]')
    Visitor("kim").finish_all(tie)
    assert meetings() == {"ac": 1}


def test_a_changed_choice_is_shown_again_and_keeps_its_history():
    make_study(ONLY_PAIRS, units=1)
    kim = Visitor("kim")
    for outcome in ("both_bad", "right", "right"):
        kim.save({kim.fields[0]: outcome})
    assert list(kim.get(kim.path).items[0][1].values()) == ["right"]
    assert Revision.objects.get().before["winner"] == "both_bad"
    assert export("preferences")[0]["winner"] == kim.texts[1][-1]


def test_rating_does_not_run_into_comparing_unannounced():
    make_study("[pairwise]", units=1)
    kim = Visitor("kim").finish_all()
    assert "Next: comparing" in kim.html
    assert [len(texts) for texts, _ in kim.resume().items] == [2]
