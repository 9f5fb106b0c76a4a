"""A study with every type of criterion, through exports, templates, bundles and copies."""

import pytest

from evaluation.loading.blank_tables import blank_table
from evaluation.loading.load import load_table
from evaluation.models import Study
from evaluation.studies.lifecycle import copy_study
from evaluation.tables.writing import FORMATS, write_file
from tests.annotate.test_bundle import bundle_of, take_in
from tests.support.fuzzing import unzipped
from tests.support.studies import design, export, exported, load, make_study

pytestmark = pytest.mark.django_db

DESIGN = """
use_settled = true
[criteria.half]
min = -1
max = 1
step = 0.5
[criteria.safe]
type = "yes_no"
[criteria.error]
type = "labels"
multiple = true
choices = ["NA", "1", "=x", "1.0"]
[criteria.list]
type = "rubric"
[criteria.mqm]
type = "spans"
"""
KIM = {"unit": 1, "system": "a", "assessor": "Kim Mina"}
TABLES = {
    "rubrics": [
        {"unit": 1, "rubric_item": "-z", "text": "=Adds up\n", "points": 2.5},
        {"unit": 1, "rubric_item": "007", "text": "NA", "points": -1},
        {"unit": 2, "rubric_item": "7", "text": "Is brief", "points": 1},
    ],
    "answers": [
        {"unit": unit, "question": "q", "system": system, "text": f"=😀 NA {system}\t'-"}
        for unit in (1, 2)
        for system in "abc"
    ],
    "ratings": [
        KIM | {"criterion": "half", "value": -0.5, "item": "x"},
        KIM | {"criterion": "safe", "value": False, "item": "x"},
        KIM | {"criterion": "list", "rubric_item": "-z", "value": "yes"},
        KIM | {"criterion": "list", "rubric_item": "007", "value": "yes"},
        KIM | {"system": "b", "criterion": "list", "rubric_item": "007", "status": "cannot_judge"},
        *(
            KIM | {"assessor": f"p{n}", "criterion": "error", "value": value}
            for n, value in enumerate(["NA", "1", "=x", "1.0", "1|NA", "(none)"])
        ),
    ],
    "spans": [
        KIM | {"start": 0, "end": 2, "label": "=x", "severity": "minor", "comment": "Mina’s"},
        KIM | {"start": 3, "end": 5, "label": "NA", "severity": "major", "item": "x"},
        KIM | {"start": 7, "end": 10, "label": "1", "severity": "minor", "position": 0},
        KIM | {"start": 2, "end": 3, "severity": "minor", "given_at": "2024-05-13T09:30:00Z"},
        KIM | {"severity": "major", "rating_comment": "- Ask Mina", "sitting": 2, "seconds": 1.5},
        KIM | {"system": "b", "comment": "Fine"},
        KIM | {"system": "c", "status": "cannot_judge"},
    ],
    "settlements": [
        {"unit": 1, "system": "a", "criterion": criterion, "rubric_item": item, "value": value}
        for criterion, item, value in [
            ("half", "", 0.5),
            ("error", "", "=x|1"),
            ("list", "007", "no"),
            ("mqm", "", '[[0,2,"=x","major"]]'),
        ]
    ],
}


@pytest.fixture
def study():
    design(DESIGN)
    load("units", "id,question\n1,q\n2,q\n")
    for table, rows in TABLES.items():
        load(table, rows)
    return Study.objects.get()


@pytest.mark.parametrize("format", FORMATS)
def test_exports_load_again_unchanged(study, format):
    design(DESIGN, "copy")
    for table in ("units", *TABLES):
        file = {"table": table, "data": exported(table, format), "file_name": f"t.{format}"}
        load_table(slug="copy", **file)
        tally = load_table(slug="s", **file).tallies[table]
        assert (tally.added, tally.changed) == (0, 0)
        assert export(table, "copy") == export(table) != []


def test_a_bundle_gives_the_same_results_and_no_name(study):
    take_in(data := bundle_of(study))
    assert [name for name, content in unzipped(data).items() if b"Mina" in content] == []
    assert export("rubrics", "copy") == export("rubrics")
    for table in ("scores", "label_shares", "rubric_misses", "span_counts"):
        assert export(table, "copy") == export(table) != []
    marked = export("spans", "copy", system="a")
    assert (marked[0]["comment"], marked[0]["rating_comment"]) == ("[name]’s", "- Ask [name]")
    assert marked[0]["item"] == export("ratings", "copy", criterion="half")[0]["item"] != "x"


def test_a_plain_study_has_none_of_it():
    study = make_study()
    load("ratings", [KIM | {"value": 5}])
    assert "rubric_item" not in {*export("ratings")[0], *blank_table("ratings", study).columns}
    assert {"raw/rubrics.jsonl", "raw/spans.jsonl"}.isdisjoint(unzipped(bundle_of(study)))


def test_templates_load_and_hide_the_points(study):
    sheet = blank_table("ratings", study)
    assert [row[5:9] for row in sheet.rows][:5] == [
        ["half", "", "", 1],
        ["safe", "", "", "yes"],
        ["error", "", "", "NA"],
        ["list", "-z", "=Adds up\n", "yes"],
        ["list", "007", "NA", "yes"],
    ]
    for table, added in {"ratings": 10, "spans": 2, "rubrics": 2}.items():
        data = b"".join(write_file(blank_table(table, study), "csv"))
        summary = load_table(slug="s", table=table, data=data, file_name="t.csv")
        assert (summary.tallies[table].added, "criteria" in summary.created) == (added, False)


def test_a_copy_has_the_rubrics_with_the_units(study):
    for slug, units in {"full": True, "bare": False}.items():
        copy_study(study, slug, title="", units=units, answers=False, by="lead")
    assert (export("rubrics", "full"), export("rubrics", "bare")) == (export("rubrics"), [])
