"""What other connections can do while a file is checked, and that none of it is lost."""

import pytest
from django.db import connection

from annotate.exports.reports import export_report
from evaluation.errors import InputError
from evaluation.loading.load import Load
from evaluation.loading.preview import preview_table
from evaluation.models import Activity, Answer, Assessor, Rating, Study
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from tests.support.meanwhile import meanwhile
from tests.support.studies import export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db(transaction=True)
on_sqlite = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="on PostgreSQL a load holds its study's lock"
)

HEADER = "unit,system,assessor,value\n"
RATINGS = f"{HEADER}1,a,kim,5\n1,b,kim,2\n"


@pytest.fixture(autouse=True)
def studies():
    for slug in ("other", "s"):
        make_study(slug=slug)
        load_ratings(f"{HEADER}2,a,kim,1\n2,a,lee,1\n", slug)


@pytest.fixture
def after_the_check(monkeypatch):
    """Have a second connection act once a file's rows are written. Gives a list of the checks."""

    def arrange(act):
        checks, load_rows = [], Load._load_rows

        def and_act(*arguments):
            checks.append(connection.vendor)
            load_rows(*arguments)
            if len(checks) == 1:
                meanwhile(act)

        monkeypatch.setattr(Load, "_load_rows", and_act)
        return checks

    return arrange


def save(name, value, slug="s"):
    study = Study.objects.get(slug=slug)
    with study.locked():
        Rating.objects.create(
            answer=Answer.objects.get(unit__study=study, unit__key="1", system__name="a"),
            assessor=study.assessors.get(name=name),
            criterion=study.criteria.get(),
            value=value,
            origin=Rating.Origin.DESK,
        )


def first_units(slug="s"):
    rows = export("ratings", slug, unit="1")
    return sorted((row["system"], row["assessor"], row["value"]) for row in rows)


@pytest.mark.parametrize(
    "try_it",
    [
        lambda: load("ratings", RATINGS, dry_run=True),
        lambda: (
            preview_table(
                slug="s", table="ratings", data=RATINGS.encode(), file_name="r.csv"
            ).summary
        ),
    ],
)
def test_a_save_goes_through_during_a_dry_run_and_a_preview(after_the_check, try_it):
    after_the_check(lambda: save("kim", 3))
    assert try_it().tallies["ratings"].added == 2
    assert first_units() == [("a", "kim", 3)]


def test_a_dry_run_of_a_new_study_and_of_corrections_leaves_nothing():
    summary = load("answers", "question,system,text\nq,a,t\n", "new", dry_run=True)
    assert summary.created["study"] == ["new"]
    assert load("ratings", f"{HEADER}2,a,kim,4\n", dry_run=True).tallies["ratings"].changed == 1
    assert sorted(Study.objects.values_list("slug", flat=True)) == ["other", "s"]
    assert [row["value"] for row in export("ratings")] == [1, 1]


@on_sqlite
def test_saves_that_the_file_has_nothing_to_do_with_cost_no_second_check(after_the_check):
    checks = after_the_check(lambda: (save("lee", 3), save("kim", 4, "other")))
    load("ratings", RATINGS)
    assert first_units() == [("a", "kim", 5), ("a", "lee", 3), ("b", "kim", 2)]
    assert first_units("other") == [("a", "kim", 4)]
    assert len(checks) == 1


@on_sqlite
def test_a_rating_saved_after_the_check_is_not_overwritten(after_the_check):
    after_the_check(lambda: save("kim", 3))
    with pytest.raises(InputError, match="differs from what this assessor entered in the browser"):
        load("ratings", RATINGS)
    assert first_units() == [("a", "kim", 3)]


@on_sqlite
def test_an_id_taken_after_the_check_gives_nobody_anothers_ratings(after_the_check):
    after_the_check(lambda: Study.objects.get(slug="other").assessors.create(name="park"))
    lines = Activity.objects.count()
    summary = load("ratings", "unit,system,assessor_1,assessor_2\n1,a,5,4\n")
    assert first_units() == [("a", "assessor_1", 5), ("a", "assessor_2", 4)]
    assert not Assessor.objects.get(name="park").ratings.exists()
    assert summary.created == {"assessors": ["assessor_1", "assessor_2"]}
    assert Activity.objects.count() == lines + 1


@on_sqlite
def test_an_answer_rated_after_the_check_keeps_its_text(after_the_check):
    after_the_check(lambda: save("kim", 3))
    with pytest.raises(InputError):
        load("answers", "unit,system,text\n1,a,another text\n")
    assert export("answers", unit="1", system="a")[0]["text"] == "answer 1 a"


@on_sqlite
def test_a_change_to_the_study_itself_after_the_check_is_seen(after_the_check):
    checks = after_the_check(lambda: Study.objects.filter(slug="s").update(title="New"))
    load("ratings", RATINGS)
    assert (len(checks), Study.objects.get(slug="s").title) == (2, "New")


def test_an_error_in_the_block_undoes_the_load():
    file = Load("ratings", RATINGS.encode(), "r.csv")
    file.read("s")
    with pytest.raises(KeyError, match="2"), file.storing("s"):
        raise KeyError(len(first_units()))
    assert first_units() == []


@pytest.mark.parametrize("dry_run", [True, pytest.param(False, marks=on_sqlite)])
def test_a_save_goes_through_while_a_bundle_is_checked(after_the_check, dry_run):
    bundle = open_bundle(export_report(Study.objects.get(slug="s"), "zip", by="lead").data, "s.zip")
    after_the_check(lambda: save("kim", 3))
    assert load_bundle(bundle, slug="new", dry_run=dry_run).tallies["ratings"].added == 2
    assert Rating.objects.filter(assessor__study__slug="new").count() == (0 if dry_run else 2)
    assert first_units() == [("a", "kim", 3)]
