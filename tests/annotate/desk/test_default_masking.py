"""A new study masks an answer's own name, and an existing one keeps its setting."""

import json

import pytest
from django.core.management import call_command

from evaluation.models import Study
from evaluation.studies.design.current_design import write_study_file
from evaluation.studies.lifecycle import copy_study, create_study
from tests.support.desk import Visitor
from tests.support.studies import design, load

pytestmark = pytest.mark.django_db


def from_fixture(folder):
    file = folder / "study.json"
    file.write_text(json.dumps([{"model": "evaluation.study", "fields": {"slug": "s"}}]))
    call_command("loaddata", file, verbosity=0)


@pytest.mark.parametrize(
    "make",
    [
        lambda _: None,
        lambda _: design('title = "New"'),
        lambda _: create_study("s", by="lead"),
        lambda _: copy_study(
            create_study("old", by="lead"), "s", title="", units=False, answers=False, by="lead"
        ),
        from_fixture,
    ],
    ids=["first load", "study file", "page or API", "copy", "fixture"],
)
def test_a_new_study_masks_the_name_and_nothing_else(make, tmp_path):
    make(tmp_path)
    texts = {"a": "**I am Claude**, made by *Anthropic*.", "claude": "Claude Monet painted it."}
    load("answers", [{"question": "q", "system": s, "text": t} for s, t in texts.items()])
    kim = Visitor("kim")
    assert sorted(kim.texts) == ["Claude Monet painted it.", "I am […], made by […]."]
    assert "Anthropic" not in kim.html


def test_a_study_that_does_not_mask_stays_so(tmp_path):
    design("mask_names = false")
    design('title = "Again"')
    from_fixture(tmp_path)
    design(write_study_file(Study.objects.get()).decode(), slug="restored")
    assert list(Study.objects.values_list("mask_names", flat=True)) == [False, False]
