"""Listing the calls that a study's judges lack, in the order in which assessors get the units."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from evaluation.assessing.planning import ensure_plan
from evaluation.criteria import TYPES
from evaluation.db.prepared import Prepared
from evaluation.generation.judging.questions import PAIR, Key, compares, is_asked
from evaluation.generation.judging.values import Showing, judged_keys, share_values
from evaluation.models import (
    Answer,
    Judge,
    JudgeVersion,
    Kind,
    Pair,
    Pairwise,
    Preference,
    RubricItem,
    Setup,
    Study,
    Unit,
)
from evaluation.models.conversations import Conversations
from evaluation.models.identical_answers import identical
from evaluation.seeded_random import draw

_texts = Prepared(
    lambda unit: Answer.objects.filter(unit=unit).values_list("id", "text", "outcome")
)


@dataclass(frozen=True, eq=False, slots=True)
class JudgeTarget:
    """One call: an answer, or a pair in one order, with all that are identical to it."""

    version: JudgeVersion
    unit: int
    #: The first is the one that is claimed.
    showings: tuple[Showing, ...]

    @property
    def is_pair(self) -> bool:
        return len(self.showings[0]) == 2

    def still_identical(self, study: Study) -> list[Showing]:
        """Those of the showings that are as the first is now. None are if that has gone."""
        looks = _looks(study, self.unit, _texts(self.unit))
        first = [looks.get(answer) for answer in self.showings[0]]
        alike = [s for s in self.showings if [looks.get(answer) for answer in s] == first]
        return [] if None in first else alike


class JudgeWork:
    """The calls of these judges' current versions. Listing them passes values on to new twins."""

    def __init__(self, study: Study, judges: Sequence[Judge]) -> None:
        self.missing: list[JudgeTarget] = []
        #: By the judge's name: all its calls, made or not, and those whose last try failed.
        self.wanted: Counter[str] = Counter()
        self.failed: dict[str, list[int]] = defaultdict(list)
        if not judges:
            return
        showings = _showings(study, with_pairs=any(map(compares, judges)))
        unshared = []
        again = []
        for judge in judges:
            version, keys_of = judge.version, _rating_keys(study, judge)
            judged, failures = judged_keys(version), _failures(version)
            on_pairs = {PAIR} if compares(judge) else set()
            for unit, groups in showings.items():
                on_answers = keys_of[0] | keys_of.get(unit, set())
                for group in groups:
                    if not (keys := on_pairs if len(group[0]) == 2 else on_answers):
                        continue
                    self.wanted[judge.name] += 1
                    target = JudgeTarget(version, unit, group)
                    lacking = [keys.difference(judged.get(showing, ())) for showing in group]
                    if any(own != lacking[0] for own in lacking):
                        unshared.append((target, keys))
                    if not set.intersection(*lacking):
                        continue
                    if call := failures.get(group[0]):
                        self.failed[judge.name].append(call)
                        again.append(target)
                    else:
                        self.missing.append(target)
        places = _places(study)
        # Those that failed before come last, so that they can't use up a limit.
        for targets in (self.missing, again):
            targets.sort(key=lambda target: places.get(target.unit, (0, 0)))
        self.missing += again
        if unshared:
            with study.locked():
                for target, keys in unshared:
                    share_values(target.version.pk, target.still_identical(study), sorted(keys))


def _showings(study: Study, *, with_pairs: bool) -> dict[int, list[tuple[Showing, ...]]]:
    """By unit id: its rated answers and then its pairs, with identical ones together."""
    tests = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST)
    rated = set(
        study.setups.filter(format=Setup.Format.OPEN, rated=True).values_list("id", flat=True)
    )
    pairs = _pairs(study) if with_pairs else {}
    rows = tests.order_by("unit", "id").values_list("unit", "setup", "id", "text", "outcome")
    showings = {}
    for unit, found in groupby(rows.iterator(), key=lambda row: row[0]):
        answers = list(found)
        looks = _looks(study, unit, [row[2:] for row in answers])
        shown: list[Showing] = [(pk,) for _unit, setup, pk, *_rest in answers if setup in rated]
        for a, b in sorted(pairs.get(unit, ())):
            shown += [(a, b), (b, a)] if a in looks and b in looks else []
        groups = defaultdict(list)
        for showing in shown:
            groups[tuple(looks[answer] for answer in showing)].append(showing)
        showings[unit] = [tuple(group) for group in groups.values()]
    return showings


def _looks(study: Study, unit: int, answers: Iterable[tuple[int, str, str]]) -> dict[int, Hashable]:
    """By id, something that is equal for answers that read the same, a chosen option included."""
    outcomes = {pk: (text, outcome) for pk, text, outcome in answers}
    groups = identical(study, unit, ((pk, text) for pk, (text, _outcome) in outcomes.items()))
    return {pk: (group[0], outcomes[pk][1]) for group in groups for pk in group}


def _pairs(study: Study) -> dict[int, set[tuple[int, int]]]:
    """By unit id, the pairs that are planned, and those that assessors have voted on."""
    columns = ("answer_a__unit", "answer_a", "answer_b")
    rows = list(Preference.objects.filter(assessor__study=study).values_list(*columns).distinct())
    if Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).exists():
        ensure_plan(study)
        rows += Pair.objects.filter(unit__study=study).values_list(*columns)
    pairs = defaultdict(set)
    for unit, a, b in rows:
        pairs[unit].add((a, b))
    return pairs


def _rating_keys(study: Study, judge: Judge) -> dict[int, set[Key]]:
    """By unit id, the items of its rubrics. Under 0 is what every answer is asked."""
    criteria = [criterion for criterion in study.criteria.all() if is_asked(judge, criterion)]
    keys = defaultdict(set, {0: {(c.pk, "") for c in criteria if not TYPES[c.type].has_parts}})
    items = RubricItem.objects.filter(criterion__in=criteria)
    for unit, criterion, key in items.values_list("unit", "criterion", "key"):
        keys[unit].add((criterion, key))
    return keys


def _failures(version: JudgeVersion) -> dict[Showing, int]:
    calls = version.calls.exclude(error="").values_list("id", "answer", "second")
    return {(first, second) if second else (first,): pk for pk, first, second in calls}


def _places(study: Study) -> dict[int, tuple[int, int]]:
    """By unit id, what sorts the units as the desk deals them."""
    is_compared = not study.assessors_per_unit and Pairwise.objects.filter(study=study).exists()
    kind = (Kind.COMPARE if is_compared else Kind.RATE).value
    turns = Conversations.of(study.pk).in_order()
    places = {key: (keys[0], place) for keys in turns for place, key in enumerate(keys)}
    ranks = {}
    for unit, key in study.units.values_list("id", "key"):
        first, place = places.get(key, (key, 0))
        ranks[unit] = (draw(study.seed, kind, first), place)
    return ranks
