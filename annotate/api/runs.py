"""API views that plan, start, watch and stop runs of model calls."""

from collections import Counter
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api import serializers
from annotate.api.base import View
from evaluation.generation.background import resume_run, start_run, stop_run
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.reread_choices import read_again, undecided
from evaluation.models import GenerationRun


@extend_schema(tags=["generation"])
class PlanView(View):
    query = {"GET": ("systems", "setups", "limit")}

    @extend_schema(
        summary="Count the calls that a run would make, and see the first",
        parameters=[serializers.PlanIn],
        responses=serializers.PlanOut,
    )
    def get(self, request: Request, **_: Any) -> Response:
        answers = AnswerPurpose(self.study(), **self.read(serializers.PlanIn, request.query_params))
        plan = {
            "calls": len(answers.missing),
            "by_system": Counter(call.system.name for call in answers.missing),
            "first": next(iter(answers.missing), None),
            "notes": answers.notes,
        }
        return Response(serializers.PlanOut(plan).data)


@extend_schema(tags=["generation"])
class RunListView(View):
    @extend_schema(
        summary="List the runs, the latest first", responses=serializers.RunOut(many=True)
    )
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.study().runs.order_by("-id"), serializers.RunOut)

    @extend_schema(
        summary="Start filling in the missing answers",
        description="If the same run is under way already, that one is returned.",
        request=serializers.RunIn,
        responses={202: serializers.RunOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        run = start_run(self.study(), **self.read(serializers.RunIn), by=self.by)
        return Response(serializers.RunOut(run).data, status=202)


@extend_schema(tags=["generation"])
class ReadByRulesView(View):
    @extend_schema(
        summary="Read the choices again by the rules",
        description="What a person or a file decided stays. To decide a reply, load it as an "
        "answer with its `outcome`, and `person` as its `method`.",
        request=serializers.ReadingIn,
        responses=serializers.ReadingOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        study = self.study()
        changed = read_again(study, **self.read(serializers.ReadingIn), by=self.by)
        counts = {"changed": changed, "undecided": undecided(study).count()}
        return Response(serializers.ReadingOut(counts).data)


@extend_schema(tags=["generation"])
class ReadByModelView(View):
    @extend_schema(
        summary="Start a run in which the study's reader reads the undecided replies",
        request=None,
        responses={202: serializers.RunOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        run = start_run(self.study(), "choice_reading", by=self.by)
        return Response(serializers.RunOut(run).data, status=202)


class _RunView(View):
    def run(self) -> GenerationRun:
        return get_object_or_404(self.study().runs, pk=self.kwargs["id"])


@extend_schema(tags=["generation"])
class RunDetailView(_RunView):
    @extend_schema(summary="See a run's progress and failures", responses=serializers.RunOut)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(serializers.RunOut(self.run()).data)


@extend_schema(tags=["generation"])
class StopView(_RunView):
    @extend_schema(summary="Stop a run", request=None, responses=serializers.RunOut)
    def post(self, request: Request, **_: Any) -> Response:
        stop_run(run := self.run())
        return Response(serializers.RunOut(run).data)


@extend_schema(tags=["generation"])
class ResumeView(_RunView):
    @extend_schema(
        summary="Start a new run for what this one left undone",
        request=None,
        responses={202: serializers.RunOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        return Response(serializers.RunOut(resume_run(self.run(), by=self.by)).data, status=202)
