"""Django's database sessions, with less to do for every request."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from evaluation.db.prepared import Prepared
from evaluation.db.sqlite_write_queue import BusyError

_live = Prepared(lambda key, now: Session.objects.filter(session_key=key, expire_date__gt=now))


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        if (found := _live.first(self.session_key, timezone.now())) is None:
            self._session_key = None
        return found

    def decode(self, session_data: bytes | str) -> Any:
        return json.loads(_verified(session_data))

    def save(self, must_create: bool = False) -> None:
        """Save it, unless a page that only reads would wait. At worst a message is shown again."""
        with suppress(BusyError):
            super().save(must_create)


@lru_cache(maxsize=1024)
def _verified(session_data: bytes | str) -> str:
    """The JSON that a stored session holds. Its signature need be checked only once."""
    return json.dumps(db.SessionStore.decode(SessionStore(), session_data))
