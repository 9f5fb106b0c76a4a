"""A run's short claims on missing answers, so that two runs never pay for the same one."""

import secrets
from dataclasses import asdict
from datetime import datetime, timedelta
from enum import Enum, auto

from django.db.models import Q
from django.utils import timezone

from evaluation.db.prepared import Prepared, insert, update
from evaluation.generation.missing_answers import Request
from evaluation.generation.replies import Reply
from evaluation.models import Answer, Call

#: A live run renews its claims long before this. A dead run's lapse after it.
LEASE = timedelta(seconds=6)
#: A long load holds the lock, so that a live run can't renew. It gets this long to catch up.
GRACE = timedelta(seconds=2)

_answers = Prepared(lambda a, b, c, d: Answer.objects.filter(_in_slot(a, b, c, d)).values("id"))
_calls = Prepared(lambda a, b, c, d: Call.objects.filter(_in_slot(a, b, c, d)))


def _in_slot(unit: int, system: int, setup: int, trial: int) -> Q:
    return Q(unit=unit, system=system, setup=setup, trial=trial)


class Outcome(Enum):
    CLAIMED = auto()
    HELD_BY_ANOTHER = auto()
    ANSWERED = auto()


class Claims:
    """Every method must be called under the study's lock."""

    def __init__(self) -> None:
        self._run = secrets.token_hex(16)
        #: When each lapsed claim was first seen, by its run and deadline.
        self._lapsed: dict[tuple[str, datetime], datetime] = {}

    def take(self, request: Request) -> Outcome:
        call = Call(**request.slot)
        if _answers(*call.slot):
            return Outcome.ANSWERED
        call = _calls.first(*call.slot) or call
        if call.run and not self._is_dead(call):
            return Outcome.HELD_BY_ANOTHER
        call.run, call.expires_at = self._run, _deadline()
        if call.pk:
            update(call, "run", "expires_at")
        else:
            insert(call)
        return Outcome.CLAIMED

    def _is_dead(self, call: Call) -> bool:
        now = timezone.now()
        if call.expires_at > now:
            return False
        return now - self._lapsed.setdefault((call.run, call.expires_at), now) >= GRACE

    def renew(self) -> None:
        Call.objects.filter(run=self._run).update(expires_at=_deadline())

    def store(self, request: Request, reply: Reply, *, seconds: float) -> bool:
        """Store the answer, unless one was loaded in the meantime."""
        fields = asdict(reply) | request.answer_fields(
            reply.text, finish_reason=reply.finish_reason
        )
        fields |= {"parameters": request.parameters, "seconds": round(seconds, 3)}
        answer = Answer(**request.slot, **fields)
        for call in _calls(*answer.slot):
            call.delete()
        if _answers(*answer.slot):
            return False
        insert(answer)
        return True

    def fail(self, request: Request, cause: str) -> None:
        Call.objects.filter(**request.slot, run=self._run).update(run="", error=cause)


def _deadline() -> datetime:
    return timezone.now() + LEASE
