"""Which list in a drafting reply is its questions."""

import pytest

from evaluation.asking.drafts import read_drafts


@pytest.mark.parametrize(
    "reply",
    [
        '[{"question": "Why?"}]\nSources: ["An encyclopedia"]',
        '```json\n["Background"]\n```\n[{"question": "Why?"}]',
        'From ["Background"] I wrote:\n["Why?"]',
    ],
)
def test_other_lists_are_passed_over(reply):
    assert [draft["question"] for draft in read_drafts(reply)] == ["Why?"]


@pytest.mark.parametrize(
    "reply",
    [
        'I can\'t. The source has only: ["Background"]',
        'Nothing to ask about.\n["Early life", "Career"]',
        '{"status": "error", "items": ["The quota is used up."]}',
        '[{"question": "N/A", "error": "The source is empty."}]',
    ],
)
def test_headings_and_errors_are_no_questions(reply):
    with pytest.raises(ValueError, match="no list of questions"):
        read_drafts(reply)
