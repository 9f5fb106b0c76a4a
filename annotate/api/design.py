"""API views that read and change a study's design."""

from typing import IO, Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import BaseParser, JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BooleanField, Serializer

from annotate.api import serializers
from annotate.api.base import View
from annotate.downloads import attachment
from evaluation.loading.summary import Summary
from evaluation.studies.design.configure import change_design, configure
from evaluation.studies.design.current_design import design_of, write_study_file
from evaluation.studies.design.setup_grid import add_grid
from evaluation.studies.design.study_file import StudyFile
from evaluation.studies.removing import remove
from evaluation.studies.renaming import rename

_TOML = "application/toml"


class _TomlParser(BaseParser):
    media_type = _TOML

    def parse(self, stream: IO[Any], *_: Any, **__: Any) -> Any:
        return stream.read()


class _AnswersIn(Serializer):
    reword = BooleanField(
        default=False,
        help_text="Reword a question or a prompt that was answered. It means the same.",
    )
    release_drafts = BooleanField(
        default=False, help_text="Let the drafts go live for which fewer rounds are enough."
    )


@extend_schema(tags=["design"])
class DesignView(View):
    parser_classes = [JSONParser, _TomlParser]
    query = View.query | {"PATCH": ("reword", "release_drafts")}

    @extend_schema(summary="Read all that the study file says", responses=StudyFile)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(design_of(self.study()))

    @extend_schema(
        summary="Change the design, or pause or close the study",
        description="What is left out stays as it is. Only an admin may name a new endpoint. "
        '`{"stopping": {"rate_everything": true}}` goes on after a verdict, and before the '
        'first look `{"stopping": null}` removes the plan.',
        request={"application/json": StudyFile, _TOML: OpenApiTypes.STR},
        parameters=[_AnswersIn],
        responses=serializers.SummaryOut,
    )
    def patch(self, request: Request, **_: Any) -> Response:
        study, options = self.study(), self.read(_AnswersIn, request.query_params.dict())
        options |= {"by": self.by, "as_admin": request.user.is_superuser}
        sent: object = request.data
        if isinstance(sent, bytes):
            summary = configure(slug=study.slug, data=sent, file_name="study.toml", **options)
        else:
            summary = change_design(study, sent, **options)
        return Response(serializers.SummaryOut(summary).data)


@extend_schema(tags=["design"])
class DesignFileView(View):
    @extend_schema(summary="Download the study file", responses={(200, _TOML): OpenApiTypes.STR})
    def get(self, request: Request, **_: Any) -> HttpResponseBase:
        study = self.study()
        return attachment([write_study_file(study)], study.slug, "toml")


@extend_schema(tags=["design"])
class GridView(View):
    @extend_schema(
        summary="Add the setups with 0, 1 and 4 examples, with and without reasoning",
        request=serializers.GridIn,
        responses=serializers.SummaryOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        summary = add_grid(self.study(), **self.read(serializers.GridIn), by=self.by)
        return Response(serializers.SummaryOut(summary).data)


@extend_schema(tags=["design"])
class RemovalsView(View):
    @extend_schema(
        summary="Remove a unit, system, setup, criterion or judge, or the plan for stopping",
        description=(
            "Its answers, rubrics and judges' values go with it. "
            "A judgment from the browser prevents it. The kind `trials` removes the unjudged "
            "answers beyond the named setup's number of trials."
        ),
        request=serializers.RemovalIn,
        responses=serializers.SummaryOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        said = remove(self.study(), **self.read(serializers.RemovalIn), by=self.by)
        return Response(serializers.SummaryOut(Summary(notes=[said])).data)


@extend_schema(tags=["design"])
class RenamingsView(View):
    @extend_schema(
        summary="Rename a system or a criterion",
        description="Its answers and judgments stay, and a system goes on asking the same model.",
        request=serializers.RenamingIn,
        responses=serializers.SummaryOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        said = rename(self.study(), **self.read(serializers.RenamingIn), by=self.by)
        return Response(serializers.SummaryOut(Summary(notes=[said])).data)
