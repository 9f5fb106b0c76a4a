"""What a provider's finish reason says of a reply: it is whole, truncated or broken off.

A few reasons mean whole and a few mean truncated. Any other means that the reply was broken off,
as by a filter, a fault or a call to a tool.
"""

import re
from functools import lru_cache

from django.db.models import Q


def _one_of(reasons: str) -> str:
    """A pattern that Python and the databases read alike. An SDK writes `FinishReason.STOP`."""
    return rf"^\s*(\w+\.)?({'|'.join(reasons.split())})?\s*$"


_CUT = "length model_length max_length max_tokens max_output_tokens model_context_window_exceeded"
_ENDED = (
    "stop stopped stop_sequence stop_before end end_turn end_token end_of_text eos eos_token "
    "complete completed finished done normal success"
)
#: What tools write where they have no reason to give.
_UNSTATED = "unknown none null nan na n/a"

_WHOLE, _TRUNCATED = _one_of(f"{_ENDED} {_UNSTATED}"), _one_of(_CUT)

# The usual reasons go first, because SQLite calls into Python for each match of a pattern.
WHOLE = Q(finish_reason__in=("", "stop")) | Q(finish_reason__iregex=_WHOLE)
TRUNCATED = ~WHOLE & Q(finish_reason__iregex=_TRUNCATED)


def is_whole(finish_reason: str) -> bool:
    return bool(re.match(_WHOLE, finish_reason, re.IGNORECASE))


def is_truncated(finish_reason: str) -> bool:
    """Whether a limit on tokens cut the reply off."""
    return not is_whole(finish_reason) and bool(re.match(_TRUNCATED, finish_reason, re.IGNORECASE))


@lru_cache
def is_broken_off(finish_reason: str) -> bool:
    """Whether the reply is no answer, whatever text it has."""
    return not (is_whole(finish_reason) or is_truncated(finish_reason))
