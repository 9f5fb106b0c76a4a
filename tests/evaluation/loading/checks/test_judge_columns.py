import pytest

from evaluation.errors import InputError
from evaluation.models import Assessor
from tests.support.studies import load, make_study

pytestmark = pytest.mark.django_db

FILES = {
    "ratings": "unit,system,value,{}\n1,a,5,{}",
    "preferences": "unit,system_a,system_b,winner,{}\n1,a,b,a,{}",
    "opinions": "unit,value,{}\n1,4,{}",
    "respondents": "{}\n{}",
}


@pytest.mark.parametrize("table", FILES)
@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("judge", "Kim"),
        ("Judge ID", "j1"),
        ("llm_judge", "x"),
        ("annotator", "alpaca_eval_gpt4"),
        ("assessor", "claude-3-opus"),
        ("rater", "o3-mini"),
        ("rater", "vicuna-13b"),
    ],
)
def test_judges_count_as_people_only_once_the_lead_says_so(table, header, name):
    make_study()
    file = FILES[table].format(header, name)
    with pytest.raises(InputError, match="If they are people") as raised:
        load(table, file)
    assert raised.value.flag.startswith(f'--column "assessor={header}"')
    assert not Assessor.objects.exists()
    load(table, file, columns=[("assessor", header)])
    assert Assessor.objects.get().name == name


@pytest.mark.parametrize("name", ["Claude", "Gemma2", "Phil 1", "Hellman", "team-2b"])
def test_a_person_may_be_called_like_a_model(name):
    make_study()
    load("ratings", FILES["ratings"].format("rater", name))
    assert Assessor.objects.get().name == name


def test_a_judge_beside_the_assessor_is_asked_about_and_can_be_left_out():
    make_study()
    file = FILES["ratings"].format("assessor,judge", "r1,human")
    with pytest.raises(InputError, match="people or models"):
        load("ratings", file)
    load("ratings", file, columns=[("ignore", "judge")])
    assert Assessor.objects.get().name == "r1"
