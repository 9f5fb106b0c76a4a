"""The WMT's MQM files, and Label Studio's choices and regions."""

import pytest

from evaluation.errors import InputError
from evaluation.loading.load import load_table
from tests.evaluation.loading.importers.files import annotation, control
from tests.support.studies import export, load, make_study

pytestmark = pytest.mark.django_db

MQM = """system|doc|doc_id|seg_id|rater|source|target|category|severity|comment
A|talk|1|7|r1|"Hi," I say.| "Hallo", <v>sag</v> ich.|Style/Awkward|Minor|odd
A|talk|1|7|r1|"Hi," <v>I</v> say.| "Hallo", sag ich.|Accuracy/Omission|Major|
A|talk|1|7|r2|"Hi," I say.|"Hallo", sag ich.<v> </v>|Fluency/Punctuation|Minor|
B|talk|1|7|r1|"Hi," I say.|Hallo <v>Kuh</v>.|Found|HOTW-test|
B|talk|1|7|r1|"Hi," I say.|Hallo.|No-error|No-error|
""".replace("|", "\t")


def rows(table, *columns):
    return [tuple(row[column] for column in columns) for row in export(table)]


def test_an_mqm_file_loads_as_answers_and_then_as_spans():
    for table in ("answers", "spans"):
        load_table(slug="s", table=table, data=MQM.encode(), file_name="mqm.tsv")
    assert rows("units", "id", "question", "doc") == [("7", '"Hi," I say.', "talk")]
    assert rows("answers", "text") == [('"Hallo", sag ich.',), ("Hallo.",)]
    assert rows("spans", "system", "assessor", "start", "text", "severity", "comment") == [
        ("A", "r1", 9, "sag", "minor", "odd"),
        ("A", "r1", None, "", "major", ""),
        ("A", "r2", None, "", "minor", ""),
        ("B", "r1", None, "", "", ""),
    ]


def task(*annotations):
    data = {"unit": 1, "model": "a", "text": "answer 1 a", "label": "x"}
    return [{"data": data, "annotations": annotations}]


def test_label_studios_choices_are_yes_and_no_or_a_known_criterions_labels():
    make_study('[criteria.error]\ntype = "labels"\nmultiple = true\nchoices = ["1 - dry", "odd"]')
    choices = {"safe": ["No"], "error": ["1 - dry"], "mood": ["calm"]}
    first = annotation(1, *(control(name, "choices", c) for name, c in choices.items()))
    summary = load(
        "ratings", task(first, annotation(2, control("error", "choices", ["odd", "1 - dry"])))
    )
    assert rows("ratings", "criterion", "value") == [
        ("safe", "no"),
        ("error", "1 - dry"),
        ("error", "1 - dry|odd"),
    ]
    assert 'left out: "mood"' in summary.warnings[0]


def test_label_studios_regions_are_spans():
    make_study()
    place = {"start": 0, "end": 6, "text": "answer"}
    values = [{"labels": ["Style"]}, {"choices": ["Major"]}, {"text": ["Stiff"]}]
    results = [{"id": "r", "type": "labels", "value": place | value} for value in values]
    with pytest.raises(InputError, match="no annotation marks a region"):
        load("spans", task(annotation(2)))
    load("spans", task(annotation(1, *results), annotation(2)))
    assert rows("spans", "assessor", "end", "label", "severity", "comment") == [
        ("1", 6, "Style", "major", "Stiff"),
        ("2", None, "", "", ""),
    ]
