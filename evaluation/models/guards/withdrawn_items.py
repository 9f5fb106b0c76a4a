"""Taking a text off assessors' pages, without losing what they have written."""

from django.db.models import Q, QuerySet

from evaluation.models.answers import Answer
from evaluation.models.conversations import later_units
from evaluation.models.design import Setup
from evaluation.models.units import Unit
from evaluation.models.work import Item, Kind, Pair, new_token


def withdraw_items(items: QuerySet[Item]) -> None:
    """Keep a page that is open on an old text from judging the new one.

    An item that holds a remark stays, under a token that the page doesn't know. A review's
    page names its own version of the text.
    """
    items = items.exclude(task__kind=Kind.REVIEW)
    items.filter(comment="", understood=None).delete()
    for pk in set(items.values_list("id", flat=True)):
        Item.objects.filter(pk=pk).update(token=new_token())


def changes_shown_tag(unit: Unit, stored: Unit) -> bool:
    return unit.tags != stored.tags and any(
        unit.tags.get(name) != stored.tags.get(name) for name in stored.study.show_tags
    )


def withdraw_wording(unit: Unit, stored: Unit) -> None:
    """Withdraw the items whose page shows something of `stored` that `unit` changes."""
    if changes_shown_tag(unit, stored):
        withdraw_items(Item.objects.filter(task__job__unit=stored))
    names = (*Unit.EARLIER, *Unit.CONTENT)
    if not (changed := {name for name in names if getattr(unit, name) != getattr(stored, name)}):
        return
    turns = [stored, *later_units(stored)]
    items = Item.objects.filter(task__job__unit__in=turns)
    if changed & {*Unit.EARLIER}:
        # A history can name the model.
        Answer.objects.filter(unit__in=turns).update(own_names=None)
    if changed & {*Unit.EARLIER, *Unit.PROMPT}:
        withdraw_items(items)
    elif changed & {"choice_question", "options"}:
        withdraw_items(items.filter(pair__answer_a__setup__format=Setup.Format.CHOICE))
    if "reference" in changed and stored.study.show_reference:
        withdraw_items(items.filter(task__job__unit=stored))


def withdraw_answer(answer: Answer) -> None:
    """Withdraw its items. One that stands for identical answers goes on with the others."""
    for item in answer.items.all():
        if item.answers.count() > 1:
            item.answers.remove(answer)
    pairs = Pair.with_shelved.filter(Q(answer_a=answer) | Q(answer_b=answer))
    withdraw_items(answer.items.all())
    withdraw_items(Item.objects.filter(pair__in=pairs))
