import unicodedata

import pytest

from evaluation.errors import InputError
from evaluation.loading.choices.inline_options import Options, split_options
from evaluation.loading.summary import Tally
from evaluation.models import Study, Unit
from tests.support.studies import PUBLIC_DATA, load, needs_public_data

pytestmark = pytest.mark.django_db


def test_synonyms_are_recognised_and_other_columns_become_tags():
    summary = load("units", "ID,Type of Act,Prompt,Gold Answer,Source\n007,request,Why?,So,NA\n")
    unit = Unit.objects.get()
    assert (unit.key, unit.category, unit.question, unit.reference) == (
        "007",
        "request",
        "Why?",
        "So",
    )
    assert unit.tags == {"Source": "NA"}
    assert 'Kept as tags: "Source"' in summary.lines()


def test_an_ambiguous_header_asks_for_a_choice():
    content = "prompt,instruction\na,b\n"
    with pytest.raises(InputError, match="could each be question") as caught:
        load("units", content)
    assert caught.value.flag == '--column "question=prompt"'
    load("units", content, columns=[("question", "instruction")])
    assert Unit.objects.values_list("question", "tags").get() == ("b", {"prompt": "a"})


def test_a_second_load_changes_nothing_even_without_ids():
    load("units", "question\n눈치\nb\n")
    again = load("units", unicodedata.normalize("NFD", "question\nb\n눈치\n"))
    assert again.tallies == {"units": Tally(unchanged=2)}


def test_a_column_that_is_left_out_stays_as_it_is():
    load("units", "id,question,context\n1,a,there\n")
    assert load("units", "id,question\n1,b\n").tallies == {"units": Tally(changed=1)}
    assert Unit.objects.values_list("question", "context").get() == ("b", "there")


def test_a_dry_run_stores_nothing():
    assert load("units", "question\na\n", dry_run=True).tallies == {"units": Tally(added=1)}
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,Prompt\n1,a\n2,\n", 'row 3, column "Prompt": is empty'),
        ("id,question\n1,a\n1,b\n", 'row 3, column "id": "1" is also the id of row 2'),
        ("id,question\n1,a\n,b\n", 'row 3, column "id": is empty'),
        ("question,reference\na,x\na,y\n", "row 3: is the same unit as row 2"),
        ("id,question,role\n1,a,tset\n", 'row 2, column "role": "tset" is not one of test'),
        ("id,text\n1,a\n", "no column for question"),
        ("id,question\n", "no rows of data"),
        ("question,option_1,option_2,correct\nq,a,b,3\n", 'column "correct": "3" is none of'),
        ("question,option_1,option_2,option_3\nq,a,,c\n", 'column "option_2": is empty'),
        ("question,option_1,option_2,option_types\nq,a,b,x\n", "1 types for 2 options"),
        ("question,options,correct\nq,a|b|c,1\n", "from 0 or from 1"),
        ([{"question": "a"}, {"question": "b\x00"}], 'row 2, column "question": holds a NUL'),
        ([{"question": "a", "note": "\ud83d"}], 'row 1, column "note": holds half of a surrogate'),
        ([{"id": "x" * 201, "question": "a"}], "longer than 200"),
    ],
)
def test_a_bad_file_names_the_place_and_changes_nothing(content, message):
    with pytest.raises(InputError, match=message):
        load("units", content)
    assert not Study.objects.exists()


def test_every_bad_row_is_reported_and_good_rows_are_not_applied():
    load("units", "id,question\n1,a\n")
    with pytest.raises(InputError, match=r"(?s)2 problems.*row 3.*row 4"):
        load("units", "id,question\n1,changed\n2,\n3,\n")
    assert Unit.objects.get().question == "a"


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("question,option_1,option_2,option_3,correct\nq,a,b,c,2\n", {}),
        ("question,option_0,option_1,option_2,correct\nq,a,b,c,1\n", {}),
        ("question,options,correct\nq,a|b|c,1\n", {"key_base": 0}),
        ([{"question": "q", "options": ["a", "b", "c"], "correct": "B"}], {}),
        ("question,correct\nq (1) a (2) b (3) c,2\n", {}),
    ],
)
def test_the_key_is_stored_as_the_option_that_it_names(content, options):
    load("units", content, **options)
    stored = Unit.objects.values_list("question", "options", "correct").get()
    assert stored == ("q", ["a", "b", "c"], 2)


def test_a_list_inside_an_open_question_stays_there():
    load("units", [{"question": "Do both:\n1. this\n2. that"}])
    assert Unit.objects.values_list("question", "options").get() == (
        "Do both:\n1. this\n2. that",
        [],
    )


def test_options_on_their_own_lines_may_mention_each_other():
    text = "As in (1) above?\n\n(1) yes \n(2) not (3) but (1)\n(3) no\n"
    assert split_options(text) == ("As in (1) above?", Options(["yes", "not (3) but (1)", "no"], 1))


@needs_public_data
def test_the_pragmatics_units_load_with_no_flags():
    load("units", PUBLIC_DATA / "korean-pragmatics" / "korean_pragmatics_testset.csv")
    units = list(Unit.objects.all())
    assert len(units) == 120
    assert {unit.category for unit in units} == {"quantity", "quality", "relation", "manner"}
    assert {(len(u.options), len(u.option_types), u.correct, len(u.tags)) for u in units} == {
        (4, 4, 1, 0)
    }
    assert len({unit.choice_question for unit in units}) == 1
    assert all(u.context and u.statement and u.question and u.reference for u in units)
