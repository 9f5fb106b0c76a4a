"""Systems that give the same answers throughout, which usually means one file loaded twice."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from evaluation.models import Study
from evaluation.reports.ratings.answer_hashes import answer_hashes

#: The share of their common answers from which two systems are named.
ALIKE = 0.9


@dataclass(frozen=True)
class DuplicatePair:
    system_a: str
    system_b: str
    same: int
    #: The units, setups and trials that both have answered.
    shared: int


def find_duplicates(study: Study) -> list[DuplicatePair]:
    places = answer_hashes(study, lambda text: " ".join(text.split()))
    shared: Counter[tuple[str, str]] = Counter()
    same: Counter[tuple[str, str]] = Counter()
    for texts in places.values():
        for a, b in combinations(sorted(texts), 2):
            shared[a, b] += 1
            same[a, b] += texts[a] == texts[b]
    return [
        DuplicatePair(*pair, same[pair], count)
        for pair, count in sorted(shared.items())
        if same[pair] >= ALIKE * count
    ]
