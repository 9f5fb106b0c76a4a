import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.asking.reasoning import Parts, split_reasoning


@pytest.mark.parametrize(
    "reply",
    [
        "<think>\nHm.\n</think>\n\nTea.",
        "\n <THINK>Hm.</THINK>Tea.",
        "Hm.\n</think>\n\nTea.",
        "Hm.</think>Tea.",
        "Hm. </think> Tea.",
        "Hm.\r\n</thought>\r\n\r\nTea.",
        "<thought>Hm.</thought> Tea.",
        "<thinking>Hm.</thinking>\n<output>Tea.</output>",
        "<think>Hm.</think>\n<answer>\nTea.\n</answer>",
        "<think></think><think>Hm.</think>Tea.",
        "<seed:think>Hm.</seed:think>Tea.",
        "[THINK]Hm.[/THINK]Tea.",
        "◁think▷Hm.◁/think▷Tea.",
        "<|begin_of_thought|>Hm.<|end_of_thought|><|begin_of_solution|>Tea.<|end_of_solution|>",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>"
        "Tea.<|return|>",
        "analysisHm.assistantfinalTea.",
    ],
)
def test_reasoning_is_taken_from_the_answer(reply):
    assert split_reasoning(reply) == Parts("Tea.", "Hm.")


@pytest.mark.parametrize(
    ("thinking", "answer"),
    [
        ("They ask about `</think>`. Fine.", "It is `</think>`."),
        ("Try\n```py\nx = 1\n```", "    x = 1\n"),
        ("I will say the tag </think> is last.", "Write <think>a</think> first."),
        ("차를 묻는다.", "은행 옆에서 판다."),
        ("so it is tea", '"Tea", I think.'),
    ],
)
@pytest.mark.parametrize("opening", ["", "<think>\n"])
def test_only_the_tag_that_ends_the_reasoning_counts(opening, thinking, answer):
    assert split_reasoning(f"{opening}{thinking}\n</think>\n\n{answer}") == Parts(answer, thinking)


def test_a_stray_fence_hides_no_closing_tag():
    assert split_reasoning("<think>Try ```py\nx</think>Tea.") == Parts("Tea.", "Try ```py\nx")


@pytest.mark.parametrize(
    "answer",
    [
        "  Tea.\n",
        "Split at `</think>` and keep the rest.",
        "```\n<think>\nHm.\n</think>\nTea.\n```",
        "Like this:\n~~~\nHm.\n</think>\n~~~",
        "Like this:\n\n    </think>\n",
        'text.split("</think>")[-1]',
        "The closing tag </think> comes last.",
        "Its reasoning ends with </think>.",
        "Its reasoning ends with </think>",
        "Models write <think>their notes</think> before they answer.",
        "The format is:\n\n<think>\nnotes\n</think>\nanswer",
        "<think> is a tag that some models write.",
        "<think> and </think> mark the reasoning.",
        "</think> closes the reasoning.",
        "추론은 </think> 뒤에서 끝납니다.",
        "<think>와 </think>는 추론을 감쌉니다.",
        "模型用</think>标签结束推理。",
        "<answer>Tea.</answer>",
    ],
)
def test_an_answer_that_speaks_of_the_tags_is_left_alone(answer):
    assert split_reasoning(answer) == Parts(answer, "")


def test_reasoning_that_never_closes_is_no_answer():
    assert split_reasoning("<thought>\nHm, or") == Parts("", "Hm, or", unfinished=True)


def test_earlier_thinking_is_kept_and_not_repeated():
    assert split_reasoning("<think>Two.</think>Tea.", "One.").thinking == "One.\n\nTwo."
    assert split_reasoning("<think>One.</think>Tea.", "One.").thinking == "One."


@given(st.lists(st.sampled_from(["<think>", "</think>", "</thought>", "`", "```", "\n", " ", "w"])))
def test_no_word_is_lost_and_a_second_split_changes_nothing(pieces):
    words = [f"w{n}." if piece == "w" else piece for n, piece in enumerate(pieces)]
    parts = split_reasoning("".join(words))
    assert all(word in parts.thinking + parts.answer for word in words if word[0] == "w")
    assert split_reasoning(parts.answer).answer == parts.answer


@pytest.mark.parametrize(
    "reply",
    [
        "I'll wrap it in ```python fences.\n</think>\n\n```python\nx\n```",
        "No <think> tag is needed.\n</think>\n\n```python\nx\n```",
        "Thinking...\nEasy.\n...done thinking.\n\n```python\nx\n```",
    ],
)
def test_reasoning_that_speaks_of_marks_or_comes_from_a_terminal_is_kept_apart(reply):
    assert split_reasoning(reply).answer == "```python\nx\n```"
