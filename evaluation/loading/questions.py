"""What a load asks, where a file could mean two things."""

from dataclasses import dataclass, field
from typing import NamedTuple

from evaluation.errors import InputError


class Offer(NamedTuple):
    """An answer that a lead can give with one click."""

    words: str
    #: The load's option that it sets: column, scale or keep_json.
    option: str
    #: As the command takes it, such as assessor=judge.
    value: str = ""
    sample: str = ""


@dataclass(frozen=True)
class Question:
    error: InputError
    offers: list[Offer] = field(default_factory=list)
