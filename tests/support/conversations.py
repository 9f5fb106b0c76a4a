"""Short ways to build conversations."""

from evaluation.models import Answer
from tests.support.studies import load


def turn_key(name, turn):
    return name if turn == 1 else f"{name}-{turn}"


def turn_rows(names="c", turns=2, **cells):
    """The units c, c-2 and so on, whose questions are c1, c2 and so on."""
    return [
        {"id": turn_key(name, turn), "question": f"{name}{turn}", **cells}
        | ({"follows": turn_key(name, turn - 1)} if turn > 1 else {})
        for name in names
        for turn in range(1, turns + 1)
    ]


def answer_rows(names="c", turns=2, systems="a", **cells):
    return [
        {"unit": turn_key(name, turn), "system": system, "text": f"{system} on {name}{turn}"}
        | cells
        for name in names
        for system in systems
        for turn in range(1, turns + 1)
    ]


def add_conversations(names="c", turns=2, systems="a", **cells):
    load("units", turn_rows(names, turns))
    load("answers", answer_rows(names, turns, systems, **cells))


def said(*texts):
    """Messages in which the user and the assistant take turns."""
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


def stored_texts(system="a", trial=1):
    answers = Answer.objects.filter(system__name=system, trial=trial).order_by("id")
    return dict(answers.values_list("unit__key", "text"))
