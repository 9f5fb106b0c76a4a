import pytest

from evaluation.assessing.comments import join_comments
from evaluation.models import Item
from tests.support.desk import Visitor, entries_for
from tests.support.studies import make_study


@pytest.mark.parametrize(
    ("stored", "was", "value", "joined"),
    [
        ("nobody", "", "no", "nobody\nno"),
        ("theirs\nmi", "mi", "mine", "theirs\nmine"),
        ("a theirs", "a", "a mine", "a theirs\na mine"),
        ("a\nmine\ntheirs", "a", "a\nmine", "a\nmine\ntheirs"),
        ("a\nb\ntheirs", "a\nb", "a", "a\ntheirs"),
        ("a\nmine\nb", "mine", "", "a\nb"),
        ("a theirs", "a", "", "a theirs"),
        ("", "a", "a mine", "a mine"),
        ("theirs", "", "theirs\nmine", "theirs\nmine"),
    ],
)
def test_joining_keeps_both_and_repeats_neither(stored, was, value, joined):
    assert join_comments(stored, was=was, value=value) == joined


@pytest.mark.django_db
def test_comments_are_joined_once_from_a_script_and_from_a_plain_form():
    make_study()
    first, script, form = Visitor("kim"), Visitor("kim"), Visitor("kim")
    name = first.comments[0]
    first.save({name: "one"})
    waiting = [
        *entries_for(script.path, {name: "t"}),
        *entries_for(script.path, {name: "two"}, were={name: "t"}),
    ]
    assert script.send(waiting).json()["outcomes"][-1] == {"problem": "", "stored": "one\ntwo"}
    script.send(waiting)
    assert form.submit({name: "three"}).response.status_code == 200
    assert Item.objects.exclude(comment="").get().comment == "one\ntwo\nthree"
