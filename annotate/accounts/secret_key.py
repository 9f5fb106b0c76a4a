"""Django's SECRET_KEY. It is in the database, which is all that two machines or a backup share."""

import secrets
import time

from django.db import Error

from annotate.accounts.models import SecretKey
from evaluation.db.sqlite_write_queue import patience

#: A restore replaces the key, and processes that are running must come to agree on it.
_SECONDS_KEPT = 5

_key, _read_at = "", 0.0


def secret_key() -> str:
    global _key, _read_at
    if not _key or time.monotonic() - _read_at > _SECONDS_KEPT:
        try:
            new = {"value": secrets.token_urlsafe(50)}
            with patience(None):
                _key = SecretKey.objects.get_or_create(pk=1, defaults=new)[0].value
            _read_at = time.monotonic()
        except Error:
            # Django takes any error here for a damaged session, and would sign its owner out.
            if not _key:
                raise
    return _key
