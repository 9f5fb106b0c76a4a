"""All that an assessor may see, as plain values.

The assessor's pages get these objects and never a model, so a template has no way to reach a
system's name, an answer's id or a hidden field. A new field shows only if it is added here.
"""

from dataclasses import dataclass

from evaluation.judging.verdicts import Verdicts, read_verdicts
from evaluation.models import Assessor, Criterion, Item, Kind, Pairwise, Preference, Setup, Task

OUTCOMES = ("left", "right", "tie", "both_bad")


@dataclass(frozen=True)
class Scale:
    name: str
    description: str
    #: Each point with its label, which may be empty.
    points: tuple[tuple[int, str], ...]


@dataclass(frozen=True)
class BlindDesk:
    token: str
    assessor: str
    title: str
    language: str
    guidelines: str
    sample: bool
    scales: tuple[Scale, ...]


@dataclass(frozen=True)
class Field:
    """One decision: an answer on a scale, or a pair."""

    name: str
    value: str
    scale: Scale | None


@dataclass(frozen=True)
class BlindItem:
    #: One answer, or the left and the right of a pair.
    texts: tuple[str, ...]
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class BlindTask:
    token: str
    kind: str
    finished: bool
    #: Whether the assessor had finished the unit before these items were added.
    added_later: bool
    context: str
    statement: str
    question: str
    options: tuple[str, ...]
    reference: str
    pair_question: str
    items: tuple[BlindItem, ...]


def field_name(item: Item, criterion: Criterion | None) -> str:
    # With the scale in the name, a page from before the scale changed can't rate on the new one.
    scale = f"-{criterion.pk}-{criterion.min}-{criterion.max}" if criterion else ""
    return f"j-{item.token}{scale}"


def winner_for(outcome: str, *, left: str) -> str:
    return {"left": left, "right": Preference.mirrored(left)}.get(outcome, outcome)


def blind_desk(assessor: Assessor) -> BlindDesk:
    study = assessor.study
    return BlindDesk(
        token=assessor.token,
        assessor=assessor.name,
        title=study.title,
        language=study.language,
        guidelines=study.guidelines,
        sample=study.sample,
        scales=tuple(map(_scale, study.criteria.all())) if study.assessors_per_unit else (),
    )


def blind_task(task: Task, *, whole: bool) -> BlindTask:
    study, unit = task.assessor.study, task.job.unit
    verdicts = read_verdicts(task)
    shown = [item for item in verdicts.items if whole or item.position >= task.shown_from]
    pairwise = Pairwise.objects.get(study=study) if task.kind == Kind.COMPARE else None
    as_choice = bool(pairwise and pairwise.setup and pairwise.setup.format == Setup.Format.CHOICE)
    return BlindTask(
        token=task.token,
        kind=task.kind,
        finished=task.finished,
        added_later=len(shown) < len(verdicts.items),
        context=unit.context,
        statement=unit.statement,
        question=(as_choice and unit.choice_question) or unit.question,
        options=tuple(unit.options) if as_choice else (),
        reference=unit.reference if study.show_reference else "",
        pair_question=pairwise.question if pairwise else "",
        items=tuple((_pair if item.pair else _answer)(item, verdicts) for item in shown),
    )


def _scale(criterion: Criterion) -> Scale:
    points = tuple((point, criterion.labels.get(str(point), "")) for point in criterion.points)
    return Scale(criterion.name, criterion.description, points)


def _answer(item: Item, verdicts: Verdicts) -> BlindItem:
    fields = []
    for criterion in verdicts.criteria:
        rating = verdicts.rating(item, criterion)
        value = "" if rating is None or rating.value is None else str(rating.value)
        fields.append(Field(field_name(item, criterion), value, _scale(criterion)))
    return BlindItem((_shown(item.answers.all()[0].text),), tuple(fields))


def _pair(item: Item, verdicts: Verdicts) -> BlindItem:
    assert item.pair is not None
    texts = (_shown(item.pair.answer_a.text), _shown(item.pair.answer_b.text))
    preference = verdicts.preference(item)
    outcomes = {winner_for(outcome, left=item.left): outcome for outcome in OUTCOMES}
    value = outcomes[preference.winner] if preference else ""
    return BlindItem(
        texts if item.left == "a" else texts[::-1], (Field(field_name(item, None), value, None),)
    )


def _shown(text: str) -> str:
    # A leading space or a trailing newline is a habit by which a system could be recognised.
    return text.strip()
