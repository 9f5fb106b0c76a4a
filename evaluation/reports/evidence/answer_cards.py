"""Answers with all that was said of them, for a lead to read."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from evaluation.asking.choices import Offered, offered
from evaluation.criteria import type_of
from evaluation.models import Answer, Criterion, Preference, Rating
from evaluation.models.judgments import Value
from evaluation.reports.evidence.shown_ratings import SHOWN, ShownRatings, SpanRatings
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.scores import answer_scores


@dataclass
class Card:
    answer: Answer
    verdicts: list[ShownRatings] = field(default_factory=list)
    #: The answer with its earlier turns, steps and documents, if the page has added them.
    told: object = None

    @property
    def tags(self) -> set[str]:
        return {tag.name for tag in self.answer.error_tags.all()}

    @property
    def options(self) -> list[Offered]:
        return offered(self.answer)

    @property
    def is_overlaid(self) -> bool:
        """Whether its ratings show its text."""
        has_spans = any(isinstance(own, SpanRatings) for own in self.verdicts)
        return has_spans and bool(self.answer.text.strip())


def cards(
    observations: Observations, ids: Collection[int], *, measure: str = ""
) -> dict[int, Card]:
    """The answers' cards, with their ratings on `measure`, or else on every criterion."""
    answers = Answer.objects.filter(id__in=ids).select_related("unit", "system", "setup__study")
    found = {answer.pk: Card(answer) for answer in answers.prefetch_related("error_tags")}
    given: dict[tuple[int, int], list[Rating]] = defaultdict(list)
    for rating in Rating.objects.filter(answer__in=ids).select_related("assessor"):
        given[rating.answer_id, rating.criterion_id].append(rating)
    settled: dict[tuple[str, int], dict[str, Value]] = defaultdict(dict)
    for (name, pk, part), value in observations.settlements.items():
        settled[name, pk][part] = value

    counted = observations.ratings[observations.ratings["answer"].isin(ids)]
    named = [criterion for criterion in observations.criteria if criterion.name == measure]
    # Spans come first, since they stand in for the answer's text.
    for criterion in sorted(named or observations.criteria, key=lambda c: c.type != "spans"):
        own = counted[counted["measure"] == criterion.name]
        scores = answer_scores(observations, criterion, own)["score"].to_dict() if len(own) else {}
        show = SHOWN.get(criterion.type, ShownRatings)
        for pk, card in found.items():
            if ratings := sorted(given[pk, criterion.pk], key=lambda rating: rating.assessor.name):
                standing = settled[criterion.name, pk]
                card.verdicts.append(
                    show(criterion, card.answer, scores.get(pk), standing, ratings)
                )
    return found


def best_first(found: Collection[Card], criteria: Sequence[Criterion]) -> list[Card]:
    """By setup, and then by the first criterion that scores any of them.

    If that is a scale, it is averaged with the other scales that run the same way.
    """
    scored = {own.criterion for card in found for own in card.verdicts if own.score is not None}
    leading = [criterion for criterion in criteria if criterion in scored]
    kinds = [(criterion.type, type_of(criterion).is_lower_better) for criterion in leading]
    alike = [c for c, kind in zip(leading, kinds, strict=True) if kind == kinds[0]]
    counted = alike if alike and alike[0].type == Criterion.USUAL_TYPE else alike[:1]

    def place(card: Card) -> tuple[int, float, str, int]:
        merits = [
            own.words.sign * own.score
            for own in card.verdicts
            if own.criterion in counted and own.score is not None
        ]
        answer, merit = card.answer, sum(merits) / len(merits) if merits else -math.inf
        return answer.setup_id, -merit, answer.system.name, answer.trial

    return sorted(found, key=place)


def votes_among(ids: Collection[int]) -> dict[frozenset[int], list[Preference]]:
    votes = Preference.objects.filter(answer_a__in=ids, answer_b__in=ids)
    votes = votes.select_related("assessor", "answer_a__system", "answer_b__system")
    found = defaultdict(list)
    for vote in votes.order_by("answer_a", "answer_b", "assessor__name"):
        found[frozenset((vote.answer_a_id, vote.answer_b_id))].append(vote)
    return found
