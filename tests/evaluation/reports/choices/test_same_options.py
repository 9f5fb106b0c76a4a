"""Options with the same text are equally right."""

import pytest

from evaluation.asking.choices import offered
from evaluation.models import Answer, Study
from evaluation.reports.evidence.cell_query import CellQuery
from evaluation.reports.evidence.finding import find_evidence
from evaluation.reports.observing import observe
from tests.support.studies import design, export, load

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("types", "kinds"), [("", ("correct", "wrong")), ("x|apt|y|z", ("apt", "x"))]
)
def test_an_option_with_the_keys_text_counts_as_the_key(types, kinds):
    design('[setups.mc]\nformat = "choice"')
    options = {f"option_{n}": text for n, text in enumerate(("pH", "Ph", "base", "Ph"), 1)}
    load("units", [{"id": 1, "question": "q", **options, "correct": 2, "option_types": types}])
    reply = {"unit": 1, "text": "…", "option_order": "4|3|2|1"}
    load("answers", [reply | {"system": s, "outcome": n} for s, n in (("a", 4), ("b", 1))])

    assert [(row["accuracy"], row["chance"]) for row in export("accuracy")] == [(100, 50), (0, 50)]
    assert tuple(row["kind"] for row in export("option_kinds", answers=1)) == kinds
    assert [row["outcome"] for row in export("choices")] == [2, 1]
    assert [row["outcome"] for row in export("answers")] == ["4", "1"]
    assert [row["place"] for row in export("places", answers=1)] == [1, 4]
    study = Study.objects.get()
    [entry] = find_evidence(study, observe(study), CellQuery("mc", "accuracy", system="a"))
    assert entry.figure == "Score 100.00"
    assert [o.is_correct for o in offered(Answer.objects.first())] == [True, False, True, False]
