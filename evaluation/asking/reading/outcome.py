"""The result of reading a reply: an option, a refusal, or invalid."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Reading:
    # An int is the option's place as shown, from 1.
    outcome: int | Literal["refrained", "invalid"]
    # Invalid only because the rules can't tell: a model or a person may yet read the reply.
    undecided: bool = False


INVALID = Reading("invalid")
UNDECIDED = Reading("invalid", undecided=True)
REFRAINED = Reading("refrained")
