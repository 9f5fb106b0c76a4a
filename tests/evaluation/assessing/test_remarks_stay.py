"""No edit and no new plan deletes an assessor's comment, flag or skip."""

import pytest

from evaluation.errors import InputError
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.models import Answer, Item, Rating, Study, Unit
from evaluation.studies.removing import remove
from evaluation.studies.review_submission import send_to_review, take_back
from tests.support.desk import Visitor
from tests.support.studies import design, load, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db

PAIRS = "assessors_per_unit = 0\n[pairwise]\n"


def commenting(toml="", systems="a"):
    make_study(toml, units=1, systems=systems)
    kim = Visitor("kim")
    assert not any(kim.save(dict.fromkeys(kim.comments, "Odd wording")))
    return kim


def comments_of(visitor):
    return [box.get_text().strip() for box in visitor.resume().page.select("textarea[name^=c-]")]


def new_reference():
    load("units", "id,question,reference\n1,question 1,So.\n")


def through_review():
    send_to_review(Study.objects.get(), by="mina")
    take_back(Study.objects.get(), by="mina")


def test_a_hidden_reference_changes_under_an_open_page():
    kim = commenting()
    new_reference()
    assert not any(kim.save({kim.fields[0]: 4}))
    assert Rating.objects.get().comment == "Odd wording"


@pytest.mark.parametrize(("toml", "systems", "value"), [("", "a", 4), (PAIRS, "ab", "left")])
@pytest.mark.parametrize(
    "edit",
    [
        new_reference,
        through_review,
        lambda: load("units", "id,question\n1,question one\n", reword=True),
        lambda: load("answers", "unit,system,text\n1,a,mended\n"),
    ],
)
def test_what_is_shown_changes_and_the_comment_stays(edit, toml, systems, value):
    kim = commenting(f"show_reference = true\n{toml}", systems)
    edit()
    assert "no longer fits" in kim.save({kim.fields[0]: value})[0]
    assert comments_of(kim) == ["Odd wording"]


def test_a_pair_that_leaves_the_plan_keeps_its_comment():
    kim = commenting(PAIRS, "abc")
    design('[pairwise]\nsystems = ["a", "b"]')
    assert (len(comments_of(kim)), len(Visitor("lee").items)) == (1, 1)
    design('[pairwise]\nsystems = ["a", "b", "c"]')
    assert comments_of(kim) == ["Odd wording"] * 3


@pytest.mark.parametrize(("toml", "systems"), [("", "a"), (PAIRS, "ab")])
@pytest.mark.parametrize(
    "removal",
    [
        lambda study: load("units", "id,question\n1,other\n", drop_answers=True),
        lambda study: delete_answers(study, Answer.objects.all(), by="mina"),
        lambda study: remove(study, kind="system", name="a", with_judgments=True),
    ],
)
def test_a_commented_answer_is_not_removed(removal, toml, systems):
    kim = commenting(toml, systems)
    with pytest.raises(InputError, match="commented"):
        removal(Study.objects.get())
    assert comments_of(kim) == ["Odd wording"]


@pytest.mark.parametrize("remark", ["comment", "flag", "skip"])
def test_a_unit_with_a_remark_is_retired_and_not_removed(remark):
    study = make_study(units=1)
    kim = Visitor("kim")
    kim.save({kim.comments[0] if remark == "comment" else remark: "Odd wording"})
    with pytest.raises(InputError, match="Retire it"):
        remove(study, kind="unit", name="1", with_judgments=True)
    admin = Browser(make_user("root", admin=True)).client
    unit = Unit.objects.get().pk
    admin.post(f"/admin/evaluation/unit/{unit}/delete/", {"post": "yes"})
    chosen = {"action": "delete_selected", "_selected_action": unit, "post": "yes"}
    admin.post("/admin/evaluation/unit/", chosen)
    assert Item.objects.count() == 2
