"""API views for drafting units and sending them to review."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api import serializers
from annotate.api.base import View
from annotate.drafting import drafting_status
from evaluation.errors import InputError
from evaluation.generation.background import start_run
from evaluation.generation.purposes.drafts import next_messages, undrafted
from evaluation.models import Drafting
from evaluation.studies.review_submission import release_passed, send_to_review, take_back


@extend_schema(tags=["drafting"])
class DraftingView(View):
    @extend_schema(
        summary="See where drafting and review stand, and the next prompt",
        responses=serializers.DraftingOut,
    )
    def get(self, request: Request, **_: Any) -> Response:
        study = self.study()
        source = undrafted(drafting := Drafting.of(study)).first()
        messages = next_messages(drafting, source) if source else None
        status = vars(drafting_status(study)) | {"messages": messages}
        return Response(serializers.DraftingOut(status).data)


@extend_schema(tags=["drafting"])
class DraftingRunsView(View):
    @extend_schema(
        summary="Start drafting units from the sources",
        description="If such a run is under way already, that one is returned.",
        request=serializers.DraftingRunIn,
        responses={202: serializers.RunOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        run = start_run(self.study(), "drafts", **self.read(serializers.DraftingRunIn), by=self.by)
        return Response(serializers.RunOut(run).data, status=202)


@extend_schema(tags=["drafting"])
class SubmissionsView(View):
    @extend_schema(
        summary="Send units that people wrote to review, take them back, or release passed drafts",
        request=serializers.SubmissionIn,
        responses=serializers.SubmissionOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        study, order = self.study(), self.read(serializers.SubmissionIn)
        if order["take_back"] and order["release"]:
            raise InputError("Give take_back or release, not both.")
        move = take_back if order["take_back"] else send_to_review
        move = release_passed if order["release"] else move
        return Response(
            serializers.SubmissionOut({"moved": move(study, order["units"], by=self.by)}).data
        )
