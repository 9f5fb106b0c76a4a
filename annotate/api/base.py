"""The base class of the API's views."""

from collections.abc import Iterable
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotate.accounts.access import studies_of
from evaluation.models import Study
from evaluation.text import repair_text

SPLIT = OpenApiParameter("by", description="A tag to split results by, in place of categories.")


class _AlwaysJson(DefaultContentNegotiation):
    """Always picks JSON, so a client that asks for text/csv gets any error as JSON."""

    def select_renderer(self, request: Request, renderers: Iterable[Any], *_: Any) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class View(GenericAPIView):
    content_negotiation_class = _AlwaysJson

    #: The keys that its address may have after the question mark, by method.
    query: dict[str, tuple[str, ...]] = {"GET": ("limit", "offset")}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        method = str(request.method).replace("HEAD", "GET")
        if unknown := [key for key in request.query_params if not self.takes(method, key)]:
            raise ValidationError(dict.fromkeys(unknown, "Unknown key in the address."))

    def takes(self, method: str, key: str) -> bool:
        return key in self.query.get(method, ())

    @property
    def by(self) -> str:
        return self.request.user.get_username()

    @property
    def split(self) -> str:
        return repair_text(self.request.query_params.get("by", "")).strip()

    def study(self) -> Study:
        return get_object_or_404(
            studies_of(self.request.user), slug=repair_text(self.kwargs["slug"])
        )

    def read(self, serializer: type[Serializer], data: Any = None) -> dict[str, Any]:
        """Validate the request's body, or else `data`."""
        reader = serializer(data=self.request.data if data is None else data)
        reader.is_valid(raise_exception=True)
        return dict(reader.validated_data)

    def page(self, rows: Any, serializer: type[Serializer]) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)
