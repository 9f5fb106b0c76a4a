"""Systems are duplicates by what the desk shows of their answers."""

import pytest

from evaluation.models import Answer, Study
from evaluation.reports.ratings.duplicate_systems import DuplicatePair, find_duplicates
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


def test_traces_that_differ_only_in_their_calls_ids_are_the_same():
    make_study("", units=1, systems="abc")
    for system, result in zip("abc", "223", strict=True):
        call = {"id": system, "function": {"name": "add", "arguments": "{}"}}
        steps = [
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "content": result, "tool_call_id": system},
        ]
        Answer.objects.filter(system__name=system).update(text="Two.", steps=steps)
    assert find_duplicates(Study.objects.get()) == [DuplicatePair("a", "b", 1, 1)]
