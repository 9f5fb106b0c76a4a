"""A task's items with what its assessor has said about each."""

from dataclasses import dataclass

from evaluation.models import Criterion, Item, Kind, Opinion, Preference, Rating, Task


@dataclass
class Verdicts:
    items: list[Item]
    #: Empty for a comparison.
    criteria: list[Criterion]
    #: By answer id and criterion id.
    ratings: dict[tuple[int, int], Rating]
    #: By the two answers' ids.
    preferences: dict[tuple[int, int], Preference]
    is_survey: bool = False
    opinion: Opinion | None = None

    def rating(self, item: Item, criterion: Criterion) -> Rating | None:
        """The item's rating, if each of the answers that it stands for has one."""
        found = [self.ratings.get((answer.pk, criterion.pk)) for answer in item.answers.all()]
        return found[0] if all(found) else None

    def preference(self, item: Item) -> Preference | None:
        assert item.pair is not None
        return self.preferences.get((item.pair.answer_a_id, item.pair.answer_b_id))

    def judgments(self, item: Item) -> list[Rating | Preference]:
        if item.pair:
            return list(filter(None, [self.preference(item)]))
        answers = {answer.pk for answer in item.answers.all()}
        return [rating for (answer, _), rating in self.ratings.items() if answer in answers]

    def unjudged(self) -> list[Item]:
        if self.is_survey:
            return [] if self.opinion else self.items
        return [
            item
            for item in self.items
            if not (
                self.preference(item)
                if item.pair
                else all(self.rating(item, criterion) for criterion in self.criteria)
            )
        ]


def read_verdicts(task: Task) -> Verdicts:
    unit, assessor = task.job.unit_id, task.assessor_id
    if task.kind == Kind.SURVEY:
        opinion = Opinion.objects.filter(assessor=assessor, unit=unit).first()
        return Verdicts(list(task.items.all()), [], {}, {}, is_survey=True, opinion=opinion)
    if task.kind != Kind.COMPARE:
        ratings = Rating.objects.filter(assessor=assessor, answer__unit=unit)
        return Verdicts(
            # Deleting an answer leaves its item behind until the task is next dealt.
            items=[item for item in task.items.prefetch_related("answers") if item.answers.all()],
            criteria=list(Criterion.objects.filter(study=task.job.study_id)),
            ratings={(rating.answer_id, rating.criterion_id): rating for rating in ratings},
            preferences={},
        )
    preferences = Preference.objects.filter(assessor=assessor, answer_a__unit=unit)
    return Verdicts(
        items=list(task.items.select_related("pair__answer_a", "pair__answer_b")),
        criteria=[],
        ratings={},
        preferences={(p.answer_a_id, p.answer_b_id): p for p in preferences},
    )
