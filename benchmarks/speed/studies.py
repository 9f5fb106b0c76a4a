"""Simulated studies in the shape of the pragmatics study: five systems, three trials."""

import csv
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

SYSTEMS, TRIALS, SEATS = [f"system-{n}" for n in range(5)], range(1, 4), 3
PEOPLE = [f"assessor-{n}" for n in range(8)]
UNITS = 120
_SENTENCES = (
    "화자는 상대의 질문에 직접 답하지 않고 자신의 뜻을 돌려 말하고 있다",
    "the speaker means more than the words say and the hearer can work that out from context",
)
_WORDS = " ".join(_SENTENCES).split()


def prose(words: int, *key: object) -> str:
    return " ".join(random.Random(repr(key)).choices(_WORDS, k=words)) + "."


def context(unit: int) -> str:
    return prose(40, unit)


def answers(units: Iterable[int], words: int = 60) -> Iterator[tuple[int, str, int, str]]:
    for unit, system, trial in product(units, SYSTEMS, TRIALS):
        yield unit, system, trial, prose(words, unit, system, trial)


def write(path: Path, header: str, rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header.split())
        writer.writerows(rows)
    return path


def units_file(folder: Path, count: int) -> Path:
    header = "id category context question option_1 option_2 option_3 option_4 correct"
    rows = (
        (n, f"maxim-{n % 4}", context(n), "What is meant?", *(prose(6, n, k) for k in "abcd"), 1)
        for n in range(count)
    )
    return write(folder / "units.csv", header, rows)


def answers_file(folder: Path, count: int, words: int = 60) -> Path:
    return write(folder / "answers.csv", "unit system trial text", answers(range(count), words))


def ratings_file(folder: Path, count: int) -> Path:
    """Three of the eight assessors rate each unit."""
    chance = random.Random(1)

    def rows() -> Iterator[Sequence[object]]:
        for unit, (place, system), trial in product(range(count), enumerate(SYSTEMS), TRIALS):
            level = chance.gauss(2.5 + place / 3, 1)
            for seat in range(SEATS):
                value = min(5, max(1, round(chance.gauss(level, 0.6))))
                yield unit, system, trial, PEOPLE[(unit + seat) % len(PEOPLE)], value

    return write(folder / "ratings.csv", "unit system trial assessor value", rows())


def choices_file(folder: Path, setups: Sequence[str]) -> Path:
    chance = random.Random(2)
    slots = product(range(UNITS), SYSTEMS, setups, TRIALS)
    rows = ((*slot, f"({chance.choice((1, 1, 1, 2, 3, 4))})") for slot in slots)
    return write(folder / "choices.csv", "unit system setup trial text", rows)
