"""API views for studies as a whole, their check, their invitations and the endpoints."""

from typing import Any

from django.db import transaction
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.accounts.access import studies_of, user_or_404
from annotate.accounts.invitations import add_lead, invite, public_link
from annotate.api import serializers
from annotate.api.base import View
from annotate.readiness import check_readiness
from evaluation.generation.coverage import coverage
from evaluation.loading.questions import Confirmations
from evaluation.models import Crowd, Endpoint
from evaluation.models.guards.judge_values import telling_of_dropped
from evaluation.studies.lifecycle import copy_study, create_study, delete_study
from evaluation.studies.outdated_answers import resolve_outdated
from evaluation.studies.progress import study_progress
from evaluation.studies.repair_answers import mend_answers
from evaluation.studies.rubrics import rubric_coverage


@extend_schema(tags=["studies"])
class StudyListView(View):
    @extend_schema(summary="List your studies", responses=serializers.StudyOut(many=True))
    def get(self, request: Request) -> Response:
        return self.page(studies_of(request.user).order_by("id"), serializers.StudyOut)

    @extend_schema(
        summary="Create a study", request=serializers.StudyIn, responses={201: serializers.StudyOut}
    )
    @transaction.atomic
    def post(self, request: Request) -> Response:
        study = create_study(**self.read(serializers.StudyIn), by=self.by)
        add_lead(study, user_or_404(request), by=self.by)
        return Response(serializers.StudyOut(study).data, status=201)


@extend_schema(tags=["studies"])
class StudyDetailView(View):
    query = {"DELETE": ("confirm",)}

    @extend_schema(summary="See where a study stands", responses=serializers.StudyDetailOut)
    def get(self, request: Request, **_: Any) -> Response:
        study = self.study()
        state = dict(serializers.StudyOut(study).data) | {
            "units": study.units.count(),
            "systems": coverage(study),
            "assessors": study.assessors.filter(excluded="").count(),
            "progress": study_progress(study),
            "public_link": next(map(public_link, Crowd.objects.filter(study=study)), None),
        }
        if rubrics := rubric_coverage(study):
            state["rubrics"] = rubrics
        return Response(serializers.StudyDetailOut(state).data)

    @extend_schema(
        summary="Delete a study for good",
        description="One that holds judgments must be closed first.",
        parameters=[OpenApiParameter("confirm", required=True, description="The slug again.")],
        responses={204: None},
    )
    def delete(self, request: Request, **_: Any) -> Response:
        confirmation = request.query_params.get("confirm", "")
        delete_study(self.study(), confirmation=confirmation, by=self.by)
        return Response(status=204)


@extend_schema(tags=["studies"])
class CopyView(View):
    @extend_schema(
        summary="Copy a study, without its people and judgments",
        request=serializers.CopyIn,
        responses={201: serializers.StudyOut},
    )
    @transaction.atomic
    def post(self, request: Request, **_: Any) -> Response:
        copy = copy_study(self.study(), **self.read(serializers.CopyIn), by=self.by)
        add_lead(copy, user_or_404(request), by=self.by)
        return Response(serializers.StudyOut(copy).data, status=201)


@extend_schema(tags=["people"])
class CheckView(View):
    @extend_schema(summary="Check the answers and the workload", responses=serializers.CheckOut)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(serializers.CheckOut(check_readiness(self.study())).data)


@extend_schema(tags=["people"])
class MendView(View):
    @extend_schema(
        summary="Move reasoning out of the answers, and remove replies that were broken off",
        description="An answer that has been judged stays as it is.",
        request=serializers.MendIn,
        responses=serializers.MendedOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        study, decided = self.study(), Confirmations(**self.read(serializers.MendIn), by=self.by)
        mended: dict[str, object] = {}
        with telling_of_dropped(lambda text: mended.update(warning=text), study, by=self.by):
            mended["outdated"] = resolve_outdated(study, decided)
            mended |= vars(mend_answers(study, by=self.by))
        return Response(serializers.MendedOut(mended).data)


@extend_schema(tags=["people"])
class InvitationsView(View):
    @extend_schema(
        summary="Make a private link for each name",
        description="A name that is known keeps its work and its earlier links.",
        request=serializers.InvitationsIn,
        responses={201: serializers.InvitationsOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        links = invite(self.study(), **self.read(serializers.InvitationsIn), by=self.by)
        return Response({"links": links}, status=201)


@extend_schema(tags=["design"])
class EndpointListView(View):
    @extend_schema(
        summary="List the endpoints that a design may name",
        responses=serializers.EndpointOut(many=True),
    )
    def get(self, request: Request) -> Response:
        return self.page(Endpoint.objects.all(), serializers.EndpointOut)
