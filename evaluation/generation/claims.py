"""A run's short claims on missing answers, so that two runs never pay for the same one."""

import secrets
from dataclasses import asdict
from datetime import datetime, timedelta
from enum import Enum, auto

from django.utils import timezone

from evaluation.generation.missing import Request
from evaluation.generation.replies import Reply
from evaluation.models import Answer, Call

#: A live run renews its claims long before this. A dead run's lapse after it.
LEASE = timedelta(seconds=6)
#: A long load holds the lock, so that a live run can't renew. It gets this long to catch up.
GRACE = timedelta(seconds=2)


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
        if Answer.objects.filter(**request.slot).exists():
            return Outcome.ANSWERED
        call = Call.objects.filter(**request.slot).first() or Call(**request.slot)
        if call.run and not self._is_dead(call):
            return Outcome.HELD_BY_ANOTHER
        call.run, call.expires_at = self._run, _deadline()
        call.save()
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
        Call.objects.filter(**request.slot).delete()
        fields = asdict(reply) | request.answer_fields(
            reply.text, finish_reason=reply.finish_reason
        )
        fields |= {"parameters": request.parameters, "seconds": round(seconds, 3)}
        return Answer.objects.get_or_create(**request.slot, defaults=fields)[1]

    def fail(self, request: Request, cause: str) -> None:
        Call.objects.filter(**request.slot, run=self._run).update(run="", error=cause)


def _deadline() -> datetime:
    return timezone.now() + LEASE
