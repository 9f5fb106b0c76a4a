"""An excluded assessor can look, and change nothing."""

from evaluation.assessing.team import exclude
from evaluation.models import Assessor, Flag, Item, Rating
from tests.support.desk import Visitor
from tests.support.studies import add_answers

ENDED = "The lead has ended your part in this study"


def test_an_open_page_stores_nothing_more(db):
    add_answers(2, "a")
    kim = Visitor("kim")
    [rating], [comment], path = kim.fields, kim.comments, kim.path
    kim.save({rating: 2})
    exclude(Assessor.objects.get(), reason="careless")

    problems = kim.save({rating: 5, comment: "Later", "flag": "Odd", "skip": ""})
    assert [ENDED in problem for problem in problems] == [True] * 4
    assert ENDED in kim.submit({rating: 5, comment: "Later"}).html
    assert list(Rating.objects.values_list("value", "comment")) == [(2, "")]
    assert (Flag.objects.count(), Item.objects.exclude(comment="").count()) == (0, 0)
    assert kim.get(f"{path}?all").page.select("fieldset[disabled]")
    assert ENDED in kim.resume().html

    exclude(Assessor.objects.get(), reason="")
    assert kim.get(f"{path}?all").save({rating: 5}) == [""]
