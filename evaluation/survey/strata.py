"""Attributes and their levels, alone or crossed as in age+gender."""

import re
from collections.abc import Iterable, Mapping

NO_ANSWER = "prefer not to answer"
_NO_ANSWER = re.compile(
    r"(i)?prefer(red)?notto(answer|say)|noanswer|(모름/?)?무응답|(응답|답변)(거부|안함|하지않음|하고싶지않음)|"
)
_SPACED = re.compile(r" ?\+ ?")


def split_attribute(text: str) -> list[str]:
    return [part.strip() for part in text.split("+")] if text.strip() else []


def crossed(parts: Iterable[str]) -> str:
    return "+".join(parts)


def is_no_answer(level: str) -> bool:
    """Whether a level means "prefer not to answer", as an empty cell does."""
    return bool(_NO_ANSWER.fullmatch(re.sub(r"[\s_.]", "", level.lower())))


def level_of(attributes: Mapping[str, str], attribute: str) -> str:
    """A person's level. One who left out a part of a crossed attribute has NO_ANSWER."""
    parts = [" ".join(attributes.get(name, "").split()) for name in split_attribute(attribute)]
    return NO_ANSWER if any(map(is_no_answer, parts)) else _SPACED.sub("+", crossed(parts))


def normalize_level(level: str) -> str:
    """A level in the one form in which it is compared."""
    return NO_ANSWER if is_no_answer(level) else _SPACED.sub("+", " ".join(level.split()))


def same_attribute(a: str, b: str) -> bool:
    return sorted(split_attribute(a)) == sorted(split_attribute(b))
