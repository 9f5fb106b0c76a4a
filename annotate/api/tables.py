"""API views that list, read, load and download tables."""

from functools import partial
from typing import Any

from django.http import Http404, HttpResponseBase, QueryDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.accounts.access import studies_of
from annotate.api import serializers
from annotate.api.base import SPLIT, View
from annotate.api.errors import load_error_body
from annotate.api.loading import LoadIn, RowsIn, RowsParser
from annotate.api.narrowing import PARAMETERS, PREFIX, narrow, wanted_cells
from annotate.api.pagination import Pagination
from annotate.downloads import attachment
from annotate.exports.log import log_export
from annotate.exports.table_files import TABLE_FORMATS, export_file
from annotate.exports.table_options import TableOptions, main_table_options
from annotate.exports.tables import MAIN_TABLE, PROMPTS, TABLES, read_table, table_names
from evaluation.errors import InputError
from evaluation.loading.load import Load
from evaluation.loading.loaders import LOADERS

_TABLE = OpenApiParameter("table", location="path", enum=list(TABLES))
_SYSTEM = OpenApiParameter(
    "system", many=True, description="In `prompts`, it may name systems that have an endpoint."
)
_OF_MAIN = {
    "intervals": "For `main_table`: `no` leaves them out.",
    "scale": "For `main_table`: `points` gives a scale's own points, and not 0-100.",
    "measure": "For `main_table`: only this criterion, or accuracy.",
    "setup": "For `main_table`: only this setup.",
}
_MAIN = [OpenApiParameter(name, description=words) for name, words in _OF_MAIN.items()]
_COLUMNS = OpenApiParameter(
    "columns",
    {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}},
    style="form",
    explode=True,
    description="Keeps the rows that have, in each column named, one of its values: "
    "`?system=a&system=b&trial=1`. An empty value matches an empty cell. "
    f"A column called {' or '.join(PARAMETERS)} needs `{PREFIX}` before its name.",
)


def _known(table: str) -> str:
    if table not in TABLES:
        raise Http404
    return table


@extend_schema(tags=["tables"])
class TableListView(View):
    @extend_schema(summary="List the tables", responses=serializers.TableOut(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        tables = [{"name": name, "loads": name in LOADERS} for name in table_names(self.study())]
        return self.page(tables, serializers.TableOut)


class _NarrowedView(View):
    def takes(self, method: str, key: str) -> bool:
        return super().takes(method, key) or (method == "GET" and key not in PARAMETERS)

    def wanted(self, table: str) -> tuple[TableOptions, dict[str, list[str]]]:
        """How the table is to be made, and the cells to narrow it to."""
        cells = wanted_cells(self.request.query_params)
        systems = cells.pop("system", []) if table == PROMPTS else []
        among = studies_of(self.request.user)
        asked = {
            key: cells.pop(key)[-1] for key in _OF_MAIN if table == MAIN_TABLE and key in cells
        }
        main = main_table_options(asked)
        return {**main, "systems": systems, "split": self.split, "among": among}, cells


@extend_schema(tags=["tables"])
class TableRowsView(_NarrowedView):
    parser_classes = [MultiPartParser, RowsParser]
    query = {"GET": PARAMETERS}

    @extend_schema(
        operation_id="studies_tables_rows",
        summary="Read a page of a table's rows",
        description="Each page reads the table anew, so download a large one as a file.",
        parameters=[
            _TABLE,
            _SYSTEM,
            _COLUMNS,
            *_MAIN,
            SPLIT,
            *(OpenApiParameter(name, int) for name in ("limit", "offset")),
        ],
        responses=serializers.RowsOut,
    )
    def get(self, request: Request, table: str, **_: Any) -> Response:
        study, pages = self.study(), Pagination()
        options, cells = self.wanted(_known(table))
        found = narrow(read_table(study, table, **options), cells)
        rows = [dict(zip(found.columns, r, strict=True)) for r in pages.cut(found.rows, request)]
        if not pages.offset:
            log_export(study, table, "json", split=self.split, by=self.by)
        response = pages.get_paginated_response(rows)
        response.data["columns"] = found.columns
        return response

    @extend_schema(
        summary="Load a file, or rows as JSON: all of it, or nothing",
        parameters=[OpenApiParameter("table", location="path", enum=list(LOADERS))],
        request={"multipart/form-data": LoadIn, RowsParser.media_type: RowsIn},
        responses=serializers.SummaryOut,
    )
    def post(self, request: Request, table: str, **_: Any) -> Response:
        study = self.study()
        if _known(table) not in LOADERS:
            raise MethodNotAllowed("POST", f"Only these tables load: {', '.join(LOADERS)}.")
        options = self.read(LoadIn if isinstance(request.data, QueryDict) else RowsIn)
        dry_run = options.pop("dry_run")
        load = Load(table=table, by=self.by, **options)
        try:
            load.read(study.slug)
            summary = load.store(study.slug, dry_run=dry_run)
        except InputError as error:
            return Response(load_error_body(error, load.questions(error)), status=400)
        return Response(serializers.SummaryOut(summary).data)


@extend_schema(tags=["tables"])
class TableFileView(_NarrowedView):
    query = {"GET": ("by",)}

    @extend_schema(
        operation_id="studies_tables_download",
        summary="Download a table",
        description="Narrowed, a result is plain rows in `tex` and `md` too, under pseudonyms.",
        parameters=[
            _TABLE,
            _SYSTEM,
            _COLUMNS,
            *_MAIN,
            SPLIT,
            OpenApiParameter("ending", location="path", enum=TABLE_FORMATS),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, table: str, ending: str, **_: Any) -> HttpResponseBase:
        study, (options, cells) = self.study(), self.wanted(_known(table))
        if ending not in TABLE_FORMATS:
            raise Http404
        narrowing = partial(narrow, wanted=cells) if cells else None
        pieces = export_file(study, table, ending, narrowing, by=self.by, **options)
        return attachment(pieces, f"{study.slug}-{table}", ending)
