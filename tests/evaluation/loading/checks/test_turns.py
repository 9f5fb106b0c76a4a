"""Loads keep every answer with the history that it had."""

import pytest

from annotate.readiness import check_readiness
from evaluation.errors import InputError
from evaluation.generation.pasting import prompt_sheet
from evaluation.models import Answer, Study, Unit
from evaluation.models.guards.unit_wording import wording_digest
from tests.support.conversations import (
    add_conversations,
    answer_rows,
    said,
    stored_texts,
    turn_rows,
)
from tests.support.studies import design, export, load, load_ratings

pytestmark = pytest.mark.django_db

STEPS = [{"role": "tool", "content": "42", "tool_call_id": "1"}]


def rate(unit, system="a"):
    load_ratings([{"unit": unit, "system": system, "assessor": "kim", "value": 3}])


def add_generated(turns=3):
    rows, texts = answer_rows(turns=turns), []
    for turn, row in enumerate(rows, 1):
        row["messages"] = said(*texts, f"c{turn}")
        texts += [f"c{turn}", row["text"]]
    load("units", turn_rows(turns=turns))
    load("answers", rows)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"id": "c-2", "follows": "x"}, 'follows": the study has no unit "x"'),
        ({"id": "c", "follows": "c-3"}, "circle"),
        ({"id": "c", "follows": "c"}, "circle"),
        ({"id": "c", "role": "practice"}, 'role": the turns of a conversation have one role'),
        ({"id": "c-3", "role": "draft"}, "can’t be a draft"),
        ({"id": "c-2", "history": said("q", "r")}, "can’t hold an assistant’s"),
    ],
)
def test_a_unit_that_breaks_a_conversation_is_refused_with_its_place(row, cause):
    load("units", turn_rows(turns=3))
    before, rows = export("units"), {it["id"]: it for it in turn_rows(turns=3)}
    with pytest.raises(InputError, match=cause) as refusal:
        load("units", [rows[row["id"]] | row, *turn_rows("d")])
    assert (" 1" in refusal.value.problems[0].place, export("units")) == (True, before)


def test_a_file_changes_all_turns_at_once_in_any_order():
    load("units", turn_rows(turns=2))
    load("units", turn_rows(turns=3, role="practice")[::-1])
    assert [unit.role for unit in Unit.objects.all()] == ["practice"] * 3


def test_a_new_first_turn_cant_push_the_last_past_the_limit():
    load("units", turn_rows(turns=200))
    with pytest.raises(InputError, match=r"c-200.*at most 200 turns"):
        load("units", "id,question,follows\nnew,q,\nc,c1,new")


def test_a_later_answer_needs_the_one_before_from_the_file_or_the_study():
    load("units", turn_rows(turns=3))
    one, two, three = answer_rows(turns=3)
    with pytest.raises(InputError, match=r' 2: this turn follows unit "c-2", to which the system'):
        load("answers", [one, three])
    load("answers", [two, one])
    with pytest.raises(InputError, match="same setup and trial"):
        load("answers", [three | {"trial": 2}])
    load("answers", [three])
    assert len(stored_texts()) == 3


@pytest.mark.parametrize("failure", [{"text": "$ERROR$"}, {"finish_reason": "content_filter"}])
def test_what_followed_a_failed_call_is_left_out_even_if_another_answer_is_stored(failure):
    load("units", turn_rows(turns=3))
    load("answers", answer_rows(turns=1, text="earlier"))
    rows = answer_rows(turns=3, systems="ab")
    rows[0] |= failure
    summary = load("answers", rows[::-1])
    assert (stored_texts(), len(stored_texts("b"))) == ({"c": "earlier"}, 3)
    assert "left out because an earlier turn’s was: 2" in summary.warnings[-1]


def test_rows_that_give_a_turn_are_matched_by_it():
    load("units", turn_rows(turns=3))
    load("answers", answer_rows(turns=1, systems="ab"))
    load("answers", "unit,turn,system,text\nc,2,a,two\nc,2,b,$ERROR$\nc,3,b,lost")
    assert (stored_texts(), list(stored_texts("b"))) == ({"c": "a on c1", "c-2": "two"}, ["c"])


def test_a_column_for_each_system_leaves_out_only_the_one_that_failed():
    load("units", turn_rows())
    design("[systems.a]\n[systems.b]")
    load("answers", "unit,a,b\nc,$ERROR$,one\nc-2,lost,two")
    assert (stored_texts(), stored_texts("b")) == ({}, {"c": "one", "c-2": "two"})


@pytest.mark.parametrize("change", [{"question": "new"}, {"history": said("q", "r")}])
def test_rewording_a_turn_outdates_the_later_answers(change):
    add_generated()
    row = {"id": "c", "question": "c1"} | change
    with pytest.raises(InputError, match=r"given to the old one \(3\)"):
        load("units", [row])
    load("units", [row], reword=True)
    assert (len(stored_texts()), check_readiness(Study.objects.get()).concerns) == (3, [])
    load("units", [{"id": "c-2", "question": "other"}], drop_answers=True)
    assert list(stored_texts()) == ["c"]


def test_a_plain_unit_keeps_the_digest_that_is_stored():
    assert wording_digest(Unit(question="q"), "open") == "4de2461a2cdaab1d"


def test_answers_are_kept_under_another_turn_only_if_they_can_have_come_after_it():
    add_conversations("cd")
    load("answers", [{"unit": "e", "question": "e1", "system": "a", "text": "x"}])
    with pytest.raises(InputError, match="a history that they didn’t have"):
        load("units", "id,question,follows\nc-2,c2,d", reword=True)
    with pytest.raises(InputError, match="The wording of"):
        load("units", "id,question,follows\ne,e1,d-2")
    load("units", "id,question,follows\ne,e1,d-2", reword=True)
    assert (Unit.objects.get(key="e").follows, len(stored_texts())) == ("d-2", 5)


def test_replacing_a_reply_asks_about_the_later_ones():
    add_generated()
    new = answer_rows(turns=1, text="new")
    with pytest.raises(InputError, match=r"after the old reply \(2, in"):
        load("answers", new, replace=True)
    load("answers", new, replace=True, reword=True)
    assert (len(stored_texts()), check_readiness(Study.objects.get()).concerns) == (3, [])
    summary = load("answers", answer_rows(turns=2, text="newer"), replace=True, drop_answers=True)
    assert (stored_texts(), summary.dropped) == ({"c": "newer", "c-2": "newer"}, 1)


def test_an_export_with_an_edited_reply_is_asked_about_too():
    add_generated()
    rows = export("answers")
    rows[0]["text"] = "edited"
    with pytest.raises(InputError, match="after the old reply"):
        load("answers", rows, replace=True)


def test_a_record_of_another_reply_is_a_concern():
    load("units", turn_rows())
    one, two = answer_rows()
    load("answers", [one, two | {"messages": said("c1", "another reply", "c2")}])
    concerns = check_readiness(Study.objects.get()).concerns
    assert [(concern.kind, concern.count) for concern in concerns] == [("outdated", 1)]


def test_a_conversation_goes_to_the_next_trial_whole():
    add_conversations(turns=2)
    load("units", turn_rows(turns=3))
    load("answers", answer_rows(turns=1, trial=2, text="second"))
    with pytest.raises(InputError, match="only with new answers to the turns before"):
        load("answers", answer_rows(text="lone")[1:], next_trial=True)
    for _again in range(2):
        load("answers", answer_rows(turns=3, text="third")[::-1], next_trial=True)
        assert [len(stored_texts(trial=trial)) for trial in (1, 2, 3, 4)] == [2, 1, 3, 0]


def test_what_was_shown_with_a_judged_turn_is_fixed():
    add_conversations(turns=3, systems="ab")
    rate("c-2")
    for table, row in [
        ("units", {"id": "c", "question": "new"}),
        ("answers", {"unit": "c", "system": "a", "text": "new"}),
        ("answers", {"unit": "c", "system": "a", "text": "a on c1", "steps": STEPS}),
    ]:
        with pytest.raises(InputError, match="a later turn has been judged with it"):
            load(table, [row], reword=True)
    with pytest.raises(InputError, match="the answer has been judged"):
        load("answers", [answer_rows()[1] | {"documents": ["d"]}])
    load("answers", answer_rows(turns=3, systems="b", text="new"))
    load("units", [{"id": "c-3", "question": "new"}], reword=True)
    assert set(stored_texts("b").values()) == {"new"}


def test_steps_and_documents_go_with_their_text_and_are_left_to_the_search_for_names():
    load("units", turn_rows("cd", 1))
    rows = answer_rows("cd", 1)
    load("answers", [rows[0] | {"steps": STEPS, "documents": ["d"]}, rows[1]])
    assert [answer.own_names for answer in Answer.objects.order_by("id")] == [None, []]
    load("answers", [rows[0] | {"text": "new"}])
    load("answers", [rows[1] | {"thinking": "Hm."}])
    assert (
        list(Answer.objects.values_list("steps", "documents", "own_names")) == [([], [], None)] * 2
    )


def test_an_answer_of_only_steps_is_no_silent_empty_one():
    load("units", turn_rows(turns=1))
    summary = load("answers", answer_rows(turns=1, text="", steps=STEPS))
    assert summary.warnings == ["Warning: answers that have steps, and no text after them: 1"]


def sheet():
    table = prompt_sheet(Study.objects.get())
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def filled(rows):
    return [row | {"text": f"on {row['unit']}"} for row in rows]


def test_a_prompt_sheet_is_filled_in_one_go():
    design("[systems.a]\n[setups.open]\ntrials = 2")
    load("units", [*turn_rows(turns=3), {"id": "fork", "question": "f", "follows": "c"}])
    rows = sheet()
    assert [(row["trial"], row["where_to_paste"], row["prompt_to_copy"]) for row in rows[:5]] == [
        (1, "Open a new chat.", "c1"),
        (1, "Continue the chat of unit c.", "c2"),
        (1, "Continue the chat of unit c-2.", "c3"),
        (1, "In the chat of unit c, edit the message after its answer to say this.", "f"),
        (2, "Open a new chat.", "c1"),
    ]
    load("answers", filled(rows)[::-1])
    last = Answer.objects.get(unit__key="c-3", trial=2)
    assert (last.messages, sheet()) == (said("c1", "on c", "c2", "on c-2", "c3"), [])
    assert load("answers", filled(rows)).tallies["answers"].unchanged == 8


def test_a_prompt_sheet_is_filled_in_rounds():
    design("[systems.a]")
    load("units", turn_rows(turns=3))
    first = sheet()
    with pytest.raises(InputError, match="has no answer in the same setup"):
        load("answers", first[:1] + filled(first[1:]))
    load("answers", filled(first[:1]) + first[1:])
    second, whole = sheet(), "[user]\nc1\n\n[assistant]\non c\n\n[user]\nc2"
    assert (second[0]["where_to_paste"], second[0]["prompt_to_copy"]) == ("Open a new chat.", whole)
    with pytest.raises(InputError, match='not the prompt of unit "c-2"'):
        load("answers", filled([second[0] | {"prompt_to_copy": whole.replace("on c", "other")}]))
    load("answers", filled(second))
    assert Answer.objects.get(unit__key="c-3").messages == said(whole, "on c-2", "c3")
    assert check_readiness(Study.objects.get()).concerns == []


def three_replies():
    turns = ({"unit": n, "follows": n - 1 or "", "question": f"q{n}"} for n in (1, 2, 3))
    load("answers", (turn | {"system": "m", "text": "old"} for turn in turns))


def test_a_later_answer_that_a_file_only_repeats_is_asked_about():
    three_replies()
    with pytest.raises(InputError, match="given after the old reply"):
        load("answers", "unit,system,text\n1,m,new\n2,m,old\n3,m,old\n")


def test_a_new_answer_after_a_dropped_one_is_refused():
    three_replies()
    with pytest.raises(InputError, match=r"row 3: .*unit \"2\""):
        load("answers", "unit,system,text\n1,m,new\n3,m,new\n", drop_answers=True)
    assert {row["text"] for row in export("answers")} == {"old"}
