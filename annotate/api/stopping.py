"""API views for the designs that a study can choose from, and for its verdict."""

from enum import StrEnum, auto
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.base import View
from annotate.api.serializers import ProgressOut
from evaluation.models import Kind, Stopping, Study
from evaluation.reports.stopping.verdict import Standing, StudyVerdict, verdict_of
from evaluation.stats.look_plan import Verdict
from evaluation.studies.hindrances import why_no_look
from evaluation.studies.progress import study_progress


class VerdictState(StrEnum):
    NO_PLAN = auto()
    TOO_FEW_UNITS = auto()
    OPEN = auto()
    STALLED = auto()
    ANSWERED = auto()
    CLOSED_EARLY = auto()


class PairOut(s.Serializer):
    system_a = s.CharField()
    system_b = s.CharField(help_text="The baseline, if there is one.")
    look = s.IntegerField()
    units = s.IntegerField()
    difference = s.FloatField(allow_null=True, help_text="a less b, whichever way is better.")
    ci_low = s.FloatField(allow_null=True)
    ci_high = s.FloatField(allow_null=True)
    verdict = s.ChoiceField([verdict.value for verdict in Verdict])


class VerdictOut(s.Serializer):
    """Without a plan, all but the state and the sentence is null or empty."""

    state = s.ChoiceField(
        [state.value for state in VerdictState],
        help_text="Only `open` changes by waiting. `answered` includes undecided. "
        "`too_few_units` is also a round's state before its new answers are in.",
    )
    sentence = s.CharField()
    reason = s.CharField(help_text="Why waiting won't bring the next look, and what would.")
    caveats = s.ListField(child=s.CharField(), help_text="To be quoted with the verdict.")
    systems = s.DictField(child=s.ChoiceField([standing.value for standing in Standing]))
    pairs = PairOut(many=True, help_text="Each pair's last finding.")
    question = s.ChoiceField(Stopping.Question.values, allow_null=True)
    criterion = s.CharField(allow_null=True, help_text="As `measure` in the result tables.")
    setup = s.CharField(allow_null=True)
    baseline = s.CharField(allow_null=True)
    margin = s.FloatField(allow_null=True)
    rate_everything = s.BooleanField(allow_null=True)
    looks_taken = s.IntegerField(allow_null=True)
    looks_planned = s.IntegerField(allow_null=True)
    next_look_units = s.IntegerField(allow_null=True)
    ratings_used = s.IntegerField(allow_null=True, help_text="Votes, if the question is on them.")
    ratings_of_everything = s.IntegerField(allow_null=True)
    progress = ProgressOut(allow_null=True, help_text="Of the work that answers the question.")


def _state(study: Study, verdict: StudyVerdict, reason: str) -> VerdictState:
    if verdict.is_answered:
        return VerdictState.ANSWERED
    if not verdict.looks_planned:
        return VerdictState.TOO_FEW_UNITS
    if study.closed:
        return VerdictState.CLOSED_EARLY
    return VerdictState.STALLED if reason else VerdictState.OPEN


@extend_schema(tags=["rounds"])
class VerdictView(View):
    query = {}

    @extend_schema(summary="See what the looks say of the study's question", responses=VerdictOut)
    def get(self, request: Request, **_: Any) -> Response:
        study, found = self.study(), dict[str, Any].fromkeys(VerdictOut().fields)
        # This takes the looks that are due.
        progress = {row.kind: row for row in study_progress(study)}
        if verdict := verdict_of(study):
            reason = "" if study.closed else why_no_look(study)
            found = {name: getattr(verdict, name, None) for name in found} | {
                "state": _state(study, verdict, reason),
                "reason": reason,
                "systems": verdict.standings,
                "baseline": verdict.baseline or None,
                "progress": progress.get(Kind.COMPARE if verdict.on_votes else Kind.RATE),
            }
        else:
            sentence = "The study has no plan for stopping, so it has no verdict."
            found |= {"state": VerdictState.NO_PLAN, "sentence": sentence}
            found |= {"reason": "", "caveats": [], "systems": {}, "pairs": []}
        return Response(VerdictOut(found).data)


class _QuestionIn(s.Serializer):
    criterion = s.CharField(default="", allow_blank=True, help_text="`preference` for the votes.")
    setup = s.CharField(default="", allow_blank=True)
    baseline = s.CharField(default="", allow_blank=True)
    margin = s.FloatField(min_value=0, max_value=100, required=False, help_text="Above 0.")


def _sentences() -> s.ListField:
    return s.ListField(child=s.CharField())


class DesignChoiceOut(s.Serializer):
    question = s.ChoiceField(["everything", *Stopping.Question.values])
    title = s.CharField()
    is_current = s.BooleanField()
    overlap = s.FloatField()
    units = s.IntegerField()
    least_hours = s.FloatField()
    typical_hours = s.FloatField(help_text="The whole team's, from the start.")
    most_hours = s.FloatField()
    settings = s.DictField(help_text="PATCH this to `design/` to take the choice.")
    assumptions = _sentences()
    given_up = _sentences()
    warnings = _sentences()


@extend_schema(tags=["design"])
class DesignChoicesView(View):
    query = {"GET": (*_QuestionIn().fields, "limit", "offset")}

    @extend_schema(
        summary="List the questions that the study can ask, each with its hours",
        description="What is not given is as the study's plan has it, or the default.",
        parameters=[_QuestionIn],
        responses=DesignChoiceOut(many=True),
    )
    def get(self, request: Request, **_: Any) -> Response:
        # Imported here, because pandas and SciPy would slow every command's start.
        from evaluation.studies.choosing.choices import design_choices

        study, asked = self.study(), self.read(_QuestionIn, request.query_params.dict())
        return self.page(design_choices(study, **asked), DesignChoiceOut)
