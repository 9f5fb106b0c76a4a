"""Giving a task its items: shuffled once, on the server, and stored."""

import random
from collections import Counter

from django.db.models import Exists, OuterRef, Q, QuerySet

from evaluation.assessing.inherited_ratings import identical, with_inherited
from evaluation.assessing.task_state import (
    criteria_of,
    items_of,
    preferences_of,
    ratings_of,
    read_verdicts,
    shown_answers,
)
from evaluation.db.prepared import Prepared
from evaluation.models import Answer, Item, Kind, Pair, Rating, Setup, Task, Unit
from evaluation.models.work import Side

# Not seeded by the study: nobody should be able to work the order out.
_chance = random.SystemRandom()


def rated_answers(kind: str) -> QuerySet[Answer]:
    """The answers that assessors are asked to rate, for practice or in earnest."""
    answers = Answer.objects.filter(setup__format=Setup.Format.OPEN, setup__rated=True)
    if kind == Kind.RATE:
        return answers.filter(unit__role__in=(Unit.Role.TEST, Unit.Role.CHECK))
    # Where the lead has explained some of a unit's answers, the others would teach nothing.
    explained = ~Q(expected="", explanation="")
    has_explained = Exists(answers.filter(explained, unit=OuterRef("unit")))
    return answers.filter(explained | ~has_explained, unit__role=Unit.Role.PRACTICE)


#: Without their provenance, which can be long.
answers_of = Prepared(
    lambda unit: Answer.objects.filter(unit=unit).defer("messages", "parameters", "thinking")
)


def _rated_in_unit(kind: str) -> Prepared[int]:
    return Prepared(lambda unit: rated_answers(kind).filter(unit=unit).values_list("id", flat=True))


_to_rate = {kind.value: _rated_in_unit(kind) for kind in (Kind.PRACTICE, Kind.RATE)}


def deal(task: Task, *, reopening: bool = False) -> None:
    """Add an item for all that the task's assessor has yet to judge, and update its state.

    The caller holds the study's lock, and saves the task.
    """
    if task.kind == Kind.REVIEW:
        task.items.get_or_create(position=1)
        return
    items = items_of(task.pk)
    start = items[-1].position + 1 if items else 1
    dealers = {Kind.COMPARE.value: _deal_pairs, Kind.SURVEY.value: _deal_question}
    dealers.get(task.kind, _deal_answers)(task, items, start)
    unjudged = read_verdicts(task).unjudged()
    if unjudged and reopening:
        task.shown_from, task.sitting = unjudged[0].position, task.sitting + 1
    elif unjudged:
        task.shown_from = min(unjudged[0].position, task.shown_from)
    task.finished = not unjudged


def _deal_answers(task: Task, items: list[Item], start: int) -> None:
    unit = task.job.unit_id
    texts, by_item = {answer.pk: answer.text for answer in answers_of(unit)}, shown_answers(task)
    groups = identical((pk, texts[pk]) for pk in _to_rate[task.kind](unit))
    ratings = with_inherited(ratings_of(task.assessor_id, unit), groups.values())
    counts, criteria = Counter(r.answer_id for r in ratings), len(criteria_of(task.job.study_id))
    if not items:
        # Ratings that were exported from a desk bring their sittings with them.
        task.sitting = 1 + max((r.sitting or 0 for r in ratings), default=0)
    # These join no item, where a change would overwrite what a file said of them.
    loaded = {
        r.answer_id
        for r in ratings
        if r.origin == Rating.Origin.FILE and not r.inherited and counts[r.answer_id] == criteria
    }

    dealt: set[int] = set()
    showings: dict[str, Item] = {}
    for item in items:
        if shown := by_item.get(item.pk):
            dealt.update(shown)
            showings[texts[shown[0]].strip()] = item
        elif not item.comment:
            item.delete()

    unrated = []
    for text, group in groups.items():
        if not (undealt := [pk for pk in group if pk not in dealt]):
            continue
        if text in showings:
            showings[text].answers.add(*(pk for pk in undealt if pk not in loaded))
        elif not counts[group[0]] or counts[group[0]] < criteria:
            unrated.append(undealt)

    order = _chance.sample(unrated, len(unrated))
    new = Item.objects.bulk_create(Item(task=task, position=start + n) for n in range(len(order)))
    Item.answers.through.objects.bulk_create(
        Item.answers.through(item_id=item.pk, answer_id=answer)
        for item, group in zip(new, order, strict=True)
        for answer in group
    )


def _deal_question(task: Task, items: list[Item], start: int) -> None:
    if not items:
        task.items.create(position=start)


def _deal_pairs(task: Task, items: list[Item], start: int) -> None:
    unit = task.job.unit_id
    judged = {(p.answer_a_id, p.answer_b_id) for p in preferences_of(task.assessor_id, unit)}
    undealt = Pair.objects.filter(unit=unit).exclude(id__in=[item.pair_id for item in items])
    pairs = [pair for pair in undealt if (pair.answer_a_id, pair.answer_b_id) not in judged]
    Item.objects.bulk_create(
        Item(task=task, position=start + n, pair=pair, left=_chance.choice(Side.values))
        for n, pair in enumerate(_chance.sample(pairs, len(pairs)))
    )
