"""An assessor's tasks as the plain values of `blinding`: a task's page, and the list of them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from evaluation.assessing.blinding import (
    BlindDecision,
    BlindField,
    BlindItem,
    BlindListing,
    BlindTask,
    answers_of,
    blind_unit,
)
from evaluation.assessing.fields import ItemForm
from evaluation.assessing.flags import flag_reason
from evaluation.assessing.kinds import KINDS
from evaluation.db.prepared import Prepared
from evaluation.models import Flag, Item, Kind, Review, Task, Unit

_unit = Prepared(lambda pk: Unit.objects.filter(pk=pk))


def blind_task(task: Task, *, whole: bool) -> BlindTask:
    """The page of a stored task. Unless `whole`, it lacks what was done before a reopening."""
    [unit], forms = _unit(task.job.unit_id), KINDS[task.kind].forms(task)
    shown = [form for form in forms if whole or form.item.position >= task.shown_from]
    page = blind_forms(task, unit, shown)
    return replace(page, flag=flag_reason(task), added_later=len(shown) < len(forms))


def blind_forms(
    task: Task, unit: Unit, forms: list[ItemForm], *, unsaved: Mapping[str, str] = {}
) -> BlindTask:
    """The page of these items. `unsaved` gives values by field name, in place of stored ones."""
    kind, assessor, study = KINDS[task.kind], task.assessor, task.assessor.study
    answers = {a.pk: a for a in answers_of(unit.pk)} if kind.judges_answers else {}
    items = []
    for form in forms:
        shown = [answers[pk] for pk in form.answers]
        decisions = tuple(
            BlindDecision(d.name, unsaved.get(d.name, d.value), d.control(assessor, unit))
            for d in form.decisions
        )
        attempts = [(d.criterion, b.value) for d, b in zip(form.decisions, decisions, strict=True)]
        texts, feedback = kind.blind_texts(shown, study), kind.feedback(shown, attempts)
        remark = BlindField(form.remark.name, form.remark.value)
        items.append(BlindItem(texts, decisions, remark, feedback))
    page = BlindTask(
        task.token, task.kind, task.finished, task.skipped, blind_unit(unit, study), tuple(items)
    )
    return kind.adapt_page(page, unit, study)


def own_tasks(assessor: int) -> QuerySet[Task]:
    """The tasks that the assessor has worked on in the browser, the latest first."""
    shown = Item.objects.filter(task=OuterRef("pk"))
    flags = Flag.objects.filter(unit=OuterRef("job__unit"), assessor=OuterRef("assessor"))
    worked_on = Q(started=True) | Q(skipped=True) | Exists(flags)
    return Task.objects.filter(
        Exists(shown), worked_on, assessor=assessor, job__seats__gt=0
    ).order_by("-id")


def blind_listings(tasks: Iterable[Task]) -> list[BlindListing]:
    own = {"unit": OuterRef("job__unit"), "assessor": OuterRef("assessor")}
    rows = Task.objects.filter(id__in=[task.pk for task in tasks]).annotate(
        flagged=Exists(Flag.objects.filter(**own)),
        commented=Exists(Item.objects.filter(task=OuterRef("pk")).exclude(comment="")),
        reviewed=Subquery(Review.objects.filter(**own).values("after")),
    )
    return [
        BlindListing(
            token=task.token,
            done_label=str(KINDS[task.kind].done_label),
            opening=_listed_unit(task, task.reviewed).opening,
            finished=task.finished,
            skipped=task.skipped,
            flagged=task.flagged,
            commented=task.commented,
        )
        for task in rows.select_related("job__unit").order_by("-id")
    ]


def _listed_unit(task: Task, reviewed: dict[str, Any] | None) -> Unit:
    """The task's unit. A reviewer gets the wording that they decided on, and not a later one."""
    return Unit(**reviewed) if reviewed and task.kind == Kind.REVIEW else task.job.unit
