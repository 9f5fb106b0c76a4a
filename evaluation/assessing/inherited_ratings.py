"""Giving an assessor's rating of an answer to the answers that are identical to it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet

from evaluation.criteria.spans import data_for
from evaluation.models import Answer, Rating, Study
from evaluation.models.identical_answers import identical
from evaluation.models.work import new_token

_COPIED = (
    *("assessor_id", "criterion_id", "part", "item", "position", "sitting"),
    *("origin", "given_at", "seconds", "wording_id", *Rating.VERDICT),
)
_UNITS_A_QUERY = 200


def _inherit(ratings: Sequence[Rating], heirs: Collection[int]) -> list[Rating]:
    """Store each assessor's ratings of some identical answers for the heirs that lack them.

    Where a file rated several of them apart, the first that has a value counts.
    """
    by_field = defaultdict(list)
    for rating in ratings:
        by_field[rating.assessor_id, rating.criterion_id, rating.part].append(rating)
    copies = []
    for given in by_field.values():
        if not (lacking := sorted(set(heirs) - {rating.answer_id for rating in given})):
            continue
        source = min(given, key=lambda rating: (rating.value is None, rating.pk))
        if not source.item:
            # Sharing it makes them one item for agreement.
            source.item = new_token()
            Rating.objects.filter(pk=source.pk).update(item=source.item)
        fields = {name: getattr(source, name) for name in _COPIED}
        is_loaded = source.origin == Rating.Origin.FILE
        copies += [
            Rating(answer_id=heir, inherited=is_loaded, **fields | {"data": data_for(heir, source)})
            for heir in lacking
        ]
    return Rating.objects.bulk_create(copies)


def with_inherited(ratings: list[Rating], groups: Iterable[list[int]]) -> list[Rating]:
    """An assessor's ratings of a unit, once each group of identical answers shares them."""
    return ratings + [
        copy
        for group in groups
        if len(group) > 1
        for copy in _inherit([rating for rating in ratings if rating.answer_id in group], group)
    ]


def inherit_loaded(
    study: Study, answers: QuerySet[Answer], units: Sequence[int]
) -> Counter[tuple[int, int]]:
    """Pass on the loaded ratings of these units. Returns the new ones' count by unit and assessor.

    An answer that a file rated in its own right takes none here, so that the figures of loaded
    data stay as they are. It does when the assessor comes to the desk, instead of being shown.
    """
    added: Counter[tuple[int, int]] = Counter()
    for start in range(0, len(units), _UNITS_A_QUERY):
        some = answers.filter(unit__in=units[start : start + _UNITS_A_QUERY])
        texts, ratings = defaultdict(list), defaultdict(list)
        for unit, pk, text in some.values_list("unit", "id", "text"):
            texts[unit].append((pk, text))
        groups = [(u, g) for u in texts for g in identical(study, u, texts[u]) if len(g) > 1]
        for rating in Rating.objects.filter(answer__in=some.filter(unit__in=dict(groups))):
            ratings[rating.answer_id].append(rating)
        for unit, group in groups:
            given = [rating for pk in group for rating in ratings[pk]]
            loaders = {r.assessor_id for r in given if r.origin == Rating.Origin.FILE}
            theirs = [rating for rating in given if rating.assessor_id in loaders]
            copies = _inherit(theirs, set(group) - _rated_apart(given))
            added.update((unit, copy.assessor_id) for copy in copies)
    return added


def _rated_apart(ratings: Sequence[Rating]) -> set[int]:
    """Those of some identical answers that have a loaded rating which they share with no other."""
    showings = Counter((r.assessor_id, r.criterion_id, r.part, r.item) for r in ratings if r.item)
    return {
        r.answer_id
        for r in ratings
        if r.origin == Rating.Origin.FILE
        and showings[r.assessor_id, r.criterion_id, r.part, r.item] < 2
    }
