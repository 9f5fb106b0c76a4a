"""A judge's stored values, alike for answers and pairs, and their sharing by identical answers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from evaluation.db.prepared import Prepared, insert
from evaluation.generation.judging.questions import PAIR, Key, Verdict
from evaluation.models import JudgePreference, JudgeRating, JudgeVersion, Preference
from evaluation.models.work import Side

#: The id of one answer, or the ids of a pair's in the order shown.
Showing = tuple[int, ...]

_ratings = Prepared(lambda version, pk: JudgeRating.objects.filter(version=version, answer=pk))
_preferences = Prepared(
    lambda version, a, b, left: JudgePreference.objects.filter(
        version=version, answer_a=a, answer_b=b, left=left
    )
)


class Given(NamedTuple):
    verdict: Verdict
    reason: str
    call: int | None


def judged_keys(version: JudgeVersion) -> dict[Showing, set[Key]]:
    """What the version has values on, for everything that it has any for."""
    keys: dict[Showing, set[Key]] = defaultdict(set)
    for answer, criterion, part in version.ratings.values_list("answer", "criterion", "part"):
        keys[answer,].add((criterion, part))
    for a, b, left in version.preferences.values_list("answer_a", "answer_b", "left"):
        keys[(a, b) if left == Side.A else (b, a)].add(PAIR)
    return dict(keys)


def share_values(
    version: int, showings: Sequence[Showing], keys: Iterable[Key], new: Mapping[Key, Given] = {}
) -> set[Key]:
    """Give each of these identical showings what another has, or else what is `new`.

    Returns those of the keys that had values before. Must be called under the study's lock.
    """
    stored = {showing: _stored(version, showing) for showing in showings}
    earlier = {key: given for own in reversed(stored.values()) for key, given in own.items()}
    had = set()
    for key in keys:
        if key in earlier:
            had.add(key)
        if given := earlier.get(key) or new.get(key):
            for showing in (showing for showing in showings if key not in stored[showing]):
                _store(version, showing, key, given)
    return had


def _stored(version: int, showing: Showing) -> dict[Key, Given]:
    if len(showing) == 1:
        ratings = _ratings(version, *showing)
        return {(r.criterion_id, r.part): Given(r.given, r.reason, r.call_id) for r in ratings}
    if (vote := _preferences.first(version, *sorted(showing), _left(showing))) is None:
        return {}
    return {PAIR: Given(_turned(vote.winner, showing), vote.reason, vote.call_id)}


def _store(version: int, showing: Showing, key: Key, given: Given) -> None:
    shared = {"version_id": version, "reason": given.reason, "call_id": given.call}
    if key == PAIR:
        (a, b), winner = sorted(showing), _turned(str(given.verdict or ""), showing)
        pair = {"answer_a_id": a, "answer_b_id": b, "left": _left(showing)}
        insert(JudgePreference(**pair, winner=winner, **shared))
    else:
        assert not isinstance(given.verdict, str)
        value = JudgeRating.columns(given.verdict)
        insert(
            JudgeRating(answer_id=showing[0], criterion_id=key[0], part=key[1], **value, **shared)
        )


def _left(showing: Showing) -> str:
    return Side.A.value if showing[0] < showing[1] else Side.B.value


def _turned(winner: str, showing: Showing) -> str:
    """Convert a winner between the order shown and the order stored, either way."""
    return winner if _left(showing) == Side.A else Preference.mirrored(winner)
