"""A system's file that meets the units of an earlier one."""

import pytest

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


def test_answers_with_ids_find_the_units_of_questions_without():
    load_lines("units", [{"uid": "u", "prompt": "Q"}])
    load_lines("answers", [{"uid": "u", "ans_id": "x", "model": "m", "messages": chat("Q", "a")}])
    assert units("question") == answers("unit__question") == ["Q"]
