from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.asking.prompts import PromptBuilder
from evaluation.asking.shuffling import Shuffler, arrange
from evaluation.errors import InputError
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.models import Study, Unit
from tests.support.choices import add_choice_units, add_examples
from tests.support.studies import design, load


def prompt(toml, unit="1", trial=1):
    design(toml)
    study = Study.objects.get()
    return PromptBuilder(study).ask(study.units.get(key=unit), study.setups.last(), trial)


@given(st.integers(1, 40), st.integers(2, 6), st.integers(1, 7), st.integers(0, 99))
def test_the_key_is_spread_as_evenly_as_the_counts_allow(count, size, trials, seed):
    options = [f"option {n}" for n in range(size)]
    units = [Unit(pk=n + 1, key=str(n), options=options, correct=1) for n in range(count)]
    shuffler = Shuffler(units, [], seed)
    places = [
        [shuffler.order(u, setup=1, trial=t + 1, trials=trials).index(1) for t in range(trials)]
        for u in units
    ]
    for found in (*zip(*places, strict=True), [p for own in places for p in own], *places):
        counts = [Counter(found)[place] for place in range(size)]
        assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize(
    "last", ["None of the above", "all of these.", "Neither", "위의 보기 모두 아님", "정답 없음"]
)
def test_an_option_about_the_others_stays_last(last):
    unit = Unit(options=["a", "b", "c", last], correct=1)
    orders = {arrange(unit, key_place=n, luck=(n,), seed=1) for n in range(30)}
    assert ({order[-1] for order in orders}, len(orders)) == ({4}, 6)


def test_options_that_name_others_are_not_shuffled():
    unit = Unit(options=["a", "b", "c", "Both A and B"], correct=1)
    assert arrange(unit, key_place=2, luck=(), seed=1) == (1, 2, 3, 4)


def test_a_zero_shot_prompt_closes_in_the_language_of_the_study(db):
    load("units", [{"id": 1, "question": "왜?", "A": "가", "B": "나", "answer": "A"}])
    toml = '[setups.c]\nformat = "choice"\nreasoning = true\nshuffle = false\n'
    assert prompt(f'language = "ko"\n{toml}instructions = ["고르세요"]').text == (
        "고르세요\n\n왜?\n\n(1) 가\n(2) 나\n\n차근차근 단계별로 생각해 봅시다."
    )
    assert prompt(f'language = "en"\n{toml}').text.endswith("Let's think step by step.")


def test_examples_spread_over_categories_and_reason_only_when_asked(db):
    add_choice_units(4)
    add_examples()
    plain = prompt('[setups.c]\nformat = "choice"\nshots = 4').text
    assert sorted(c for c in "wxyz" if f"Example of {c}" in plain) == list("wxyz")
    assert "Because" not in plain
    assert {line for line in plain.split("\n") if line.startswith("Answer")} == {
        f"Answer: ({n})" for n in range(1, 5)
    }
    for block in plain.split("Example of ")[1:]:
        assert f"{block.partition('Answer: ')[2][:3]} The apt one" in block
    assert prompt("[setups.c]\nreasoning = true").text.count("Because") == 4


def test_an_open_example_shows_its_reference_and_the_unit_never_does(db):
    load("units", [{"id": 1, "question": "Why?", "reference": "SECRET"}])
    twin = {"id": "e0", "question": "Why?", "reference": "SECRET", "role": "example"}
    load("units", [twin, {"id": "e1", "question": "How?", "reference": "So.", "role": "example"}])
    assert prompt("[setups.o]\nshots = 1").text == "How?\n\nAnswer: So.\n\nWhy?"


def test_too_few_examples_stop_a_run(db):
    add_choice_units(2)
    design('[systems.a]\nbase_url = "http://127.0.0.1:9"\n[setups.c]\nformat = "choice"\nshots = 1')
    with pytest.raises(InputError, match="needs 1 examples, and the study has 0"):
        AnswerPurpose(Study.objects.get())


def test_a_template_is_only_text(db):
    load("units", [{"id": 1, "question": "{context} {{7*7}}", "reference": "SECRET"}])
    template = "C: {context}\\n{question.__class__} {% now %} {question}"
    asked = prompt(f'[setups.o]\nsystem_prompt = "Be brief."\ntemplate = "{template}"')
    assert asked.messages == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "{question.__class__} {% now %} {context} {{7*7}}"},
    ]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('template = "{question} {reference}"', r"{reference} is not one of"),
        ('format = "choice"\ntemplate = "{question}"', r"needs {options}"),
        ('shots = 1\ntemplate = "{question}"', r"needs {examples}"),
    ],
)
def test_a_faulty_template_is_refused(db, toml, message):
    with pytest.raises(InputError, match=f"setups.o.template: {message}"):
        design(f"[setups.o]\n{toml}")


def test_doubled_braces_are_sent_single(db):
    load("units", [{"id": 1, "question": "Why?"}])
    assert (
        prompt("[setups.o]\ntemplate = '{question} \\boxed{{answer}}'").text
        == "Why? \\boxed{answer}"
    )


def test_an_example_whose_rationale_names_a_label_keeps_its_order(db):
    add_choice_units(1)
    example = {"id": "e", "question": "E?", "A": "x", "B": "y", "C": "z", "answer": "A"}
    load("units", [example | {"role": "example", "rationale": "따라서 정답은 (1)이다."}])
    toml = '[setups.c]\nformat = "choice"\nshots = 1\nreasoning = true'
    assert {"(1) x\n(2) y\n(3) z" in prompt(toml, trial=n).text for n in range(1, 7)} == {True}


def test_a_copy_of_a_unit_does_not_count_as_its_example(db):
    load("units", "id,question,reference,role\n1,Why?,SECRET,test\ne,why,SECRET,example")
    design('[systems.a]\nbase_url = "http://127.0.0.1:9"\n[setups.o]\nshots = 1')
    with pytest.raises(InputError, match="copies a test unit"):
        AnswerPurpose(Study.objects.get())
