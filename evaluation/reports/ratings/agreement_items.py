"""Which ratings agreement takes to be of one item, where identical answers were shown once."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd


def agreement_items_of_parts(ratings: pd.DataFrame) -> pd.Series:
    """As `agreement_items`. An answer was rated separately if any item of its rubric was."""
    whole = ratings.sort_values("showing").drop_duplicates(["measure", "answer", "assessor"])
    named = agreement_items(whole).reindex(ratings.index)
    return named.groupby([ratings["measure"], ratings["answer"]]).transform("max").astype(int)


def agreement_items(ratings: pd.DataFrame) -> pd.Series:
    """Name each rating's item for agreement: its answer, or the first of those shown as one.

    Answers are one item only if no assessor rated them separately, so that no rating is dropped.
    """
    keys = ["setup", "measure", "unit", "assessor", "showing"]
    shown = ratings[ratings["showing"] != ""]
    shared = shown[shown.duplicated(keys, keep=False)]
    involved = ratings[ratings["answer"].isin(shared["answer"])]
    merged: dict[tuple[str, int], int] = {}
    units: dict[tuple[str, str, int], dict[int, dict[int, object]]] = defaultdict(dict)
    for setup, measure, unit, assessor, showing, answer in involved.sort_values(
        ["system", "trial"]
    )[[*keys, "answer"]].itertuples(index=False):
        units[setup, measure, unit].setdefault(answer, {})[assessor] = showing or answer

    for (_setup, measure, _unit), showings_by_answer in units.items():
        items: dict[int, dict[int, object]] = {}
        for answer, showings in showings_by_answer.items():
            for first, known in items.items():
                same = Counter(
                    known[who] == showings[who] for who in known.keys() & showings.keys()
                )
                if same[True] and not same[False]:
                    known.update(showings)
                    merged[measure, answer] = first
                    break
            else:
                items[answer] = dict(showings)
    places = zip(involved["measure"].tolist(), involved["answer"].tolist(), strict=True)
    named = ratings["answer"].copy()
    named.loc[involved.index] = np.array([merged.get(p, p[1]) for p in places], dtype=np.int64)
    return named
