from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api import shapes
from annotate.api.base import View
from annotate.drafting import drafting_standing
from evaluation.errors import InputError
from evaluation.generation.background import start_drafting
from evaluation.generation.undrafted import next_messages, undrafted
from evaluation.loading.submitting import release_passed, send_to_review, take_back
from evaluation.models import Drafting


@extend_schema(tags=["drafting"])
class Standing(View):
    @extend_schema(
        summary="See where drafting and review stand, and the next prompt",
        responses=shapes.DraftingOut,
    )
    def get(self, request: Request, **_: Any) -> Response:
        study = self.study()
        source = undrafted(drafting := Drafting.of(study)).first()
        messages = next_messages(drafting, source) if source else None
        standing = vars(drafting_standing(study)) | {"messages": messages}
        return Response(shapes.DraftingOut(standing).data)


@extend_schema(tags=["drafting"])
class Runs(View):
    @extend_schema(
        summary="Start drafting units from the sources",
        description="If such a run is under way already, that one is returned.",
        request=shapes.DraftingRunIn,
        responses={202: shapes.RunOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        run = start_drafting(self.study(), **self.read(shapes.DraftingRunIn), by=self.by)
        return Response(shapes.RunOut(run).data, status=202)


@extend_schema(tags=["drafting"])
class Submissions(View):
    @extend_schema(
        summary="Send units that people wrote to review, take them back, or release passed drafts",
        request=shapes.SubmissionIn,
        responses=shapes.SubmissionOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        study, order = self.study(), self.read(shapes.SubmissionIn)
        if order["take_back"] and order["release"]:
            raise InputError("Give take_back or release, not both.")
        move = take_back if order["take_back"] else send_to_review
        move = release_passed if order["release"] else move
        return Response(
            shapes.SubmissionOut({"moved": move(study, order["units"], by=self.by)}).data
        )
