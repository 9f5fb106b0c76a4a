"""What a lead may intend of error spans, and what practice says of it."""

import pytest
from bs4 import BeautifulSoup

from evaluation.criteria.expected_ratings import check_expected
from evaluation.models import Criterion
from tests.support.desk import Visitor
from tests.support.spans import MQM, spans_criterion, spans_study
from tests.support.studies import load

pytestmark = pytest.mark.django_db
TEXT = " I am Claude 3.5 Sonnet. It is wrng."
DIFFERENT = "The intended rating is different:"


@pytest.mark.parametrize(
    ("expected", "said"),
    [
        ("31-35 Fluency", "✓ As intended: Fluency “wrng”"),
        ("31-35 Accuracy", f"{DIFFERENT} Accuracy “wrng”"),
        ("3-12 Fluency/Spelling|major", f"{DIFFERENT} Fluency/Spelling “am […]” or major"),
        ("90-95", f"{DIFFERENT} An error"),
    ],
)
def test_practice_quotes_the_intended_words_as_the_page_has_them(expected, said):
    spans_study(TEXT, toml=spans_criterion(choices=MQM), role="practice", expected=expected)
    load("answers", [{"unit": "real", "question": "q", "system": "a", "text": "t"}])
    kim = Visitor("kim")
    kim.save({kim.fields[0]: '[[16,20,"Fluency/Spelling","minor"]]'})
    [feedback] = kim.reply["feedback"].values()
    assert " ".join(BeautifulSoup(feedback, "html.parser").p.get_text().split()) == said


def test_a_refusal_lists_the_labels_and_the_forms():
    mqm = Criterion(name="mqm", type="spans", choices=MQM, severities={"minor": 1})
    with pytest.raises(ValueError, match=r"minor.*Fluency/Spelling.*Other.*a place such as 10-15"):
        check_expected("mqm=15-18 Fluent", [mqm], unit=0)
