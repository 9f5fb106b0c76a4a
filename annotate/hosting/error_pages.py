"""Error pages for requests that the server can't serve, with the cause and what to do."""

import logging
import sys
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.views import defaults

from annotate.api import errors
from annotate.hosting.outages import find_outage

_log = logging.getLogger(__name__)
_UNAVAILABLE = "The database can't be reached, or the server's disk is full. Try again shortly."
_UPDATING = "The study is being updated. Try again shortly."


@cache
def warn_once(message: str) -> None:
    """Log a warning once in each process, since stray requests come by the thousand."""
    _log.warning(message)


def misconfigured(request: HttpRequest, hint: str) -> HttpResponse:
    warn_once(hint)
    if _is_from_script(request):
        return JsonResponse(errors.error_body("misconfigured", hint), status=400)
    # No middleware has run, so there is no language or user yet.
    with translation.override(translation.get_language_from_request(request)):
        context = {"hint": translation.gettext(hint), "address": settings.NUNCHI_URL}
        return HttpResponse(render_to_string("400.html", context), status=400)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django blames the request when its session can't be stored.
    if find_outage(exception):
        return _unavailable(request)
    return defaults.bad_request(request, exception)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    is_foreign = reason.startswith(("Origin checking", "Referer checking"))
    context = {"is_foreign": is_foreign, "address": settings.NUNCHI_URL}
    return render(request, "403_csrf.html", context, status=403)


def server_error(request: HttpRequest) -> HttpResponse:
    return _unavailable(request) if find_outage(sys.exception()) else errors.server_error(request)


def _unavailable(request: HttpRequest) -> HttpResponse:
    headers = {"Retry-After": "5", "Cache-Control": "no-store"}
    if _is_from_script(request):
        body = errors.error_body("unavailable", _UNAVAILABLE)
        return JsonResponse(body, status=503, headers=headers)
    # Without the request, whose user and messages are in the database.
    return HttpResponse(render_to_string("503.html"), status=503, headers=headers)


def updating(request: HttpRequest) -> HttpResponse:
    """The reply of a page whose figures can't be brought up to date just now."""
    headers = {"Retry-After": "2", "Cache-Control": "no-store"}
    if _is_from_script(request):
        return JsonResponse(errors.error_body("updating", _UPDATING), status=503, headers=headers)
    page = render_to_string("updating.html")
    return HttpResponse(page, status=503, headers=headers | {"Refresh": "2"})


def _is_from_script(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") or request.content_type == "application/json"
