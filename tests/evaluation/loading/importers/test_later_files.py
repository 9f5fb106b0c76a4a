"""A system's file that meets the units of an earlier one."""

import pytest

from evaluation.loading.questions import QuestionError
from tests.evaluation.loading.importers.files import answers, chat, load_lines, said, units

pytestmark = pytest.mark.django_db


def test_a_later_file_branches_where_its_user_does_and_loads_twice():
    for system, second in (("m", "R"), ("n", "S"), ("n", "S"), ("o", "S"), ("m", "R")):
        load_lines("answers", [{"id": 1, "messages": chat("Q", "a", second, "b")}], whose=system)
    assert [key[:4] for key in units("key")] == ["1", "1-2", "1-2~"]
    assert answers("unit__question") == ["Q", "R", "Q", "S", "Q", "S"]


@pytest.mark.parametrize("id", [{"id": 1}, {}])
def test_systems_with_their_own_system_prompts_share_units_without_the_history(id):
    for system in "mn":
        row = id | {"messages": [said("system", f"You are {system}."), *chat("Q", "a", "R", "b")]}
        load_lines("answers", [row], whose=system, columns=[("ignore", "history")])
    assert units("question", "history") == [("Q", []), ("R", [])]
    assert answers("system__name") == ["m", "m", "n", "n"]


UNSHOWN = [("ignore", "system_prompt")]


def prompted(system, prompt, **more):
    messages = [said("system", prompt)] * bool(prompt) + chat("Q", "a", "R", "b")
    return {"model": system, "messages": messages, **more}


@pytest.mark.parametrize("id", [{"id": 1}, {}])
@pytest.mark.parametrize("prompts", [("Rhyme.", "Shout."), ("Rhyme.", ""), ("", "Shout.")])
def test_system_prompts_that_differ_are_asked_about_in_any_order(prompts, id):
    first, second = ([prompted(*it, **id)] for it in zip("mn", prompts, strict=True))
    for stored, rows in (([], first + second), (first, second)):
        if stored:
            load_lines("answers", stored)
        with pytest.raises(QuestionError, match="had different system prompts"):
            load_lines("answers", rows)
    if prompts[0]:
        with pytest.raises(QuestionError, match="that these answers didn’t have"):
            load_lines("answers", second, columns=[("ignore", "history")])
        load_lines("units", second, columns=UNSHOWN, reword=True)
        with pytest.raises(QuestionError, match="had different system prompts"):
            load_lines("answers", first)
    for rows in (second, first):
        load_lines("answers", rows, columns=UNSHOWN)
    assert units("question", "history") == [("Q", []), ("R", [])]
    assert answers("system__name") == ["m", "m", "n", "n"]
    assert [sent[0]["content"] if sent else "" for sent in answers("messages")[::2]] == [*prompts]


@pytest.mark.parametrize(
    "prompt", ["You are Claude, made by Anthropic.", "You’re ChatGPT.", "당신은 클로바X입니다."]
)
def test_a_system_prompt_that_names_a_model_is_never_shown(prompt):
    with pytest.raises(QuestionError, match="names a model"):
        load_lines("answers", [prompted("m", prompt)])
    load_lines("answers", [prompted("m", prompt)], columns=UNSHOWN)
    assert units("history") == [[], []]


def test_system_prompts_that_all_systems_had_are_history():
    prompts = ["You are Aria, an AI assistant.", "Use Google to search."]
    load_lines("answers", [prompted(system, p) for system in ("gemini", "n") for p in prompts])
    assert units("history")[::2] == [[said("system", prompt)] for prompt in prompts]


def test_answers_with_ids_find_the_units_of_questions_without():
    load_lines("units", [{"uid": "u", "prompt": "Q"}])
    load_lines("answers", [{"uid": "u", "ans_id": "x", "model": "m", "messages": chat("Q", "a")}])
    assert units("question") == answers("unit__question") == ["Q"]
