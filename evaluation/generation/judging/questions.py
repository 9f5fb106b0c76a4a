"""What a judge is asked in one call, each question under the name that its verdict must bear."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from evaluation.criteria import TYPES, type_of
from evaluation.criteria.base import CriterionType, folded
from evaluation.criteria.questions import Question
from evaluation.models import Criterion, Judge, Preference
from evaluation.models.judges import PREFERENCE
from evaluation.models.judgments import Value

#: A criterion's id and a rubric item's key.
Key = tuple[int, str]
PAIR: Key = (0, "")
#: A rating's value, or a winner, where `a` is the answer shown first. None is "cannot judge".
Verdict = Value | str | None

_SIDES = [
    *("{}", "{} is better", "답변 {}", "응답 {}"),
    *(
        f"{noun} {{}}{end}"
        for noun in ("Answer", "Response", "Option", "Assistant")
        for end in ("", " is better")
    ),
]
_WINNERS = {
    Preference.Winner.A.value: tuple(side.format("A") for side in _SIDES),
    Preference.Winner.B.value: tuple(side.format("B") for side in _SIDES),
    Preference.Winner.TIE.value: ("tie", "a tie", "무승부", "동점"),
    Preference.Winner.BOTH_BAD.value: ("both bad", "both are bad", "둘 다 나쁨"),
}


@dataclass(frozen=True)
class JudgeQuestion:
    key: Key
    name: str
    #: What else a judge may call it.
    aliases: tuple[str, ...] = ()
    #: None for a pair.
    type: CriterionType | None = None
    #: The words that stand for values, besides those that the type reads.
    words: Mapping[str, Value | str] = field(default_factory=dict)
    #: The text of a rubric's item.
    about: str = ""


PAIR_QUESTION = JudgeQuestion(
    PAIR,
    PREFERENCE,
    ("winner", "선호"),
    words={word: winner for winner, words in _WINNERS.items() for word in words},
)


def is_asked(judge: Judge, criterion: Criterion) -> bool:
    """Whether the judge rates on it. No model is asked to mark spans."""
    is_named = not judge.criteria or criterion.name in judge.criteria
    return is_named and TYPES[criterion.type] is not TYPES["spans"]


def compares(judge: Judge) -> bool:
    return not judge.criteria or PREFERENCE in judge.criteria


def rating_questions(judge: Judge, questions: Iterable[Question]) -> list[JudgeQuestion]:
    """Those of a unit's questions that the judge is asked. A rubric's items go by their places."""
    asked: dict[str, JudgeQuestion] = {}
    places: Counter[int] = Counter()
    for question in questions:
        criterion, item = question
        if not is_asked(judge, criterion):
            continue
        names = [criterion.name, criterion.caption]
        if item:
            places[criterion.pk] += 1
            place = places[criterion.pk]
            marks = (" ", " item ", ".", "-", " #")
            names = [*(f"{n}{mark}{place}" for n in names for mark in marks), f"item {place}"]
        name, *aliases = names
        # Names that differ only in their case or spacing would be one to the reader of verdicts.
        while folded(name) in asked:
            name += "+"
        its_type, key = type_of(criterion), (criterion.pk, question.part)
        asked[folded(name)] = JudgeQuestion(
            key, name, tuple(aliases), its_type, _words(its_type), item.text if item else ""
        )
    return list(asked.values())


def _words(its_type: CriterionType) -> dict[str, Value]:
    """The choices' labels, but for one that several points of a scale share."""
    choices = [choice for choice in its_type.choices() if choice.label]
    uses = Counter(folded(choice.label) for choice in choices)
    return {c.label: its_type.parse(c.value) for c in choices if uses[folded(c.label)] == 1}
