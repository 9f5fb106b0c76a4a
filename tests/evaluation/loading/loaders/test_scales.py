import pytest

from evaluation.errors import InputError
from evaluation.models import Criterion, Rating
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, make_study

pytestmark = pytest.mark.django_db


def ratings(header, *cells):
    """Kim's ratings of the system a, a unit to a row."""
    rows = (f"{unit},a,Kim,{cell}" for unit, cell in enumerate(cells, start=1))
    return "\n".join([f"unit,system,assessor,{header}", *rows])


def scores():
    return {row["measure"]: row["score"] for row in export("scores", system="a")}


def refusal(content, **options):
    with pytest.raises(InputError) as raised:
        load("ratings", content, **options)
    return raised.value


@pytest.mark.parametrize(
    ("header", "cells", "flag", "scale", "score"),
    [
        ("value", (1, 1), "--scale 0-1, or --scale 1-5, or --scale yes/no", "0-1", 100),
        ("correct", (0, 1), "--scale 0-1, or --scale yes/no", "0–1", 50),
        ("criterion,value", ("tact,3", "tact,2"), "--scale 1-3, or --scale 1-5", "1 to 3", 75),
        ("score", (2, 4), "--scale 1-4, or --scale 1-5", "1-5", 50),
        ("value", (5, 6), "--scale 1-6", "1~6", 90),
        ("value", (-2, 2), "--scale=-2-2", "-2..+2", 50),
        ("value", (5, 0), "--scale 0-5", "quality=0-5", 50),
    ],
)
def test_first_ratings_are_scored_on_the_scale_that_the_lead_names(
    header, cells, flag, scale, score
):
    make_study()
    error = refusal(ratings(header, *cells))
    assert (error.flag, len(error.problems), Rating.objects.count()) == (flag, 1, 0)
    load("ratings", ratings(header, *cells), scales=[scale])
    assert list(scores().values()) == [score]
    assert load("ratings", ratings(header, *cells), scales=[scale]).tallies["ratings"].added == 0


def test_values_that_reach_5_and_fit_need_no_question():
    make_study()
    load("ratings", ratings("value", 5, 3))
    load("ratings", ratings("value", 2, 2).replace("Kim", "Lee"))
    assert scores() == {"quality": 50}


def test_each_criterion_is_asked_about_by_itself():
    make_study("[criteria.tact]\nmax = 9")
    file = ratings("tact,depth,fluency,correct", "3,5,3,1", "3,5,2,0")
    assert refusal(file).flag == (
        '--scale "fluency=1-3", or --scale "fluency=1-5"\n'
        'And: --scale "correct=0-1", or --scale "correct=yes/no"'
    )
    load("ratings", file, scales=["fluency=1-3", "correct=0-1"])
    assert scores() == {"tact": 25, "depth": 100, "fluency": 75, "correct": 50}


def test_a_scale_that_is_set_is_never_replaced_by_a_load():
    make_study("[criteria.tact]\nmax = 9")
    assert "has the scale 1 to 9 already" in str(refusal(ratings("tact", 3), scales=["1-3"]))
    load("ratings", ratings("tact,fluency", "3,3"), scales=["1-3"])
    assert scores() == {"tact": 25, "fluency": 100}


def test_a_stray_value_is_named_by_its_row():
    make_study(units=3)
    assert str(refusal(ratings("value", 5, 55, 4)).problems[0]).startswith('row 3, column "value"')


def test_an_unfilled_sheet_sets_no_scale():
    make_study()
    load("ratings", ratings("value", "", ""))
    assert "--scale" in refusal(ratings("value", 1, 2)).flag
    assert "--scale" in refusal(ratings("criterion,value", "tact,")).flag


@pytest.mark.parametrize(
    ("scales", "cause"),
    [
        (["7"], "is no scale"),
        (["5-1"], "is no scale"),
        (["0-500"], "is no scale"),
        (["1-2"], '"3" is not a whole number from 1 to 2'),
        (["1-3", "1-4"], "two scales"),
        (["tcat=1-3"], 'but the file rates "tact"'),
    ],
)
def test_a_scale_that_cannot_be_meant_changes_nothing(scales, cause):
    make_study()
    assert cause in str(refusal(ratings("tact", 3), scales=scales))
    assert [(c.name, c.max) for c in Criterion.objects.all()] == [("quality", 5)]


@pytest.mark.parametrize(
    "file",
    [
        ratings("rank", 1, 2),
        ratings("tact,Overall Rank", "5,1", "4,2"),
        ratings("fluencyRanking", 1, 5),
        ratings("순위", 1, 2),
        ratings("criterion,value", "rank,1", "rank,5"),
    ],
)
def test_ranks_are_never_scored_as_if_higher_were_better(file):
    make_study()
    for scales in ([], ["1-5"]):
        assert "holds ranks" in str(refusal(file, scales=scales))


def test_a_word_that_only_holds_rank_is_a_criterion():
    make_study()
    load("ratings", ratings("frankness", 5))
    assert scores() == {"frankness": 100}


def test_the_ends_can_be_corrected_while_all_ratings_came_from_files_and_fit():
    make_study(units=3)
    load("ratings", ratings("tact", 3, 2), scales=["1-5"])
    for ends in ("max = 2", "min = 3"):
        with pytest.raises(InputError, match=rf"tact.{ends[:3]}: would leave the stored rating"):
            design(f"[criteria.tact]\n{ends}")
    design("[criteria.tact]\nmax = 3")
    assert scores() == {"tact": 75}

    Visitor("Lee").finish_all()
    with pytest.raises(InputError, match="given at the desk"):
        design("[criteria.tact]\nmax = 7")
