"""API views that list, read, load and download tables."""

from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api import serializers
from annotate.api.base import SPLIT, View
from annotate.api.errors import load_error_body
from annotate.api.pagination import Pagination
from annotate.downloads import attachment
from annotate.exports import TABLE_FORMATS, TABLES, export_file, log_export, read_table
from evaluation.errors import InputError
from evaluation.loading.load import Load
from evaluation.loading.loaders import LOADERS
from evaluation.reports.export import RAW, RESULTS, result_names
from evaluation.reports.raw_tables import raw_names

_TABLE = OpenApiParameter("table", location="path", enum=list(TABLES))
_SYSTEM = OpenApiParameter("system", many=True, description="Narrows the table `prompts`.")


def _known(table: str) -> str:
    if table not in TABLES:
        raise Http404
    return table


@extend_schema(tags=["tables"])
class TableListView(View):
    @extend_schema(summary="List the tables", responses=serializers.TableOut(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        study = self.study()
        unused = {*RESULTS, *RAW} - {*result_names(study), *raw_names(study)}
        tables = [{"name": name, "loads": name in LOADERS} for name in TABLES if name not in unused]
        return self.page(tables, serializers.TableOut)


@extend_schema(tags=["tables"])
class TableRowsView(View):
    parser_classes = [MultiPartParser]
    query = {"GET": ("system", "by", "limit", "offset")}

    @extend_schema(
        operation_id="studies_tables_rows",
        summary="Read a page of a table's rows",
        description="Each page reads the table anew, so download a large one as a file.",
        parameters=[
            _TABLE,
            _SYSTEM,
            SPLIT,
            *(OpenApiParameter(name, int) for name in ("limit", "offset")),
        ],
        responses=serializers.RowsOut,
    )
    def get(self, request: Request, table: str, **_: Any) -> Response:
        study, pages = self.study(), Pagination()
        systems = request.query_params.getlist("system")
        found = read_table(study, _known(table), systems=systems, split=self.split)
        rows = [dict(zip(found.columns, r, strict=True)) for r in pages.cut(found.rows, request)]
        if not pages.offset:
            log_export(study, table, "json", split=self.split, by=self.by)
        response = pages.get_paginated_response(rows)
        response.data["columns"] = found.columns
        return response

    @extend_schema(
        summary="Load a file: all of it, or nothing",
        parameters=[OpenApiParameter("table", location="path", enum=list(LOADERS))],
        request=serializers.LoadIn,
        responses=serializers.SummaryOut,
    )
    def post(self, request: Request, table: str, **_: Any) -> Response:
        study = self.study()
        if _known(table) not in LOADERS:
            raise MethodNotAllowed("POST", f"Only these tables load: {', '.join(LOADERS)}.")
        options = self.read(serializers.LoadIn)
        file, chosen, dry_run = map(options.pop, ("file", "column", "dry_run"))
        load = Load(
            table=table,
            data=file.read(),
            file_name=file.name,
            columns=[choice.partition("=")[::2] for choice in chosen],
            by=self.by,
            **options,
        )
        try:
            load.read(study.slug)
            summary = load.store(study.slug, dry_run=dry_run)
        except InputError as error:
            return Response(load_error_body(error, load.questions(error)), status=400)
        return Response(serializers.SummaryOut(summary).data)


@extend_schema(tags=["tables"])
class TableFileView(View):
    query = {"GET": ("system", "by")}

    @extend_schema(
        operation_id="studies_tables_download",
        summary="Download a whole table",
        parameters=[
            _TABLE,
            _SYSTEM,
            SPLIT,
            OpenApiParameter("ending", location="path", enum=TABLE_FORMATS),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, table: str, ending: str, **_: Any) -> HttpResponseBase:
        study, systems = self.study(), request.query_params.getlist("system")
        if ending not in TABLE_FORMATS:
            raise Http404
        pieces = export_file(
            study, _known(table), ending, systems=systems, split=self.split, by=self.by
        )
        return attachment(pieces, f"{study.slug}-{table}", ending)
