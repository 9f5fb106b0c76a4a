"""Issuing API tokens, and finding whose one is."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from annotate.accounts.credentials import digest, new_secret
from annotate.accounts.models import Token, User
from evaluation.db.sqlite_write_queue import BusyError, patience

# So that a scanner for leaked secrets can tell one.
_PREFIX = "nunchi_"
_USE_NOTED_EVERY = timedelta(minutes=10)


def issue_token(user: User, name: str) -> str:
    secret = _PREFIX + new_secret()
    user.tokens.create(digest=digest(secret), name=name)
    return secret


def token_user(secret: str) -> User | None:
    tokens = Token.objects.filter(digest=digest(secret), user__is_active=True)
    if (token := tokens.select_related("user").first()) is None:
        return None
    if token.used_at is None or timezone.now() - token.used_at > _USE_NOTED_EVERY:
        # If somebody is writing, a later request notes it.
        with patience(0), suppress(BusyError):
            tokens.update(used_at=timezone.now())
    return token.user
