"""Judges' values in exports, bundles and copies."""

import io
import zipfile

import pytest

from annotate.exports.reports import export_report
from evaluation.loading.load import load_table
from evaluation.models import Endpoint, Judge, JudgeCall, JudgeRating, Study
from evaluation.reports.export import result_names
from evaluation.reports.raw_tables import JUDGE_TABLES
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.lifecycle import copy_study, delete_study
from evaluation.studies.removing import remove
from evaluation.tables.writing import FORMATS
from tests.support.studies import design, export, exported, load, make_study

pytestmark = pytest.mark.django_db

CRITERIA = '[criteria.c]\n[criteria.safe]\ntype = "yes_no"\n'


def judge(instructions):
    design(f'[judges.j]\nmodel = "m"\ninstructions = "{instructions}"')


@pytest.fixture
def study():
    """A metric, and a judge that is back at the second of its three versions."""
    study = make_study(CRITERIA)
    load(
        "ratings", "unit,system,assessor,c\n1,a,Minji Park,5\n2,a,Minji Park,2\n1,b,Minji Park,3\n"
    )
    for value, instructions in enumerate(("- Be fair", "Ask Minji Park", "Be strict"), 2):
        judge(instructions)
        rows = f"1,a,{value},yes,=Minji Park is wrong\n2,a,1.5,0.25,\n1,b,2,no,'so\n"
        load("judge_ratings", f"unit,system,c,safe,reason\n{rows}", whose="j")
        votes = "unit,system_a,system_b,winner,status\n1,b,a,a,\n1,a,b,,cannot_judge\n"
        load("judge_preferences", votes, whose="j")
    judge("Ask Minji Park")
    scores = "unit,system,c\n1,a,-0.30000000000000004\n2,a,1e-07\n"
    load("judge_ratings", scores, whose="cos", scales=["-1-1:lower"])
    rating = JudgeRating.objects.earliest("id")
    rating.call = JudgeCall.objects.create(version=rating.version, answer=rating.answer)
    rating.save()
    return study


def export_bundle(study):
    made = export_report(study, "zip", by="lead")
    return made.data, made.warnings


def tables(slug):
    return {name: export(name, slug) for name in JUDGE_TABLES}


def test_exports_load_again_unchanged_and_into_a_new_study(study):
    assert [(r["judge"], r["version"], r["current"]) for r in export("judge_versions")] == [
        *(("j", 1, "no"), ("j", 2, "yes"), ("j", 3, "no"), ("cos", 1, "yes"))
    ]
    for format in FORMATS:
        make_study(CRITERIA, slug=format)
        for table in JUDGE_TABLES:
            file = {"table": table, "data": exported(table, format), "file_name": f"f.{format}"}
            tally = load_table(slug="s", **file).tallies[table]
            assert (tally.added, tally.changed) == (0, 0), format
            scales = ["cos=-1-1:lower"] if table == "judge_ratings" else []
            load_table(slug=format, scales=scales, **file)
        assert tables(format) == tables("s")


def test_a_bundle_keeps_every_version_and_names_no_person_or_endpoint(study):
    endpoint = Endpoint.objects.create(base_url="http://judge.invalid/v1", key_env="JUDGE_KEY")
    Judge.objects.filter(name="j").update(endpoint=endpoint)
    data, warnings = export_bundle(study)
    archive = zipfile.ZipFile(io.BytesIO(data))
    everything = b"".join(map(archive.read, archive.namelist()))
    assert not [word for word in (b"Minji", b"judge.invalid", b"JUDGE_KEY") if word in everything]
    assert "study.toml, judges.j" in "".join(warnings)
    load_bundle(open_bundle(data, "b.zip"), slug="t")
    masked = repr(tables("s")).replace("Minji Park", "[name]")
    assert repr(tables("t")) == masked
    assert Judge.objects.get(study__slug="t", name="cos").better == "lower"
    again = zipfile.ZipFile(io.BytesIO(export_bundle(Study.objects.get(slug="t"))[0]))
    for name in result_names(study):
        if (path := f"results/{name}.csv") in archive.namelist():
            assert again.read(path) == archive.read(path), name


def test_a_bundle_without_judges_says_nothing_of_them():
    archive = zipfile.ZipFile(io.BytesIO(export_bundle(make_study())[0]))
    assert not [name for name in archive.namelist() if "judge" in name]
    assert b"judges" not in (archive.read("study.toml") + archive.read("README.md")).lower()


def test_a_copy_has_the_judges_and_with_the_answers_their_values(study):
    bare = copy_study(study, "bare", title="", units=True, answers=False, by="lead")
    assert bare.judges.get(name="j").version.instructions == "Ask Minji Park"
    assert export("judge_ratings", "bare") == []
    copy_study(study, "t", title="", units=True, answers=True, by="lead")
    before = tables("s")
    Study.objects.filter(slug="s").update(closed=True)
    delete_study(study, confirmation="s", by="lead")
    assert tables("t") == before
    assert JudgeRating.objects.exclude(call=None).count() == 1


def test_a_judge_that_was_added_again_is_still_changed_in_a_bundle(study):
    remove(study, kind="judge", name="j", with_judgments=True)
    study.judges.create(name="j", instructions="Read it")
    load_bundle(open_bundle(export_bundle(study)[0], "b.zip"), slug="t")
    assert Judge.objects.get(study__slug="t", name="j").version.is_changed
