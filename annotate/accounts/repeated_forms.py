"""Carrying out a lead's form once, however many times the browser sends it.

A browser shows only the reply to the last click. So a repeat waits for the first request, and gets
the same redirect and the same messages, with any link or token that is shown only once.
"""

import hashlib
import json
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.contrib.messages.storage.cookie import MessageDecoder, MessageEncoder
from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.accounts.access import linked_leads
from annotate.accounts.credentials import digest
from annotate.accounts.models import Submission

_KEPT = timedelta(minutes=10)
_POLLS, _PAUSE = 250, 0.1


def ignore_repeats(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Make a view act once for a repeated form. Only a redirect is given again."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if "csrfmiddlewaretoken" not in request.POST or not (
            request.user.is_authenticated or linked_leads(request).exists()
        ):
            return view(request, **arguments)
        fingerprint = _fingerprint(request)
        for _poll in range(_POLLS):
            submission, is_first = _claim(request, fingerprint)
            if is_first:
                return _carry_out(
                    request, submission, fingerprint, lambda: view(request, **arguments)
                )
            if submission.outcome is not None:
                return _repeat(request, submission, fingerprint)
            time.sleep(_PAUSE)
        busy = _("This was sent twice, and the first is still under way. Look again in a moment.")
        messages.warning(request, busy)
        return HttpResponseRedirect(request.get_full_path())

    return guarded


def _fingerprint(request: HttpRequest) -> str:
    """Hash what was sent. Each page masks the CSRF token anew, so the hash tells pages apart."""
    files = []
    uploads: list[Any] = list(request.FILES.values())
    for file in uploads:
        files.append([file.name, hashlib.file_digest(file.file, "sha256").hexdigest()])
        file.seek(0)
    sent = [request.get_full_path(), list(request.POST.lists()), files]
    return digest(json.dumps([request.session.session_key, *sent]))


def _claim(request: HttpRequest, fingerprint: str) -> tuple[Submission, bool]:
    browser, form = digest(request.session.session_key or ""), digest(fingerprint)
    # This form may undo an earlier one, which can then be meant again.
    earlier = Q(browser=browser, outcome__isnull=False) & ~Q(digest=form)
    Submission.objects.filter(earlier | Q(at__lt=timezone.now() - _KEPT)).delete()
    return Submission.objects.get_or_create(digest=form, defaults={"browser": browser})


def _carry_out(
    request: HttpRequest,
    submission: Submission,
    fingerprint: str,
    act: Callable[[], HttpResponseBase],
) -> HttpResponseBase:
    row, session, outcome = Submission.objects.filter(pk=submission.pk), request.session, None
    try:
        response = act()
        # A reply that signs someone in or out can't be given twice.
        if isinstance(response, HttpResponseRedirect) and not session.modified:
            said = _take_messages(request)
            _add_messages(request, said)
            text = json.dumps([response.url, said], cls=MessageEncoder)
            outcome = _masked(text.encode(), submission, fingerprint)
        return response
    finally:
        if outcome is None:
            row.delete()
        else:
            row.update(outcome=outcome)


def _repeat(request: HttpRequest, submission: Submission, fingerprint: str) -> HttpResponseBase:
    text = _masked(bytes(submission.outcome or b""), submission, fingerprint)
    address, said = json.loads(text, cls=MessageDecoder)
    # The browser may have kept the first reply's cookie, which holds the same.
    _take_messages(request)
    _add_messages(request, said)
    return HttpResponseRedirect(address)


def _take_messages(request: HttpRequest) -> list[Message]:
    """Take the queued messages, with lazy translations made into text."""
    return [
        Message(message.level, str(message.message), message.extra_tags)
        for message in messages.get_messages(request)
    ]


def _add_messages(request: HttpRequest, said: list[Message]) -> None:
    for message in said:
        messages.add_message(request, message.level, message.message, message.extra_tags or "")


def _masked(data: bytes, submission: Submission, fingerprint: str) -> bytes:
    """Mask or unmask an outcome. The key is not stored, so the database shows no link."""
    pad = hashlib.shake_256(f"{fingerprint} {submission.pk}".encode()).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, pad, strict=True))
