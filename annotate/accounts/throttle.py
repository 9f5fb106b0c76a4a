"""Rate limits on signing in, and on joining a crowd.

Passwords are counted by name and not by address, because a classroom or a proxy shares one address.
django-axes can't limit joining, counts a try only once it has failed, and stores the name that was
typed, which may be a password.
"""

import math
from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from annotate.accounts.models import Attempt, User

TRIES = 5
WINDOW = timedelta(minutes=10)


class ThrottledBackend(ModelBackend):
    """Checks every password, the admin's too. Sessions store its path, so it must not move."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **other: Any,
    ) -> User | None:
        if username is None or password is None:
            return None
        _refuse_too_many_tries(username)
        known = User.objects.filter(username__iexact=username).values_list("username", flat=True)
        spelled = next(iter(known)) if len(known) == 1 else username
        if user := super().authenticate(request, spelled, password):
            reset_tries(username)
        return user


def _digest(name: str) -> str:
    return salted_hmac("sign-in", name.upper().casefold(), algorithm="sha256").hexdigest()


def minutes_to_wait(name: str, *, most: int) -> int:
    """Count a try under this name and return 0, unless it has had the most that it may."""
    now = timezone.now()
    Attempt.objects.filter(at__lte=now - WINDOW).delete()
    # Stored before it is counted, so that tries which arrive together see each other.
    attempt = Attempt.objects.create(digest=_digest(name), at=now)
    attempts = Attempt.objects.filter(digest=attempt.digest).order_by("at")
    if attempts.count() <= most:
        return 0
    minutes = math.ceil((attempts[0].at + WINDOW - now).total_seconds() / 60)
    attempt.delete()
    return max(minutes, 1)


def _refuse_too_many_tries(username: str) -> None:
    if minutes := minutes_to_wait(f"user {username}", most=TRIES):
        message = ngettext(
            "There have been too many tries with this name. Wait %s minute, or ask an admin for "
            "a new link.",
            "There have been too many tries with this name. Wait %s minutes, or ask an admin for "
            "a new link.",
            minutes,
        )
        raise ValidationError(message % minutes, code="throttled")


def reset_tries(username: str) -> None:
    Attempt.objects.filter(digest=_digest(f"user {username}")).delete()
