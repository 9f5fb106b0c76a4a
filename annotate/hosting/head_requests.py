"""Middleware that answers a HEAD request with the headers alone."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

_Handler = Callable[[HttpRequest], HttpResponse | StreamingHttpResponse]


def drop_head_bodies(get_response: _Handler) -> _Handler:
    """Drop the body. Waitress would send it, and a browser would take it for the next reply."""

    def middleware(request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
        response = get_response(request)
        if request.method == "HEAD":
            if isinstance(response, StreamingHttpResponse):
                response.streaming_content = []
            else:
                response.content = b""
        return response

    return middleware
