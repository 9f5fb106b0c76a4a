"""Finding where a text introduces its speaker by a name that may be an ordinary word."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from evaluation.asking.self_reference import AFTER_A_NAME, BEFORE_MY_NAME, BEFORE_YOUR_NAME

#: Stands before an own name that is masked only in introductions, in whichever language.
INTRODUCED = "I am "
_LONGEST_OPENING = 40


def split_introduced(names: Iterable[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names that count anywhere, and those that count only in introductions."""
    every = sorted(names)
    return (
        tuple(name for name in every if not name.startswith(INTRODUCED)),
        tuple(name.removeprefix(INTRODUCED) for name in every if name.startswith(INTRODUCED)),
    )


@lru_cache(maxsize=256)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(f"(?<![a-z0-9가-힣])(?:{spellings})(?x:(?={AFTER_A_NAME}))", re.IGNORECASE)


def introductions(
    text: str, names: tuple[str, ...], *, or_addressed: bool = False
) -> Iterator[re.Match[str]]:
    """The names where they stand as in "I am zeta.", or also as in "You are zeta."."""
    opening = f"{BEFORE_MY_NAME}|{BEFORE_YOUR_NAME}" if or_addressed else BEFORE_MY_NAME
    for name in _pattern(names).finditer(text) if names else ():
        before = re.compile(rf"(?ix)(?:{opening})[\s*_`'\"‘“「]{{0,4}}\Z")
        if before.search(text, max(name.start() - _LONGEST_OPENING, 0), name.start()):
            yield name
