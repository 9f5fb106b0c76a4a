import pytest

from evaluation.reports.evidence.cell_query import CellQuery
from evaluation.reports.evidence.finding import find_evidence
from evaluation.reports.observing import observe
from tests.support.studies import export, load, make_study

pytestmark = pytest.mark.django_db


def test_votes_are_counted_by_the_first_assessors_choice_and_lead_to_their_pairs():
    pairs = ["a a", "b b", "b b", "a b", "b a", "b tie", "tie a", "tie b", "tie tie"]
    study = make_study(units=len(pairs))
    votes = (
        {"unit": unit, "system_a": "a", "system_b": "b", "assessor": name, "winner": winner}
        for unit, pair in enumerate(pairs, start=1)
        for name, winner in zip(("kim", "lee"), pair.split(), strict=True)
    )
    load("preferences", votes)
    counts = {(row["value_a"], row["value_b"]): row["items"] for row in export("confusions")}
    assert counts == {
        ("a", "a"): 3,
        ("a", "b"): 2,
        ("a", "tie"): 1,
        ("tie", "a"): 2,
        ("tie", "tie"): 1,
    }
    for gave, count in counts.items():
        wanted = CellQuery("open", "preference", assessors=("kim", "lee"), gave=gave)
        assert len(find_evidence(study, observe(study), wanted)) == count
