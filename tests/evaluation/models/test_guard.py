import pytest
from django.db import IntegrityError
from django.db.models import ProtectedError

from evaluation.errors import InputError
from evaluation.models import Answer, Rating, Unit
from tests.support.desk import Visitor
from tests.support.studies import design, load, load_ratings, make_study

pytestmark = pytest.mark.django_db

JUDGMENTS = {
    "ratings": "unit,system,assessor,value\n1,a,kim,5\n",
    "preferences": "unit,system_a,system_b,assessor,winner\n1,a,b,kim,a\n",
}


@pytest.mark.parametrize("table", JUDGMENTS)
def test_what_was_judged_cannot_change_or_be_deleted(table):
    study = make_study(units=1)
    load(table, JUDGMENTS[table])
    with pytest.raises(InputError, match='row 2, column "question": can\'t change'):
        load("units", "id,question\n1,other\n")
    with pytest.raises(InputError, match='row 2, column "text": can\'t change'):
        load("answers", "unit,system,text\n1,a,other\n")
    answer = Answer.objects.get(system__name="a")
    for row in (answer, answer.unit, answer.system, answer.setup, study.assessors.get(), study):
        with pytest.raises(ProtectedError):
            row.delete()


def test_a_judged_unit_can_still_be_recategorised():
    make_study(units=1)
    load_ratings(JUDGMENTS["ratings"])
    load("units", "id,question,category,source\n1,question 1,irony,web\n")
    assert Unit.objects.values_list("category", "tags").get() == ("irony", {"source": "web"})


@pytest.mark.parametrize(
    "change",
    [
        lambda: load("answers", "unit,system,text\n1,a,rewritten\n"),
        lambda: load("units", "id,question\n1,rewritten\n", reword=True),
        lambda: design("[criteria.quality]\nmax = 7"),
    ],
)
def test_a_page_from_before_a_change_cannot_rate_what_came_after(change):
    make_study("[criteria.quality]", units=1, systems="a")
    kim = Visitor("kim")
    change()
    assert "no longer fits" in kim.save({kim.fields[0]: 5})[0]
    assert not Rating.objects.exists()
    kim.resume().finish_all()
    assert Rating.objects.get().value == 3


def test_the_database_refuses_a_second_rating():
    make_study()
    load_ratings(JUDGMENTS["ratings"])
    twin = Rating.objects.get()
    twin.pk = None
    with pytest.raises(IntegrityError):
        twin.save()
