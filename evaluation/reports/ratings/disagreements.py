"""The answers on which assessors disagree, the widest disagreement first."""

from dataclasses import dataclass

from django.utils.crypto import salted_hmac

from evaluation.criteria import type_of
from evaluation.models import Criterion, Settlement, Study
from evaluation.reports.observations import observe


@dataclass(frozen=True)
class Disagreement:
    #: Names the split in a page. An answer's id would reveal the load order, and so its system.
    token: str
    answers: tuple[int, ...]
    criterion: Criterion
    settlement: Settlement | None


def find_disagreements(study: Study) -> list[Disagreement]:
    """List them by the ratings' range as a share of the scale, and then by their deviation.

    A settled answer stays on the list even if its assessors have since come to agree.
    """
    standing = Settlement.in_force(study)
    found = []
    for _, criterion, ratings in observe(study).rated():
        once = ratings.drop_duplicates(["item", "assessor"])
        spread = once.groupby("item")["value"].agg(["min", "max", "std"]).fillna(0)
        members = ratings.groupby("item")["answer"].unique()
        score_gap = type_of(criterion).score_gap
        for (low, high, deviation), ids in zip(
            spread.itertuples(index=False), members, strict=True
        ):
            answers = tuple(sorted(map(int, ids)))
            settled = (standing.get((answer, criterion.pk, "")) for answer in answers)
            settlement = next(filter(None, settled), None)
            if high > low or settlement:
                token = salted_hmac("split", f"{answers[0]} {criterion.pk}").hexdigest()[:24]
                order = (score_gap(low - high), round(score_gap(-deviation), 7), token)
                found.append((order, Disagreement(token, answers, criterion, settlement)))
    return [split for _, split in sorted(found, key=lambda pair: pair[0])]
