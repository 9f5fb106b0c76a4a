import pytest

from evaluation.errors import InputError
from evaluation.loading.summary import Tally
from evaluation.models import Answer, Unit
from tests.support.studies import design, export, load

pytestmark = pytest.mark.django_db


def test_unit_columns_beside_answers_create_the_units():
    content = "id,prompt,model,response,topic,ms\n1,Why?,a,true,x,10\n1,Why?,b,,x,20\n"
    summary = load("answers", content)
    assert Unit.objects.values_list("key", "question", "tags").get() == (
        "1",
        "Why?",
        {"topic": "x"},
    )
    assert [(row["system"], row["text"]) for row in export("answers")] == [("a", "true"), ("b", "")]
    assert {'New systems: "a", "b"', 'Ignored columns: "ms"'} <= set(summary.lines())
    assert load("answers", content).tallies["answers"] == Tally(unchanged=2)


def test_a_new_setup_replaces_the_unused_default():
    load("answers", "question,system,text,setup\nq,a,x,terse\n")
    assert [setup.name for setup in Unit.objects.get().study.setups.all()] == ["terse"]


def test_new_text_does_not_inherit_the_old_texts_provenance():
    load("answers", "unit,question,system,text,finish_reason\n1,q,a,cut,length\n")
    load("answers", "unit,system,text\n1,a,whole\n", replace=True)
    assert Answer.objects.values_list("text", "finish_reason").get() == ("whole", "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("unit,system,text\n9,a,x\n", 'row 2, column "unit": the study has no unit "9"'),
        ("unit,system,text\n1,a,x\n1,a,y\n", 'row 3, column "trial": row 2 has this'),
        ("unit,system,text,trial\n1,a,x,0\n", 'row 2, column "trial": "0" is not a whole number'),
        ("unit,system,text\n1,,x\n", 'row 2, column "system": is empty'),
        ("unit,question,system,text\n1,other,a,x\n", "differs from what the study has"),
        ("unit,question,system,text\n2,p,a,x\n2,q,b,x\n", "row 3.*differs from what row 2 has"),
        ([{"unit": 1, "system": "a", "text": None}], 'row 1, column "text": is missing'),
    ],
)
def test_a_bad_file_names_the_place_and_changes_nothing(content, message):
    load("units", "id,question\n1,q\n")
    with pytest.raises(InputError, match=message):
        load("answers", content)
    assert (Unit.objects.count(), Unit.objects.get().study.systems.count()) == (1, 0)


def test_with_two_open_setups_a_file_must_say_which():
    design("[setups.one]\n[setups.two]")
    with pytest.raises(InputError, match='must say which setup is meant: "one", "two"'):
        load("answers", "question,system,text\nq,a,x\n")
