import pytest
from django.utils import timezone

from evaluation.models import Assessor, Study
from evaluation.reports.export import OF_JUDGES, RESULTS, result_names
from evaluation.reports.observing import NO_POINTS, UNJUDGED_ITEM, observe
from tests.support.studies import design, load, make_study
from tests.support.typed_ratings import add_rubric, cells, rate, results, settle, span

pytestmark = pytest.mark.django_db

SETTLED = "use_settled = true\n"
LABELS = '[criteria.e]\ntype = "labels"\nchoices = ["x", "y", "z"]\nmultiple = true\n'
RUBRIC = '[criteria.r]\ntype = "rubric"\n'
SPANS = """[criteria.m]
type = "spans"
choices = ["Sense", "Comma"]
exceptions = [{ label = "Comma", severity = "minor", penalty = 0.1 }]
"""


def test_labels_have_shares_with_zeros_and_no_score():
    make_study(LABELS, systems="abc")
    rate(1, "a", "k", ["x", "y"])
    rate(1, "a", "l", ["x"])
    rate(2, "a", "k", [])
    rate(2, "a", "l", None)
    rate(1, "b", "k", ["y"])
    found = results()
    assert cells(found.label_shares, "system", "label", "share", "units") == [
        *[("a", "x", 50, 2), ("a", "y", 25, 2), ("a", "z", 0, 2)],
        *[("b", "x", 0, 1), ("b", "y", 100, 1), ("b", "z", 0, 1)],
        *[("c", label, None, 0) for label in "xyz"],
    ]
    assert found.scores == found.unit_scores == found.comparisons == found.rank_groups == []


def test_label_shares_average_trials_and_turns_and_take_settled_labels():
    design(SETTLED + LABELS)
    load("units", "id,question,follows\n1,q,\n2,r,1\n3,s,\n")
    load("answers", "unit,system,trial,text\n1,a,1,t\n1,a,2,u\n2,a,1,v\n3,a,1,w\n")
    rate(1, "a", "k", ["x"])
    rate(1, "a", "k", [], trial=2)
    rate(2, "a", "k", [])
    rate(3, "a", "k", ["x"])
    rate(3, "a", "l", ["y"])
    rate(2, "a", "careless", ["y"])
    Assessor.objects.filter(name="careless").update(excluded="careless")
    settle(3, "a", ["z"])
    assert cells(results().label_shares, "share", "units") == [(12.5, 2), (0, 2), (50, 2)]


def test_an_item_that_one_assessor_left_out_takes_the_others_mean():
    make_study(RUBRIC, units=1, systems="a")
    add_rubric(1, p=6, q=4, bad=-5)
    rate(1, "a", "k", {"p": 1, "q": 1, "bad": 0})
    rate(1, "a", "l", {"p": 0, "q": None, "bad": 1})
    rate(1, "a", "m", {"p": 1})
    found = results()
    assert found.observations.ratings["value"].tolist() == [1, -0.1, 0.75]
    assert cells(found.unit_scores, "score", "ratings") == [(55, 3)]
    assert cells(found.rubric_misses, "text", "points", "missed", "lost") == [
        ("bad", -5, 50, 25),
        ("p", 6, 33.333333, 20),
        ("q", 4, 0, 0),
    ]


def test_an_answer_has_no_score_until_every_item_is_judged():
    make_study(RUBRIC, units=3, systems="a")
    add_rubric(1, p=1, q=1)
    add_rubric(2, bad=-1)
    rate(1, "a", "k", {"p": 1, "q": None})
    rate(2, "a", "k", {"bad": 0})
    found = results()
    assert found.unit_scores == found.rubric_misses == []
    assert found.observations.left_out[UNJUDGED_ITEM] == found.observations.left_out[NO_POINTS] == 1


def test_a_settled_item_stands_in_for_that_item_on_identical_answers_too():
    make_study(SETTLED + RUBRIC, units=2)
    add_rubric(1, p=3, q=1)
    add_rubric(2, p=3, other=3)
    for system in "ab":
        rate(1, system, "k", {"p": 1, "q": 1}, item="shown")
        rate(1, system, "l", {"p": 0, "q": 0}, item="shown")
    rate(2, "a", "k", {"p": 0, "other": 1})
    settle(1, "b", 1, part="p")
    found = results()
    assert cells(found.unit_scores, "system", "score", "settled") == [
        ("a", 87.5, 1),
        ("a", 50, 0),
        ("b", 87.5, 1),
    ]
    assert cells(found.rubric_misses[:3], "text", "missed", "lost", "units") == [
        ("p", 50, 25, 2),
        ("q", 50, 6.25, 1),
        ("other", 0, 0, 1),
    ]


def test_the_errors_penalties_add_up_to_the_score():
    make_study(SETTLED + SPANS)
    rate(1, "a", "k", [span("major", 0, 2, "Sense"), span("minor", 3, 4, "Comma")])
    rate(1, "a", "l", [span("major", 0, 1, "Sense")])
    rate(2, "a", "k", [])
    rate(1, "b", "k", [span("major", label="Sense")])
    settle(1, "b", [span("minor")])
    found = results()
    assert cells(found.unit_scores, "score") == [(5.05,), (0,), (1,)]
    columns = ("system", "label", "severity", "errors", "per_answer", "penalty")
    assert cells(found.span_counts, *columns) == [
        ("a", "Sense", "major", 2, 0.5, 2.5),
        ("a", "Comma", "minor", 1, 0.25, 0.025),
        ("a", "", "minor", 0, 0, 0),
        ("b", "Sense", "major", 0, 0, 0),
        ("b", "Comma", "minor", 0, 0, 0),
        ("b", "", "minor", 1, 1, 1),
    ]


def test_types_mix_and_a_study_lists_only_its_own_tables():
    make_study(f"[criteria.q]\n{LABELS}{RUBRIC}", units=1, systems="a")
    add_rubric(1, p=1, q=1)
    for name, value in (("q", 4), ("e", ["x"]), ("r", {"p": 1, "q": 0})):
        rate(1, "a", "k", value, criterion=name)
    found = results()
    assert cells(found.unit_scores, "measure", "score") == [("q", 75), ("r", 50)]
    given = {
        c.name: rows[["part", "data"]].to_numpy().tolist()
        for _, c, rows in found.observations.given()
    }
    assert given == {"q": [["", None]], "e": [["", ["x"]]], "r": [["p", None], ["q", None]]}
    assert RESULTS.keys() - result_names(Study.objects.get()) == {
        "looks",
        "span_counts",
        *OF_JUDGES,
    }


@pytest.mark.parametrize("when", [None, timezone.now()], ids=["loaded", "timed"])
def test_a_rubrics_time_is_that_of_its_items(when):
    study = make_study(RUBRIC, units=1)
    add_rubric(1, p=1, q=1)
    rate(1, "a", "k", {"p": 1, "q": 0}, seconds=2, given_at=when)
    rate(1, "b", "k", {"p": 1, "q": 0})
    seconds = observe(study, for_team=True).ratings["seconds"]
    assert seconds.fillna(-1).tolist() == [4, -1]


def test_criteria_with_nothing_but_cannot_judge_have_empty_tables():
    make_study(LABELS + RUBRIC + SPANS)
    for name in "em":
        rate(1, "a", "k", None, criterion=name)
    found = results()
    assert [name for name in RESULTS if getattr(found, name)] == []


def test_a_split_by_turn_gives_every_type_its_rows():
    design(LABELS + RUBRIC + SPANS + '[criteria.y]\ntype = "yes_no"\n')
    load("units", "id,question,follows\n1,q,\n2,r,1\n3,s,\n4,t,3\n5,u,\n")
    load("answers", "unit,system,text\n" + "".join(f"{n},a,t\n" for n in range(1, 6)))
    for unit, is_good in enumerate((1, 0, 1, 1, 0), start=1):
        add_rubric(unit, p=2, bad=-1)
        rate(unit, "a", "k", is_good, criterion="y")
        rate(unit, "a", "k", {"p": is_good, "bad": 0}, criterion="r")
        rate(unit, "a", "k", [span()] * 100 * is_good, criterion="m")
    scores = results(split="turn").scores
    expected = [(66.666667, 3), (50, 2), (50, 3), (58.333333, 3)]
    assert cells(scores, "score", "units") == expected * 3
    assert all(0 <= row.ci_low < row.score < row.ci_high <= 100 for row in scores)
