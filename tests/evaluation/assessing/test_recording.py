import pytest
from django.utils import timezone

from evaluation.models import Flag, Rating, Revision, Task
from tests.support.desk import Visitor, entries_for
from tests.support.studies import design, export, make_study

pytestmark = pytest.mark.django_db


def test_an_old_entry_that_comes_again_changes_nothing():
    make_study()
    kim = Visitor("kim")
    field = kim.fields[0]
    kim.save({field: 2})
    old = entries_for(kim.path, {field: 4}, were={field: "2"}, seconds=5)
    kim.send(old)
    kim.send(entries_for(kim.path, {field: 2}, were={field: "4"}))
    assert kim.send(old).json()["outcomes"] == [{"problem": "", "stored": None}]
    assert (Rating.objects.get().value, Task.objects.get().active_seconds) == (2, 5)


def test_an_offline_correction_does_not_replace_a_newer_rating_that_equals_its_first_try():
    make_study()
    offline, online = Visitor("kim"), Visitor("kim")
    field = offline.fields[0]
    waiting = [
        entries_for(offline.path, {field: v}, were={field: was})[0]
        for was, v in (("", 2), ("2", 4))
    ]
    online.save({field: 2})
    for _ in range(2):
        assert [o["stored"] for o in offline.send(waiting).json()["outcomes"]] == [None, "2"]


def test_a_stale_plain_form_neither_undoes_nor_overwrites_newer_work():
    make_study()
    newer = Visitor("kim")
    first, second = newer.fields
    newer.save({first: 4})
    stale = Visitor("kim")
    newer.save({first: 2, second: 2})
    assert "another tab" in stale.submit({first: 4, second: 5}).html
    assert [row["value"] for row in export("ratings")] == [2, 2]


@pytest.mark.parametrize(
    "body", ["", "{}", '[{"id": "a"}]', '[{"id":"\\u0000","task":"a","name":"","value":""}]']
)
def test_a_malformed_batch_is_refused(body):
    make_study()
    assert Visitor("kim").send(body).status_code == 400


def test_a_comment_may_come_before_or_after_its_rating():
    make_study()
    kim = Visitor("kim")
    kim.save({kim.comments[0]: "before\x00"})
    kim.save(dict.fromkeys(kim.fields, 3))
    kim.get(kim.path).submit({kim.comments[1]: "after\r\nwards"})
    assert [row["comment"] for row in export("ratings")] == ["before\ufffd", "after\nwards"]
    assert Revision.objects.get().before["comment"] == ""


def test_cannot_judge_finishes_a_unit_and_is_no_number():
    make_study("[pairwise]", units=1)
    kim = Visitor("kim").finish_all(lambda text: "cannot_judge" if text.endswith("a") else 5)
    assert "You are finished" in kim.resume().finish_all(lambda *texts: "cannot_judge").html
    assert [(row["system"], row["score"]) for row in export("scores")] == [("a", None), ("b", 100)]
    assert (export("wins"), export("preferences")[0]["status"]) == ([], "cannot_judge")


def test_a_skipped_unit_goes_to_someone_else_and_can_still_be_taken_up():
    make_study("assessors_per_unit = 1", units=1)
    kim = Visitor("kim")
    path = kim.path
    assert kim.submit({"skip": ""}).items == []
    assert len(Visitor("lee").items) == 2
    assert "You skipped this unit" in kim.get(path).html
    kim.finish_unit()
    assert len(export("ratings", assessor="kim")) == 2
    assert Task.objects.filter(seated=True).get().assessor.name == "lee"


def test_a_finished_unit_cannot_be_skipped_from_a_stale_tab():
    make_study("assessors_per_unit = 1", units=1)
    stale = Visitor("kim")
    Visitor("kim").finish_all()
    stale.save({"skip": ""})
    assert Visitor("lee").items == []


def test_a_plain_form_flags_a_unit_and_stays_on_it():
    make_study()
    kim = Visitor("kim")
    for _ in range(2):
        kim.submit({"stay": "flag", "reason": "Garbled"})
    assert (Flag.objects.get().reason, len(kim.items)) == ("Garbled", 2)


def test_own_units_can_be_changed_until_the_study_closes():
    make_study()
    kim = Visitor("kim").finish_all()
    oldest = kim.get(f"{kim.desk}units/").page.select(".listing li a")[-1]["href"]
    kim.get(oldest).finish_unit(lambda text: 5)
    design("closed = true")
    assert "The study is closed" in kim.resume().html
    assert "nothing was saved" in kim.get(oldest).finish_unit(lambda text: 1).html
    assert [row["value"] for row in export("ratings")] == [5, 5, 3, 3]


def test_time_left_follows_the_assessors_own_pace():
    make_study(units=10)
    for name, seconds, left in (("quick", 10, "≈ 3 min left"), ("slow", 300, "≈ 1 h 30 min left")):
        visitor = Visitor(name)
        assert "min left" not in visitor.html
        visitor.save(dict.fromkeys(visitor.fields, 3), seconds=seconds)
        assert left in visitor.reply["progress"]


def ahead(visitor):
    return visitor.client.get(f"{visitor.desk}rate/ahead/?besides={visitor.path.split('/')[-2]}")


def test_looking_at_a_unit_does_not_take_a_second_from_others():
    make_study("assessors_per_unit = 1", units=3)
    kim, lee = Visitor("kim"), Visitor("lee")
    assert ahead(kim).status_code == 204
    kim.save({kim.fields[0]: 3})
    assert (ahead(kim).status_code, ahead(lee).status_code) == (200, 204)
    assert kim.path == Visitor("kim").path


def test_a_page_learns_that_the_unit_it_kept_ready_has_gone():
    make_study("assessors_per_unit = 1")
    kim = Visitor("kim")
    ahead(kim)
    kim.save({kim.fields[0]: 3})
    assert len(kim.reply["held"]) == 2
    Task.objects.update(expires_at=timezone.now())
    Visitor("lee")
    kim.save({kim.fields[0]: 4})
    assert kim.reply["held"] == [kim.path.split("/")[-2]]
