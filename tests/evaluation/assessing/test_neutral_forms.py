"""The words beside a mask don't tell how the name sounds."""

import pytest

from evaluation.asking.own_names import mask, name_searches
from evaluation.assessing.shown_text import ShownText

NAMES = ["EXAONE", "클로바X"]


@pytest.mark.parametrize(
    ("after_consonant", "after_vowel"),
    [
        *(("이 답", "가 답"), ("은 답", "는 답"), ("을.", "를."), ("과는", "와는")),
        *(("으로서", "로서"), ("이에요", "예요"), ("이예요", "예요"), ("이라고", "라고")),
        *(("이야!", "야!"), ("이었다", "였다"), ("이랑", "랑"), ("아,", "야,"), ("이며", "며")),
        *(("**이에요", "**예요"), ("(AI)은", "(AI)는"), ("입니다", "입니다"), ("은행", "은행")),
    ],
)
def test_two_names_leave_the_same_text(after_consonant, after_vowel):
    for text in (f"EXAONE{after_consonant}", f"클로바X{after_vowel}"):
        shown = ShownText({1: text}, name_searches(NAMES)).text
        assert shown == mask(text, NAMES) == f"[…]{after_vowel}"


def test_the_article_is_always_a():
    text = "An **EXAONE** model, an EXAONE, an AI, than EXAONE"
    assert mask(text, NAMES) == "A **[…]** model, a […], an AI, than […]"


def test_a_text_with_no_name_stays():
    assert mask("an […]이 답", []) == "an […]이 답"


@pytest.mark.parametrize(
    ("stored", "shown"), [("틀린", "틀린"), ("EXAONE이", "[…]가"), ("EXAONE으로서", "[…]로서")]
)
def test_spans_keep_their_words(stored, shown):
    def span(words, text):
        start = text.index(words)
        return [{"start": start, "end": start + len(words), "label": "", "severity": "minor"}]

    text = "an EXAONE이 만든 EXAONE으로서 틀린 답"
    made = ShownText({1: text}, name_searches(NAMES))
    assert made.to_shown(span(stored, text), 1) == span(shown, made.text)
    assert made.to_stored(span(shown, made.text), 1) == span(stored, text)
