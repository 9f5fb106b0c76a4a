"""A unit and its answers with all that goes with them, as the plain values of `blinding`."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from math import inf

from evaluation.asking.own_names import OwnNameFinder, mask
from evaluation.assessing.blinding import (
    BlindAnswer,
    BlindMessage,
    BlindUnit,
    Fold,
    blind_unit,
    trimmed,
)
from evaluation.assessing.own_names import names_in_history
from evaluation.assessing.transcripts.folds import Folder, size_of
from evaluation.assessing.transcripts.places import first_turn, prompt_of
from evaluation.assessing.transcripts.steps import id_hider
from evaluation.assessing.transcripts.tags import blind_tags
from evaluation.models import Answer, Study, Unit
from evaluation.models.conversations import Conversations, answers_with_thinking, earlier_units

#: The characters that one fold may bring to a page, and that the folds of all its answers may.
_FOLD_ROOM, _PAGE_ROOM = 12_000, 120_000
#: More earlier turns than these are not even read until their fold is opened.
_TURNS_BROUGHT = 4


def is_chat(unit: Unit, study: Study, answers: Iterable[Answer]) -> bool:
    """Whether there is more to show than the unit's and the answers' texts."""
    return bool(
        unit.follows
        or unit.history
        or any(map(unit.tags.get, study.show_tags))
        or any(a.steps or a.documents or (study.show_thinking and a.thinking) for a in answers)
    )


class Transcript:
    """One turn of a conversation, or a lone unit.

    `mask_names` says whether own names are masked where the lead hasn't decided. None is for a page
    that names the systems, and masks nothing. `showings` is the number of answers on the page.
    `in_full` gives every fold its entries, however long they are.
    """

    def __init__(
        self,
        unit: Unit,
        study: Study,
        *,
        mask_names: bool | None,
        showings: int = 1,
        in_full: bool = False,
    ) -> None:
        self._study, self._mask_names = study, mask_names
        self._in_full = in_full
        self._room = inf if in_full else min(_FOLD_ROOM, _PAGE_ROOM // max(showings, 1))
        #: This turn first, and so by how many turns back each is.
        self._turns = [unit, *earlier_units(unit)[::-1]]
        self._number = first_turn(self._turns[-1]) + len(self._turns) - 1
        self._replies: dict[int, dict[tuple[int, ...], Answer]] = {}

    def unit(self, ref: str = "") -> BlindUnit:
        """The unit with what is the same for every system."""
        unit, first = self._turns[0], len(self._turns) - 1
        folder, shown = Folder(ref, self._room, self.hide), blind_unit(unit, self._study)
        opening = replace(folder, back=first).history(self._turns[first].history)
        return replace(
            shown,
            context=self.hide(shown.context),
            statement=self.hide(shown.statement),
            question=self.hide(shown.question),
            reference=self.hide(shown.reference),
            turn=self._number if self._number > 1 else 0,
            opening=opening,
            first_prompt=self._prompt(first) if first else None,
            history=folder.history(unit.history) if first else None,
            tags=tuple(blind_tags(unit, self._study)),
        )

    def hide(self, shared: str) -> str:
        """Mask a text that is the same for every system."""
        return mask(shared, self._shared_names)

    def with_all_names(self, answer: Answer) -> Answer:
        """A copy that masks every name that is masked anywhere in its system's conversation."""
        widened = copy(answer)
        widened.own_names, widened.masked = self._names_of([answer]), True
        return widened

    def answer(self, answers: Sequence[Answer], ref: str, text: str | None = None) -> BlindAnswer:
        """What identical answers share. `text` is theirs as a kind of task words it."""
        if not answers:
            return BlindAnswer(BlindMessage("assistant", text or ""))
        reply = self._reply(answers, 0, ref, self._room)
        if text is not None:
            reply = replace(reply, text=id_hider(answers[0].steps)(text))
        if len(self._turns) == 1:
            return BlindAnswer(reply)
        # The first prompt stands with the unit.
        previous = [self._prompt(1)] if len(self._turns) > 2 else []
        previous.append(self._reply(answers, 1, ref, self._room))
        older = self._older(answers, ref, self._room)
        return BlindAnswer(reply, older, tuple(previous), self._prompt(0))

    def whole(self, part: str, back: int, answers: Sequence[Answer], ref: str) -> Fold | None:
        """A fold with all its entries, or None if there is none such."""
        if not 0 <= back < len(self._turns):
            return None
        if part == "history":
            history = Folder(hide=self.hide).history(self._turns[back].history)
            return history.older if history else None
        if answers and part == "earlier":
            return self._older(answers, ref, inf)
        if answers and part in ("thinking", "steps", "documents"):
            fold: Fold | None = getattr(self._reply(answers, back, ref, inf, parts=[part]), part)
            return fold
        return None

    def _prompt(self, back: int) -> BlindMessage:
        return BlindMessage("user", self.hide(prompt_of(self._turns[back])), self._number - back)

    def _names_of(self, answers: Sequence[Answer]) -> list[str]:
        slots = {answer.slot[1:] for answer in answers}
        own = _own_names(answer for answer in self._masked if answer.slot[1:] in slots)
        return sorted(own | self._shared_names)

    def _reply(
        self,
        answers: Sequence[Answer],
        back: int,
        ref: str,
        room: float,
        parts: Sequence[str] = ("thinking", "steps", "documents"),
    ) -> BlindMessage:
        """What these answers' system replied so many turns back."""
        if (reply := self._stored(answers[0], back)) is None:
            return BlindMessage("missing")
        names = self._names_of(answers)
        hide_ids = id_hider(reply.steps)
        shows_thinking = self._study.show_thinking
        folder = Folder(ref, room, lambda text: mask(hide_ids(text), names), shows_thinking, back)
        folds = {
            part: getattr(folder, part)(getattr(reply, part))
            for part in parts
            if shows_thinking or part != "thinking"
        }
        text = folder.hide(trimmed(reply.text))
        return BlindMessage("assistant", text, self._number - back, **folds)

    def _stored(self, answer: Answer, back: int) -> Answer | None:
        if not back:
            return answer
        if back not in self._replies:
            replies = answers_with_thinking(self._turns[back].pk)
            self._replies[back] = {reply.slot[1:]: reply for reply in replies}
        return self._replies[back].get(answer.slot[1:])

    def _older(self, answers: Sequence[Answer], ref: str, room: float) -> Fold | None:
        """The fold of all between the first prompt and the one before this turn's."""
        backs = range(len(self._turns) - 1, 1, -1)

        def messages() -> Iterator[BlindMessage]:
            for back in backs:
                yield self._reply(answers, back, ref, inf if self._in_full else 0)
                yield from Folder(hide=self.hide).messages(self._turns[back - 1].history)
                if back > 2:
                    yield self._prompt(back - 1)

        size: float = _FOLD_ROOM + 1
        if len(backs) <= _TURNS_BROUGHT:
            replies = [self._stored(answers[0], back) for back in backs]
            size = sum(len(reply.text) + 1 if reply else 1 for reply in replies)
            turns = self._turns[1:-1]
            size += sum(len(prompt_of(unit)) + size_of(unit.history) for unit in turns)
        return Folder(ref, room).fold("earlier", size, messages, len(backs))

    @cached_property
    def _shared_names(self) -> set[str]:
        """The masked names that stand outside the replies, and so are masked in all of the page."""
        return self._in_histories() | self._introduced() if self._masked else set()

    def _in_histories(self) -> set[str]:
        if not (histories := [unit.history for unit in self._turns if unit.history]):
            return set()
        systems = self._study.systems.filter(pk__in={answer.system_id for answer in self._masked})
        finders = map(OwnNameFinder, systems)
        found = {name for f in finders for told in histories for name in names_in_history(f, told)}
        return found & _own_names(self._masked)

    def _introduced(self) -> set[str]:
        """What all who answer this turn called themselves before, and the user may now repeat."""
        earlier = {unit.pk for unit in self._turns[1:]}
        if not (before := [answer for answer in self._masked if answer.unit_id in earlier]):
            return set()
        names = _own_names(before)
        for slot in self._turns[0].answers.values_list("system", "setup", "trial"):
            names &= _own_names(answer for answer in before if answer.slot[1:] == slot)
        topic = prompt_of(self._turns[-1]).casefold()
        return {name for name in names if name.casefold() not in topic}

    @cached_property
    def _masked(self) -> list[Answer]:
        """The answers that are masked in any turn, later ones too."""
        if self._mask_names is None:
            return []
        study = self._study.pk
        keys = [unit.key for unit in self._turns]
        keys += Conversations.of(study).later(keys[0])
        naming = Answer.objects.filter(
            unit__study=study, unit__key__in=keys, own_names__0__isnull=False
        ).only("unit", "system", "setup", "trial", "own_names", "masked")
        return [answer for answer in naming if answer.is_masked(by_default=self._mask_names)]


def _own_names(answers: Iterable[Answer]) -> set[str]:
    return {name for answer in answers for name in answer.own_names or ()}
