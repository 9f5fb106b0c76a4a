"""A load that commits just before a download is read counts whole, or not at all."""

import pytest

from annotate.exports.table_files import export_file
from evaluation.models import Study
from evaluation.studies.looks import prepare_results
from tests.support.studies import load, load_ratings, read_csv

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    load("answers", "unit,question,system,text\n1,Why?,a,Same\n1,Why?,b,Same")
    prepare_results(found := Study.objects.get())
    return found


def rate_one_of_two_identical_answers():
    load_ratings("unit,system,assessor,value\n1,a,kim,5")


def test_a_load_after_the_study_was_fetched_passes_its_ratings_on(study):
    rate_one_of_two_identical_answers()
    rows = read_csv(b"".join(export_file(study, "scores", "csv", by="x")).decode())
    assert {row["system"]: row["score"] for row in rows} == {"a": "100.0", "b": "100.0"}


def test_so_does_one_before_a_stream_begins(study):
    pieces = export_file(study, "ratings", "csv", by="x")
    rate_one_of_two_identical_answers()
    assert sorted(row["system"] for row in read_csv(b"".join(pieces).decode())) == ["a", "b"]
