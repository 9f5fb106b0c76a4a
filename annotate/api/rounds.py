"""The API view that lists a study's rounds, and starts the next."""

from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.accounts.access import studies_of, user_or_404
from annotate.accounts.rounds import start_round_with_team
from annotate.api.base import View
from annotate.api.serializers import StudyIn, StudyOut
from evaluation.models import Study
from evaluation.studies.rounds.gaps import answer_gaps
from evaluation.studies.rounds.series import rounds_of
from evaluation.text import NAME_LENGTH


class RoundIn(StudyIn):
    title = s.CharField(
        max_length=NAME_LENGTH,
        allow_blank=True,
        default="",
        help_text="Assessors see it, so name no system in it.",
    )
    keep = s.ListField(
        child=s.CharField(),
        default=list,
        help_text="The systems whose answers are rated again. By default only the baseline.",
    )
    baseline = s.CharField(allow_blank=True, default="", help_text="A new one, which is kept too.")


class RoundOut(StudyOut):
    previous = s.CharField(allow_null=True, help_text="The round it came from, if that is yours.")


class NewRoundOut(RoundOut):
    warnings = s.SerializerMethodField(help_text="Of each kept system that lacks answers.")

    def get_warnings(self, study: Study) -> list[str]:
        return list(answer_gaps(study))


@extend_schema(tags=["rounds"])
class RoundsView(View):
    def _rounds(self, study: Study) -> QuerySet[Study]:
        own = studies_of(self.request.user)
        previous = Subquery(own.filter(pk=OuterRef("previous_round")).values("slug"))
        return rounds_of(study).filter(pk__in=own).annotate(previous=previous).order_by("-id")

    @extend_schema(
        summary="List the study and its other rounds, the newest first",
        description="The table `rounds` has their differences from their baselines.",
        responses=RoundOut(many=True),
    )
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self._rounds(self.study()), RoundOut)

    @extend_schema(
        summary="Start the next round, with the same design, units and team",
        request=RoundIn,
        responses={201: NewRoundOut},
    )
    def post(self, request: Request, **_: Any) -> Response:
        study, order = self.study(), self.read(RoundIn)
        new = start_round_with_team(study, **order, by=self.by, user=user_or_404(request))
        return Response(NewRoundOut(self._rounds(new).get(pk=new.pk)).data, status=201)
