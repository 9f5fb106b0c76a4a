"""Keeps what was judged from changing under its judgments.

The admin and `loaddata` save rows without passing through the loaders, so this hangs on `pre_save`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver
from django.utils.translation import gettext

from evaluation.errors import InputError
from evaluation.models.answers import ATTACHED, Answer
from evaluation.models.conversations import Conversations, later_replies, later_units
from evaluation.models.design import Criterion, Pairwise, Setup, Study, System
from evaluation.models.guards import judge_values
from evaluation.models.guards.active_runs import refuse_while_judging
from evaluation.models.guards.counted_answers import (
    counted_answers,
    is_counted,
    no_other_trial,
    why_counted,
    would_differ,
)
from evaluation.models.guards.criterion_values import check_values, fixed_values
from evaluation.models.guards.stopping_plan import check_plan
from evaluation.models.guards.unit_wording import outdated_by
from evaluation.models.guards.withdrawn_items import (
    changes_shown_tag,
    withdraw_answer,
    withdraw_wording,
)
from evaluation.models.judges import Judge, JudgeCall, JudgePreference, JudgeRating, JudgeVersion
from evaluation.models.judgments import Opinion, Preference, Rating, Settlement
from evaluation.models.rubrics import RubricItem
from evaluation.models.stopping import Stopping
from evaluation.models.units import Unit
from evaluation.models.wordings import Wording
from evaluation.models.work import Assessor, Item, Task
from evaluation.text import gettext_noop, quoted


def judged() -> Q:
    """Select the answers that have a rating or a vote."""
    return Q(
        Exists(Rating.objects.filter(answer=OuterRef("pk")))
        | Exists(Preference.objects.filter(answer_a=OuterRef("pk")))
        | Exists(Preference.objects.filter(answer_b=OuterRef("pk")))
    )


def commented() -> Q:
    """Select the answers on which an assessor has saved a comment."""
    items, answer = Item.objects.exclude(comment=""), OuterRef("pk")
    # One query with all three would go through every item.
    paths = ("answers", "pair__answer_a", "pair__answer_b")
    return reduce(or_, (Q(Exists(items.filter(**{path: answer}))) for path in paths))


def worked_on(study: Study) -> set[int]:
    """The ids of the answers that are judged or commented on, or were shown with one that is.

    Those that a look has counted as identical are among them.
    """
    answers, counted = Answer.objects.filter(unit__study=study), counted_answers(study.pk)
    places = answers.values_list("id", "unit", "system", "setup") if counted else ()
    ids = {row[0] for row in places if row[1:] in counted}
    own = answers.filter(judged() | commented())
    if not (conversations := Conversations.of(study.pk)):
        return ids.union(own.values_list("id", flat=True))
    slot = ("unit__key", "system", "setup", "trial")
    shown = {
        (turn, *rest)
        for key, *rest in own.values_list(*slot)
        for turn in (key, *conversations.earlier(key))
    }
    return ids | {row[0] for row in answers.values_list("id", *slot) if row[1:] in shown}


def removable(study: Study, answers: QuerySet[Answer]) -> QuerySet[Answer]:
    """Those of the answers that no assessor's work depends on."""
    return answers.exclude(
        pk__in=worked_on(study).intersection(answers.values_list("id", flat=True))
    )


def is_remarked_on(row: Unit | Answer) -> bool:
    """Whether a comment, a flag or a skip would be deleted with it."""
    if isinstance(row, Answer):
        return Answer.objects.filter(commented(), pk=row.pk).exists()
    remarks = Item.objects.filter(task__job__unit=row).exclude(comment="", understood=None)
    skips = Task.objects.filter(job__unit=row, skipped=True)
    return row.flags.exists() or remarks.exists() or skips.exists()


def judged_units() -> Q:
    """Select the units that have a rating, a vote or an opinion."""
    return Q(
        Exists(Rating.objects.filter(answer__unit=OuterRef("pk")))
        | Exists(Preference.objects.filter(answer_a__unit=OuterRef("pk")))
        | Exists(Opinion.objects.filter(unit=OuterRef("pk")))
    )


def ratings_of(item: RubricItem) -> QuerySet[Rating]:
    answers = Answer.objects.filter(unit=item.unit_id)
    return Rating.objects.filter(answer__in=answers, criterion=item.criterion_id, part=item.key)


def _item_is_rated(item: RubricItem) -> bool:
    settled = Settlement.objects.filter(
        answer__unit=item.unit_id, criterion=item.criterion_id, part=item.key
    )
    return ratings_of(item).exists() or settled.exists()


def check_unrated(item: RubricItem) -> None:
    """Raise ValidationError if deleting the item would leave ratings of nothing."""
    if _item_is_rated(item):
        raise ValidationError(gettext("The item %s has ratings, so it stays.") % quoted(item.key))


def _unit_is_judged(unit: Unit) -> bool:
    """Whether it is judged, or a later turn that was shown with it. A look may have, too."""
    turns = [turn.pk for turn in (unit, *later_units(unit))]
    return Unit.objects.filter(judged_units(), pk__in=turns).exists() or is_counted(unit)


def _answer_is_judged(answer: Answer) -> bool:
    """Whether it is judged, or a later reply that was shown with it. A look may have, too."""
    shown = (Answer.objects.filter(pk=answer.pk), later_replies(answer))
    return any(answers.filter(judged()).exists() for answers in shown) or is_counted(answer)


@dataclass(frozen=True)
class _Rule:
    fields: tuple[str, ...]
    applies: Callable[[Any], bool]
    reason: str
    #: Fields that may still be filled in while they are empty.
    fillable: tuple[str, ...] = ()

    def fields_of(self, stored: models.Model) -> list[str]:
        return [*self.fields, *(name for name in self.fillable if getattr(stored, name))]


_RULES: dict[type[models.Model], _Rule] = {
    Unit: _Rule(
        ("study", "key", *Unit.EARLIER, *Unit.PROMPT, "reference"),
        _unit_is_judged,
        gettext_noop(
            "can't change, because the unit has been judged. Retire it, and add a corrected copy "
            "with an id of its own"
        ),
        fillable=("choice_question", "options", "correct"),
    ),
    Answer: _Rule(
        ("unit", "system", "setup", "trial", "text", *ATTACHED),
        _answer_is_judged,
        gettext_noop(
            "can't change, because the answer has been judged. "
            "Load the new text as another trial or system"
        ),
    ),
    Criterion: _Rule(
        ("study", "name", "type"),
        lambda criterion: criterion.ratings.exists() or criterion.settlements.exists(),
        gettext_noop(
            "can't change, because the criterion has ratings. Add a criterion with another name"
        ),
    ),
    RubricItem: _Rule(
        ("unit", "criterion", "key", "text"),
        _item_is_rated,
        gettext_noop("can't change, because the item has ratings. Add an item with another id"),
    ),
    Setup: _Rule(
        ("study", "format"),
        lambda setup: setup.answers.exists(),
        gettext_noop("can't change, because the setup has answers. Add a setup with another name"),
    ),
}


_IDENTITIES: dict[type[models.Model], tuple[str, ...]] = {
    Study: ("slug",),
    Unit: ("study", "key"),
    Answer: ("unit", "system", "setup", "trial"),
    Rating: ("answer", "assessor", "criterion", "part", "wording", *Rating.VERDICT),
    Preference: ("answer_a", "answer_b", "assessor", "wording", *Preference.VERDICT),
    Opinion: ("unit", "assessor", "wording", *Opinion.VERDICT),
    Wording: ("study", "kind", "criterion", "background", "question", "labels", "guidelines"),
    Pairwise: ("study",),
    Stopping: ("study",),
    JudgeVersion: ("judge", "number", "model", "parameters", "instructions"),
    JudgeCall: ("version", "answer", "second"),
    JudgeRating: ("version", "answer", "criterion", "part", "value", "data"),
    JudgePreference: ("version", "answer_a", "answer_b", "left", "winner"),
    Settlement: ("answer", "criterion", "part", "value", "data"),
    RubricItem: ("unit", "criterion", "key"),
    **dict.fromkeys((System, Setup, Criterion, Assessor, Judge), ("study", "name")),
}


def _differing(row: models.Model, stored: models.Model, fields: Sequence[str]) -> list[str]:
    return [f for f in fields if row.serializable_value(f) != stored.serializable_value(f)]


def _chosen_from(stored: models.Model) -> list[str]:
    """What was shown with a choice that has been judged."""
    if not isinstance(stored, Unit):
        return []
    choices = Answer.objects.filter(unit__in=[stored, *later_units(stored)], setup__format="choice")
    return ["choice_question", "options"] if choices.filter(judged()).exists() else []


def _check_review(unit: Unit, stored: Unit) -> None:
    """Refuse to accept a draft outside review, or to change one that has been reviewed."""
    if stored.role in Unit.UNRELEASED and unit.role not in Unit.UNRELEASED:
        raise ValidationError(
            {"role": gettext("can’t change, because only review accepts a draft")}
        )
    in_review = {stored.role, unit.role} & set(Unit.UNRELEASED)
    fields = (*Unit.CONTENT, "role") if unit.role == Unit.Role.DRAFT else Unit.CONTENT
    changed = _differing(unit, stored, fields)
    if in_review and changed and stored.reviews.exists():
        cause = gettext(
            "can’t change, because the unit has been reviewed. "
            "Give the new version an id of its own"
        )
        raise ValidationError(dict.fromkeys(changed, cause))


def _check_not_asked(criterion: Criterion, stored: Criterion) -> None:
    """Refuse other values to choose from while a judge is being asked for the old ones."""
    names = ("type", "min", "max", "step", "choices", "multiple")
    if changed := _differing(criterion, stored, names):
        try:
            refuse_while_judging(Judge.objects.filter(study=stored.study_id))
        except InputError as error:
            raise ValidationError({changed[0]: str(error)}) from None


def open_roles(stored: Unit) -> list[str]:
    """The roles that a unit can be given. A judged one can only be retired, and put back."""
    is_known = stored.role != Unit.Role.RETIRED or stored.retired_from
    if stored.pk and _unit_is_judged(stored):
        others = [role for role in Unit.Role.values if role not in Unit.UNRELEASED]
        return [stored.working_role, Unit.Role.RETIRED.value] if is_known else others
    return Unit.Role.values


def check_new_answer(answer: Answer) -> None:
    """Raise ValidationError if adding it would undo what a look has counted."""
    if would_differ(answer, counted_answers(answer.unit.study_id, answer.unit)):
        raise ValidationError({"text": no_other_trial()})


def _guarded_changes(row: models.Model) -> list[str]:
    rule = _RULES.get(type(row))
    stored = type(row)._default_manager.filter(pk=row.pk).first() if rule and row.pk else None
    if rule is None or stored is None:
        if isinstance(row, Answer):
            check_new_answer(row)
        return []
    if isinstance(row, Unit) and isinstance(stored, Unit):
        _check_review(row, stored)
        if row.role != stored.role and row.role not in open_roles(stored):
            cause = gettext("can't change, because the unit has been judged. It can be retired")
            raise ValidationError({"role": cause})
    if isinstance(row, Criterion) and isinstance(stored, Criterion):
        check_values(row, stored)
        _check_not_asked(row, stored)
    if shown := _differing(row, stored, _chosen_from(stored)):
        raise ValidationError(dict.fromkeys(shown, _reason(stored)))
    changed = _differing(row, stored, rule.fields_of(stored))
    if isinstance(row, Unit) and isinstance(stored, Unit) and changes_shown_tag(row, stored):
        changed.append("tags")
    if isinstance(row, Answer) and _differing(row, stored, ["thinking"]):
        row.own_names = None
        changed += ["thinking"] if row.unit.study.show_thinking else []
    if changed and rule.applies(stored):
        raise ValidationError(dict.fromkeys(changed, _reason(stored)))
    return changed


def _reason(stored: models.Model) -> str:
    """Why the row is fixed."""
    if isinstance(stored, Unit | Answer):
        is_judged = judged_units() if isinstance(stored, Unit) else judged()
        if not type(stored).objects.filter(is_judged, pk=stored.pk).exists():
            if is_counted(stored):
                return gettext("can’t change, because %s") % why_counted()
            return gettext("can’t change, because a later turn has been judged with it")
    return gettext(_RULES[type(stored)].reason)


def fixed_fields(stored: models.Model) -> list[str]:
    """The fields of a stored row that can no longer change."""
    rule = _RULES[type(stored)]
    if not stored.pk:
        return []
    judged = rule.fields_of(stored) if rule.applies(stored) else []
    shown = fixed_values(stored) if isinstance(stored, Criterion) else []
    return [*judged, *_chosen_from(stored), *shown]


def check_change(row: models.Model) -> None:
    """Raise ValidationError if saving the row would change what somebody judged."""
    _guarded_changes(row)
    check_plan(row)


def check_identity(row: models.Model) -> None:
    """Raise ValidationError if a fixture's pk lands on a row that stands for something else."""
    fields = _IDENTITIES.get(type(row))
    stored = type(row)._default_manager.filter(pk=row.pk).first() if fields and row.pk else None
    if fields and stored and _differing(row, stored, fields):
        cause = gettext("%(pk)s can't overwrite the %(kind)s %(row)s. Leave the pk out")
        words = {"pk": row.pk, "kind": row._meta.verbose_name, "row": quoted(str(stored))}
        raise ValidationError({"pk": cause % words})


@receiver(pre_save)
def _guard(instance: models.Model, raw: bool, **_: object) -> None:
    if raw:
        check_identity(instance)
    changed = _guarded_changes(instance)
    if isinstance(instance, Answer) and changed:
        for answer in (instance, *later_replies(instance)):
            withdraw_answer(answer)
        instance.own_names = instance.masked = None
        judge_values.drop_for_answer(instance)
    if isinstance(instance, RubricItem) and changed:
        judge_values.drop_for_item(RubricItem.objects.get(pk=instance.pk))
    if isinstance(instance, Criterion) and (
        old := Criterion.objects.filter(pk=instance.pk).first()
    ):
        judge_values.drop_for_criterion(instance, old)
    if isinstance(instance, Unit) and (stored := Unit.objects.filter(pk=instance.pk).first()):
        _guard_unit(instance, stored)


@receiver(pre_delete, sender=RubricItem)
def _guard_removal(instance: RubricItem, origin: object, **_: object) -> None:
    # Ratings protect a unit and a criterion themselves, but name an item only by its key.
    if getattr(origin, "model", type(origin)) is RubricItem:
        check_unrated(instance)
        judge_values.drop_for_item(instance)


def _guard_unit(unit: Unit, stored: Unit) -> None:
    if not unit.keeps_answers and outdated_by(unit, stored).exists():
        raise ValidationError(gettext("Answers were given to the unit’s old wording."))
    unit.keeps_answers = False
    withdraw_wording(unit, stored)
    judge_values.drop_for_unit(unit, stored)
    if unit.key != stored.key:
        Unit.objects.filter(study=stored.study_id, follows=stored.key).update(follows=unit.key)
    if unit.role != Unit.Role.RETIRED:
        unit.retired_from = ""
    else:
        unit.retired_from = stored.role if stored.role != unit.role else stored.retired_from
