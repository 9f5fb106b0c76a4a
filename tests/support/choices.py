"""Multiple-choice units, whose correct option always comes first."""

import re

from tests.support.studies import load

KINDS = ("apt", "literal", "stray", "absurd")


def _options(about):
    return {f"option_{n}": f"The {kind} one of {about}" for n, kind in enumerate(KINDS, 1)}


def add_choice_units(count, first=1):
    shared = {"correct": 1, "option_types": "|".join(KINDS)}
    rows = (
        {"id": n, "question": f"Question {n}?", "category": "pq"[n % 2], **_options(n), **shared}
        for n in range(first, first + count)
    )
    return load("units", rows)


def add_examples():
    shared = {"role": "example", "correct": 1, "rationale": "Because it fits."}
    rows = (
        {
            "id": f"{c}{n}",
            "category": c,
            "question": f"Example of {c}, {n}?",
            **_options(c + str(n)),
        }
        | shared
        for c in "wxyz"
        for n in range(2)
    )
    return load("units", rows)


def place_of(text, prompt):
    """Where the last option that starts with this text stands."""
    return re.findall(rf"^\((\d)\) {re.escape(text)}", prompt, re.MULTILINE)[-1]
