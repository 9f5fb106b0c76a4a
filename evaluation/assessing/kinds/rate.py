"""Rating: each of a unit's answers on each criterion. Identical answers are one item."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, islice

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from evaluation.assessing.blinding import blind_text
from evaluation.assessing.claims import has_free_seat, last_rank
from evaluation.assessing.fields import Decision, ItemForm, Remark
from evaluation.assessing.inherited_ratings import inherit_loaded, with_inherited
from evaluation.assessing.kinds.base import TaskKind, items_of
from evaluation.assessing.kinds.rate_field import RatingField
from evaluation.assessing.kinds.rate_seats import check_ranks, overlap_seats
from evaluation.assessing.kinds.seats import WorkCounts, count_by, count_by_assessor, plan_seats
from evaluation.assessing.kinds.spans_field import SpansField
from evaluation.assessing.kinds.turn_order import keep_answers_order
from evaluation.assessing.scope import DEALT, budgeted_units, seats_in_scope
from evaluation.assessing.shown_text import ShownTexts
from evaluation.assessing.wording_editions import current_editions
from evaluation.criteria import type_of
from evaluation.criteria.questions import Question, question_counts, questions_of
from evaluation.db.prepared import Prepared, insert_all
from evaluation.models import (
    Answer,
    Assessor,
    Item,
    Job,
    Kind,
    Rating,
    RubricItem,
    Setup,
    Study,
    Task,
    Unit,
)
from evaluation.models.identical_answers import identical

#: Counts by unit id and assessor id.
_ByAssessor = dict[tuple[int, int], int]
_FieldMakers = Mapping[str, Callable[..., RatingField]]
_ItemAnswer = Item.answers.through

_texts = Prepared(lambda unit: Answer.objects.filter(unit=unit).values_list("id", "text"))
_item_ids = Prepared(
    lambda task, start: Item.objects.filter(task=task, position__gte=start).values_list(
        "id", flat=True
    )
)
_shown = Prepared(
    lambda task: _ItemAnswer.objects.filter(item__task=task).values_list("item", "answer")
)
# With a join in place of the subquery, SQLite would go through all of the assessor's judgments.
# The other fields are read when they are needed, which is seldom.
_ratings = Prepared(
    lambda who, unit: Rating.objects.filter(
        assessor=who, answer__in=Answer.objects.filter(unit=unit)
    ).only(
        *("answer", "assessor", "criterion", "part", "value", "data"),
        *("origin", "inherited", "sitting"),
    )
)


class RateKind(TaskKind):
    name = Kind.RATE.value
    judges_answers = True
    roles: Sequence[str] = (Unit.Role.TEST, Unit.Role.CHECK)

    title = _("Rating")
    heading, done_label = _("Rate the answers"), _("Rated")
    progress_text = _("Rated %(done)s of %(total)s")
    intro_heading, intro = _("Next: rating"), _("Now you will rate answers one at a time.")

    def __init__(self) -> None:
        self._answer_ids = Prepared(
            lambda unit: self.answers().filter(unit=unit).values_list("id", flat=True)
        )

    def answers(self) -> QuerySet[Answer]:
        """The answers that assessors are asked to rate."""
        return Answer.objects.filter(
            DEALT, setup__format=Setup.Format.OPEN, setup__rated=True, unit__role__in=self.roles
        )

    def plan(self, study: Study) -> None:
        sizes, judged, inherited = self.inherit_judgments(study)
        shown = _ItemAnswer.objects.filter(item__task__job__study=study, item__task__kind=self.name)
        seats, ranks = self.seats_and_ranks(study, sizes, judged)
        everyone = Job.EVERYONE if study.assessors_per_unit else 0
        work = WorkCounts(
            self,
            seats=dict.fromkeys(sizes, everyone) | seats,
            sizes=sizes,
            judgments_each=question_counts(study),
            judged=judged,
            shown=count_by(shown, "item__task"),
            ranks=ranks,
            inherited=inherited,
        )
        plan_seats(study, work)

    def seats_and_ranks(
        self, study: Study, units: Collection[int], judged: Collection[tuple[int, int]]
    ) -> tuple[dict[int, int], dict[int, int]]:
        """By unit id. A unit without seats goes to everyone, and one without a rank draws it."""
        budget = budgeted_units(study)
        seats = overlap_seats(study, judged, budget)
        seats = seats_in_scope(study, self.name, seats, with_work=units, judged=judged)
        return seats, check_ranks(study, budget)

    def inherit_judgments(self, study: Study) -> tuple[dict[int, int], _ByAssessor, _ByAssessor]:
        """Pass on loaded ratings. Returns the counts of answers, of ratings and of the new ones."""
        answers = self.answers().filter(unit__study=study)
        asked = question_counts(study)
        sizes = {unit: size for unit, size in count_by(answers, "unit").items() if asked[unit]}
        judged = count_by_assessor(Rating.objects.filter(answer__in=answers), "answer__unit")
        unfinished = {unit for (unit, _who), n in judged.items() if n < sizes[unit] * asked[unit]}
        inherited = inherit_loaded(
            study, answers, sorted(unfinished) if study.assessors_per_unit else []
        )
        judged |= {key: judged.get(key, 0) + count for key, count in inherited.items()}
        return sizes, judged, inherited

    def open_jobs(self, assessor: Assessor, jobs: QuerySet[Job]) -> QuerySet[Job]:
        if last_rank(assessor.pk, self.name):
            return jobs
        # Checks alone would be no work at all, and plain to see.
        real = jobs.filter(seats__lt=Job.EVERYONE)
        return jobs if real.filter(has_free_seat()).exists() else real

    def create_items(self, task: Task, items: list[Item], start: int) -> None:
        unit, by_item = task.job.unit_id, _answers_by_item(task)
        alike = identical(task.assessor.study, unit, _texts(unit))
        firsts = {pk: group[0] for group in alike for pk in group}
        asked = set(self._answer_ids(unit))
        groups = [kept for group in alike if (kept := [pk for pk in group if pk in asked])]
        ratings = with_inherited(_ratings(task.assessor_id, unit), groups)
        counts = Counter(r.answer_id for r in ratings)
        questions = len(questions_of(task.job.study_id, unit))
        if not items:
            # Ratings that were exported from a desk bring their sittings with them.
            task.sitting = 1 + max((r.sitting or 0 for r in ratings), default=0)
        # These join no item, where a change would overwrite what a file said of them.
        loaded = {
            r.answer_id
            for r in ratings
            if r.origin == Rating.Origin.FILE
            and not r.inherited
            and counts[r.answer_id] == questions
        }

        has_item: set[int] = set()
        showings: dict[int, Item] = {}
        for item in items:
            if shown := by_item.get(item.pk):
                # Showing the reasoning tells answers apart that were dealt as one.
                parted = [pk for pk in shown if firsts[pk] != firsts[shown[0]] and not counts[pk]]
                if parted:
                    item.answers.remove(*parted)
                has_item.update(set(shown) - set(parted))
                showings[firsts[shown[0]]] = item
            elif not item.comment:
                item.delete()

        unrated = []
        for group in groups:
            if not (unshown := [pk for pk in group if pk not in has_item]):
                continue
            if showing := showings.get(firsts[group[0]]):
                showing.answers.add(*(pk for pk in unshown if pk not in loaded))
            elif not counts[group[0]] or counts[group[0]] < questions:
                unrated.append(unshown)

        # Not seeded by the study: nobody should be able to work the order out.
        random.SystemRandom().shuffle(unrated)
        keep_answers_order(task, unrated)
        _add_items(task, unrated, start)

    def forms(self, task: Task, *, saving: str | None = None) -> list[ItemForm]:
        items, study = items_of(task.pk), task.job.study_id
        editions = current_editions(study, RatingField.wording_kind)
        answers, questions = _answers_by_item(task), questions_of(study, task.job.unit_id)
        ratings = _ratings(task.assessor_id, task.job.unit_id)
        if saving is not None:
            # A file may have rated one of an item's answers while the page was open.
            ratings = with_inherited(ratings, answers.values())
        stored = {(r.answer_id, r.criterion_id, r.part): r for r in ratings}
        fields = _field_makers(task.assessor.study, task.job.unit_id)
        # Deleting an answer leaves its item behind until the task's items are next updated.
        items = [item for item in items if item.id in answers]
        if saving is not None:
            asked = [(question.criterion.id, question.part) for question in questions]
            undecided = (
                item
                for item in items
                if item.token not in saving
                and any((pk, *key) not in stored for pk in answers[item.id] for key in asked)
            )
            items = [*(item for item in items if item.token in saving), *islice(undecided, 1)]
        return [_form(i, answers[i.id], questions, editions, stored, fields) for i in items]

    def blind_texts(self, answers: Sequence[Answer], study: Study) -> tuple[str, ...]:
        if not answers:
            return (str(_("An answer will stand here.")),)
        return (blind_text(answers, mask_names=study.mask_names),)

    def preview_units(self, study: Study) -> QuerySet[Unit]:
        units = study.units.filter(role__in=self.roles if study.assessors_per_unit else ())
        if all(type_of(criterion).has_parts for criterion in study.criteria.all()):
            return units.filter(Exists(RubricItem.objects.filter(unit=OuterRef("pk"))))
        return units

    def preview_forms(self, unit: Unit) -> list[ItemForm]:
        texts = self.answers().filter(unit=unit).values_list("id", "text")
        questions = questions_of(unit.study_id, unit.pk)
        fields = _field_makers(unit.study, unit.pk)
        return [
            _form(Item(token=str(min(group, default=0))), group, questions, {}, {}, fields)
            for group in identical(unit.study, unit.pk, texts) or [[]]
        ]

    def forecast_items(self, study: Study) -> Iterator[tuple[int, Sequence[str], int]]:
        asked = question_counts(study)
        answers = self.answers().filter(unit__study=study).order_by("unit")
        rows = answers.values_list("unit", "id", "text").iterator()
        for unit, own in groupby(rows, key=lambda row: row[0]):
            texts = {pk: text for _unit, pk, text in own}
            for group in identical(study, unit, texts.items()) if asked[unit] else ():
                yield unit, [texts[group[0]]], asked[unit]


def _add_items(task: Task, groups: list[list[int]], start: int) -> None:
    """Store an item for each group of answers, in their order from position `start`."""
    if not groups:
        return
    insert_all([Item(task_id=task.pk, position=start + n) for n in range(len(groups))])
    new = zip(_item_ids(task.pk, start), groups, strict=True)
    insert_all([_ItemAnswer(item_id=item, answer_id=pk) for item, group in new for pk in group])


def _field_makers(study: Study, unit: int) -> _FieldMakers:
    """By their names, the types of criterion that have a field of their own."""
    return {"spans": partial(SpansField, texts=ShownTexts(study, unit))}


def _form(
    item: Item,
    answers: list[int],
    questions: list[Question],
    editions: Mapping[int | None, int],
    ratings: Mapping[tuple[int, int, str], Rating],
    fields: _FieldMakers,
) -> ItemForm:
    decisions: list[Decision] = []
    for question in questions:
        criterion, rubric_item = question
        stored = [ratings.get((answer, criterion.id, question.part)) for answer in answers]
        edition = editions.get(criterion.id, 1)
        decisions.append(
            fields.get(criterion.type, RatingField)(
                item, stored, edition, criterion=criterion, rubric_item=rubric_item, answers=answers
            )
        )
    return ItemForm(item, answers, decisions, Remark(item))


def _answers_by_item(task: Task) -> dict[int, list[int]]:
    answers = defaultdict(list)
    for item, answer in sorted(_shown(task.pk)):
        answers[item].append(answer)
    return dict(answers)
