"""All that an assessor may see, as plain values.

The assessor's pages get these objects and never a model, so a template has no way to reach a
system's name, an answer's id or a hidden field. A new field shows only if it is added here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from evaluation.asking.own_names import mask
from evaluation.criteria import type_of
from evaluation.criteria.base import ControlChoice
from evaluation.db.prepared import Prepared
from evaluation.models import Answer, Assessor, Criterion, Participant, Study, Unit

criteria_of = Prepared(lambda study: Criterion.objects.filter(study=study))
#: Without their provenance, which can be long.
answers_of = Prepared(
    lambda unit: Answer.objects.filter(unit=unit).defer("messages", "parameters", "thinking")
)


@dataclass(frozen=True)
class BlindControl:
    """What a decision asks, and what it is answered with."""

    #: That of its template and its script.
    name: str
    choices: tuple[ControlChoice, ...]
    #: The criterion's name and description, if there is one.
    title: str = ""
    description: str = ""


@dataclass(frozen=True)
class BlindDesk:
    token: str
    assessor: str
    title: str
    language: str
    guidelines: str
    sample: bool
    paused: bool
    #: Whether the work can only be looked at: the study is closed, or the assessor is excluded.
    closed: bool
    excluded: bool
    edition: int
    criteria: tuple[BlindControl, ...]
    #: What a participant does. Empty for someone who was invited.
    crowd_task: str

    @property
    def guide(self) -> str:
        """Names what the guidelines' panel says, so that a page can tell when that has changed."""
        return sha256(repr((self.guidelines, self.criteria)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class BlindUnit:
    context: str
    statement: str
    question: str
    options: tuple[str, ...]
    reference: str


@dataclass(frozen=True)
class BlindField:
    name: str
    value: str


@dataclass(frozen=True)
class BlindDecision(BlindField):
    control: BlindControl


@dataclass(frozen=True)
class Feedback:
    """What the lead intends for a practice answer. It exists only after an attempt."""

    #: A criterion's name, the values intended, and whether the attempt is one of them.
    intended: tuple[tuple[str, tuple[str, ...], bool], ...]
    explanation: str


@dataclass(frozen=True)
class BlindItem:
    #: One answer, or the left and the right of a pair.
    texts: tuple[str, ...]
    decisions: tuple[BlindDecision, ...]
    comment: BlindField
    feedback: Feedback | None


@dataclass(frozen=True)
class BlindTask:
    """A task's page. Nothing in it tells a hidden check from real work."""

    token: str
    kind: str
    finished: bool
    skipped: bool
    unit: BlindUnit
    items: tuple[BlindItem, ...]
    #: Why the assessor has flagged the unit. Empty if they haven't.
    flag: str = ""
    #: Whether the assessor had finished the unit before these items were added.
    added_later: bool = False
    pair_question: str = ""
    asks_understanding: bool = False

    @property
    def controls(self) -> list[str]:
        """The names of the controls whose scripts the page needs."""
        return sorted({field.control.name for item in self.items for field in item.decisions})


@dataclass(frozen=True)
class BlindListing:
    """A line in an assessor's list of their own units."""

    token: str
    done_label: str
    opening: str
    finished: bool
    skipped: bool
    flagged: bool
    commented: bool


def blind_desk(assessor: Assessor) -> BlindDesk:
    study, participant = assessor.study, Participant.of(assessor)
    rates = study.assessors_per_unit and not participant
    return BlindDesk(
        token=assessor.token,
        assessor=assessor.name,
        title=study.title,
        language=study.language,
        guidelines=study.guidelines,
        sample=study.sample,
        paused=study.paused,
        closed=study.closed or bool(assessor.excluded),
        excluded=bool(assessor.excluded),
        edition=study.edition,
        criteria=tuple(map(blind_control, criteria_of(study.pk))) if rates else (),
        crowd_task=participant.task if participant else "",
    )


def blind_control(criterion: Criterion) -> BlindControl:
    its_type = type_of(criterion)
    choices = tuple(its_type.choices())
    return BlindControl(its_type.control, choices, criterion.name, criterion.description)


def blind_unit(unit: Unit, study: Study) -> BlindUnit:
    reference = unit.reference if study.show_reference else ""
    return BlindUnit(unit.context, unit.statement, unit.question, options=(), reference=reference)


def blind_text(answers: Sequence[Answer], *, mask_names: bool) -> str:
    """The text that identical answers share."""
    names = {
        name for a in answers if a.is_masked(by_default=mask_names) for name in a.own_names or ()
    }
    return mask(_trimmed(answers[0].text), names)


def _trimmed(text: str) -> str:
    """Remove the white space around a text, a habit by which a system could be recognised.

    The first line keeps an indentation that is part of a layout, as in the body of a function.
    """
    body = text.strip()
    indentation = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    next_is_indented = body.partition("\n")[2].lstrip("\r\n").startswith(("  ", "\t"))
    is_deep = len(indentation.expandtabs(4)) >= 4 and "\n" in body
    return indentation + body if is_deep or (next_is_indented and indentation != " ") else body
