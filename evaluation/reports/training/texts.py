"""An answer and its prompt as lists of messages, in the conversational form that TRL reads."""

import json
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from evaluation.asking.prompts import PromptBuilder
from evaluation.asking.turns import as_one_text, as_recorded
from evaluation.db.prepared import Prepared
from evaluation.models import Answer, Study, Unit
from evaluation.models.conversations import earlier_replies, earlier_units, unit_by_key
from evaluation.models.identical_answers import what_is_shown
from evaluation.models.messages import Message
from evaluation.tables.table import ListWithText

_answers = Prepared(lambda unit: Answer.objects.filter(unit=unit).defer("parameters"))


@dataclass(frozen=True)
class Exchange:
    """A prompt, and an answer to it as it is stored, with no name masked."""

    prompt: ListWithText
    reply: ListWithText
    #: Equal for the same prompt, also if one system had it pasted as a single message.
    prompt_key: Hashable
    #: Equal for replies that have the same text and steps.
    reply_key: Hashable


class Exchanges:
    """Reads a study's texts, a unit at a time."""

    def __init__(self, study: Study) -> None:
        self._study, self._builder = study, PromptBuilder(study)
        self._setups = study.setups.in_bulk()
        for setup in self._setups.values():
            # An answer that names no order of the options had them in the unit's own.
            setup.shuffle = False

    def of_unit(self, key: str, wanted: Collection[int]) -> dict[int, Exchange]:
        """Those of these answers to the unit that are still stored, by id."""
        if (unit := unit_by_key.first(self._study.pk, key)) is None:
            return {}
        answers = [answer for answer in _answers(unit.pk) if answer.pk in wanted]
        turns = earlier_units(unit)
        earlier = earlier_replies(turns, answers)
        return {a.pk: self._exchange([*turns, unit], earlier[a.pk], a) for a in answers}

    def _exchange(
        self, turns: Sequence[Unit], earlier: Sequence[Answer | None], answer: Answer
    ) -> Exchange:
        replies = [reply or Answer(trial=answer.trial) for reply in (*earlier, answer)]
        for turn, reply in zip(turns, replies, strict=True):
            reply.unit = turn
        prompt, said = self._prompt(replies), _reply(answer)
        text = as_one_text(prompt)
        return Exchange(
            ListWithText(_for_trl(prompt), text),
            ListWithText(_for_trl(said), as_one_text(said) if answer.steps else answer.text),
            # Replies that are missing can't be known to have been the same.
            prompt_key=" ".join(text.split()) if all(earlier) else answer.pk,
            reply_key=what_is_shown(Answer(text=answer.text, steps=answer.steps), self._study),
        )

    def _prompt(self, replies: Sequence[Answer]) -> list[Message]:
        """What was sent for the last reply. Without a record of that, what its setup would send."""
        *earlier, last = replies
        setup = self._setups[last.setup_id]
        if recorded := as_recorded(replies, setup):
            return recorded[:-1]

        def asked(reply: Answer) -> list[Message]:
            built = self._builder.ask(
                reply.unit, setup, reply.trial, option_order=reply.option_order
            )
            return built.messages or [{"role": "user", "content": reply.unit.opening}]

        return [m for reply in earlier for m in (*asked(reply), *_reply(reply))] + asked(last)


def _reply(answer: Answer) -> list[Message]:
    if answer.steps and not answer.text.strip():
        return list(answer.steps)
    return [*answer.steps, {"role": "assistant", "content": answer.text}]


def _for_trl(messages: Sequence[Message]) -> list[Message]:
    """Chat templates take a call's arguments as an object, and a tool's result with its name."""
    names: dict[str, str] = {}
    written = []
    for message in messages:
        own = {"role": message["role"], "content": message["content"]}
        if calls := message.get("tool_calls"):
            names |= {call["id"]: call["function"]["name"] for call in calls}
            own["tool_calls"] = [
                {"id": call["id"], "type": "function", "function": _function(call["function"])}
                for call in calls
            ]
        if (call := message.get("tool_call_id")) in names:
            own |= {"tool_call_id": call, "name": names[call]}
        written.append(own)
    return written


def _function(stored: dict[str, str]) -> dict[str, object]:
    """Arguments that a model didn't write as a valid JSON object stay the text that it wrote."""
    with suppress(ValueError, RecursionError):
        if isinstance(arguments := json.loads(stored["arguments"]), dict):
            # Python also reads NaN and half of a surrogate pair, which can't be written.
            json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
            return {"name": stored["name"], "arguments": arguments}
    return {"name": stored["name"], "arguments": stored["arguments"]}
