"""Middleware that refuses an upload that is too large."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from annotate.api.errors import error_body
from annotate.pages import as_id
from evaluation.errors import InputError
from evaluation.tables.limits import check_file_size

_ROOM_FOR_FIELDS = 10_000


def refuse_large_bodies(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Refuse on the declared size. The CSRF check would otherwise read it all first."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            check_file_size(as_id(request.headers.get("Content-Length", "")) - _ROOM_FOR_FIELDS)
        except InputError as error:
            if request.path_info.startswith("/api/"):
                return JsonResponse(error_body("too_large", str(error)), status=413)
            return render(request, "413.html", {"cause": str(error)}, status=413)
        return get_response(request)

    return middleware
