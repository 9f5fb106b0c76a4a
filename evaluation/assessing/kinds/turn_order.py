"""Keeping a system in its place from turn to turn, so that nobody has to find it again."""

from django.db.models import QuerySet

from evaluation.models import Answer, Item, Pair, Preference, Task

_SPEAKER = ("system", "setup", "trial")


def _items_before(task: Task) -> QuerySet[Item]:
    """What the assessor was shown of the turn before."""
    own = Task.objects.filter(assessor=task.assessor_id, job__conversation=task.job.conversation)
    before = own.filter(kind=task.kind, job__rank__lt=task.job.rank).order_by("-job__rank").first()
    return before.items.all() if before else Item.objects.none()


def _speakers(task: Task) -> dict[int, tuple[int, ...]]:
    rows = Answer.objects.filter(unit=task.job.unit_id).values_list("id", *_SPEAKER)
    return {pk: tuple(speaker) for pk, *speaker in rows}


def keep_answers_order(task: Task, groups: list[list[int]]) -> None:
    """Sort groups of identical answers as their systems stood before. New ones come last."""
    if task.job.conversation is None:
        return
    shown = _items_before(task).values_list("position", *(f"answers__{n}" for n in _SPEAKER))
    places, speakers = {tuple(speaker): place for place, *speaker in shown}, _speakers(task)
    groups.sort(key=lambda group: places.get(speakers[group[0]], float("inf")))


def keep_pairs_order(task: Task, pairs: list[tuple[Pair, str]]) -> None:
    """Sort pairs, each with its left side, and turn them, as their systems stood before."""
    if task.job.conversation is None:
        return
    places: dict[object, tuple[float, str]] = {}
    speakers, shown = _speakers(task), _items_before(task).exclude(pair=None)
    for item in shown.select_related("pair__answer_a", "pair__answer_b"):
        assert item.pair is not None
        a, b = item.pair.answer_a.slot[1:], item.pair.answer_b.slot[1:]
        places[a, b] = (item.position, item.left)
        places[b, a] = (item.position, Preference.mirrored(item.left))
    placed = [
        (places.get((speakers[p.answer_a_id], speakers[p.answer_b_id]), (float("inf"), left)), p)
        for p, left in pairs
    ]
    pairs[:] = [(pair, left) for (_place, left), pair in sorted(placed, key=lambda it: it[0][0])]
