"""The worked examples that go before a unit."""

from collections import defaultdict
from collections.abc import Sequence

from evaluation.chance import draw
from evaluation.models import Setup, Unit


def usable(examples: Sequence[Unit], setup: Setup) -> list[Unit]:
    """Those with an answer to show."""
    return [
        unit for unit in examples if (unit.correct if setup.is_choice else unit.reference.strip())
    ]


def _content(unit: Unit, setup: Setup) -> tuple[object, ...]:
    texts = [" ".join(getattr(unit, field).split()) for field in Unit.PROMPT]
    return (*texts, unit.choice_question, sorted(unit.options)) if setup.is_choice else (*texts,)


def choose_examples(examples: Sequence[Unit], unit: Unit, setup: Setup, *, seed: int) -> list[Unit]:
    """The categories take turns, in an order of the unit's own. Its copy is never among them.

    The choice doesn't depend on the number wanted, so one shot is the first of four.
    """
    by_category = defaultdict(list)
    for example in usable(examples, setup):
        if _content(example, setup) != _content(unit, setup):
            luck = draw(seed, "example", unit.key, example.key)
            by_category[example.category].append((not example.rationale.strip(), luck, example))
    turns = [
        (turn, unexplained, draw(seed, "category", unit.key, category), example)
        for category, found in by_category.items()
        for turn, (unexplained, _, example) in enumerate(sorted(found, key=lambda row: row[:2]))
    ]
    return [row[3] for row in sorted(turns, key=lambda row: row[:3])][: setup.shots]
