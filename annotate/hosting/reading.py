"""Middleware that keeps a page which only reads from waiting for SQLite's write lock.

Such a page may first have to store what its figures rest on, such as the study's plan. It does if
the lock comes free in a moment. Otherwise it shows no figure, and says that the study is being
updated.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from annotate.hosting.error_pages import updating
from evaluation.db.sqlite_write_queue import BusyError, patience, wait_without_limit

#: Enough for other people's saves, and too short for a load.
MOMENT = 0.5
#: Opening one of these signs somebody in or hands out work, so it waits like a form.
WRITING_PAGES = {"link", "join", "desk:resume", "desk:task", "desk:ahead"}


class ReadingMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with patience(MOMENT if request.method in ("GET", "HEAD") else None):
            return self._get_response(request)

    def process_view(self, request: HttpRequest, *_view: object) -> None:
        if request.resolver_match and request.resolver_match.view_name in WRITING_PAGES:
            wait_without_limit()

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, BusyError):
            return None
        response = updating(request)
        # Django would log it as a fault.
        response._has_been_logged = True  # type: ignore[attr-defined]
        return response
