"""The API's exception handlers, which give every error one shape."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions
from rest_framework.response import Response

from evaluation.errors import InputError
from evaluation.loading.questions import LoadQuestion, Offer
from evaluation.text import printable

_NOT_FOUND = "There is nothing at this address, or it isn't yours."
_FLAG = re.compile(r"(?<!\S)--([a-z-]+)")


def error_body(code: str, message: str, problems: Sequence[object] = ()) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "problems": list(problems)}}


def load_error_body(error: InputError, questions: Sequence[LoadQuestion]) -> dict[str, Any]:
    """A refused load's error, with its remedies in the request's own field names."""
    body = error_body("invalid", str(error), [asdict(problem) for problem in error.problems])
    body["error"]["hint"] = _FLAG.sub(lambda flag: flag[1].replace("-", "_"), error.flag)
    body["error"]["questions"] = [
        asdict(question.error.problems[0])
        | {"offers": [{"words": o.words, "fields": {o.option: _value(o)}} for o in question.offers]}
        for question in questions
    ]
    return body


def _value(offer: Offer) -> object:
    if offer.option in ("column", "scale"):
        return offer.value.split("\t")
    return None if offer.option == "whose" else offer.value or True


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    # Imported here, because that module reads the setting which names this function.
    from rest_framework.views import exception_handler

    if isinstance(error, InputError):
        problems = [asdict(problem) for problem in error.problems]
        return Response(error_body("invalid", str(error), problems), status=400)
    if isinstance(error, RecursionError):
        error = exceptions.ParseError("The request is nested too deeply.")
    elif isinstance(error, SuspiciousOperation):
        error = exceptions.ParseError(str(error))
    if (response := exception_handler(error, context)) is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        problems = list(_field_problems(error.detail, ""))
        message = " ".join(f"{p['column']}: {p['cause']}".removeprefix(": ") for p in problems)
        response.data = error_body("invalid", message, problems)
    elif response.status_code == 404:
        response.data = error_body("not_found", _NOT_FOUND)
    else:
        detail = response.data["detail"]
        response.data = error_body(detail.code, printable(detail))
    return response


def _field_problems(detail: object, path: str) -> Iterator[dict[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            step = "" if name == "non_field_errors" else name
            yield from _field_problems(inner, f"{path}.{step}".strip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _field_problems(inner, path)
    else:
        yield {"place": "", "column": printable(path), "cause": printable(str(detail))}


@csrf_exempt
def not_found(request: HttpRequest) -> HttpResponse:
    message = f"{_NOT_FOUND} An address ends with a slash, unless it names a file."
    return JsonResponse(error_body("not_found", message), status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path_info.startswith("/api/"):
        return defaults.server_error(request)
    return JsonResponse(error_body("server_error", "The server's log says why."), status=500)
