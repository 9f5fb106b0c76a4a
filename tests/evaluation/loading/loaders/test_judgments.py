import pytest

from evaluation.errors import InputError
from evaluation.loading.summary import Tally
from evaluation.models import Rating, Revision
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db

RATINGS = "unit,system,assessor,value\n"
VOTES = "unit,system_a,system_b,assessor,winner,left\n"


def test_a_column_for_each_criterion_creates_them_and_drops_the_default():
    study = make_study()
    summary = load_ratings('unit,model,annotator,tact,wit\n1,a,kim,4.0,\n1,b,kim,"2,0",5\n')
    found = [(row["system"], row["criterion"], row["value"]) for row in export("ratings")]
    assert found == [("a", "tact", 4), ("b", "tact", 2), ("b", "wit", 5)]
    assert [criterion.name for criterion in study.criteria.all()] == ["tact", "wit"]
    assert summary.created["criteria"] == ["tact", "wit"]
    assert '"wit" is scored on the scale 1 to 5.' in summary.lines()


def test_a_file_may_correct_a_file_and_the_old_value_is_kept():
    make_study()
    load_ratings(RATINGS + "1,a,kim,4\n")
    assert load_ratings(RATINGS + "1,a,kim,4\n").tallies["ratings"] == Tally(unchanged=1)
    assert load_ratings(RATINGS + "1,a,kim,2\n").tallies["ratings"] == Tally(changed=1)
    assert (Rating.objects.get().value, Revision.objects.get().before["value"]) == (2, 4)


def test_a_file_cannot_overrule_what_an_assessor_entered():
    make_study(units=1)
    Visitor("kim").finish_all()
    with pytest.raises(InputError, match='row 2, column "value": differs from what this assessor'):
        load_ratings(RATINGS + "1,a,kim,5\n")


def test_a_preference_means_the_same_in_either_order():
    make_study(systems="ba")
    load("preferences", VOTES + "1,b,a,kim,a,b\n2,a,b,kim,Both Bad,\n")
    found = [(r["system_a"], r["system_b"], r["winner"], r["left"]) for r in export("preferences")]
    assert found == [("a", "b", "b", "a"), ("a", "b", "both_bad", "")]
    again = load("preferences", VOTES + "1,a,b,kim,b,a\n")
    assert again.tallies["preferences"] == Tally(unchanged=1)


@pytest.mark.parametrize(
    ("table", "content", "message"),
    [
        ("ratings", RATINGS + "1,a,kim,6\n", 'row 2, column "value": "6" is not a whole number'),
        ("ratings", RATINGS + "1,a,kim,3.5\n", '"3.5" is not a whole number'),
        ("ratings", RATINGS + "1,c,kim,3\n", 'column "system": the study has no system "c"'),
        ("ratings", RATINGS + "1,a,kim,3\n1,a,kim,3\n", "row 3.*rated this answer in row 2"),
        ("ratings", RATINGS + "2,a,kim,3\n", 'column "trial": "a" has 2 answers to unit "2"'),
        ("ratings", "unit,system,trial,assessor,value\n1,a,2,k,3\n", 'no answers.*in trial "2"'),
        ("ratings", "unit,system,assessor,value,item\n1,a,k,3,x\n1,b,k,4,x\n", "values differ"),
        ("ratings", "unit,system,assessor,value,status\n1,a,k,3,cannot judge\n", "must be empty"),
        ("ratings", "unit,system,assessor,score,quality\n1,a,k,3,4\n", "could hold the ratings"),
        ("preferences", VOTES + "1,a,b,kim,left,\n", 'column "left": is empty'),
        ("preferences", VOTES + "1,a,a,kim,a,\n", "needs two systems"),
        ("preferences", VOTES + "1,a,b,kim,a,\n1,b,a,kim,b,\n", "row 3.*in row 2 too"),
    ],
)
def test_a_bad_file_names_the_place_and_changes_nothing(table, content, message):
    study = make_study()
    load("answers", "unit,system,trial,text\n2,a,2,again\n")
    with pytest.raises(InputError, match=message):
        load(table, content)
    assert (export(table), study.assessors.count()) == ([], 0)


def test_with_two_criteria_a_file_must_say_which():
    make_study()
    design("[criteria.tact]\n[criteria.wit]")
    with pytest.raises(InputError, match="must say which criterion"):
        load_ratings(RATINGS + "1,a,kim,3\n")
