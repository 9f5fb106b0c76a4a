"""Choosing which answers are compared."""

from collections import Counter, defaultdict
from itertools import combinations, product
from typing import NamedTuple

from evaluation.assessing.scope import voted_baseline
from evaluation.models import Answer, Pair, Pairwise, Preference, Setup, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.seeded_random import draw

_Ids = tuple[int, int]


class _Candidate(NamedTuple):
    id: int
    system: str
    trial: int
    is_dealt: bool


class _Balance:
    """Picks the pair of systems that has met least, and among those the least seen systems."""

    def __init__(self, seed: int, baseline: str | None) -> None:
        self._seed, self._baseline = seed, baseline
        self._meetings: Counter[tuple[str, str]] = Counter()
        self._appearances: Counter[str] = Counter()
        self._trials: Counter[tuple[str, int]] = Counter()

    def count(self, a: _Candidate, b: _Candidate) -> None:
        self._meetings[min(a.system, b.system), max(a.system, b.system)] += 1
        self._appearances.update((a.system, b.system))
        self._trials.update(((a.system, a.trial), (b.system, b.trial)))

    def carry_on(
        self,
        met: list[tuple[_Candidate, _Candidate]],
        answers: list[_Candidate],
        have: set[_Ids],
        most: int | None,
    ) -> None:
        """Add to `have` the next replies of those that `met` in the turn before."""
        replies = {(answer.system, answer.trial): answer for answer in answers}
        system_of = {answer.id: answer.system for answer in answers}
        met_here = {frozenset(map(system_of.get, pair)) for pair in have}
        for pair in met:
            a, b = (replies.get((answer.system, answer.trial)) for answer in pair)
            if not (a and b and a.is_dealt and b.is_dealt) or _ids(a, b) in have:
                continue
            if len(have) < most if most else frozenset((a.system, b.system)) not in met_here:
                have.add(_ids(a, b))
                self.count(a, b)

    def fill(self, key: str, answers: list[_Candidate], have: set[_Ids], most: int | None) -> None:
        """Add pairs to `have`: up to `most`, or else until every two systems have met here."""
        by_system: dict[str, list[_Candidate]] = defaultdict(list)
        for answer in sorted(answers, key=lambda answer: (answer.system, answer.trial)):
            if answer.is_dealt:
                by_system[answer.system].append(answer)
        system_of = {answer.id: answer.system for answer in answers}
        met_here = Counter(tuple(sorted((system_of[a], system_of[b]))) for a, b in have)
        used_here = Counter(answer for pair in have for answer in pair)
        pairs = [pair for pair in combinations(by_system, 2) if self._baseline in (None, *pair)]
        luck = {pair: draw(self._seed, key, pair) for pair in pairs}
        if self._baseline and most:
            # Identical answers count on every unit, so those that differ must be met on each too.
            most = max(most, len(have) + sum(not met_here[pair] for pair in pairs))

        def can_meet(pair: tuple[str, str]) -> bool:
            return met_here[pair] < (
                len(by_system[pair[0]]) * len(by_system[pair[1]]) if most else 1
            )

        def system_use(pair: tuple[str, str]) -> tuple[int, ...]:
            seen = sum(self._appearances[system] for system in pair)
            return (met_here[pair], self._meetings[pair], seen, luck[pair])

        def answer_use(pair: tuple[_Candidate, ...]) -> tuple[int, int]:
            trials = sum(self._trials[answer.system, answer.trial] for answer in pair)
            return (sum(used_here[answer.id] for answer in pair), trials)

        while (most is None or len(have) < most) and (open_pairs := list(filter(can_meet, luck))):
            systems = min(open_pairs, key=system_use)
            options = product(by_system[systems[0]], by_system[systems[1]])
            a, b = min((pair for pair in options if _ids(*pair) not in have), key=answer_use)
            have.add(_ids(a, b))
            met_here[systems] += 1
            used_here.update((a.id, b.id))
            self.count(a, b)


def _ids(a: _Candidate, b: _Candidate) -> _Ids:
    return (min(a.id, b.id), max(a.id, b.id))


def plan_pairs(study: Study, pairwise: Pairwise) -> None:
    """Bring the study's pairs up to date.

    A pair stays once it has been shown or judged. The rest are chosen afresh, so the balance holds
    however late a system's answers arrive.
    """
    answers = _candidates(study, pairwise)
    known = {answer.id: (unit, answer) for unit, found in answers.items() for answer in found}
    # A retired unit keeps its pairs, for the votes that are on their way and for its return.
    pairs = Pair.with_shelved.filter(unit__study=study).exclude(unit__role=Unit.Role.RETIRED)
    stored = {(a, b): pk for pk, a, b in pairs.values_list("id", "answer_a", "answer_b")}
    shown = pairs.filter(items__isnull=False).values_list("answer_a", "answer_b")
    judged = Preference.objects.filter(assessor__study=study).values_list("answer_a", "answer_b")

    balance = _Balance(study.seed, voted_baseline(study))
    chosen: dict[int, set[_Ids]] = defaultdict(set)
    for a, b in {*shown.distinct(), *judged.distinct()}:
        if a in known and b in known:
            chosen[known[a][0]].add((a, b))
            balance.count(known[a][1], known[b][1])
    keys = dict(study.units.values_list("id", "key"))
    ids, conversations = {key: unit for unit, key in keys.items()}, Conversations.of(study.pk)

    def place(unit: int) -> tuple[int, int, str]:
        key = keys[unit]
        return draw(study.seed, conversations.first(key)), conversations.turn(key), key

    for unit in sorted(answers, key=place):
        if before := ids.get(conversations.follows.get(keys[unit], "")):
            met = [(known[a][1], known[b][1]) for a, b in sorted(chosen[before])]
            balance.carry_on(met, answers[unit], chosen[unit], pairwise.pairs_per_unit)
        balance.fill(keys[unit], answers[unit], chosen[unit], pairwise.pairs_per_unit)

    wanted = {ids: unit for unit, found in chosen.items() for ids in found}
    commented = set(pairs.filter(items__comment__gt="").values_list("id", flat=True))
    unwanted = {pk for ids, pk in stored.items() if ids not in wanted}
    pairs.filter(shelved=True).update(shelved=False)
    pairs.filter(id__in=unwanted & commented).update(shelved=True)
    dropped = list(unwanted - commented)
    for start in range(0, len(dropped), 500):
        Pair.objects.filter(id__in=dropped[start : start + 500]).delete()
    Pair.objects.bulk_create(
        (
            Pair(unit_id=unit, answer_a_id=a, answer_b_id=b)
            for (a, b), unit in wanted.items()
            if (a, b) not in stored
        ),
        batch_size=1000,
    )


def _candidates(study: Study, pairwise: Pairwise) -> dict[int, list[_Candidate]]:
    setup = pairwise.setup or study.setups.filter(format=Setup.Format.OPEN).first()
    answers = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST, setup=setup)
    if systems := list(pairwise.systems.all()):
        answers = answers.filter(system__in=systems)
    by_unit = defaultdict(list)
    columns = ("unit", "id", "system__name", "trial", "system__is_dealt")
    for unit, *rest in answers.values_list(*columns):
        by_unit[unit].append(_Candidate._make(rest))
    return by_unit
