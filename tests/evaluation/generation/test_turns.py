import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from annotate.readiness import check_readiness
from evaluation.asking.stored_prompts import StoredPrompts
from evaluation.generation.coverage import coverage
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.runner import Runner
from evaluation.models import Activity, Answer, Study
from tests.support.conversations import said, stored_texts, turn_rows
from tests.support.endpoint import completion
from tests.support.generating import error, generate, prepare
from tests.support.studies import PUBLIC_DATA, design, load, needs_public_data

pytestmark = pytest.mark.django_db


def talk(endpoint, rows, extra="", systems="a"):
    design("".join(f'[systems.{s}]\nbase_url = "{endpoint.url}"\n' for s in systems) + extra)
    load("units", rows)
    endpoint.reply = lambda request: completion(f"{request.body['model']} on {request.prompt}")
    return Study.objects.get()


def sent(endpoint):
    return [request.body["messages"] for request in endpoint.requests]


def command(*options):
    output = io.StringIO()
    try:
        call_command("generate", "s", *options, stdout=output, stderr=output)
    except CommandError as failure:
        output.write(str(failure))
    return output.getvalue()


@needs_public_data
def test_mt_bench_runs_through_both_turns_each_system_from_its_own_reply(endpoint):
    path = PUBLIC_DATA / "published-files" / "mt-bench-questions.jsonl"
    lines = path.read_text().splitlines()
    questions = {str(row["question_id"]): row["turns"] for row in map(json.loads, lines)}
    talk(endpoint, path, systems="ab")
    endpoint.reply = lambda request: completion(f"reply {request.number}")
    generate(concurrency=8)

    bodies = {f"reply {request.number}": request.body for request in endpoint.requests}
    assert len(bodies) == Answer.objects.count() == 320
    for system in "ab":
        texts = stored_texts(system)
        for key, (first, second) in questions.items():
            messages = said(first.strip(), texts[key], second.strip())
            assert bodies[texts[f"{key}-2"]] == {"model": system, "messages": messages}


def test_a_turn_goes_on_from_its_own_setup_and_trial_without_the_reasoning(endpoint):
    study = talk(endpoint, turn_rows(turns=3), "[setups.x]\ntrials = 2\n[setups.y]")
    endpoint.reply = lambda request: completion(f"<think>secret</think>r{request.number}")
    generate(concurrency=3)
    for last in Answer.objects.filter(unit__key="c-3"):
        one, two, _three = last.setup.answers.filter(trial=last.trial).order_by("unit")
        assert last.messages == said("c1", one.text, "c2", two.text, "c3")
        assert sent(endpoint)[int(last.text[1:]) - 1] == last.messages
    assert (len(endpoint.requests), check_readiness(study).concerns) == (9, [])


def test_the_setup_and_the_history_make_one_system_message_and_turns_that_alternate(endpoint):
    first, second = turn_rows()
    first["history"] = [{"role": "system", "content": "Own."}, *said("h1", "h2", "h3")]
    second["history"] = [{"role": "system", "content": "It is night."}]
    example = {"id": "e", "question": "eq", "reference": "ea", "role": "example"}
    setup = '[setups.open]\nsystem_prompt = "Setup."\ninstructions = ["Do."]\nshots = 1'
    study = talk(endpoint, [first, second, example], setup)
    endpoint.reply = lambda request: completion("Answer: ea")
    generate(limit=1)
    # An example that comes between the turns doesn't rewrite what was sent.
    load("units", [example | {"id": f"e{n}", "question": f"other {n}"} for n in range(9)])
    generate()

    opening = said("h1", "h2", "h3\n\nDo.\n\neq\n\nAnswer: ea\n\nc1")
    opening.insert(0, {"role": "system", "content": "Setup.\n\nOwn."})
    assert sent(endpoint) == [opening, opening + said("", "Answer: ea", "It is night.\n\nc2")[1:]]
    prompts = StoredPrompts(study.setups.get(), Answer.objects.all())
    assert (prompts.examples, prompts.differ, prompts.wordings) == ({1: 2}, False, {1})


def test_histories_and_replies_are_not_taken_for_other_wordings(endpoint):
    rows = [
        row | ({} if "follows" in row else {"history": said(f"Hi, {row['id']}", "Answer: 4")})
        for row in turn_rows("cd")
    ]
    study = talk(endpoint, rows, "[setups.open]\ntrials = 2", systems="ab")
    endpoint.reply = lambda request: completion(f"Let's think step by step. {request.number}")
    generate()
    prompts = StoredPrompts(study.setups.get(), Answer.objects.all())
    assert (prompts.recorded, prompts.examples, prompts.reasoning) == (16, {0: 16}, {False: 16})
    assert (prompts.differ, prompts.wordings) == (False, {1})


def test_each_turn_of_a_choice_says_how_to_choose_and_needs_options_before_it(endpoint):
    rows = turn_rows("cd", options=["x", "y"], correct="x")
    del rows[2]["options"], rows[2]["correct"]
    setup = '[setups.pick]\nformat = "choice"\nshuffle = false\ninstructions = ["Pick."]'
    study = talk(endpoint, rows, setup)
    endpoint.reply = lambda request: completion("(2)")
    assert coverage(study)[0].missing == 2
    assert "Later turns that are left out with an earlier one: 1." in command()
    asked = [f"Pick.\n\nc{turn}\n\n(1) x\n(2) y" for turn in (1, 2)]
    assert sent(endpoint)[1] == said(asked[0], "(2)", asked[1])
    assert list(Answer.objects.values_list("outcome", flat=True)) == ["2", "2"]


@pytest.mark.parametrize(
    "bad", [error(400, "too long"), completion("", "tool_calls", tool_calls=[{"id": "1"}])]
)
def test_a_failed_turn_leaves_the_later_ones_untried_and_last(endpoint, bad):
    talk(endpoint, turn_rows("cd", 3))
    endpoint.reply = lambda request: bad if request.prompt == "c1" else completion("fine")
    output = command()
    assert "3 answers, 1 failed, 0 truncated, 2 not tried" in output
    assert "2 later turns were not tried, because an earlier turn failed" in output
    assert (len(endpoint.requests), list(stored_texts())) == (4, ["d", "d-2", "d-3"])
    load("units", turn_rows("e"))
    missing = AnswerPurpose(Study.objects.get()).missing
    assert [request.unit.key for request in missing] == ["e", "e-2", "c", "c-2", "c-3"]


def test_limits_and_stops_pay_for_nothing_twice(endpoint):
    study = talk(endpoint, turn_rows("cd", 3)[::-1])
    generate(limit=2)
    assert list(stored_texts()) == ["d", "d-2"]
    run = Runner(AnswerPurpose(study), concurrency=1)
    run.finish(on_progress=lambda settled: settled and run.stop())
    assert (run.tallies["a"].answers, run.tallies["a"].not_tried) == (2, 2)
    generate()
    assert [request.prompt for request in endpoint.requests] == ["d1", "d2", "d3", "c1", "c2", "c3"]


def test_conversations_run_side_by_side(endpoint):
    talk(endpoint, turn_rows("cdef"))
    together = threading.Barrier(4, timeout=20)
    endpoint.reply = lambda request: completion(str(together.wait()))
    assert generate(concurrency=4)["a"].answers == 8


@pytest.mark.django_db(transaction=True)
def test_two_runs_share_the_turns(endpoint):
    talk(endpoint, turn_rows("cdef", 3))
    runs = [Runner(AnswerPurpose(Study.objects.get()), concurrency=2) for _ in range(2)]

    def finish(run):
        with closing(connection):
            run.finish()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(finish, runs))
    assert len(endpoint.requests) == Answer.objects.count() == 12
    assert [(run.settled, run.unfinished) for run in runs] == [(12, 0), (12, 0)]


def test_a_reply_is_set_aside_if_the_one_before_changed_meanwhile(endpoint):
    study = talk(endpoint, turn_rows())
    generate(limit=1)
    run = Runner(AnswerPurpose(study), concurrency=1)
    run.finish(on_progress=lambda settled: Answer.objects.update(text="another"))
    assert (stored_texts(), run.unfinished) == ({"c": "another"}, 1)
    assert study.activities.get(action=Activity.Action.SET_ASIDE).details["notes"] == ["a on c2"]


def test_a_retired_turn_is_asked_only_if_a_later_one_needs_it(endpoint):
    study = talk(endpoint, turn_rows("cd"))
    load("units", [row | {"role": "retired"} for row in turn_rows("cd") if row["id"] != "c-2"])
    assert coverage(study)[0].missing == 2
    output = command("--dry-run")
    assert "2 calls would be made" in output
    assert output.endswith("Unit c-2 then sends all that, the reply, and:\n\n[user]\nc2\n")
    generate()
    assert (sent(endpoint)[1], coverage(study)[0].missing) == (said("c1", "a on c1", "c2"), 0)


def test_a_mended_typo_is_sent_as_mended(endpoint):
    study = talk(endpoint, turn_rows(turns=3))
    generate(limit=2)
    load("units", [{"id": "c", "question": "mended"}], reword=True)
    generate()
    assert sent(endpoint)[2] == said("mended", "a on c1", "c2", "a on c2", "c3")
    assert check_readiness(study).concerns == []


def test_a_conversation_of_200_turns(endpoint):
    talk(endpoint, turn_rows(turns=200))
    assert generate(concurrency=8)["a"].answers == 200
    texts = (text for turn in range(1, 201) for text in (f"c{turn}", f"a on c{turn}"))
    assert sent(endpoint)[-1] == said(*texts)[:-1]


def test_listing_takes_no_query_for_a_turn(endpoint, django_assert_max_num_queries):
    prepare(endpoint)
    load("units", turn_rows([f"c{n}" for n in range(50)], 3))
    study = Study.objects.get()
    with django_assert_max_num_queries(25):
        assert len(AnswerPurpose(study).missing) == 151
