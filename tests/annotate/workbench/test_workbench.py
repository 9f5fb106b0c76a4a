import json

import pytest
from bs4 import BeautifulSoup

from annotate.sample import sample_study
from evaluation.reports.export import TABLES
from evaluation.reports.formatting import figure
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, export, load, read_csv

pytestmark = pytest.mark.django_db


def test_the_page_shows_the_exported_figures_and_a_box_for_each_system():
    sample_study()
    lead = Visitor("lead", slug="sample", role="lead")
    page = BeautifulSoup(lead.html, "html.parser")
    shown = {row.th.text: row.a.text for row in page.select_one(".grid tbody")("tr")}
    overall = export("scores", "sample", scope="overall", setup="open")
    assert shown == {row["system"]: figure(row["score"]) for row in overall}
    assert len(page.select(".boxes rect")) == 4
    assert "This is a sample" in lead.html


def test_every_table_downloads_as_csv_and_json():
    sample_study()
    load("settlements", "unit,system,value\n1,Otter,3\n", "sample")
    lead = Visitor("lead", slug="sample", role="lead")
    lead.get("/studies/sample/results/downloads/")
    for table in TABLES:
        paths = [f"/studies/sample/tables/{table}.{format}" for format in ("csv", "json")]
        as_csv, as_json = (lead.client.get(path).getvalue().decode("utf-8-sig") for path in paths)
        assert json.loads(as_json) == export(table, "sample")
        assert len(read_csv(as_csv)) == len(json.loads(as_json))
        assert all((path in lead.html) == bool(json.loads(as_json)) for path in paths), table


def test_the_page_says_what_to_do_next():
    design("assessors_per_unit = 1")
    lead = Visitor("lead", role="lead")
    assert "Start by uploading the units" in lead.html
    load("units", "id,question\n1,question 1")
    assert "add the systems" in lead.resume().html
    design("[systems.a]")
    assert "Paste for a" in lead.resume().html
    add_answers(1, "a")
    assert "needs 1 assessor" in lead.resume().html
    Visitor("kim").finish_all()
    assert "All the work is done" in lead.get("/studies/s/").html
    assert "Agreement can’t be measured" in lead.resume().html
