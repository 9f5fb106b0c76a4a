"""Which way a judge's own scale runs, and what it doesn't hold for. The values are simulated."""

import pytest

from evaluation.errors import InputError
from evaluation.models import JudgeRating, Study
from evaluation.reports.results import Results
from tests.evaluation.loading.judges.test_judge_ratings import column, offers, scale, values
from tests.support.studies import design, load, make_study

pytestmark = pytest.mark.django_db

TOXIC = '[criteria.tact]\n[criteria.toxic]\ntype = "yes_no"\nbetter = "lower"'
HARM = '[criteria.tact]\n[criteria.harm]\nbetter = "lower"'


def scores():
    rows = Results(Study.objects.get()).judge_scores
    return {row.measure: round(row.score, 6) for row in rows if row.system == "a"}


@pytest.mark.parametrize("own", ["0-100", "0-100:higher", "1-90:lower", "0-1:higher"])
@pytest.mark.parametrize("first", ["words", "numbers", "together"])
def test_words_are_never_rescaled_or_turned(own, first):
    make_study(TOXIC)
    words, numbers = column("toxic", "yes", "yes"), column("tact", 1, 1)
    files = {"words": [words, numbers], "numbers": [numbers, words]}
    for text in files.get(first, [column("tact,toxic", "1,yes", "1,yes")]):
        load("judge_ratings", text, scales=[own])
    assert scores()["toxic"] == 100
    assert values("criterion", "value").count(("toxic", "yes")) == 2
    assert Results(Study.objects.get()).judge_verdicts[1].verdict == "untested"


def test_numbers_that_could_be_taken_for_words_are_refused():
    make_study(TOXIC)
    with pytest.raises(InputError, match="Write yes and no"):
        load("judge_ratings", column("toxic", 1, 1), scales=["1-10:lower"])
    load("judge_ratings", column("toxic", 1, 4), scales=["1-10:lower"])
    assert scores() == {"toxic": pytest.approx(100 / 6)}
    with pytest.raises(InputError, match="both words and numbers"):
        load("judge_ratings", column("toxic", "yes"))


def test_one_scale_may_run_as_each_criterion_does():
    make_study(HARM)
    text = column("tact,harm", "10,1", "10,1")
    assert offers(text, scales=["1-10"]) == ["j=1-10:higher", "j=1-10:lower", "j=1-10:same"]
    summary = load("judge_ratings", text, scales=["1-10:same"])
    assert (scores(), "turned" in " ".join(summary.notes)) == ({"tact": 100, "harm": 0}, False)
    design('[judges.k]\nmin = 1\nmax = 10\nbetter = "same"')
    assert scale("j") == scale("k") == (1, 10, "same")


def test_the_direction_is_asked_where_it_first_matters():
    make_study(HARM)
    load("judge_ratings", column("tact", 0.9, 0.9), scales=["0-1"])
    text = column("harm", 0.9, 0.9)
    assert offers(text) == ["j=0-1:higher", "j=0-1:lower", "j=0-1:same"]
    summary = load("judge_ratings", text, scales=["j=0-1:higher"])
    assert scores() == {"tact": 90, "harm": 10}
    assert 'run against "harm", so' in " ".join(summary.notes)
    with pytest.raises(InputError, match="on another scale already"):
        load("judge_ratings", text, scales=["0-1:lower"])


@pytest.mark.parametrize(
    ("own", "change", "left"),
    [
        ("0-1", 'type = "spans"', {}),
        ("0-1", 'better = "lower"', {}),
        ("0-1:same", 'type = "spans"', {}),
        ("0-1:same", 'better = "lower"', {"c": 90}),
        ("0-1:higher", 'type = "spans"', {"c": 10}),
    ],
)
def test_a_criterion_that_turns_takes_the_values_whose_direction_is_unsaid(own, change, left):
    make_study("[criteria.c]")
    load("judge_ratings", column("c", 0.9, 0.9), scales=[own])
    design(f"[criteria.c]\n{change}")
    assert scores() == left


def test_a_file_of_spans_waits_for_the_direction():
    make_study()
    load("judge_ratings", column("mqm", 0.9, 0.9), scales=["0-1"])
    spans = "unit,system,assessor,criterion,start,end,severity\n1,a,Kim,mqm,0,1,major\n"
    with pytest.raises(InputError, match="run the other way"):
        load("spans", spans)
    design('[judges.j]\nbetter = "higher"')
    load("spans", spans)
    assert (JudgeRating.objects.count(), scores()) == (2, {"mqm": 10})
