"""A survey: a participant's opinion on one question. Its seats are the crowd's quotas."""

from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from evaluation.assessing.blinding import BlindControl, BlindTask
from evaluation.assessing.crowd import quotas
from evaluation.assessing.fields import Decision, ItemForm, Remark
from evaluation.assessing.kinds.base import TaskKind, items_of
from evaluation.assessing.wording_editions import current_editions
from evaluation.criteria.base import ControlChoice
from evaluation.db.prepared import Prepared
from evaluation.models import (
    Assessor,
    Item,
    Job,
    Kind,
    Opinion,
    Participant,
    Study,
    Survey,
    Task,
    Unit,
    Wording,
)
from evaluation.models.judgments import Judgment
from evaluation.models.survey import POINTS, point_names
from evaluation.survey.payment import NEUTRAL, is_nonsense_item

_opinion = Prepared(lambda who, unit: Opinion.objects.filter(assessor=who, unit=unit))


class OpinionField(Decision[Opinion]):
    wording_kind = Wording.Kind.OPINION

    def control(self, assessor: Assessor, unit: Unit) -> BlindControl:
        points = dict(zip(POINTS, point_names(), strict=True))
        participant = Participant.of(assessor)
        # A panel's rule: a nonsense item that may cost someone their pay offers no neutral point.
        if participant and participant.panel_id and is_nonsense_item(unit):
            del points[NEUTRAL]
        choices = (
            ControlChoice(str(p), name, key=str(p), point=str(p)) for p, name in points.items()
        )
        return BlindControl("buttons", tuple(choices))

    def accepts(self, value: str) -> bool:
        return value in map(str, POINTS)

    def value_of(self, judgment: Opinion) -> str:
        return str(judgment.value)

    def columns(self, task: Task, value: str, place: int) -> dict[str, Any]:
        return {"value": int(value), "understood": self.item.understood}

    def new_judgment(self, task: Task, place: int, **columns: Any) -> Opinion:
        return Opinion(unit_id=task.job.unit_id, **columns)


class UnderstandingField(Remark):
    """How well the question was understood."""

    is_joined = False

    @property
    def value(self) -> str:
        return str(self.item.understood or "")

    def accepts(self, value: str) -> bool:
        return value in map(str, Opinion.UNDERSTANDING)

    def store(self, value: str, judgments: list[Judgment]) -> None:
        self.item.understood = int(value)
        self.item.save(update_fields=["understood"])
        for opinion in judgments:
            opinion.revise(origin=opinion.origin, understood=self.item.understood)


class SurveyKind(TaskKind):
    name = Kind.SURVEY.value
    is_for_team = False

    heading, progress_text = _("Give your opinion"), _("Answered %(done)s of %(total)s")

    def plan(self, study: Study) -> None:
        quotas.plan_survey(study)

    def open_jobs(self, assessor: Assessor, jobs: QuerySet[Job]) -> QuerySet[Job]:
        # Checks are not among them: a participant's allowance says which are due.
        given = Opinion.objects.filter(unit=OuterRef("unit"), assessor=assessor)
        stratum = quotas.stratum_of(assessor.participant)
        return jobs.filter(~Exists(given), stratum=stratum, seats__lt=Job.EVERYONE)

    def prepare_seats(self, participant: Participant) -> None:
        quotas.open_stratum(participant.assessor.study, quotas.stratum_of(participant))
        quotas.screen_leavers(participant.assessor.study)

    def forms(self, task: Task, *, saving: str | None = None) -> list[ItemForm]:
        edition = current_editions(task.job.study_id, OpinionField.wording_kind).get(None, 1)
        opinion = _opinion.first(task.assessor_id, task.job.unit_id)
        return [_form(item, opinion, edition) for item in items_of(task.pk)]

    def adapt_page(self, page: BlindTask, unit: Unit, study: Study) -> BlindTask:
        asks = Survey.of(study).ask_understanding
        return replace(
            page, unit=replace(page.unit, reference="", tags=()), asks_understanding=asks
        )

    def preview_units(self, study: Study) -> QuerySet[Unit]:
        questions = study.units.survey_questions()
        return questions if Survey.objects.filter(study=study).exists() else questions.none()

    def preview_forms(self, unit: Unit) -> list[ItemForm]:
        return [_form(Item(token=str(unit.pk)))]


def _form(item: Item, opinion: Opinion | None = None, edition: int = 1) -> ItemForm:
    return ItemForm(item, [], [OpinionField(item, [opinion], edition)], UnderstandingField(item))
