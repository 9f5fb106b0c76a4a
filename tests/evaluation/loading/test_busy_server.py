"""On SQLite, what others do during a load neither brings it under the lock nor is lost."""

import pytest
from django.db import connection

from annotate.accounts.rounds import start_round_with_team
from evaluation.db import private_copies
from evaluation.db.rehearsal import undone
from evaluation.db.sqlite_write_queue import processes_turn
from evaluation.errors import InputError
from evaluation.loading.load import Load
from evaluation.models import Activity, Answer, Assessor, Rating, Revision, Study
from evaluation.studies.lifecycle import new_study
from tests.support.desk import Visitor
from tests.support.meanwhile import meanwhile
from tests.support.studies import add_answers, export, load_ratings, make_study
from tests.support.workbench import Browser, make_user, upload

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL locks only the study"),
]

HEADER = "unit,system,assessor,value\n"


@pytest.fixture(autouse=True)
def studies():
    for slug in ("other", "s"):
        make_study(slug=slug, units=3)
        load_ratings(f"{HEADER}3,a,lee,1\n", slug)


@pytest.fixture
def during_each_check(monkeypatch):
    """Have others act whenever they can. Gives whether each check of x.csv had the lock."""

    def arrange(act):
        locked, load_rows = [], Load._load_rows

        def and_act(self, *arguments):
            load_rows(self, *arguments)
            if self.file_name == "x.csv":
                with processes_turn(connection.connection.file, wait=False) as is_free:
                    locked.append(not is_free)
                if is_free:
                    meanwhile(lambda: act(len(locked)))

        monkeypatch.setattr(Load, "_load_rows", and_act)
        return locked

    return arrange


def read(table, text):
    file = Load(table, text.encode(), "x.csv")
    file.read("s")
    return file


def ratings(slug="s", **wanted):
    rows = export("ratings", slug, **wanted)
    return sorted((row["unit"], row["system"], row["assessor"], row["value"]) for row in rows)


def test_ids_taken_in_another_study_again_and_again(during_each_check):
    def grow(times):
        add_answers(3 + times, f"ab{times}", "other")
        load_ratings(f"{HEADER}1,a,new{times},2\n3,a,lee,{1 + times}\n", "other")

    locked = during_each_check(grow)
    read("ratings", f"{HEADER}1,a,kim,5\n3,a,lee,4\n").store("s")
    assert ratings() == [("1", "a", "kim", 5), ("3", "a", "lee", 4)]
    assert ratings("other") == [("1", "a", "new1", 2), ("1", "a", "new2", 2), ("3", "a", "lee", 3)]
    assert Revision.objects.get(rating__criterion__study__slug="s").before["value"] == 1
    read("answers", "unit,question,system,text\n9,nine?,z,nine\n").store("s")
    assert [row["text"] for row in export("answers", unit="9", system="z")] == ["nine"]
    assert locked == [False] * 4
    assert Study.objects.get(slug="s").assessors.create(name="last") == Assessor.objects.last()


def test_a_stale_plan_costs_no_second_check_and_no_edition(during_each_check):
    before = Study.objects.get(slug="s").edition
    locked = during_each_check(lambda _times: Study.objects.get(slug="s").invalidate_plan())
    read("ratings", f"{HEADER}1,a,kim,5\n").store("s")
    assert (locked, Study.objects.get(slug="s").edition) == ([False], before + 2)


def test_the_files_own_assessor_goes_on_rating_and_another_joins(during_each_check):
    kim = Visitor("kim")
    kim.finish_unit(lambda *_texts: 2)
    [(done, *_), _] = ratings(assessor="kim")

    def work(_times):
        kim.finish_unit(lambda *_texts: 4)
        Visitor("park").finish_unit(lambda *_texts: 3)

    locked = during_each_check(work)
    [free] = {"1", "2", "3"} - {done, kim.texts[0].split()[1]}
    tally = read("ratings", f"{HEADER}{free},a,kim,5\n{done},a,kim,2\n").store("s").tallies
    assert (locked, tally["ratings"].added, tally["ratings"].unchanged) == ([False], 1, 1)
    assert sorted(row[3] for row in ratings(assessor="kim")) == [2, 2, 4, 4, 5]
    assert [row[3] for row in ratings(assessor="park")] == [3, 3]


@pytest.mark.parametrize(
    ("table", "text"),
    [("ratings", f"{HEADER}1,a,kim,5\n"), ("answers", "unit,system,text\n1,c,x\n")],
)
def test_a_run_goes_on_storing_another_systems_answers(during_each_check, table, text):
    def generate(times):
        answer = Answer.objects.get(unit__study__slug="s", unit__key="2", system__name="b", trial=1)
        Answer.objects.create(
            unit=answer.unit, system=answer.system, setup=answer.setup, trial=1 + times, text="more"
        )
        answer.unit.study.invalidate_plan()

    locked = during_each_check(generate)
    assert read(table, text).store("s").tallies[table].added == 1
    assert locked == [False]
    assert [row["text"] for row in export("answers", unit="2", trial=2)] == ["more"]


def test_someone_who_joins_under_the_files_name_is_one_person(during_each_check):
    study = Study.objects.get(slug="s")
    during_each_check(lambda _times: study.assessors.get_or_create(name="kim"))
    assert read("ratings", f"{HEADER}1,a,kim,5\n").store("s").created == {}
    assert study.assessors.get(name="kim").ratings.get().value == 5


def test_a_study_that_keeps_changing_is_loaded_under_the_lock(during_each_check):
    study = Study.objects.filter(slug="s")
    locked = during_each_check(lambda times: study.update(title=f"Title {times}"))
    read("ratings", f"{HEADER}1,a,kim,5\n").store("s")
    assert (locked, study.get().title) == ([False, False, False, True], "Title 3")
    assert ratings(assessor="kim") == [("1", "a", "kim", 5)]


def test_a_new_round_and_its_file_are_checked_without_the_lock(during_each_check):
    def start():
        return start_round_with_team(Study.objects.get(slug="s"), "next", keep=["a"], by="lead")

    kim = Visitor("kim")
    locked = during_each_check(lambda _times: kim.finish_unit())
    with (
        pytest.raises(InputError),
        read("answers", "unit,system,text\n7,c,x\n").storing("s", start=start),
    ):
        pass
    assert not Study.objects.filter(slug="next").exists()
    with read("answers", "unit,system,text\n1,c,new\n").storing("s", start=start):
        pass
    found = {row["system"]: row["text"] for row in export("answers", "next", unit="1")}
    assert (locked, found) == ([False], {"a": "answer 1 a", "c": "new"})
    assert Study.objects.get(slug="next").assessors.get().links.count() == 1


def test_a_dry_run_refuses_a_taken_name_as_a_load_does():
    with undone(Study.objects.filter(slug="s")), pytest.raises(InputError, match="is taken"):
        new_study("other")


def previewed(user, name, system):
    file = upload(name, f"unit,system,text\n1,{system},new")
    return Browser(user).get("/studies/s/upload/").press("Show the preview", file=file)


def test_two_files_at_once_get_a_round_each(during_each_check):
    Visitor("kim").finish_unit()
    mina = make_user("mina", "s")
    first, second = previewed(mina, "x.csv", "x"), previewed(mina, "y.csv", "y")
    during_each_check(lambda times: times == 1 and second.press("Load it into a new round"))
    assert first.press("Load it into a new round").path == "/studies/s-3/"
    found = Answer.objects.filter(text="new").values_list("unit__study__slug", "system__name")
    assert sorted(found) == [("s-2", "y"), ("s-3", "x")]


def test_one_file_sent_twice_at_once_starts_one_round(during_each_check):
    Visitor("kim").finish_unit()
    mina = make_user("mina", "s")
    first = previewed(mina, "x.csv", "x")
    second = Browser(mina).get(first.path)
    during_each_check(lambda times: times == 1 and second.press("Load it into a new round"))
    assert "loaded already" in first.press("Load it into a new round").text
    assert [study.slug for study in Study.objects.exclude(previous_round=None)] == ["s-2"]


def test_only_what_is_read_back_is_copied_and_only_the_studys_own(monkeypatch):
    filled, fill = [], private_copies._fill_on_sqlite
    monkeypatch.setattr(
        private_copies, "_fill_on_sqlite", lambda *a: (filled.append(a[1]), fill(*a))
    )
    load_ratings(f"{HEADER}1,a,kim,5\n")
    assert sorted(filled) == ["evaluation_assessor", "evaluation_study"]

    for slug in ("other", "s"):
        load_ratings(f"{HEADER}3,a,lee,2\n", slug)
    study = Study.objects.filter(slug="s")
    lines = study.get().activities.count()
    with private_copies.private_copies(study):
        changed = Revision.objects.update(before={}), Activity.objects.update(subject="")
        assert (changed, Rating.objects.update(comment="")) == ((1, lines), 2)
