"""The judgments that count. Every figure, on a page or in an export, starts from these."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from evaluation import text
from evaluation.models import Answer, Criterion, Preference, Rating, Study, Unit

NO_CATEGORY = "(none)"


@dataclass(frozen=True)
class Observations:
    """Units are numbered in the order of their keys, so no figure depends on the load order."""

    #: setup, measure, unit, key, category, system, answer, item, assessor, value
    ratings: pd.DataFrame
    #: setup, unit, category, item, system_a, system_b, share (of the vote, for a); a sorts first
    votes: pd.DataFrame
    #: Every answer that could be judged: setup, unit, key, category, system, trial
    answers: pd.DataFrame
    setups: list[str]
    criteria: list[Criterion]
    #: Empty if no unit has one.
    categories: list[str]
    #: The judgments that don't count, as in "2 ratings of a practice unit".
    left_out: list[str]
    seed: int

    def rated(self) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
        """The ratings of each setup on each criterion. They are never pooled."""
        groups = dict(list(self.ratings.groupby(["setup", "measure"])))
        for setup in self.setups:
            for criterion in self.criteria:
                if (setup, criterion.name) in groups:
                    yield setup, criterion, groups[setup, criterion.name]

    def compared(self) -> Iterator[tuple[str, pd.DataFrame]]:
        for setup in self.setups:
            if len(votes := self.votes[self.votes["setup"] == setup]):
                yield setup, votes


def _frame(rows: QuerySet, **columns: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows.order_by().values_list(*columns.values())), columns=list(columns))


def observe(study: Study) -> Observations:
    # Judgments are read first. They protect their answers, so those are there when read next.
    ratings = _frame(
        Rating.objects.filter(criterion__study=study),
        answer="answer",
        measure="criterion__name",
        assessor="assessor",
        showing="item",
        value="value",
    )
    votes = _frame(
        Preference.objects.filter(assessor__study=study),
        a="answer_a",
        b="answer_b",
        winner="winner",
    )
    answers = _frame(
        Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST),
        answer="id",
        setup="setup__name",
        key="unit__key",
        category="unit__category",
        system="system__name",
        trial="trial",
    ).set_index("answer")
    answers["unit"] = answers["key"].map({k: n for n, k in enumerate(sorted(set(answers["key"])))})
    answers["category"] = answers["category"].replace("", NO_CATEGORY)

    on_test_units = ratings["answer"].isin(answers.index)
    kept_votes = votes[votes["a"].isin(answers.index)]
    counted = ratings[on_test_units & ratings["value"].notna()]
    elsewhere = "of a practice, check or example unit"
    left_out = {
        (f"rating {elsewhere}", f"ratings {elsewhere}"): int((~on_test_units).sum()),
        (f"preference {elsewhere}", f"preferences {elsewhere}"): len(votes) - len(kept_votes),
        ('"cannot judge"', '"cannot judge"'): int(on_test_units.sum()) - len(counted),
    }
    counted = counted.astype({"answer": int, "value": int}).join(answers, on="answer")
    counted["item"] = _items(counted)

    named = (
        study.units.filter(role=Unit.Role.TEST).order_by("id").values_list("category", flat=True)
    )
    return Observations(
        ratings=counted,
        votes=_by_system_name(kept_votes, answers),
        answers=answers,
        setups=list(study.setups.values_list("name", flat=True)),
        criteria=list(study.criteria.all()),
        categories=list(dict.fromkeys(name or NO_CATEGORY for name in named)) if any(named) else [],
        left_out=[text.counted(count, *nouns) for nouns, count in left_out.items() if count],
        seed=study.seed,
    )


def _items(ratings: pd.DataFrame) -> pd.Series:
    """Name each rating's item for agreement: its answer, or the first of those shown as one.

    Answers are one item only if no assessor rated them separately, so that no rating is dropped.
    """
    keys = ["setup", "measure", "unit", "assessor", "showing"]
    shared = ratings[(ratings["showing"] != "") & ratings.duplicated(keys, keep=False)]
    involved = ratings[ratings["answer"].isin(shared["answer"])]
    merged: dict[tuple[str, int], int] = {}
    units: dict[tuple[str, str, int], dict[int, dict[int, object]]] = defaultdict(dict)
    for setup, measure, unit, assessor, showing, answer in involved.sort_values(
        ["system", "trial"]
    )[[*keys, "answer"]].itertuples(index=False):
        units[setup, measure, unit].setdefault(answer, {})[assessor] = showing or answer

    for (_, measure, _), showings_by_answer in units.items():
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
    places = zip(ratings["measure"].tolist(), ratings["answer"].tolist(), strict=True)
    return pd.Series([merged.get(place, place[1]) for place in places], ratings.index, dtype=int)


def _by_system_name(votes: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    a, b = answers.loc[votes["a"]], answers.loc[votes["b"]]
    first, second = a["system"].to_numpy(dtype=object), b["system"].to_numpy(dtype=object)
    swapped = first > second
    share = votes["winner"].map({"a": 1.0, "b": 0.0}).fillna(0.5).to_numpy(dtype=float)
    return pd.DataFrame(
        {
            "setup": a["setup"].to_numpy(),
            "unit": a["unit"].to_numpy(),
            "category": a["category"].to_numpy(),
            "item": votes.groupby(["a", "b"]).ngroup().to_numpy(),
            "system_a": np.where(swapped, second, first),
            "system_b": np.where(swapped, first, second),
            "share": np.where(swapped, 1 - share, share),
        }
    )
