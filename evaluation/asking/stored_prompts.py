"""How a setup's answers were asked for, read from their stored messages alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Count, QuerySet

from evaluation.asking.formats import is_agree, shown_question
from evaluation.asking.phrases import AGREE_PHRASES, PHRASES, phrases_for
from evaluation.asking.turns import message_parts
from evaluation.models import Answer, Setup, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.guards.unit_wording import prompt_text
from evaluation.models.messages import ROLES

_LABEL = re.compile(r"\(\d+\)")
_SPEAKER = re.compile(rf"^\[({'|'.join(ROLES)})\]$", re.MULTILINE)
_ANSWER_WORDS = "|".join(re.escape(phrases.answer) for phrases in PHRASES.values())
_AS_SOMEONE = [phrases.as_someone.split("{country}") for phrases in AGREE_PHRASES.values()]


@dataclass(frozen=True)
class _Traits:
    #: None where the text doesn't show it beyond doubt.
    examples: int | None
    reasoning: bool
    country: str


@dataclass(frozen=True)
class _Prompt:
    traits: _Traits
    #: A hash of its words, whatever the order of the options.
    wording: int
    #: The same without the unit's own words. None if that can't be told, or examples vary it.
    frame: int | None


class StoredPrompts:
    """Counts of the answers by what their prompts held."""

    def __init__(self, setup: Setup, answers: QuerySet[Answer]) -> None:
        self._setup = setup
        counts = answers.aggregate(total=Count("id"), asked=Count("messages"))
        self.total, self.recorded = counts["total"], 0
        self.examples: Counter[int | None] = Counter()
        self.reasoning: Counter[bool] = Counter()
        self.countries: Counter[str] = Counter()
        #: The numbers of wordings that occur among one system's trials of a unit.
        self.wordings: set[int] = set()
        #: The wordings or frames among prompts that one design would have made alike.
        self._alike: dict[object, set[int]] = defaultdict(set)

        asked = answers.filter(messages__isnull=False) if counts["asked"] else answers.none()
        units = setup.study.units.in_bulk() if counts["asked"] else {}
        self._references = {_first_line(unit.reference) for unit in units.values()} - {""}
        self._questions = {_first_line(unit.question) for unit in units.values()} - {""}
        rows = asked.order_by("unit").values_list("unit", "system", "trial", "messages")
        later: list[tuple[str, int, int]] = []
        for unit, own in groupby(rows.iterator(), key=lambda row: row[0]):
            if units[unit].follows:
                later += [(units[unit].key, *row[1:3]) for row in own if prompt_text(row[3])]
            else:
                self._add(units[unit], own)
        if later:
            self._add_later(later, units)

    @property
    def differ(self) -> bool:
        """Whether the prompts differ by more than their units and their trials' wordings."""
        kinds = (self.examples.keys() - {None}, self.reasoning, self.countries)
        return any(len(found) > 1 for found in (*kinds, *self._alike.values()))

    def _own(self, unit: Unit) -> list[str]:
        own = [unit.context.strip(), unit.statement.strip(), shown_question(unit, self._setup)]
        return own + (unit.options if self._setup.is_choice else [])

    def _count(self, traits: _Traits) -> None:
        self.recorded += 1
        self.examples[traits.examples] += 1
        self.reasoning[traits.reasoning] += 1
        self.countries[traits.country] += 1

    def _add_later(self, later: Iterable[tuple[str, int, int]], units: dict[int, Unit]) -> None:
        """Count later turns as their first turn's prompt, with which theirs began.

        The rest holds the system's replies, which can look like examples or like other wordings.
        """
        conversations = Conversations.of(self._setup.study_id)
        counts = Counter((conversations.first(key), system, trial) for key, system, trial in later)
        first = self._setup.answers.filter(unit__follows="", messages__isnull=False)
        rows = first.values_list("unit", "system", "trial", "messages")
        for pk, system, trial, messages in rows.iterator():
            count = counts[units[pk].key, system, trial]
            if count and (text := _without_history(messages, units[pk])):
                traits = self._read(text, self._own(units[pk])).traits
                for _turn in range(count):
                    self._count(traits)

    def _add(self, unit: Unit, rows: Iterable[tuple[int, int, int, object]]) -> None:
        own = self._own(unit)
        # Nunchi's own words and the template's lines depend on these.
        layout = (*map(bool, own), phrases_for("", " ".join(own)))
        read: dict[str, _Prompt] = {}
        by_system: dict[object, set[int]] = defaultdict(set)
        for _unit, system, trial, messages in rows:
            if not (text := _without_history(messages, unit)):
                continue
            prompt = read[text] = read.get(text) or self._read(text, own)
            self._count(prompt.traits)
            by_system[system, prompt.traits].add(prompt.wording)
            self._alike[unit.pk, trial].add(prompt.wording)
            if prompt.frame is not None:
                self._alike[layout, trial].add(prompt.frame)
        self.wordings.update(map(len, by_system.values()))

    def _read(self, text: str, own: Sequence[str]) -> _Prompt:
        traits = _Traits(
            0 if is_agree(self._setup) else self._examples(text, own),
            any(phrases.think in text for phrases in PHRASES.values()),
            _country(text) if is_agree(self._setup) else "",
        )
        words, own_words = _words(text), _words(" ".join(own))
        is_plain = traits.examples == 0 and own_words <= words
        return _Prompt(traits, _hash(words), _hash(words - own_words) if is_plain else None)

    def _examples(self, text: str, own: Sequence[str]) -> int | None:
        """Count the answers that the prompt gives.

        Each follows Nunchi's word for an answer, or the template's own, such as "A:".
        """
        if not self._setup.is_choice:
            for part in filter(None, reversed(own)):
                text = "…".join(text.rsplit(part, 1))
        starts = f"^(?:{_ANSWER_WORDS})"
        if label := _last_label(text):
            starts += rf"|(?<!\S){re.escape(label)}"
        pieces = re.split(f"(?:{starts}) (.+)", text, flags=re.MULTILINE)
        given = list(zip(pieces[::2], pieces[1::2], strict=False))
        if self._setup.is_choice:
            shown = [answer for before, answer in given if "(2) " in before]
            is_sure = "(2) " in pieces[-1] and all(map(_LABEL.fullmatch, shown))
            return len(shown) if is_sure else None
        # An example's reference may have been edited since, or else its question.
        is_sure = all(
            answer.strip() in self._references or self._questions.intersection(before.splitlines())
            for before, answer in given
        )
        return len(given) if is_sure else None


def _without_history(messages: object, unit: Unit) -> str:
    """A prompt's text, without the messages that came with the unit and not from the setup."""
    if not unit.history:
        return prompt_text(messages)
    text = _whole_lines(prompt_text(messages))
    for part in (part for message in unit.history for part in message_parts(message)):
        text = text.replace(_whole_lines(part), "\n", 1)
    return _SPEAKER.sub("", text).strip()


def _whole_lines(text: str) -> str:
    return "\n".join(["", *map(str.strip, text.strip().splitlines()), ""])


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0].strip()


def _last_label(text: str) -> str:
    """The last word that ends a line with a colon, as one that awaits the reply does."""
    lines = (line for line in reversed(text.splitlines()) if line.rstrip().endswith(":"))
    return next((line.split()[-1] for line in lines), "")


def _country(text: str) -> str:
    for before, after in _AS_SOMEONE:
        head, found, _rest = text.partition(after)
        if found and (line := head.rpartition("\n")[2]).startswith(before):
            return line.removeprefix(before)
    return ""


def _words(text: str) -> Counter[str]:
    return Counter(_LABEL.sub(" ", text).split())


def _hash(words: Counter[str]) -> int:
    return hash(frozenset(words.items()))
