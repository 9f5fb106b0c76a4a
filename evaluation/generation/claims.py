"""A run's short claims on its calls, so that two runs never pay for the same one."""

import secrets
from datetime import datetime, timedelta

from django.utils import timezone

from evaluation.db.prepared import Prepared, insert, update
from evaluation.models import Call, JudgeCall, SourceText

#: A live run renews its claims long before this. A dead run's lapse after it.
LEASE = timedelta(seconds=6)
#: A long load holds the lock, so that a live run can't renew. It gets this long to catch up.
GRACE = timedelta(seconds=2)

#: A row with the fields `run`, `expires_at` and `error`.
ClaimRow = Call | JudgeCall | SourceText


class Claims:
    """One run's claims. Every method must be called under the study's lock."""

    def __init__(self) -> None:
        self._run = secrets.token_hex(16)
        #: For each table in which it has claimed, the query for one of its rows.
        self._held: dict[type[ClaimRow], Prepared[ClaimRow]] = {}
        #: When each lapsed claim was first seen, by its run and deadline.
        self._lapsed: dict[tuple[str, datetime | None], datetime] = {}

    def take(self, row: ClaimRow) -> bool:
        """Claim the row and return True, unless a live run holds it."""
        if row.run and not self._is_dead(row):
            return False
        row.run, row.expires_at = self._run, timezone.now() + LEASE
        if row.pk:
            update(row, "run", "expires_at")
        else:
            insert(row)
        if (model := type(row)) not in self._held:
            self._held[model] = Prepared(lambda pk, run: model.objects.filter(pk=pk, run=run))
        return True

    def _is_dead(self, row: ClaimRow) -> bool:
        now = timezone.now()
        if row.expires_at and row.expires_at > now:
            return False
        return now - self._lapsed.setdefault((row.run, row.expires_at), now) >= GRACE

    def renew(self) -> None:
        for model in self._held:
            model.objects.filter(run=self._run).update(expires_at=timezone.now() + LEASE)

    def release(self, row: ClaimRow, *, error: str = "") -> None:
        """End the claim, unless the row has gone or another run has taken it over."""
        if held := self._held[type(row)].first(row.pk, self._run):
            held.run, held.error = "", error
            update(held, "run", "error")
