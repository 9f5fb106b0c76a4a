"""Answers with all that was said of them, for a lead to read."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from evaluation.asking.choices import Offered, offered
from evaluation.criteria import written
from evaluation.models import Answer, Preference, Rating
from evaluation.reports.formatting import figure
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.scores import answer_scores


@dataclass(frozen=True)
class CriterionRatings:
    """An answer's ratings on one criterion. Those that don't count are among them."""

    criterion: str
    score: float | None
    settled: float | str | None
    #: Each with its value as it is written.
    ratings: list[tuple[Rating, float | str | None]]

    @property
    def shown(self) -> str:
        return "—" if self.score is None else figure(self.score)


@dataclass
class Card:
    answer: Answer
    verdicts: list[CriterionRatings] = field(default_factory=list)
    #: The answer with its earlier turns, steps and documents, if the page has added them.
    told: object = None

    @property
    def tags(self) -> set[str]:
        return {tag.name for tag in self.answer.error_tags.all()}

    @property
    def options(self) -> list[Offered]:
        return offered(self.answer)

    @property
    def mean(self) -> float:
        scores = [v.score for v in self.verdicts if v.score is not None]
        return sum(scores) / len(scores) if scores else -1


def cards(
    observations: Observations, ids: Collection[int], *, measure: str = ""
) -> dict[int, Card]:
    """The answers' cards, with their ratings on `measure`, or else on every criterion."""
    answers = Answer.objects.filter(id__in=ids).select_related("unit", "system", "setup__study")
    found = {answer.pk: Card(answer) for answer in answers.prefetch_related("error_tags")}
    given: dict[tuple[int, int], list[Rating]] = defaultdict(list)
    for rating in Rating.objects.filter(answer__in=ids).select_related("assessor"):
        given[rating.answer_id, rating.criterion_id].append(rating)

    counted = observations.ratings[observations.ratings["answer"].isin(ids)]
    named = [criterion for criterion in observations.criteria if criterion.name == measure]
    for criterion in named or observations.criteria:
        own = counted[counted["measure"] == criterion.name]
        scores = answer_scores(observations, criterion, own)["score"].to_dict()
        for pk, card in found.items():
            if ratings := sorted(given[pk, criterion.pk], key=lambda rating: rating.assessor.name):
                settled = written(criterion, observations.settled.get((criterion.name, pk)))
                shown = [(rating, written(criterion, rating.value)) for rating in ratings]
                card.verdicts.append(
                    CriterionRatings(criterion.name, scores.get(pk), settled, shown)
                )
    return found


def votes_among(ids: Collection[int]) -> dict[frozenset[int], list[Preference]]:
    votes = Preference.objects.filter(answer_a__in=ids, answer_b__in=ids)
    votes = votes.select_related("assessor", "answer_a__system", "answer_b__system")
    found = defaultdict(list)
    for vote in votes.order_by("answer_a", "answer_b", "assessor__name"):
        found[frozenset((vote.answer_a_id, vote.answer_b_id))].append(vote)
    return found
