"""All that an assessor may see, as plain values.

The assessor's pages get these objects and never a model, so a template has no way to reach a
system's name, an answer's id or a hidden field. A new field shows only if it is added here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from evaluation.asking.own_names import mask
from evaluation.criteria import type_of
from evaluation.criteria.base import ControlChoice
from evaluation.criteria.questions import criteria_of
from evaluation.criteria.spans import Spans
from evaluation.db.prepared import Prepared
from evaluation.models import Answer, Assessor, Criterion, Participant, Study, Unit

_SHORT_LIST = 4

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
    #: The criterion's caption and description, if there is one.
    title: str = ""
    description: str = ""
    #: For spans, the mildest first. Their penalties are hidden, as a rubric's points are.
    severities: tuple[str, ...] = ()
    is_lower_better: bool = False


@dataclass(frozen=True)
class BlindError:
    #: Empty if it has no place.
    words: str
    label: str
    severity: str


@dataclass(frozen=True, kw_only=True)
class BlindSpans(BlindControl):
    """The control in which one answer's errors are marked."""

    #: The text in which its value counts.
    text: str
    #: The labels' menu, as JSON.
    menu: str
    errors: tuple[BlindError, ...]
    most: int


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
    #: Whether answers open as raw text.
    plain_text: bool

    @property
    def guide(self) -> str:
        """Names what the frame around a unit says, so that a page can tell when that changes."""
        frame = (self.guidelines, self.criteria, self.plain_text)
        return sha256(repr(frame).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class BlindStep:
    """A tool's call with its result, or else what a system said between its calls."""

    number: int = 0
    tool: str = ""
    arguments: str = ""
    result: str | None = None
    remark: str = ""


@dataclass(frozen=True)
class BlindDocument:
    title: str
    text: str


@dataclass(frozen=True)
class Fold:
    """A part of a conversation that opens. If it is long, its entries are asked for then."""

    #: history, earlier, thinking, steps or documents.
    part: str
    #: Whose it is, in the words of the page, and how many turns back.
    ref: str
    back: int
    count: int
    gist: str
    entries: tuple["BlindMessage | BlindStep | BlindDocument", ...]

    @property
    def is_short_list(self) -> bool:
        return self.part in ("steps", "documents") and 0 < len(self.entries) <= _SHORT_LIST


@dataclass(frozen=True)
class BlindMessage:
    #: system, user or assistant. Or steps, for a history's, or missing, for a reply not stored.
    role: str
    text: str = ""
    turn: int = 0
    thinking: Fold | None = None
    steps: Fold | None = None
    documents: Fold | None = None


@dataclass(frozen=True)
class BlindHistory:
    system: str
    older: Fold | None
    recent: tuple[BlindMessage, ...]


@dataclass(frozen=True)
class BlindAnswer:
    """The reply that is judged, after its own system's part of the conversation."""

    reply: BlindMessage
    older: Fold | None = None
    previous: tuple[BlindMessage, ...] = ()
    prompt: BlindMessage | None = None

    @property
    def is_preceded(self) -> bool:
        """Whether anything comes before the reply that could be taken for it."""
        return bool(self.reply.turn > 1 or self.reply.thinking or self.reply.steps)


@dataclass(frozen=True)
class BlindTag:
    name: str
    text: str
    #: In place of the text, if that is JSON: each key, or number, with its value.
    parts: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class BlindUnit:
    context: str
    statement: str
    question: str
    options: tuple[str, ...]
    reference: str
    #: The lead's own words for the page's headings.
    headings: Mapping[str, str] = field(default_factory=dict)
    tags: tuple[BlindTag, ...] = ()
    #: 0 on a first turn, which must look like a lone unit, since a hidden check may be one.
    turn: int = 0
    #: The history with which the conversation began.
    opening: BlindHistory | None = None
    #: Where the unit follows another: the first turn's prompt, and its own history.
    first_prompt: BlindMessage | None = None
    history: BlindHistory | None = None


@dataclass(frozen=True)
class BlindField:
    name: str
    value: str


@dataclass(frozen=True)
class BlindDecision(BlindField):
    control: BlindControl
    #: The text of the rubric's item that it is about.
    about: str = ""


@dataclass(frozen=True)
class Feedback:
    """What the lead intends for a practice answer. It exists only after an attempt."""

    #: What was asked, the values intended, and whether the attempt is one of them.
    intended: tuple[tuple[str, tuple[str, ...], bool], ...]
    explanation: str


@dataclass(frozen=True)
class BlindItem:
    #: One answer, or the left and the right of a pair.
    texts: tuple[str, ...]
    decisions: tuple[BlindDecision, ...]
    comment: BlindField
    feedback: Feedback | None
    #: In a chat: each of the texts with all that goes with it.
    answers: tuple[BlindAnswer, ...] = ()

    @property
    def is_preceded(self) -> bool:
        return any(answer.is_preceded for answer in self.answers)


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
    #: Whether there is more to show than the unit's and the answers' texts.
    is_chat: bool = False

    @property
    def controls(self) -> list[str]:
        """The names of the controls whose scripts the page needs."""
        return sorted({made.control.name for item in self.items for made in item.decisions})


@dataclass(frozen=True)
class BlindListing:
    """A line in an assessor's list of their own units."""

    token: str
    done_label: str
    opening: str
    #: For a later turn: its number, and how its conversation began.
    turn: int
    start: str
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
        plain_text=study.plain_text,
    )


def blind_control(criterion: Criterion) -> BlindControl:
    its_type = type_of(criterion)
    choices = tuple(its_type.choices())
    severities = tuple(its_type.severities) if isinstance(its_type, Spans) else ()
    return BlindControl(
        its_type.control,
        choices,
        criterion.caption,
        criterion.description,
        severities,
        its_type.is_lower_better,
    )


def blind_unit(unit: Unit, study: Study) -> BlindUnit:
    reference = unit.reference if study.show_reference else ""
    return BlindUnit(unit.context, unit.statement, unit.question, (), reference, study.headings)


def blind_text(answers: Sequence[Answer], *, mask_names: bool) -> str:
    """The text that identical answers share."""
    names = {
        name for a in answers if a.is_masked(by_default=mask_names) for name in a.own_names or ()
    }
    return mask(trimmed(answers[0].text), names)


def trimmed(text: str) -> str:
    """Remove the white space around a text, a habit by which a system could be recognised.

    The first line keeps an indentation that is part of a layout, as in the body of a function.
    """
    body = text.strip()
    indentation = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    next_is_indented = body.partition("\n")[2].lstrip("\r\n").startswith(("  ", "\t"))
    is_deep = len(indentation.expandtabs(4)) >= 4 and "\n" in body
    return indentation + body if is_deep or (next_is_indented and indentation != " ") else body
