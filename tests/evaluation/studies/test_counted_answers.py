"""The answers that a verdict rests on stay: those counted as identical, and a round's kept ones."""

import json

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from evaluation.errors import InputError
from evaluation.generation.coverage import coverage
from evaluation.generation.missing_answers import unanswered
from evaluation.loading.questions import Confirmations
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.models import Answer, Study
from evaluation.studies.editing import edit_answer, save_unit
from evaluation.studies.removing import remove
from evaluation.studies.repair_answers import mend_answers
from evaluation.studies.retiring import retire
from evaluation.studies.rounds.starting import start_round
from tests.support.stopping import ONE_EACH, findings, planned_units, rate
from tests.support.studies import design, export, load, make_study

pytestmark = pytest.mark.django_db

PLAN = ONE_EACH + '[stopping]\nbaseline = "a"\nmargin = 30'
COUNTED = "a look has counted the unit’s answers as identical. Start a new round"


def put(units, text, system="b", slug="s", **options):
    rows = [{"unit": unit, "system": system, "text": text.format(unit)} for unit in units]
    return load("answers", rows, slug, **options)


def answer(unit, system="b"):
    return Answer.objects.get(unit__key=unit, system__name=system, trial=1)


@pytest.fixture
def order():
    """The units of a study whose b is no worse by the first 21, of which only one differs."""
    make_study(PLAN, units=34)
    order = planned_units()
    put(order[1:], "answer {} a")
    rate(order[:1], "ab", value=lambda _text: 4)
    assert findings() == [(21, "b", "a", "no_worse")]
    return order


def test_no_route_changes_or_removes_what_a_look_counted(order, tmp_path, admin_client):
    study, key, before = Study.objects.get(), order[20], export("answers")
    for system in "ab":
        for options in ({}, {"replace": True}, {"next_trial": True}):
            with pytest.raises(InputError, match=COUNTED):
                put([key], "bad", system, **options)
    for decided in (Confirmations(), Confirmations(next_trial=True)):
        with pytest.raises(ValidationError, match=COUNTED):
            edit_answer(study, answer(key), {"text": "bad"}, decided)
    with pytest.raises(InputError, match=COUNTED):
        delete_answers(study, [answer(key)], by="mina")
    for fields in ({"question": "Another"}, {"key": "another"}):
        with pytest.raises(ValidationError, match=COUNTED):
            save_unit(study, answer(key).unit, fields, Confirmations(drop_answers=True))
    with pytest.raises(InputError, match="A look has counted the unit"):
        remove(study, kind="unit", name=key, with_judgments=True)
    entry = {"model": "evaluation.answer", "pk": answer(key).pk, "fields": {"text": "bad"}}
    (tmp_path / "f.json").write_text(json.dumps([entry]))
    with pytest.raises(CommandError, match=COUNTED):
        call_command("loaddata", tmp_path / "f.json")
    for name, row in {"answer": answer(key), "unit": answer(key).unit}.items():
        address = f"/admin/evaluation/{name}/{row.pk}/delete/"
        assert admin_client.post(address, {"post": "yes"}).status_code == 403
    assert export("answers") == before
    retire(study, answer(key).unit, by="mina")
    with pytest.raises(InputError, match=COUNTED):
        put([key], "bad")


def test_what_no_look_counted_may_change_and_an_equal_trial_may_come(order):
    put([order[21]], "bad")
    load("answers", [{"unit": order[1], "system": "b", "trial": 2, "text": answer(order[1]).text}])
    assert (answer(order[21]).text, Answer.objects.count()) == ("bad", 69)


def test_mending_and_asking_leave_out_what_a_look_counted(order):
    study = Study.objects.get()
    Answer.objects.filter(unit__key__in=order[20:22]).update(text="<think>Hm</think>Yes")
    assert vars(mend_answers(study, by="mina")) == {"moved": 2, "removed": 0, "judged": 2}
    design(f"[setups.{study.setups.get().name}]\ntrials = 2")
    asked = unanswered(study, study.systems.all(), study.setups.all())
    assert {request.unit.key for request in asked} == {order[0], *order[21:]}
    assert sum(row.missing for row in coverage(study)) == len(asked)


def test_a_look_at_identical_answers_alone_is_not_fixed_by_later_ratings():
    order = [str(unit) for unit in range(1, 35)]
    make_study(PLAN, units=34)
    put(order, "answer {} a")
    assert findings() == [(21, "b", "a", "no_worse")]
    put(order, "answer {} b")
    rate(order, "ab", value=lambda text: 5 if text.endswith("a") else 1)
    assert findings() == [(21, "b", "a", "worse")]


def test_a_kept_systems_answers_are_replaced_only_when_the_lead_says_so():
    week = start_round(make_study(), "two", keep=["a"], by="mina")
    asked = r'answers of "a" that were kept from the previous round \(%s\).* a name of its own'
    with pytest.raises(InputError, match=asked % 2) as refusal:
        put([1, 2], "bad", "a", "two")
    assert refusal.value.flag == "another name, or --replace"
    with pytest.raises(InputError, match=asked % 1):
        edit_answer(week, week.systems.get().answers.first(), {"text": "bad"}, Confirmations())
    put([1, 2], "answer {} a", "a", "two")
    put([1], "bad", "a", "two", replace=True)
    assert [row["text"] for row in export("answers", "two")] == ["bad", "answer 2 a"]
