"""Comparing: a choice between the two answers of each of a unit's pairs."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from evaluation.asking.choices import chosen_text
from evaluation.assessing.blinding import BlindControl, BlindTask, blind_text
from evaluation.assessing.fields import CANNOT_JUDGE, Decision, ItemForm, Remark
from evaluation.assessing.kinds.base import TaskKind, items_of
from evaluation.assessing.kinds.compare_pairs import plan_pairs
from evaluation.assessing.kinds.seats import WorkCounts, count_by, count_by_assessor, plan_seats
from evaluation.assessing.kinds.turn_order import keep_pairs_order
from evaluation.assessing.scope import seats_in_scope
from evaluation.assessing.wording_editions import current_editions
from evaluation.criteria.base import ControlChoice
from evaluation.db.prepared import Prepared
from evaluation.models import (
    Answer,
    Assessor,
    Item,
    Kind,
    Pair,
    Pairwise,
    Preference,
    Setup,
    Study,
    Task,
    Unit,
    Wording,
)
from evaluation.models.work import Side

OUTCOMES = ("left", "right", "tie", "both_bad")

# Not seeded by the study: nobody should be able to work the order or the sides out.
_chance = random.SystemRandom()
_pairs = Prepared(lambda unit: Pair.objects.filter(unit=unit))
_dealt_pairs = Prepared(lambda unit: _dealt().filter(unit=unit))
_preferences = Prepared(
    lambda who, unit: Preference.objects.filter(
        assessor=who, answer_a__in=Answer.objects.filter(unit=unit)
    )
)


def _dealt() -> QuerySet[Pair]:
    return Pair.objects.filter(answer_a__system__is_dealt=True, answer_b__system__is_dealt=True)


class PreferenceField(Decision[Preference]):
    """The choice between a pair's answers. The page knows them only as left and right."""

    wording_kind = Wording.Kind.PREFERENCE

    def control(self, assessor: Assessor, unit: Unit) -> BlindControl:
        return _control(get_language())

    def accepts(self, value: str) -> bool:
        return value in (*OUTCOMES, CANNOT_JUDGE)

    def value_of(self, judgment: Preference) -> str:
        values = {winner: value for value, winner in self._winners().items()}
        return values.get(judgment.winner, judgment.winner)

    def columns(self, task: Task, value: str, place: int) -> dict[str, Any]:
        return {"winner": self._winners().get(value, value), "left": self.item.left}

    def new_judgment(self, task: Task, place: int, **columns: Any) -> Preference:
        a, b = _ids(self.item.pair)
        return Preference(answer_a_id=a, answer_b_id=b, **columns)

    def _winners(self) -> dict[str, str]:
        left = self.item.left
        return {"left": left, "right": Preference.mirrored(left), CANNOT_JUDGE: ""}


class CompareKind(TaskKind):
    name = Kind.COMPARE.value
    judges_answers = True

    title = _("Comparing in pairs")
    heading, done_label = _("Compare the answers"), _("Compared")
    progress_text = _("Compared %(done)s of %(total)s")
    intro_heading = _("Next: comparing")
    intro = _("Now you will see two answers side by side, and choose between them.")

    def plan(self, study: Study) -> None:
        pairwise = Pairwise.objects.filter(study=study).first()
        seats = pairwise.assessors_per_pair if pairwise else 0
        if pairwise and seats:
            plan_pairs(study, pairwise)
        tests = study.units.filter(role=Unit.Role.TEST).values_list("id", flat=True)
        pairs = count_by(_dealt().filter(unit__in=tests), "unit")
        shown = Item.objects.filter(task__job__study=study, pair__shelved=False)
        planned = _dealt().filter(answer_a=OuterRef("answer_a"), answer_b=OuterRef("answer_b"))
        preferences = Preference.objects.filter(Exists(planned), assessor__study=study)
        judged, wanted = (
            count_by_assessor(preferences, "answer_a__unit"),
            dict.fromkeys(tests, seats),
        )
        work = WorkCounts(
            self,
            seats=seats_in_scope(study, self.name, wanted, with_work=pairs, judged=judged),
            sizes=pairs,
            judgments_each=defaultdict(lambda: 1),
            judged=judged,
            shown=count_by(shown, "task"),
        )
        plan_seats(study, work)

    def create_items(self, task: Task, items: list[Item], start: int) -> None:
        judged = set(map(_ids, _preferences(task.assessor_id, task.job.unit_id)))
        shown = {item.pair_id for item in items}
        pairs = [
            p for p in _dealt_pairs(task.job.unit_id) if p.pk not in shown and _ids(p) not in judged
        ]
        drawn = [(pair, _chance.choice(Side.values)) for pair in _chance.sample(pairs, len(pairs))]
        keep_pairs_order(task, drawn)
        Item.objects.bulk_create(
            Item(task=task, position=start + n, pair=pair, left=left)
            for n, (pair, left) in enumerate(drawn)
        )

    def forms(self, task: Task, *, saving: str | None = None) -> list[ItemForm]:
        items, unit = items_of(task.pk), task.job.unit_id
        edition = current_editions(task.job.study_id, PreferenceField.wording_kind).get(None, 1)
        pairs = {pair.pk: pair for pair in _pairs(unit)}
        votes = {_ids(vote): vote for vote in _preferences(task.assessor_id, unit)}
        forms = []
        for item in items:
            if pair := pairs.get(item.pair_id or 0):
                item.pair = pair
                forms.append(_form(item, votes.get(_ids(pair)), edition))
        return forms

    def blind_texts(self, answers: Sequence[Answer], study: Study) -> tuple[str, ...]:
        return tuple(_blind_side(answer, study) for answer in answers)

    def adapt_page(self, page: BlindTask, unit: Unit, study: Study) -> BlindTask:
        # Votes can be loaded into a study that asks for none, and a judge is shown their pairs.
        pairwise, shown = Pairwise.objects.filter(study=study).first() or Pairwise(), page.unit
        if pairwise.setup and pairwise.setup.format == Setup.Format.CHOICE:
            question = unit.choice_question or unit.question
            shown = replace(shown, question=question, options=tuple(unit.options))
        return replace(page, unit=shown, pair_question=pairwise.question)

    def preview_units(self, study: Study) -> QuerySet[Unit]:
        return study.units.filter(jobs__kind=self.name, jobs__seats__gt=0)

    def preview_forms(self, unit: Unit) -> list[ItemForm]:
        return [
            _form(Item(token=str(pair.pk), pair=pair, left=_chance.choice(Side.values)))
            for pair in _dealt_pairs(unit.pk)
        ]

    def forecast_items(self, study: Study) -> Iterator[tuple[int, Sequence[str], int]]:
        pairs = _dealt().filter(unit__study=study)
        for unit, a, b in pairs.values_list("unit", "answer_a__text", "answer_b__text").iterator():
            yield unit, (a, b), 1


@cache
def _control(language: str) -> BlindControl:
    """Make the control once for each language, since a page may have dozens of pairs."""
    labels = (_("Left is better"), _("Right is better"), _("Tie"), _("Both are bad"))
    return BlindControl("pair", tuple(map(ControlChoice, OUTCOMES, map(str, labels), "1234")))


def _ids(pair: Pair | Preference | None) -> tuple[int, int]:
    assert pair is not None
    return pair.answer_a_id, pair.answer_b_id


def _form(item: Item, vote: Preference | None = None, edition: int = 1) -> ItemForm:
    a, b = _ids(item.pair)
    sides = [a, b] if item.left == Side.A else [b, a]
    return ItemForm(item, sides, [PreferenceField(item, [vote], edition)], Remark(item))


def _blind_side(answer: Answer, study: Study) -> str:
    """The text of one side. A choice names a place in its own order, so its option is added."""
    text = blind_text([answer], mask_names=study.mask_names)
    chosen = chosen_text(answer, study.language)
    return f"→ {chosen}\n\n{text}" if chosen else text
