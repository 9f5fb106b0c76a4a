"""Rubrics, in their own table or beside their units, and the ratings of their items."""

import json

import pandas as pd
import pytest

from evaluation.errors import InputError
from evaluation.models import Criterion, RubricItem, Unit
from tests.support.studies import PUBLIC_DATA, export, load, make_study, needs_public_data

pytestmark = pytest.mark.django_db

RUBRIC = "unit,text,points\n1,Names it,+5\n2,Is brief,0.5\n1,Invents,−2\n"
RATINGS = "unit,system,assessor,rubric_item,value\n"
ITEMS = [{"criterion": "Names it", "points": 7, "tags": []}, {"criterion": "Lies", "points": -5}]


def items():
    return list(RubricItem.objects.values_list("unit__key", "key", "text", "points"))


def refusal(table, content, **options):
    with pytest.raises(InputError) as raised:
        load(table, content, **options)
    return str(raised.value)


@pytest.fixture
def rated():
    make_study()
    load("rubrics", RUBRIC)
    load("ratings", RATINGS + "1,a,Kim,1.0,yes\n1,a,Kim,Invents,FALSE\n")


def test_items_are_numbered_and_their_criterion_replaces_the_default(rated):
    assert items() == [
        ("1", "1", "Names it", 5),
        ("1", "2", "Invents", -2),
        ("2", "1", "Is brief", 0.5),
    ]
    assert list(Criterion.objects.values_list("name", "type")) == [("rubric", "rubric")]
    assert [(r["rubric_item"], r["value"]) for r in export("ratings")] == [
        ("1", "yes"),
        ("2", "no"),
    ]


def test_loading_again_corrects_points_and_nothing_else(rated):
    tally = load("rubrics", RUBRIC.replace("−2", "-3")).tallies["rubrics"]
    assert (tally.added, tally.unchanged, tally.changes) == (
        0,
        2,
        [("row 4", "points", "-2", "-3")],
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            "1,Invents,-2\n1,Names it,5",
            'row 2, column "text": item "1" of unit "1" was rated as "Nam',
        ),
        ("1,Names it,5", 'item "2" of unit "1" has ratings'),
        ("2,Is long,-1", "needs an item with positive points"),
        ("2,Is long,many", '"many" is not a number'),
        ("2, ,1", 'column "text": is empty'),
        ("2,Is long,1\n" * 101, "would have 101 items. The most is 100"),
        ("3,Is long,1", 'no unit "3"'),
    ],
)
def test_a_bad_rubric_changes_nothing(rated, rows, cause):
    before = items()
    assert cause in refusal("rubrics", f"unit,text,points\n{rows}")
    assert items() == before


def test_items_with_ids_join_a_rubric_and_those_without_replace_it():
    make_study()
    load("rubrics", RUBRIC)
    load("rubrics", "unit,rubric_item,text,points\n2,tone,Is rude,-1\n")
    summary = load("rubrics", "unit,text,points\n1,Is kind,1\n")
    assert [item[1:3] for item in items()] == [
        ("1", "Is kind"),
        ("1", "Is brief"),
        ("tone", "Is rude"),
    ]
    assert summary.warnings[0].endswith("removed: 1")
    twice = "unit,rubric_item,text,points\n1,a,x,1\n1,a,y,1\n"
    assert '"a" is also the id of row 2' in refusal("rubrics", twice)


def test_the_criterion_is_never_guessed():
    make_study('[criteria.tact]\n[criteria.a]\ntype = "rubric"\n[criteria.b]\ntype = "rubric"')
    assert 'must say which criterion is meant: "a", "b"' in refusal("rubrics", RUBRIC)
    assert "“Scale”" in refusal("rubrics", "unit,text,points,criterion\n1,x,1,tact\n")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (RATINGS + "1,a,Lee,3,yes", 'nor the text of an item of unit "1". Its ids are "1", "2"'),
        (RATINGS + "1,a,Lee,,yes", "must say which item"),
        (RATINGS + "1,a,Lee,1,yes\n1,a,Lee,Names it,no", "in row 2 too"),
        (RATINGS + "1,a,Lee,1,4", "which takes yes or no"),
        ("unit,system,assessor,criterion,value\n1,a,Lee,Invents,no", "as rubric_item"),
        ("unit,system,assessor,rubric_item,ok\n1,a,Lee,1,no", "which column holds the values"),
    ],
)
def test_a_rating_must_name_its_item(rated, file, cause):
    assert cause in refusal("ratings", file)


def test_a_row_with_an_item_is_the_rubrics_and_one_without_the_scales():
    make_study("[criteria.tact]")
    load("rubrics", RUBRIC)
    load("ratings", RATINGS + "1,a,Kim,2,yes\n1,a,Kim,,4\n")
    load("ratings", "unit,system,assessor,rubric_item,rubric,tact\n1,b,Kim,1,no,2\n1,b,Kim,2,no,\n")
    assert [(r["criterion"], r["rubric_item"], r["value"]) for r in export("ratings")] == [
        *[("rubric", "2", "yes"), ("tact", "", 4)],
        *[("rubric", "1", "no"), ("tact", "", 2), ("rubric", "2", "no")],
    ]
    settled = "unit,system,rubric_item,value\n1,a,%s,no\n"
    assert "no ratings to settle" in refusal("settlements", settled % 1)
    load("settlements", settled % 2)
    assert [(r["rubric_item"], r["value"]) for r in export("settlements")] == [("2", "no")]


CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]
HEALTHBENCH = {
    "prompt_id": "h",
    "prompt": [*CHAT, {"role": "user", "content": "Why?"}],
    "rubrics": ITEMS,
    "example_tags": ["theme:hedging"],
    "ideal_completions_data": None,
    "canary": "x",
}
PLAIN = {"id": "h", "question": "Why?", "rubrics": json.dumps(ITEMS)}
ANSWERED = PLAIN | {"text": "So.", "role": "check", "expected": "rubric=1"}


@pytest.mark.parametrize("as_csv", [False, True])
@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("units", [HEALTHBENCH]),
        ("units", [PLAIN]),
        ("answers", [HEALTHBENCH | {"model": name, "completion": "So."} for name in "ab"]),
        ("answers", [ANSWERED | {"system": name} for name in "ab"]),
        ("answers", [PLAIN | {"gpt-4o": "So.", "claude": "Thus."}]),
    ],
)
def test_units_bring_their_rubrics(table, rows, as_csv):
    content = pd.DataFrame(rows).to_csv(index=False) if as_csv else rows
    load(table, content)
    assert load(table, content).tallies["rubrics"].unchanged == 2
    assert items() == [("h", "1", "Names it", 7), ("h", "2", "Lies", -5)]
    assert list(Unit.objects.values_list("question", "tags")) == [("Why?", {})]


def test_a_damaged_rubric_is_never_kept_as_a_tag():
    lacking = PLAIN | {"rubrics": [ITEMS[0], {"criterion": "x"}]}
    assert 'row 1, column "rubrics.1.points": is empty' in refusal("units", [lacking])
    assert "is no list" in refusal("units", [PLAIN | {"rubrics": PLAIN["rubrics"][:-5]}])
    rows = [ANSWERED | {"system": "a"}, ANSWERED | {"system": "b", "rubrics": ITEMS[:1]}]
    assert "differs from what row 1 has" in refusal("answers", rows)
    load("units", [PLAIN | {"rubrics": "5 if it is apt"}])
    assert (Unit.objects.get().tags, items()) == ({"rubrics": "5 if it is apt"}, [])


@needs_public_data
def test_healthbenchs_layout():
    load("units", PUBLIC_DATA / "failing" / "rubric-items.jsonl")
    assert items()[4:] == [
        ("h2", "1", "States the main cause", 7),
        ("h2", "2", "Invents a source", -5),
    ]
    assert {(unit.category, len(unit.tags)) for unit in Unit.objects.all()} == {("basics", 0)}
