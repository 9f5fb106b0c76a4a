"""API views for the whole report, its plots and the release bundle."""

import json
from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api import serializers
from annotate.api.base import SPLIT, View
from annotate.downloads import attachment
from annotate.exports.reports import (
    REPORT_FORMATS,
    Export,
    export_plots,
    export_report,
    read_report,
)
from evaluation.reports.plots import PLOT_FORMATS
from evaluation.studies.bundles.importing import load_bundle, open_bundle

_FILE = {(200, "*/*"): OpenApiTypes.BINARY}


def _send(made: Export, slug: str, ending: str) -> HttpResponseBase:
    response = attachment([made.data], f"{slug}-{made.name}", ending)
    if made.warnings:
        # As JSON, which escapes all that a header can't hold. A proxy allows only a few kB.
        response["Nunchi-Warnings"] = json.dumps(made.warnings[:5])
    return response


@extend_schema(tags=["tables"])
class ReportView(View):
    query = {"GET": ("by",)}

    @extend_schema(
        operation_id="studies_report_download",
        summary="Download the whole report",
        description="`xlsx` is the workbook of all results, and `zip` the release bundle.",
        parameters=[OpenApiParameter("ending", location="path", enum=REPORT_FORMATS), SPLIT],
        responses=_FILE,
    )
    def get(self, request: Request, ending: str, **_: Any) -> HttpResponseBase:
        study = self.study()
        if ending not in REPORT_FORMATS:
            raise Http404
        return _send(export_report(study, ending, split=self.split, by=self.by), study.slug, ending)


@extend_schema(tags=["tables"])
class PlotListView(View):
    query = {"GET": ("by", "limit", "offset")}

    @extend_schema(
        summary="List the plots", parameters=[SPLIT], responses=serializers.PlotOut(many=True)
    )
    def get(self, request: Request, **_: Any) -> Response:
        plots = read_report(self.study(), self.split).plots()
        rows = [{"name": name, "section": s.title, "title": p.title} for name, s, p in plots]
        return self.page(rows, serializers.PlotOut)


@extend_schema(tags=["tables"])
class PlotView(View):
    query = {"GET": ("by",)}

    @extend_schema(
        operation_id="studies_plots_download",
        summary="Download a plot",
        parameters=[OpenApiParameter("ending", location="path", enum=list(PLOT_FORMATS)), SPLIT],
        responses=_FILE,
    )
    def get(self, request: Request, name: str, ending: str, **_: Any) -> HttpResponseBase:
        study = self.study()
        if ending not in PLOT_FORMATS:
            raise Http404
        if not (drawn := export_plots(study, ending, only=name, split=self.split, by=self.by)):
            raise Http404
        return _send(drawn[0], study.slug, ending)


@extend_schema(tags=["tables"])
class BundleView(View):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Load a release bundle into a study that has no units",
        request=serializers.BundleIn,
        responses=serializers.SummaryOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        study, options = self.study(), self.read(serializers.BundleIn)
        bundle = open_bundle(options["file"].read(), options["file"].name)
        summary = load_bundle(bundle, slug=study.slug, dry_run=options["dry_run"], by=self.by)
        return Response(serializers.SummaryOut(summary).data)
