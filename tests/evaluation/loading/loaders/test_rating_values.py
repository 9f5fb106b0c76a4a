"""Ratings that are yes or no, labels, fractions or ranks."""

import pytest

from evaluation.errors import InputError
from evaluation.models import Criterion, Rating
from tests.evaluation.loading.loaders.test_scales import ratings, refusal
from tests.support.studies import PUBLIC_DATA, design, export, load, make_study, needs_public_data

pytestmark = pytest.mark.django_db

FAILING = PUBLIC_DATA / "failing"
LABELS = '[criteria.error]\ntype = "labels"\nchoices = ["literal", "off topic", "NA"]\n'
LOWER = '[criteria.{}]\nmax = 2\nbetter = "{}"\n'


def values(**wanted):
    return [row["value"] for row in export("ratings", **wanted)]


def criteria():
    return list(Criterion.objects.values_list("name", "type"))


@pytest.mark.parametrize(
    "cells", ["Yes no", "TRUE FALSE", "y N", "pass FAIL", "예 아니요", "O X", "○ ×"]
)
@pytest.mark.parametrize(("header", "name"), [("value", "quality"), ("safe", "safe")])
def test_yes_and_no_make_a_criterion_of_that_type(cells, header, name):
    make_study(units=3)
    load("ratings", ratings(header, *cells.split(), "NA"))
    assert (criteria(), values()) == ([(name, "yes_no")], ["yes", "no"])


@pytest.mark.parametrize(
    ("cells", "stored"), [("X x", "no no"), ("X no", "no no"), ("1 0", "yes no")]
)
def test_crosses_and_digits_are_yes_and_no_only_if_the_lead_says_so(cells, stored):
    make_study()
    file = ratings("safe", *cells.split())
    assert refusal(file).flag.endswith("--scale yes/no")
    for _again in range(2):
        load("ratings", file, scales=["yes/no"])
    assert values() == stored.split()


def test_a_scale_for_all_is_for_the_numbers():
    make_study()
    load("ratings", ratings("tact,safe", "2,no"), scales=["1-3"])
    assert criteria() == [("tact", "scale"), ("safe", "yes_no")]


def test_yes_and_no_never_change_a_scale_that_is_set():
    make_study("[criteria.tact]")
    assert '"yes" is not a whole number from 1 to 5' in str(refusal(ratings("tact", "yes")))


def test_decimals_ask_for_the_step():
    make_study()
    error = refusal(file := ratings("value", 5, '"2,5"'))
    assert (error.flag, error.problems[0].place) == ("--scale 1-5/0.5", "row 3")
    assert "in steps of 2" in str(refusal(file, scales=["1-5/2"]))
    assert refusal(ratings("value", 3.333, 4)).flag == "--scale LOW-HIGH/STEP"
    load("ratings", file, scales=["1-5/0.5"])
    assert values() == [5, 2.5]


def test_words_are_one_problem_that_says_how_to_make_labels():
    make_study(units=3)
    error = refusal(ratings("value", "yes", "Literal|invented", "literal"))
    [problem] = error.problems
    assert problem.place == "row 3"
    assert problem.cause.endswith(
        '“Labels”, with these to choose from: "yes", "literal", "invented"'
    )


def test_labels_load_in_any_spelling_and_are_corrected():
    make_study(LABELS + "multiple = true", units=4)
    load("ratings", ratings("error", "OFF_TOPIC|Literal", "none", "NA", ""))
    assert values() == ["literal|off topic", "(none)", "NA"]
    summary = load("ratings", ratings("error,status", "literal|NA,", ",cannot judge"))
    assert summary.tallies["ratings"].changes[0][2:] == ("literal|off topic", "literal|NA")
    assert [rating.given for rating in Rating.objects.order_by("id")] == [
        ["NA", "literal"],
        None,
        ["NA"],
    ]


def test_a_value_that_does_not_fit_is_named_with_what_does():
    make_study(LABELS)
    assert str(refusal(ratings("error", "literal", "literal|NA")).problems[0]) == (
        'row 3, column "error": "literal|NA" is not a value of "error", which takes one of '
        '"literal", "off topic", "NA"'
    )


def test_labels_may_have_a_column_for_each_assessor():
    make_study(LABELS)
    load("ratings", "unit,system,rater1,rater2,why\n1,a,literal,off topic,Too dry\n")
    assert (values(assessor="rater1"), values(assessor="rater2")) == (["literal"], ["off topic"])


def test_a_criterion_of_spans_points_to_its_table():
    make_study('[criteria.mqm]\ntype = "spans"\n[criteria.overall]')
    for file in (ratings("mqm", 5), ratings("criterion,value", "mqm,[]")):
        assert "load as the table spans" in str(refusal(file))
    load("ratings", ratings("value", 5))
    assert values(criterion="overall") == [5]


@pytest.mark.parametrize(
    ("toml", "file", "meant"),
    [
        (LOWER.format("rank", "lower") + "[criteria.x]", ratings("Rank", 1), "rank"),
        (LOWER.format("rank", "higher"), ratings("criterion,value", "rank,1"), "rank"),
        (LOWER.format("place", "lower"), ratings("rank", 1), "place"),
        (LOWER.format("place", "higher"), ratings("rank", 1), None),
        (LOWER.format("harm", "lower"), ratings("fluency_rank", 1), None),
        (LOWER.format("harm", "lower"), ratings("harm,rank", "1,1"), None),
        (LOWER.format("harm", "lower") + "[criteria.x]", ratings("rank", 1), None),
        ("[criteria.rank]", ratings("rank", 1), None),
        ("[criteria.rank]", ratings("criterion,value", "rank,1"), None),
    ],
)
def test_ranks_load_once_their_criterion_says_which_end_is_better(toml, file, meant):
    make_study(toml)
    if meant:
        load("ratings", file)
        assert values(criterion=meant) == [1]
    else:
        assert "holds ranks" in str(refusal(file))


def test_labels_are_settled():
    make_study(LABELS)
    load("ratings", ratings("error", "literal"))
    file = "unit,system,value\n1,a,%s\n"
    tallies = [
        load("settlements", file % v).tallies["settlements"] for v in ("NA", "na", "literal")
    ]
    assert [(t.added, t.unchanged, t.changed) for t in tallies] == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    with pytest.raises(InputError, match="which takes one of"):
        load("settlements", file % 3)


@needs_public_data
@pytest.mark.parametrize(
    ("toml", "answers", "file", "scores"),
    [
        ("[criteria.q]\nstep = 0.5", "three-units.answers", "decimal-rating", {"m1": 43.75}),
        ("", "answers", "yesno-ratings", {"A": 0, "B": 200 / 3}),
        (LOWER.format("q", "lower"), "answers", "rank-ratings", {"A": 0, "B": 100}),
    ],
)
def test_files_that_need_other_types_give_their_scores(toml, answers, file, scores):
    design(toml)
    load("answers", FAILING / f"{answers}.csv")
    load("ratings", FAILING / f"{file}.csv")
    found = {row["system"]: row["score"] for row in export("scores", scope="overall")}
    assert {system: found[system] for system in scores} == pytest.approx(scores)
