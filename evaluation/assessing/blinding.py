"""All that an assessor may see, as plain values.

The assessor's pages get these objects and never a model, so a template has no way to reach a
system's name, an answer's id or a hidden field. A new field shows only if it is added here.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from evaluation.asking.choices import chosen_text
from evaluation.asking.own_names import mask
from evaluation.assessing import fields
from evaluation.assessing.flags import flag_reason
from evaluation.assessing.items import answers_of
from evaluation.assessing.task_state import Verdicts, criteria_of, read_verdicts
from evaluation.db.prepared import Prepared
from evaluation.models import (
    Answer,
    Assessor,
    Criterion,
    Flag,
    Item,
    Kind,
    Pairwise,
    Participant,
    Review,
    Setup,
    Study,
    Survey,
    Task,
    Unit,
)
from evaluation.models.expected_ratings import expected_values
from evaluation.models.survey import POINTS, point_names
from evaluation.survey.payment import NEUTRAL, is_nonsense_item


@dataclass(frozen=True)
class Scale:
    name: str
    description: str
    #: Each point with its label, which may be empty.
    points: tuple[tuple[int, str], ...]


@dataclass(frozen=True)
class BlindDesk:
    token: str
    assessor: str
    title: str
    language: str
    guidelines: str
    sample: bool
    paused: bool
    #: Whether the work can only be looked at: the study is closed, or the assessor is excluded.
    closed: bool
    excluded: bool
    edition: int
    scales: tuple[Scale, ...]
    #: What a participant does. Empty for someone who was invited.
    crowd_task: str

    @property
    def guide(self) -> str:
        """Names what the guidelines' panel says, so that a page can tell when that has changed."""
        return sha256(repr((self.guidelines, self.scales)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class BlindUnit:
    context: str
    statement: str
    question: str
    options: tuple[str, ...]
    reference: str


@dataclass(frozen=True)
class BlindField:
    name: str
    value: str
    scale: Scale | None = None


@dataclass(frozen=True)
class Feedback:
    """What the lead intends for a practice answer. It exists only after an attempt."""

    #: A criterion's name, the values intended, and whether the attempt is one of them.
    intended: tuple[tuple[str, tuple[int, ...], bool], ...]
    explanation: str


@dataclass(frozen=True)
class BlindItem:
    #: One answer, or the left and the right of a pair.
    texts: tuple[str, ...]
    decisions: tuple[BlindField, ...]
    comment: BlindField
    feedback: Feedback | None


@dataclass(frozen=True)
class BlindTask:
    """A check is a task like any other here: nothing in this tells it from real work."""

    token: str
    kind: str
    finished: bool
    skipped: bool
    #: Why the assessor has flagged the unit. Empty if they haven't.
    flag: str
    #: Whether the assessor had finished the unit before these items were added.
    added_later: bool
    unit: BlindUnit
    pair_question: str
    asks_understanding: bool
    items: tuple[BlindItem, ...]


@dataclass(frozen=True)
class BlindListing:
    """A line in an assessor's list of their own units."""

    token: str
    kind: str
    opening: str
    finished: bool
    skipped: bool
    flagged: bool
    commented: bool


_unit = Prepared(lambda pk: Unit.objects.filter(pk=pk))


def blind_desk(assessor: Assessor) -> BlindDesk:
    study, participant = assessor.study, Participant.of(assessor)
    rates = study.assessors_per_unit and not participant
    return BlindDesk(
        token=assessor.token,
        assessor=assessor.name,
        title=study.title,
        language=study.language,
        guidelines=study.guidelines,
        sample=study.sample,
        paused=study.paused,
        closed=study.closed or bool(assessor.excluded),
        excluded=bool(assessor.excluded),
        edition=study.edition,
        scales=tuple(map(blind_scale, criteria_of(study.pk))) if rates else (),
        crowd_task=participant.task if participant else "",
    )


def blind_scale(criterion: Criterion) -> Scale:
    points = tuple((point, criterion.labels.get(str(point), "")) for point in criterion.points)
    return Scale(criterion.name, criterion.description, points)


def opinion_scale(*, without: int | None = None) -> Scale:
    points = zip(POINTS, point_names(), strict=True)
    return Scale("", "", tuple((point, name) for point, name in points if point != without))


def asks_understanding(study: Study, kind: str) -> bool:
    return kind == Kind.SURVEY and Survey.of(study).ask_understanding


def blind_unit(
    unit: Unit, study: Study, pairwise: Pairwise | None = None, *, kind: str = Kind.RATE
) -> BlindUnit:
    as_choice = bool(pairwise and pairwise.setup and pairwise.setup.format == Setup.Format.CHOICE)
    return BlindUnit(
        context=unit.context,
        statement=unit.statement,
        question=(as_choice and unit.choice_question) or unit.question,
        options=tuple(unit.options) if as_choice else (),
        reference=unit.reference if study.show_reference and kind != Kind.SURVEY else "",
    )


def blind_text(answers: Sequence[Answer], *, mask_names: bool) -> str:
    """The text that identical answers share."""
    names = {
        name for a in answers if a.is_masked(by_default=mask_names) for name in a.own_names or ()
    }
    return mask(_trimmed(answers[0].text), names)


def _trimmed(text: str) -> str:
    """Without the white space around it, a habit by which a system could be recognised.

    The first line keeps an indentation that is part of a layout, as in the body of a function.
    """
    body = text.strip()
    indentation = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    next_is_indented = body.partition("\n")[2].lstrip("\r\n").startswith(("  ", "\t"))
    is_deep = len(indentation.expandtabs(4)) >= 4 and "\n" in body
    return indentation + body if is_deep or (next_is_indented and indentation != " ") else body


def blind_side(answer: Answer, study: Study) -> str:
    """One of a pair. A choice names a place in its own order, so its option is spelled out."""
    text = blind_text([answer], mask_names=study.mask_names)
    chosen = chosen_text(answer, study.language)
    return f"→ {chosen}\n\n{text}" if chosen else text


def blind_task(task: Task, *, whole: bool) -> BlindTask:
    study, [unit] = task.assessor.study, _unit(task.job.unit_id)
    verdicts = read_verdicts(task)
    answers = {} if verdicts.is_survey else {answer.pk: answer for answer in answers_of(unit.pk)}
    shown = [item for item in verdicts.items if whole or item.position >= task.shown_from]
    pairwise = Pairwise.objects.get(study=study) if task.kind == Kind.COMPARE else None
    return BlindTask(
        token=task.token,
        kind=task.kind,
        finished=task.finished,
        skipped=task.skipped,
        flag=flag_reason(task),
        added_later=len(shown) < len(verdicts.items),
        unit=blind_unit(unit, study, pairwise, kind=task.kind),
        pair_question=pairwise.question if pairwise else "",
        asks_understanding=asks_understanding(study, task.kind),
        items=tuple(_item(item, task, unit, verdicts, answers) for item in shown),
    )


def own_tasks(assessor: int) -> QuerySet[Task]:
    """The tasks that the assessor has worked on in the browser, the latest first."""
    shown = Item.objects.filter(task=OuterRef("pk"))
    flags = Flag.objects.filter(unit=OuterRef("job__unit"), assessor=OuterRef("assessor"))
    worked_on = Q(started=True) | Q(skipped=True) | Exists(flags)
    return Task.objects.filter(
        Exists(shown), worked_on, assessor=assessor, job__seats__gt=0
    ).order_by("-id")


def blind_listings(tasks: Iterable[Task]) -> list[BlindListing]:
    rows = (
        Task.objects.filter(id__in=[task.pk for task in tasks])
        .select_related("job__unit")
        .annotate(
            flagged=Exists(
                Flag.objects.filter(unit=OuterRef("job__unit"), assessor=OuterRef("assessor"))
            ),
            commented=Exists(Item.objects.filter(task=OuterRef("pk")).exclude(comment="")),
            reviewed=Subquery(
                Review.objects.filter(
                    unit=OuterRef("job__unit"), assessor=OuterRef("assessor")
                ).values("after")
            ),
        )
    )
    return [
        BlindListing(
            token=task.token,
            kind=task.kind,
            opening=_as_left(task, task.reviewed).opening,
            finished=task.finished,
            skipped=task.skipped,
            flagged=task.flagged,
            commented=task.commented,
        )
        for task in rows.order_by("-id")
    ]


def _as_left(task: Task, reviewed: dict[str, Any] | None) -> Unit:
    """A reviewer's list has the wording that they decided on, and not a later one."""
    return Unit(**reviewed) if reviewed and task.kind == Kind.REVIEW else task.job.unit


def _item(
    item: Item, task: Task, unit: Unit, verdicts: Verdicts, answers: Mapping[int, Answer]
) -> BlindItem:
    mask_names, comment = task.assessor.study.mask_names, fields.remark(item, verdicts)
    if verdicts.is_survey:
        [field] = fields.decisions(item, verdicts)
        # A panel's rule: a nonsense item that may cost someone their pay offers no neutral point.
        is_paid = (participant := Participant.of(task.assessor)) and participant.panel_id
        scale = opinion_scale(without=NEUTRAL if is_paid and is_nonsense_item(unit) else None)
        opinion = BlindField(field.name, field.value(verdicts), scale)
        return BlindItem((), (opinion,), BlindField(comment.name, comment.value(verdicts)), None)
    if item.pair:
        pair = [answers[item.pair.answer_a_id], answers[item.pair.answer_b_id]]
        sides = pair[:: 1 if item.left == "a" else -1]
        texts = tuple(blind_side(answer, task.assessor.study) for answer in sides)
    else:
        sides = [answers[pk] for pk in verdicts.answers[item.pk]]
        texts = (blind_text(sides, mask_names=mask_names),)
    decisions = tuple(
        BlindField(f.name, f.value(verdicts), blind_scale(f.criterion) if f.criterion else None)
        for f in fields.decisions(item, verdicts)
    )
    attempted = task.kind == Kind.PRACTICE and all(decision.value for decision in decisions)
    return BlindItem(
        texts=texts,
        decisions=decisions,
        comment=BlindField(comment.name, comment.value(verdicts)),
        feedback=feedback_on(sides, decisions) if attempted else None,
    )


def feedback_on(answers: Iterable[Answer], decisions: Sequence[BlindField]) -> Feedback:
    answer = max(answers, key=lambda answer: (answer.expected, answer.explanation))
    intended = tuple(
        (field.scale.name, tuple(values), field.value in map(str, values))
        for field in decisions
        if field.scale and (values := expected_values(answer.expected, field.scale.name))
    )
    return Feedback(intended, answer.explanation)
