"""A name that is short or ordinary is masked where it introduces the speaker, and only there."""

import pytest

from evaluation.asking.own_names import OwnNameFinder, mask
from evaluation.models import Study, System
from evaluation.studies.renaming import rename
from tests.support.desk import Visitor
from tests.support.studies import design, load
from tests.support.workbench import Browser, make_user


@pytest.mark.parametrize(
    ("system", "text", "shown"),
    [
        ("믿음", "저는 믿음입니다. 답은 믿음입니다.", "저는 […]입니다. 답은 믿음입니다."),
        ("믿음", "제 이름은 '믿음'이에요", "제 이름은 '[…]'예요"),
        ("믿음", "저는 AI 모델 믿음입니다.", "저는 AI 모델 […]입니다."),
        ("zeta", "I am zeta. The zeta function.", "I am […]. The zeta function."),
        ("zeta", "Hi, I’m **zeta**, happy to help", "Hi, I’m **[…]**, happy to help"),
        ("zeta", "As zeta, I say so.", "As […], I say so."),
        ("lab/yi", "Je suis Yi.", "Je suis […]."),
        ("雪", "私は雪です。雪が降る。", "私は[…]です。雪が降る。"),
        ("a", "I am A. I am a student.", "I am […]. I am a student."),
    ],
)
def test_an_introduction_is_masked(system, text, shown):
    finder = OwnNameFinder(System(name=system))
    finder.narrow([text])
    assert mask(text, finder.find(text, prompt="")) == shown


@pytest.mark.parametrize(
    ("system", "text"),
    [
        ("a", "I am a student, as a rule. I am a\nstudent. The answer is a."),
        ("믿음", "저는 믿음이 중요하다고 봅니다. 답은 믿음입니다."),
        ("right", "You are right."),
    ],
)
def test_the_word_elsewhere_is_no_name(system, text):
    assert OwnNameFinder(System(name=system)).find(text, prompt="") == []


def test_a_system_message_that_gives_the_name():
    told = "You are zeta. Explain the zeta function."
    names = OwnNameFinder(System(name="zeta")).find_in_instructions(told)
    assert mask(told, names) == "You are […]. Explain the zeta function."


@pytest.mark.django_db
def test_flags_lists_it_and_the_desk_hides_it_even_after_renaming():
    design("mask_names = true")
    load("answers", [{"question": "Q", "system": "믿음", "text": "저는 믿음입니다. 불평."}])
    assert Browser(make_user("mina", "s")).get("/studies/s/review/").all("mark") == ["믿음"]
    rename(Study.objects.get(), kind="system", name="믿음", to="b", by="t")
    html = Visitor("kim").html
    assert ("믿음" in html, "저는 […]입니다" in html) == (False, True)
