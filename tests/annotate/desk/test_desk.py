import pytest

from annotate.accounts.models import Link
from evaluation.criteria import type_of
from evaluation.models import Criterion, Item, Rating, Revision
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, make_study

pytestmark = pytest.mark.django_db


def test_the_unit_is_shown_as_text_and_the_reference_only_on_request():
    unit = {"context": "<b>c</b>", "statement": "*s*", "question": "q", "reference": "REF"}
    load("answers", [unit | {"system": "a", "text": ""}])
    kim = Visitor("kim")
    assert all(text in kim.html for text in ("&lt;b&gt;c", "*s*", "This answer is empty"))
    assert "REF" not in kim.html
    design("show_reference = true")
    assert "REF" in kim.resume().html


def test_a_partly_filled_form_is_saved_and_resumed():
    make_study()
    kim = Visitor("kim")
    first = kim.path
    assert "still undecided" in kim.submit({kim.fields[0]: 4}).html
    other_device = Visitor("kim")
    assert other_device.path == first
    assert [list(fields.values()) for _, fields in other_device.items] == [["4"], [None]]


def test_a_repeated_save_is_one_rating_and_a_change_keeps_its_history():
    make_study()
    kim = Visitor("kim")
    for value in (4, 4, 2, 2):
        assert kim.save({kim.fields[0]: value}) == [""]
    assert (Rating.objects.get().value, Revision.objects.get().before["value"]) == (2, 4)


@pytest.mark.parametrize("value", ["0", "6", "3.5", "x", "٣", "9" * 5000], ids=lambda v: v[:5])
def test_a_bad_value_is_refused_and_the_rest_is_kept(value):
    make_study()
    kim = Visitor("kim")
    kim.submit({kim.fields[0]: value, kim.fields[1]: 5})
    assert (kim.response.status_code, "not on the scale" in kim.html) == (409, True)
    assert Rating.objects.get().value == 5


def test_one_browser_can_hold_two_links_without_mixing_their_work():
    make_study(units=1, systems="a")
    kim = Visitor("kim")
    lee = Visitor("lee", client=kim.client)
    kim.finish_all(lambda text: 1)
    lee.finish_all(lambda text: 5)
    assert [(row["assessor"], row["value"]) for row in export("ratings")] == [
        ("kim", 1),
        ("lee", 5),
    ]


def test_a_link_is_not_stored_and_deleting_it_shuts_the_desk():
    make_study()
    kim = Visitor("kim")
    assert kim.link.split("/")[2] not in str(list(Link.objects.values()))
    Link.objects.all().delete()
    assert kim.client.get(kim.path).status_code == 404
    assert "This link doesn’t work" in kim.resume().html


@pytest.mark.parametrize(
    ("low", "high", "keys"), [(0, 3, "0123"), (1, 10, "1234567890"), (-2, 2, "12345"), (0, 100, "")]
)
def test_each_point_has_one_key_while_there_are_keys(low, high, keys):
    scale = type_of(Criterion(min=low, max=high))
    assert "".join(choice.key for choice in scale.choices()) == keys
    assert scale.control == ("buttons" if keys else "number")


def test_a_field_has_the_name_under_which_version_0_1_0_kept_entries_in_browsers():
    make_study("[criteria.fit]\nmin = -2\nmax = 2", units=1, systems="a")
    kim, token = Visitor("kim"), Item.objects.get().token
    assert list(kim.shown)[:2] == [f"j-{token}-{Criterion.objects.get().pk}--2-2", f"c-{token}"]


def test_buttons_that_are_rendered_once_follow_the_scale_the_language_and_the_value():
    make_study('[criteria.fit]\ndescription = "<i>old</i>"')
    kim = Visitor("kim")
    assert (kim.html.count("&lt;i&gt;old&lt;/i&gt;</span>"), "\0" in kim.html) == (2, False)
    assert all(f'which">Answer {number} of 2<' in kim.html for number in (1, 2))
    kim.save({kim.fields[1]: 4})
    design('[criteria.fit]\ndescription = "new"', reword=True)
    assert [list(fields.values()) for _, fields in kim.resume().items] == [[None], ["4"]]
    assert "old&lt;" not in kim.html
    assert "Lowest" not in kim.client.get(kim.path, headers={"Accept-Language": "ko"}).text
