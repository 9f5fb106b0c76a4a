"""Downloads hold no write lock, wait for none, and show the study as it was at one moment."""

import io
import json
import time
import zipfile

import pytest
from django.db import transaction

from annotate.exports.reports import export_plots, export_report, read_report
from annotate.exports.table_files import export_file
from annotate.exports.tables import table_names
from evaluation.models import Study
from evaluation.reports import results
from evaluation.studies.looks import prepare_results
from tests.support.meanwhile import meanwhile
from tests.support.studies import load_ratings, make_study, read_csv

pytestmark = pytest.mark.django_db(transaction=True)


def rate(assessor, value):
    load_ratings({"unit": u, "system": "a", "assessor": assessor, "value": value} for u in (1, 2))


@pytest.fixture
def study():
    made = make_study(systems="a")
    rate("kim", 2)
    made.refresh_from_db()
    prepare_results(made)
    return made


def test_a_rating_that_is_saved_during_a_bundle_is_in_none_of_it(study, monkeypatch):
    observe = results.observe

    def observe_after_a_save(*arguments, **options):
        meanwhile(lambda: rate("lee", 4))
        return observe(*arguments, **options)

    monkeypatch.setattr(results, "observe", observe_after_a_save)
    bundle = zipfile.ZipFile(io.BytesIO(export_report(study, "zip", by="t").data))
    ratings = map(json.loads, bundle.read("raw/ratings.jsonl").splitlines())
    assert [row["value"] for row in ratings] == [2, 2]
    [score] = read_csv(bundle.read("results/scores.csv").decode("utf-8-sig"))
    assert float(score["score"]) == 25
    assert study.assessors.get(name="lee").ratings.count() == 2


def test_a_save_goes_through_while_a_table_is_being_sent(study):
    pieces = iter(export_file(study, "ratings", "csv", by="t"))
    first = next(pieces)
    meanwhile(lambda: rate("lee", 4))
    rows = read_csv(b"".join([first, *pieces]).decode("utf-8-sig"))
    assert [row["assessor"] for row in rows] == ["kim", "kim"]


def test_no_download_waits_for_a_writer_and_each_is_logged_afterwards(study):
    def download():
        own = Study.objects.get()
        assert "scores" in table_names(own)
        assert read_report(own, "").sections
        export_report(own, "zip", by="t")
        export_plots(own, "svg", only="quality-boxes", by="t")
        return b"".join(export_file(own, "main_table", "md", by="t"))

    with transaction.atomic(), study.locked():
        assert b"25.00" in meanwhile(download)
    logged = study.activities.filter(action="export").values_list("subject", flat=True)
    deadline = time.monotonic() + 20
    while logged.count() < 3 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert sorted(logged) == ["bundle.zip", "main_table.md", "quality-boxes.svg"]
