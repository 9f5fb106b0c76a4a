"""API views that plan and start a run of the judges. It is then watched as any other run is."""

from collections import Counter
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api import serializers
from annotate.api.base import View
from evaluation.generation.background import start_run
from evaluation.generation.purposes.judging import JudgingPurpose, first_of_each_kind


class JudgingPlanIn(serializers.PlanIn):
    systems = setups = None  # type: ignore[assignment]
    judges = s.ListField(
        child=s.CharField(), default=list, source="systems", help_text="All by default."
    )


class JudgingRunIn(JudgingPlanIn, serializers.RunIn):
    systems = setups = None  # type: ignore[assignment]


class JudgeCallOut(s.Serializer):
    judge = s.CharField()
    unit = s.CharField()
    is_pair = s.BooleanField()
    messages = s.ListField(child=s.DictField())
    parameters = s.DictField()


class JudgingPlanOut(s.Serializer):
    calls = s.IntegerField(help_text="A reply with no verdict takes up to two more.")
    by_judge = s.DictField(child=s.IntegerField())
    first = JudgeCallOut(many=True, help_text="The first call for an answer, and for a pair.")
    notes = s.ListField(child=s.CharField())


@extend_schema(tags=["judging"])
class JudgingPlanView(View):
    query = {"GET": ("judges", "limit")}

    @extend_schema(
        summary="Count the calls that the judges lack, and see the first",
        parameters=[JudgingPlanIn],
        responses=JudgingPlanOut,
    )
    def get(self, request: Request, **_: Any) -> Response:
        judging = JudgingPurpose(self.study(), **self.read(JudgingPlanIn, request.query_params))
        first = [
            {"judge": judging.model(target)[0], "unit": sent.about.key, "is_pair": target.is_pair}
            | {"messages": sent.messages, "parameters": sent.parameters}
            for target in first_of_each_kind(judging.missing)
            if (sent := judging.preview(target))
        ]
        plan = {
            "calls": len(judging.missing),
            "by_judge": Counter(judging.model(target)[0] for target in judging.missing),
            "first": first,
            "notes": judging.notes,
        }
        return Response(JudgingPlanOut(plan).data)


@extend_schema(tags=["judging"])
class JudgingRunsView(View):
    @extend_schema(
        summary="Start asking the judges for the verdicts that they lack",
        description="If the same run is under way already, that one is returned. Its `systems` "
        "are the judges, and its `answers` the calls that gave their verdicts.",
        request=JudgingRunIn,
        responses={202: serializers.RunOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        run = start_run(self.study(), "judging", **self.read(JudgingRunIn), by=self.by)
        return Response(serializers.RunOut(run).data, status=202)
