"""Choosing the few-shot examples that go before a unit."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from evaluation.asking.formats import shown_question
from evaluation.models import Setup, Unit
from evaluation.seeded_random import draw

_LABEL = re.compile(
    r"\([1-9A-E]\)|[①-⑨]|[1-9] ?번|(?i:option|choice|answer(?: is)?|보기|답[은:]?) ?[1-9A-E]\b"
)


def usable_examples(examples: Sequence[Unit], setup: Setup) -> list[Unit]:
    """The examples that have an answer to show, and need no earlier messages to make sense."""
    alone = (unit for unit in examples if not (unit.history or unit.follows))
    return [unit for unit in alone if (unit.correct if setup.is_choice else unit.reference.strip())]


def _content(unit: Unit, setup: Setup) -> tuple[object, ...]:
    texts = [unit.context, unit.statement, shown_question(unit, setup)]
    options = sorted(map(_bare, unit.options)) if setup.is_choice else ()
    return (_bare(" ".join(texts)), *options)


def _bare(text: str) -> str:
    return re.sub(r"[\s.,!?'\"“”‘’]", "", text.casefold())


def fewest_usable(examples: Sequence[Unit], tests: Sequence[Unit], setup: Setup) -> int:
    """How many examples the worst-off unit has, once its own copies are left out."""
    contents = Counter(_content(example, setup) for example in usable_examples(examples, setup))
    return contents.total() - max((contents[_content(unit, setup)] for unit in tests), default=0)


def names_a_label(rationale: str) -> bool:
    """Whether a rationale names an option's label, and so holds only in the unit's own order."""
    return bool(_LABEL.search(rationale))


def choose_examples(examples: Sequence[Unit], unit: Unit, setup: Setup, *, seed: int) -> list[Unit]:
    """Pick a unit's examples from each category in turn, and never a copy of the unit.

    The choice doesn't depend on the number wanted, so one shot is the first of four.
    """
    by_category = defaultdict(list)
    for example in usable_examples(examples, setup):
        if _content(example, setup) != _content(unit, setup):
            luck = draw(seed, "example", unit.key, example.key)
            by_category[example.category].append((not example.rationale.strip(), luck, example))
    turns = [
        (turn, unexplained, draw(seed, "category", unit.key, category), example)
        for category, found in by_category.items()
        for turn, (unexplained, _, example) in enumerate(sorted(found, key=lambda row: row[:2]))
    ]
    return [row[3] for row in sorted(turns, key=lambda row: row[:3])][: setup.shots]
