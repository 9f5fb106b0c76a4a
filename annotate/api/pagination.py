"""Limit and offset pagination, also over a table that is streamed."""

from collections.abc import Iterable, Iterator
from typing import Any

from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request


class Pagination(LimitOffsetPagination):
    default_limit = 100
    max_limit = 10_000

    def cut(self, rows: Iterable[Any], request: Request) -> list[Any]:
        """A page of rows that can be read only once. The rest are counted, and not kept."""
        self.request, self.count = request, 0
        self.limit, self.offset = self.get_limit(request) or 0, self.get_offset(request)
        wanted = range(self.offset, self.offset + self.limit)

        def page() -> Iterator[Any]:
            for place, row in enumerate(rows):
                self.count = place + 1
                if place in wanted:
                    yield row

        return list(page())
