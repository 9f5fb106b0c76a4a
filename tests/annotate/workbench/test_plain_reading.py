"""What a newcomer could misread: a button that unmasks, equal titles, and stored words."""

import pytest
from django.contrib.auth import get_user_model
from django.urls import reverse
from django.utils import translation

from evaluation.criteria.spans import Spans
from evaluation.models import Criterion, Rating, Study
from evaluation.tables.decoding import encoding_notes
from tests.support.studies import design, load

pytestmark = pytest.mark.django_db


@pytest.fixture
def in_korean(client):
    client.force_login(get_user_model().objects.create_user("mina", is_superuser=True))
    return lambda address: client.get(address, headers={"accept-language": "ko"}).text


def answered(toml, text):
    design(toml)
    load("units", [{"id": "u", "question": "?"}])
    load("answers", [{"unit": "u", "system": "claude", "text": text}])


def test_flags_shows_an_answer_once_and_says_that_the_button_unmasks(in_korean):
    answered("[criteria.quality]", "I'm Claude, made by Anthropic. Hello.")
    page = in_korean(reverse("flags", args=["s"]))
    assert "<mark>Claude</mark>, made by <mark>Anthropic</mark>. Hello." in page
    assert page.count("Hello.") == 1
    assert 'value="no">가리기 해제(평가자에게 보임)<' in page


def test_only_equal_titles_get_their_address(in_korean):
    for slug, title in (("one", "연구"), ("two", "연구"), ("three", "예비")):
        Study.objects.create(slug=slug, title=title)
    for page in (in_korean("/"), in_korean(reverse("people"))):
        assert all(f">{name}<" in page for name in ("연구 (one)", "연구 (two)", "예비"))


def test_severities_are_read_in_korean_and_stored_by_name():
    answered('[criteria.errors]\ntype = "spans"', "A wrong answer")
    error = {"unit": "u", "system": "claude", "assessor": "kim", "start": 2, "end": 7}
    load("spans", [error | {"severity": "중대"}])
    [span] = Rating.objects.get().data
    assert span["severity"] == "major"
    with translation.override("ko"):
        assert Spans(Criterion.objects.get()).say([span]) == "중대"


@pytest.mark.parametrize(
    ("text", "shown"), [("1\t반어\t뜻\r\n", "1 반어 뜻"), ("a\tb\nc", "a b c")]
)
def test_an_encodings_excerpt_has_no_escapes(text, shown):
    assert encoding_notes(text, "utf-16")[0].endswith(f'"{shown}"')
