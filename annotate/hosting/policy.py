"""Middleware that sets the Content-Security-Policy, and every cookie's path and Secure flag.

django-csp makes its exceptions by view, and this one depends on who is at the desk. It would need a
subclass as long as this, and the cookies would still need their middleware.
"""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

_SOURCES = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_STRICT = f"{_SOURCES}; form-action 'self'"
_ANY_FORM_ACTION = "nunchi.any_form_action"


def allow_external_form_action(request: HttpRequest) -> None:
    """Drop form-action from a participant's page, whose last form may lead to the panel's site.

    Browsers hold every redirect to form-action, and where the panel redirects to is unknown.
    """
    request.META[_ANY_FORM_ACTION] = True


def browser_policy(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policy = _SOURCES if _ANY_FORM_ACTION in request.META else _STRICT
        response["Content-Security-Policy"] = policy
        # Django has no setting for the path of the messages' cookie, which carries new links.
        for cookie in response.cookies.values():
            cookie["path"] = settings.SESSION_COOKIE_PATH
            cookie["secure"] = settings.SESSION_COOKIE_SECURE
        return response

    return middleware
