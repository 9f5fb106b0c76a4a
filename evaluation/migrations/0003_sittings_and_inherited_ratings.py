"""Numbers the sittings of ratings that were given before tasks counted them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db import migrations, models
from django.db.models import Min

_BATCH = 500


class _Item(NamedTuple):
    id: int
    token: str
    position: int
    #: When the first of its answers was made. A file may have given an earlier time.
    created_at: datetime


def number_sittings(apps: Any, _schema_editor: Any) -> None:
    tasks = apps.get_model("evaluation", "Task").objects
    ratings = apps.get_model("evaluation", "Rating").objects
    items = apps.get_model("evaluation", "Item").objects.filter(task__kind="rate")
    at_desk = ratings.filter(origin="desk", item__in=items.values("token"))
    at_desk.update(sitting=1)

    dealt = defaultdict(list)
    rows = items.filter(answers__isnull=False).annotate(first=Min("answers__created_at"))
    columns = ("task", "task__shown_from", "id", "token", "position", "first")
    for task, shown_from, *item in rows.order_by("position").values_list(*columns).iterator():
        dealt[task, shown_from].append(_Item(*item))

    # By an item's token and a criterion: its ratings, and when it was first rated.
    ids: dict[tuple[str, int], list[int]] = defaultdict(list)
    given: dict[str, dict[int, datetime]] = defaultdict(dict)
    rows = at_desk.annotate(revised=Min("revisions__given_at"))
    fields = ("id", "item", "criterion", "given_at", "revised")
    for pk, token, criterion, given_at, revised in rows.values_list(*fields).iterator():
        ids[token, criterion].append(pk)
        given[token][criterion] = revised or given_at

    later_tasks: dict[int, list[int]] = defaultdict(list)
    later_ratings: dict[int, list[int]] = defaultdict(list)
    for (task, shown_from), shown in dealt.items():
        last = 1
        for criterion in {criterion for item in shown for criterion in given[item.token]}:
            times = [given[item.token].get(criterion) for item in shown]
            for item, sitting in zip(shown, _sittings(shown, times, shown_from), strict=True):
                later_ratings[sitting] += ids[item.token, criterion]
                last = max(last, sitting)
        later_tasks[last].append(task)
    for manager, found in ((tasks, later_tasks), (ratings, later_ratings)):
        for sitting in found.keys() - {1}:
            for start in range(0, len(found[sitting]), _BATCH):
                batch = found[sitting][start : start + _BATCH]
                manager.filter(id__in=batch).update(sitting=sitting)


def _sittings(items: list[_Item], times: list[datetime | None], shown_from: int) -> Iterator[int]:
    """Each item's sitting on one criterion. `times` says when each was first rated on it.

    `shown_from` marks the last reopening, unless a new criterion has set it back. Any other shows
    in answers that were made after all earlier items were rated, or in a gap between items' ids.
    """
    sitting = 1
    yield sitting
    for at in range(1, len(items)):
        before, item = items[at - 1], items[at]
        created_at = min(later.created_at for later in items[at:])
        rated_earlier = [time is not None and time < created_at for time in times]
        is_new_deal = item.id - before.id > item.position - before.position
        if (
            before.position < shown_from <= item.position
            or (is_new_deal and item.position < shown_from)
            or (all(rated_earlier[:at]) and not any(rated_earlier[at:]))
        ):
            sitting += 1
        yield sitting


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0002_mask_names_by_default")]

    operations = [
        migrations.AddField("rating", "inherited", models.BooleanField(default=False)),
        migrations.AddField(
            "rating", "sitting", models.PositiveIntegerField(blank=True, null=True)
        ),
        migrations.AddField("task", "sitting", models.PositiveIntegerField(default=1)),
        migrations.RunPython(number_sittings, migrations.RunPython.noop),
    ]
