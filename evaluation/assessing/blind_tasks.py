"""An assessor's tasks as the plain values of `blinding`: a task's page, and the list of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from evaluation.assessing.blinding import (
    BlindDecision,
    BlindField,
    BlindItem,
    BlindListing,
    BlindTask,
    Fold,
    answers_of,
    blind_unit,
)
from evaluation.assessing.fields import ItemForm, Remark
from evaluation.assessing.flags import flag_reason
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.transcripts.places import Place, places_of
from evaluation.assessing.transcripts.transcript import Transcript, is_chat
from evaluation.db.prepared import Prepared
from evaluation.models import Answer, Assessor, Flag, Item, Kind, Review, Study, Task, Unit
from evaluation.models.conversations import answers_with_thinking
from evaluation.models.work import Side

_unit = Prepared(lambda pk: Unit.objects.filter(pk=pk))


@Prepared
def _with_followers(study: int, pk: int) -> QuerySet[Unit]:
    """The unit and the turns that follow it, in one query since every page asks."""
    key = Subquery(Unit.objects.filter(pk=pk).values("key"))
    # With a parameter in a partial index's condition, SQLite would plan the query anew each time.
    later = Q(study=study, follows__gt=RawSQL("''", ()), follows=key)
    return Unit.objects.filter(Q(pk=pk) | later)


def blind_task(task: Task, *, whole: bool) -> BlindTask:
    """The page of a stored task. Unless `whole`, it lacks what was done before a reopening."""
    units = {unit.pk: unit for unit in _with_followers(task.job.study_id, task.job.unit_id)}
    forms = KINDS[task.kind].forms(task)
    shown = [form for form in forms if whole or form.item.position >= task.shown_from]
    page = blind_forms(task, units[task.job.unit_id], shown, is_followed=len(units) > 1)
    return replace(page, flag=flag_reason(task), added_later=len(shown) < len(forms))


def blind_forms(
    task: Task,
    unit: Unit,
    forms: list[ItemForm],
    *,
    is_followed: bool = True,
    unsaved: Mapping[str, str] = {},
    in_full: bool = False,
) -> BlindTask:
    """The page of these items. `unsaved` gives values by field name, in place of stored ones.

    If no turn follows the unit, no later reply has to be searched for names.
    """
    kind, assessor, study = KINDS[task.kind], task.assessor, task.assessor.study
    read = answers_with_thinking if study.show_thinking else answers_of
    answers = {a.pk: a for a in read(unit.pk)} if kind.judges_answers else {}
    shown = [[answers[pk] for pk in form.answers] for form in forms]
    chat, transcript = is_chat(unit, study, chain(*shown)), None
    if chat or is_followed:
        showings = sum(len(_sides(task, form)) for form in forms)
        transcript = Transcript(
            unit, study, mask_names=study.mask_names, showings=showings, in_full=in_full
        )
        shown = [list(map(transcript.with_all_names, group)) for group in shown]
    items = []
    for form, group in zip(forms, shown, strict=True):
        decisions = tuple(
            BlindDecision(
                d.name,
                unsaved.get(d.name, d.value),
                d.control(assessor, unit),
                d.rubric_item.text if d.rubric_item else "",
            )
            for d in form.decisions
        )
        attempts = [(d, b.value) for d, b in zip(form.decisions, decisions, strict=True)]
        texts, feedback = kind.blind_texts(group, study), kind.feedback(group, attempts)
        item = BlindItem(
            texts, decisions, BlindField(form.remark.name, form.remark.value), feedback
        )
        if transcript and chat and texts:
            sides = zip(_sides(task, form).items(), texts, strict=True)
            told = (
                transcript.answer([answers[pk] for pk in ids], ref, t) for (ref, ids), t in sides
            )
            item = replace(item, answers=tuple(told))
        items.append(item)
    asked = transcript.unit() if transcript else blind_unit(unit, study)
    page = BlindTask(
        task.token, task.kind, task.finished, task.skipped, asked, tuple(items), is_chat=chat
    )
    return kind.adapt_page(page, unit, study)


def blind_in_full(unit: Unit, study: Study, kind: Kind, answers: list[int]) -> BlindTask:
    """A page of one item with every fold open: identical answers, or a pair from left to right."""
    item = Item(left=Side.A if kind == Kind.COMPARE else "")
    task = Task(kind=kind.value, assessor=Assessor(study=study))
    form = ItemForm(item, answers, [], Remark(item))
    is_followed = _with_followers.count(study.pk, unit.pk) > 1
    return blind_forms(task, unit, [form], is_followed=is_followed, in_full=True)


def _sides(task: Task, form: ItemForm) -> dict[str, list[int]]:
    """The ids of the answers behind each of an item's texts, by the name that the page has for it.

    A preview's items are not stored, so there the name is the ids themselves.
    """
    sides = [[pk] for pk in form.answers] if form.item.left else [form.answers]
    if not task.pk:
        return {"-".join(map(str, ids)): ids for ids in sides}
    return {f"{form.item.token}-{place}": ids for place, ids in enumerate(sides)}


def blind_fold(task: Task, part: str, back: int, ref: str) -> Fold | None:
    """A fold of the task's page with all its entries, or None if the page has none such."""
    [unit], study = _unit(task.job.unit_id), task.assessor.study
    sides = dict(chain(*(_sides(task, form).items() for form in KINDS[task.kind].forms(task))))
    answers = list(Answer.objects.filter(pk__in=sides.get(ref, ())))
    return Transcript(unit, study, mask_names=study.mask_names).whole(part, back, answers, ref)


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
    listed = list(rows.select_related("job__unit").order_by("-id"))
    places = defaultdict(lambda: Place(0, ""), places_of(task.job.unit for task in listed))
    hide = _hiders([task.job.unit for task in listed])
    return [
        BlindListing(
            token=task.token,
            done_label=str(KINDS[task.kind].done_label),
            opening=hide[task.job.unit_id](_listed_unit(task, task.reviewed).opening),
            turn=places[task.job.unit_id].turn,
            start=hide[task.job.unit_id](places[task.job.unit_id].start),
            finished=task.finished,
            skipped=task.skipped,
            flagged=task.flagged,
            commented=task.commented,
        )
        for task in listed
    ]


def _hiders(units: list[Unit]) -> dict[int, Callable[[str], str]]:
    """By id, what masks each unit's own words as its page does."""
    hiders: dict[int, Callable[[str], str]] = defaultdict(lambda: str)
    if later := [unit for unit in units if unit.history or unit.follows]:
        study = later[0].study
        if Answer.objects.filter(unit__study=study, own_names__0__isnull=False).exists():
            hiders |= {u.pk: Transcript(u, study, mask_names=study.mask_names).hide for u in later}
    return hiders


def _listed_unit(task: Task, reviewed: dict[str, Any] | None) -> Unit:
    """The task's unit. A reviewer gets the wording that they decided on, and not a later one."""
    return Unit(**reviewed) if reviewed and task.kind == Kind.REVIEW else task.job.unit
