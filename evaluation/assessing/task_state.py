"""A task's items with what its assessor has said about each."""

from collections import defaultdict
from dataclasses import dataclass, field

from evaluation.assessing.wording_editions import current_editions
from evaluation.db.prepared import Prepared
from evaluation.models import Answer, Criterion, Item, Kind, Opinion, Pair, Preference, Rating, Task

criteria_of = Prepared(lambda study: Criterion.objects.filter(study=study))
items_of = Prepared(lambda task: Item.objects.filter(task=task))
_shown = Prepared(
    lambda task: Item.answers.through.objects.filter(item__task=task).values_list("item", "answer")
)
# With a join in place of the subquery, SQLite would go through all of the assessor's judgments.
# The other fields are read when they are needed, which is seldom.
ratings_of = Prepared(
    lambda who, unit: Rating.objects.filter(
        assessor=who, answer__in=Answer.objects.filter(unit=unit)
    ).only("answer", "assessor", "criterion", "value", "origin", "inherited", "sitting")
)
_pairs = Prepared(lambda unit: Pair.objects.filter(unit=unit))
preferences_of = Prepared(
    lambda who, unit: Preference.objects.filter(
        assessor=who, answer_a__in=Answer.objects.filter(unit=unit)
    )
)
_opinion = Prepared(lambda who, unit: Opinion.objects.filter(assessor=who, unit=unit))


@dataclass
class Verdicts:
    items: list[Item]
    #: Those of the questions' current wordings, as `current_editions` gives them.
    editions: dict[int | None, int]
    #: Empty for a comparison.
    criteria: list[Criterion] = field(default_factory=list)
    #: The ids of the identical answers that an item stands for, by its id.
    answers: dict[int, list[int]] = field(default_factory=dict)
    #: By answer id and criterion id.
    ratings: dict[tuple[int, int], Rating] = field(default_factory=dict)
    #: By the two answers' ids.
    preferences: dict[tuple[int, int], Preference] = field(default_factory=dict)
    is_survey: bool = False
    opinion: Opinion | None = None

    def edition(self, criterion: Criterion | None) -> int:
        return self.editions[criterion.pk if criterion else None]

    def rating(self, item: Item, criterion: Criterion) -> Rating | None:
        """The item's rating, if each of the answers that it stands for has one."""
        found = [self.ratings.get((answer, criterion.pk)) for answer in self.answers[item.pk]]
        return found[0] if all(found) else None

    def preference(self, item: Item) -> Preference | None:
        assert item.pair is not None
        return self.preferences.get((item.pair.answer_a_id, item.pair.answer_b_id))

    def judgments(self, item: Item) -> list[Rating | Preference]:
        if item.pair:
            return list(filter(None, [self.preference(item)]))
        answers = self.answers[item.pk]
        return [rating for (answer, _), rating in self.ratings.items() if answer in answers]

    def unjudged(self) -> list[Item]:
        if self.is_survey:
            return [] if self.opinion else self.items
        return [
            item
            for item in self.items
            if not (
                self.preference(item)
                if item.pair_id
                else all(self.rating(item, criterion) for criterion in self.criteria)
            )
        ]


def shown_answers(task: Task) -> dict[int, list[int]]:
    answers = defaultdict(list)
    for item, answer in sorted(_shown(task.pk)):
        answers[item].append(answer)
    return dict(answers)


def read_verdicts(task: Task) -> Verdicts:
    unit, assessor, items = task.job.unit_id, task.assessor_id, items_of(task.pk)
    # Before the wordings themselves, so that no page has an old wording under a new edition.
    editions = current_editions(task.job.study_id, task.kind)
    if task.kind == Kind.SURVEY:
        return Verdicts(items, editions, is_survey=True, opinion=_opinion.first(assessor, unit))
    if task.kind == Kind.COMPARE:
        pairs = {pair.pk: pair for pair in _pairs(unit)}
        items = [item for item in items if item.pair_id in pairs]
        for item in items:
            item.pair = pairs[item.pair_id or 0]
        votes = {(p.answer_a_id, p.answer_b_id): p for p in preferences_of(assessor, unit)}
        return Verdicts(items, editions, preferences=votes)
    answers = shown_answers(task)
    return Verdicts(
        # Deleting an answer leaves its item behind until the task is next dealt.
        [item for item in items if item.pk in answers],
        editions,
        criteria_of(task.job.study_id),
        answers,
        {(rating.answer_id, rating.criterion_id): rating for rating in ratings_of(assessor, unit)},
    )
