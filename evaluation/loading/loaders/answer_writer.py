"""Storing a file's answers: new ones in bulk, and the others in place of, or after, the stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.asking.formats import has_options
from evaluation.asking.own_names import OwnNameFinder
from evaluation.db.bulk_insert import insert_fields
from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.choices.choice_fields import choice_fields
from evaluation.loading.choices.reply_labels import ReplyLabels
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.answer_removal import log_removed
from evaluation.loading.updates.replaced_answers import (
    IncomingAnswer,
    Slot,
    blank_provenance,
    is_another_answer,
    next_trial_slots,
    replacing_question,
    would_replace,
)
from evaluation.loading.updates.stored_rows import update_row
from evaluation.models import Answer, Setup, Study, System, Unit


class AnswerWriter:
    def __init__(
        self, study: Study, source: SourceFile, summary: Summary, labels: ReplyLabels
    ) -> None:
        self._study, self._source, self._summary, self._labels = study, source, summary, labels
        self.stored = {answer.slot: answer for answer in Answer.objects.filter(unit__study=study)}
        self._tally = summary.tally("answers")
        self._new: list[dict[str, Any]] = []
        #: The file's answers whose slots are taken, and the texts that they have replaced.
        self._incoming: list[IncomingAnswer] = []
        self._replaced: list[tuple[str, str]] = []
        self._emptied = self._undone = self._unordered = self._empty = 0

    def add(self, slot: Slot, fields: dict[str, Any], row: Row, unit: Unit, setup: Setup) -> None:
        if slot in self.stored:
            self._incoming.append(IncomingAnswer(self.stored[slot], fields, row, unit, setup))
        else:
            self._store(slot, fields, row, unit, setup)

    def finish(self, units: Iterable[Unit], systems: Collection[System]) -> None:
        """Write all that was added, or raise InputError with the file's problems."""
        self._store_incoming(systems)
        self._find_own_names(units, systems)
        insert_fields(Answer, self._new)
        self._tally.added = len(self._new)

    def report(self) -> None:
        notes, warnings = self._summary.notes, self._summary.warnings
        if self._emptied:
            note = _("Warning: stored answers that an empty cell replaces: %(count)s")
            warnings.append(note % {"count": f"{self._emptied:,}"})
        if self._undone:
            note = _(
                "Warning: a person’s readings that go, because the reply has changed: %(count)s"
            )
            warnings.append(note % {"count": f"{self._undone:,}"})
        if self._unordered:
            note = _("Choices with no option_order, read against the unit’s own order: %(count)s")
            notes.append(note % {"count": f"{self._unordered:,}"})
        if self._empty:
            note = _("Empty answers, which assessors will see as such: %(count)s")
            notes.append(note % {"count": f"{self._empty:,}"})

    def _store_incoming(self, systems: Iterable[System]) -> None:
        """Store the answers whose slots are taken. Where they go depends on the whole file."""
        source, incoming = self._source, self._incoming
        slots: list[Slot | None] = [answer.stored.slot for answer in incoming]
        lost = [it.stored.system_id for it in incoming if would_replace(it.stored, it.fields)]
        if source.decided.next_trial:
            slots = next_trial_slots(incoming, self.stored.values(), self._new)
        elif lost and not source.decided.replace:
            question = replacing_question([s.name for s in systems if s.pk in lost], len(lost))
            source.ask(question, question.offers)
            source.check()
        by_row = defaultdict(list)
        for slot, answer in zip(slots, incoming, strict=True):
            by_row[answer.row.at].append((slot, answer))

        def store(row: Row) -> None:
            with ErrorCollector() as check:
                for slot, it in by_row.get(row.at, ()):
                    if slot is None:
                        self._tally.unchanged += 1
                    else:
                        check(self._store, slot, it.fields, it.row, it.unit, it.setup)

        source.each(store)
        log_removed(self._study, self._replaced, by=source.decided.by)

    def _find_own_names(self, units: Iterable[Unit], systems: Iterable[System]) -> None:
        """Mark where a new answer names its own system. Later, every row would be written again."""
        prompts = {u.pk: " ".join(getattr(u, f) for f in Unit.PROMPT) for u in units}
        by_system = defaultdict(list)
        for answer in self._new:
            by_system[answer["system"]].append(answer)
        for system in systems:
            finder, own = OwnNameFinder(system), by_system[system.pk]
            finder.narrow(answer["text"] for answer in own)
            for answer in own:
                answer["own_names"] = finder.find(answer["text"], prompt=prompts[answer["unit"]])

    def _store(
        self, slot: Slot, fields: dict[str, Any], row: Row, unit: Unit, setup: Setup
    ) -> None:
        stored = self.stored.get(slot)
        if has_options(setup):
            from_zero = self._labels.count_from_zero(setup)
            is_stray = self._labels.is_stray_letter(fields["text"])
            fields |= choice_fields(
                row, unit, setup, fields, stored, from_zero=from_zero, is_stray=is_stray
            )
            was_decided = stored and stored.method == Answer.Method.PERSON
            self._undone += bool(was_decided and fields.get("method") == Answer.Method.RULES)
            is_unordered = not stored and setup.is_choice and not fields["option_order"]
            self._unordered += is_unordered and setup.shuffle
        if not stored:
            fields["unit"], fields["system"], fields["setup"], fields["trial"] = slot
            self._new.append(fields)
            self._empty += not has_options(setup) and not fields["text"].strip()
            return
        if would_replace(stored, fields):
            self._replaced.append((stored.label, stored.text))
        if is_another_answer(stored, fields):
            self._emptied += bool(stored.text.strip()) and not fields["text"].strip()
            # The stored provenance is that of the old text.
            fields = blank_provenance() | fields
        try:
            update_row(stored, fields, row=row, tally=self._tally)
        except ValidationError as error:
            raise row.invalid(error) from None
