"""A conversation's turns go to one assessor, in their order."""

from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from django.db.models import Count, F, Q
from django.utils import timezone

from evaluation.assessing.assigning import next_task
from evaluation.assessing.forecast import forecast
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.planning import ensure_plan
from evaluation.assessing.recording import DeskEntry, record_entries
from evaluation.models import Answer, Job, Pair, Study, Task
from evaluation.models.identical_answers import identical
from tests.support.crowd import Joiner
from tests.support.studies import design, export, load

pytestmark = pytest.mark.django_db


def key(conversation, turn):
    return f"{conversation}-{turn}" if turn > 1 else str(conversation)


def add_turns(conversations, turns=(1, 2, 3), systems="ab", trials=(1,), **more):
    rows = (
        {"unit": key(n, turn), "follows": key(n, turn - 1) if turn > 1 else ""}
        | {"question": f"q{n} {turn}", "system": system, "trial": trial}
        | {"text": f"{system} {trial} {n} {turn}"}
        | more
        for n in range(conversations)
        # Backwards, so that no id gives the order.
        for turn in reversed(turns)
        for system in systems
        for trial in trials
    )
    load("answers", rows)


def person(name):
    return Study.objects.get().assessors.get_or_create(name=name)[0]


def take(name, kind="rate", **options):
    return next_task(person(name), kind, **options)


def finish(task):
    value = "left" if task.kind == "compare" else "3"
    names = [d.name for form in KINDS[task.kind].forms(task) for d in form.decisions]
    record_entries(task.assessor, [DeskEntry(task.token, name, value) for name in names])
    return task.job.unit.key


def work(name, kind="rate"):
    return [finish(task) for task in iter(lambda: take(name, kind), None)]


@pytest.fixture(autouse=True)
def seats_add_up():
    yield
    seated = Count("tasks", filter=Q(tasks__seated=True))
    assert not Job.objects.annotate(seated=seated).exclude(taken=F("seated")).exists()


@pytest.mark.parametrize("kind", ["rate", "compare"])
def test_people_who_take_turns_each_get_whole_conversations(kind):
    design("assessors_per_unit = 2\n[pairwise]\nassessors_per_pair = 2")
    add_turns(5)
    done = defaultdict(list)
    for name in ["kim", "lee", "kim", "park"] * 15:
        if task := take(name, kind):
            take(name, kind, besides=[task.token])
            done[name].append(finish(task))
    for keys in done.values():
        assert keys == [key(first, turn) for first in keys[::3] for turn in (1, 2, 3)]
    counts = Counter(turn for keys in done.values() for turn in keys)
    assert (len(counts), set(counts.values())) == (15, {2})


def test_the_overlap_takes_whole_conversations():
    design("overlap = 0.4")
    add_turns(5)
    ensure_plan(Study.objects.get())
    seats = Counter(Job.objects.values_list("conversation", "seats"))
    assert sorted((seats, turns) for (_first, seats), turns in seats.items()) == [
        *[(1, 3)] * 3,
        *[(3, 3)] * 2,
    ]


def test_skipping_a_turn_passes_on_the_rest():
    design("assessors_per_unit = 1")
    add_turns(1)
    finish(take("kim"))
    task = take("kim")
    record_entries(task.assessor, [DeskEntry(task.token, "skip", "")])
    assert (work("kim"), work("lee")) == ([], ["0-2", "0-3"])


def test_a_leavers_turns_wait_and_then_go_on_in_order():
    design("assessors_per_unit = 1")
    add_turns(1)
    finish(take("kim"))
    assert work("lee") == []
    Task.objects.filter(finished=False).update(expires_at=timezone.now() - timedelta(seconds=1))
    assert (work("lee"), work("kim")) == (["0-2", "0-3"], [])


def test_someone_who_is_slow_keeps_the_later_turns():
    design("assessors_per_unit = 1")
    add_turns(1)
    finish(take("kim"))
    Task.objects.filter(finished=False).update(expires_at=timezone.now() - timedelta(seconds=1))
    take("kim")
    assert work("lee") == []


def test_a_turn_that_comes_later_waits_for_whoever_had_the_first():
    design("assessors_per_unit = 1")
    add_turns(2, turns=[1])
    first = {name: finish(take(name)) for name in ("kim", "lee")}
    add_turns(2, turns=[2, 3])
    for name in ("park", "lee", "kim"):
        assert work(name) == [key(first[name], turn) for turn in (2, 3) if name in first]


def test_a_pause_lets_the_conversation_in_hand_be_finished():
    add_turns(2)
    task = take("kim")
    design("paused = true")
    first = finish(task)
    assert work("kim") == [key(first, 2), key(first, 3)]


def test_the_same_two_are_compared_throughout_a_conversation():
    design("[pairwise]\npairs_per_unit = 2")
    add_turns(4, systems="abcd", trials=(1, 2))
    ensure_plan(Study.objects.get())
    met = Counter(
        (pair.unit.key[0], frozenset(a.slot[1:] for a in (pair.answer_a, pair.answer_b)))
        for pair in Pair.objects.all()
    )
    assert (len(met), set(met.values())) == (8, {3})


def test_the_same_words_after_other_replies_are_rated_apart():
    rows = [
        {"unit": unit, "follows": follows, "question": "q", "system": system, "text": text}
        for unit, follows, texts in (("1", "", "xxy"), ("1-2", "1", "zzz"))
        for system, text in zip("abc", texts, strict=True)
    ]
    load("answers", rows)
    work("kim")
    items = {row["system"]: row["item"] for row in export("ratings", unit="1-2")}
    assert items["a"] == items["b"] != items["c"]


def test_a_loaded_rating_is_not_inherited_across_histories():
    add_turns(1, turns=[1])
    add_turns(1, turns=[2], text="Yes.")
    load("ratings", [{"unit": "0-2", "system": "a", "assessor": "kim", "value": 5}])
    ensure_plan(Study.objects.get())
    assert [row["system"] for row in export("ratings")] == ["a"]


def test_steps_and_documents_tell_answers_apart_but_ids_do_not():
    def steps(call, result):
        calls = [{"id": call, "function": {"name": "add", "arguments": "{}"}}]
        tool = {"role": "tool", "tool_call_id": call, "content": result}
        return {"steps": [{"role": "assistant", "tool_calls": calls}, tool]}

    extras = [
        steps("call_1", "2"),
        steps("toolu_1", "2"),
        steps("c", "3"),
        {"documents": ["d"]},
        {},
    ]
    same = {"unit": 1, "question": "q", "text": "2"}
    load("answers", [same | {"system": s} | more for s, more in zip("abcde", extras, strict=True)])
    answers = Answer.objects.order_by("id")
    groups = identical(Study.objects.get(), answers[0].unit_id, answers.values_list("id", "text"))
    assert list(map(len, groups)) == [2, 1, 1, 1]


def test_showing_the_reasoning_parts_answers_that_were_dealt_as_one():
    same = {"unit": 1, "question": "q", "text": "2"}
    load("answers", [same | {"system": s, "thinking": f"{s} thinks"} for s in "ab"])
    assert take("kim").items.count() == 1
    Study.objects.update(show_thinking=True)
    assert [item.answers.count() for item in take("kim").items.all()] == [1, 1]


def test_the_forecast_counts_reading_the_reply_before():
    add_turns(1, turns=[1], systems="a", text="word " * 2000)
    add_turns(1, turns=[2], systems="a")
    assert forecast(Study.objects.get()).shares[0].minutes == 20


def test_a_participant_compares_conversations_up_to_their_share():
    design('[pairwise]\n[crowd]\nopen = true\ntask = "compare"\nper_person = 4')
    add_turns(3)
    joiner = Joiner("p1").finish_all(lambda *texts: "left")
    assert not joiner.items
    done = [row["unit"] for row in export("preferences")]
    assert done == [key(done[0], 1), key(done[0], 2), key(done[0], 3), done[3][0]]


@pytest.mark.parametrize("kind", ["rate", "compare"])
def test_systems_keep_their_places_through_a_conversation(kind):
    design("[pairwise]")
    add_turns(1, turns=[1], systems="abcde")
    add_turns(1, turns=[2, 3], systems="edcba")
    texts, orders = dict(Answer.objects.values_list("id", "text")), set()
    for task in iter(lambda: take("kim", kind), None):
        orders.add(tuple(texts[pk][0] for f in KINDS[kind].forms(task) for pk in f.answers))
        finish(task)
    assert [len(order) for order in orders] == [5 if kind == "rate" else 20]
