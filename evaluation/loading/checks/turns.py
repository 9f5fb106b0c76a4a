"""Checking that a file's units and answers make conversations."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from evaluation.asking.prompts import PromptBuilder
from evaluation.asking.turns import as_one_text
from evaluation.errors import InputError
from evaluation.loading.answer_fields import changed_prompt
from evaluation.loading.cells import Row
from evaluation.loading.checks.reply_filter import is_failed_call
from evaluation.loading.source import SourceFile
from evaluation.loading.unit_finder import UnitFinder
from evaluation.loading.updates.replaced_answers import Slot
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.finish_reasons import is_broken_off
from evaluation.models.guards.turns import no_reply_before, turn_faults
from evaluation.text import quoted


def check_turns(study: Study, source: SourceFile) -> None:
    """Report each row whose unit breaks a conversation. The file's units have been stored."""
    if not source.has("follows", "role"):
        return
    faults = {fault.key: fault for fault in turn_faults(study.pk)}
    unplaced = faults.copy()

    def check(row: Row) -> None:
        if fault := faults.get(row.name("id") or row.name("unit")):
            unplaced.clear()
            raise row.error(fault.field, fault.cause)

    if faults:
        source.scan(check)
    for key, field, cause in unplaced.values():
        source.report(InputError.at(_("unit %s") % quoted(key), field, cause))


class FileAnswer(NamedTuple):
    slot: Slot
    fields: dict[str, Any]
    row: Row
    unit: Unit
    setup: Setup


class LaterAnswers:
    """A file's answers to later turns. Each needs its system's answer to the turn before."""

    def __init__(
        self,
        study: Study,
        source: SourceFile,
        units: Mapping[str, Unit],
        stored: Mapping[Slot, Answer],
        given: Mapping[Slot, dict[str, Any]],
    ) -> None:
        """`given` has the fields of all the file's answers, apart from its failed calls."""
        self._study, self._source, self._units = study, source, units
        self._stored, self._given = stored, given
        self._conversations = Conversations.of(study.pk)
        self._builder = PromptBuilder(study) if source.has("prompt_to_copy") else None
        #: The rows that went with an earlier turn's failed call.
        self.left_out: list[Row] = []

    def admit(self, answers: Iterable[FileAnswer]) -> Iterator[FileAnswer]:
        """Yield those to store, earlier turns first, and report the others."""
        gone: set[Slot] = set()
        for answer in sorted(answers, key=lambda it: self._conversations.turn(it.unit.key)):
            if not (unit := self._units.get(answer.unit.follows)):
                # `check_turns` names that fault.
                continue
            before = (unit.pk, *answer.slot[1:])
            if before in gone or (before not in self._given and self._failed_before(answer)):
                gone.add(answer.slot)
                self.left_out.append(answer.row)
                continue
            try:
                if before not in self._given and before not in self._stored:
                    raise answer.row.error(None, no_reply_before(unit.key))
                if self._builder and answer.row.text("prompt_to_copy").strip():
                    self._record_chat(answer, self._builder)
            except InputError as error:
                self._source.report(error, answer.row.at)
            else:
                yield answer

    @cached_property
    def _rows(self) -> dict[tuple[str, ...], Row]:
        """The file's rows, by their unit's key and the rest of their slot."""
        source, rows = self._source, {}
        has_units = source.has("question", "choice_question")
        finder = None if has_units else UnitFinder(self._study, source, self._units)
        for row in source.rows:
            with suppress(InputError):
                rows[finder.find(row) if finder else row.name("unit"), *self._cells(row)] = row
        return rows

    def _cells(self, row: Row) -> tuple[str, ...]:
        headers = (self._source.headers.get(name, "") for name in ("system", "setup", "trial"))
        return tuple(row.cells.get(header, "").strip() for header in headers)

    def _failed_before(self, answer: FileAnswer) -> bool:
        """Whether the file has a row for the turn before that is more than an empty cell."""
        row = self._rows.get((answer.unit.follows, *self._cells(answer.row)))
        if row is None:
            return False
        # In a file with a column for each system, this is the same column.
        row = row._replace(headers=answer.row.headers)
        has_failed = is_failed_call(row) or is_broken_off(row.text("finish_reason"))
        return has_failed or bool(row.text("text").strip())

    def _record_chat(self, answer: FileAnswer, builder: PromptBuilder) -> None:
        """Check a prompt sheet's row. If it continued a chat, put that before its message."""
        _slot, fields, row, unit, setup = answer
        replies = self._replies(answer)
        order = fields.get("option_order", "")
        asked = builder.ask(unit, setup, answer.slot[3], option_order=order)
        prompt = row.text("prompt_to_copy").split()
        if prompt != asked.text.split():
            if prompt != as_one_text([*builder.replayed(replies, setup), *asked.messages]).split():
                raise changed_prompt(row, unit)
        elif not row.text("messages").strip():
            fields["messages"] = [*builder.chat_so_far(replies, setup), *fields["messages"]]

    def _replies(self, answer: FileAnswer) -> list[Answer]:
        """The answers to the earlier turns, as they will be once the file is in."""
        replies = []
        for key in filter(self._units.get, self._conversations.earlier(answer.unit.key)):
            slot = (self._units[key].pk, *answer.slot[1:])
            if fields := self._given.get(slot):
                own = {n: fields[n] for n in ("text", "messages", "option_order") if n in fields}
                replies.append(Answer(unit=self._units[key], trial=slot[3], **own))
            elif reply := self._stored.get(slot):
                reply.unit = self._units[key]
                replies.append(reply)
        return replies
