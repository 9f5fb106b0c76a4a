"""Storing a file's answers: new ones in bulk, and the others in place of, or after, the stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from operator import itemgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import prefetch_related_objects
from django.utils.translation import gettext as _

from evaluation.asking.formats import has_options
from evaluation.asking.own_names import OwnNameFinder
from evaluation.db.bulk_insert import insert_fields
from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.checks.reply_filter import with_places
from evaluation.loading.checks.turns import FileAnswer, LaterAnswers
from evaluation.loading.choices.choice_fields import choice_fields
from evaluation.loading.choices.reply_labels import ReplyLabels
from evaluation.loading.questions import QuestionError
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.answer_removal import log_removed
from evaluation.loading.updates.later_answers import (
    following_replaced,
    resolve_later,
    turns_together,
)
from evaluation.loading.updates.replaced_answers import (
    IncomingAnswer,
    Slot,
    blank_provenance,
    is_another_answer,
    next_trial_slots,
    replacing_question,
    would_replace,
)
from evaluation.loading.updates.reworded_units import dropped_note
from evaluation.loading.updates.stored_rows import update_row
from evaluation.models import Answer, Setup, Study, System, Unit
from evaluation.models.answers import ATTACHED
from evaluation.models.guards.counted_answers import counted_answers, no_other_trial, would_differ
from evaluation.models.guards.turns import no_reply_before


class AnswerWriter:
    def __init__(
        self, study: Study, source: SourceFile, summary: Summary, labels: ReplyLabels
    ) -> None:
        self._study, self._source, self._summary, self._labels = study, source, summary, labels
        #: The answers of the systems that the file has named so far.
        self._stored: dict[Slot, Answer] = {}
        self._systems: set[int] = set()
        self._counted = counted_answers(study.pk)
        self._tally = summary.tally("answers")
        #: Each with its row's number.
        self._new: list[tuple[int, dict[str, Any]]] = []
        #: The file's answers whose slots are taken, and the texts that they have replaced.
        self._incoming: list[IncomingAnswer] = []
        self._replaced: list[tuple[str, str]] = []
        #: The fields of all the file's answers, and those answers that are to later turns.
        self._given: dict[Slot, dict[str, Any]] = {}
        self._later: list[FileAnswer] = []
        self._left_out: list[Row] = []
        self._emptied = self._undone = self._unordered = self._empty = self._only_steps = 0

    def stored(self, slot: Slot) -> Answer | None:
        if (system := slot[1]) not in self._systems:
            self._systems.add(system)
            self._stored |= {answer.slot: answer for answer in Answer.objects.filter(system=system)}
        return self._stored.get(slot)

    def add(self, slot: Slot, fields: dict[str, Any], row: Row, unit: Unit, setup: Setup) -> None:
        self._given[slot] = fields
        stored = self.stored(slot)
        if unit.follows:
            self._later.append(FileAnswer(slot, fields, row, unit, setup))
        elif stored:
            self._incoming.append(IncomingAnswer(stored, fields, row, unit, setup))
        else:
            self._store(slot, fields, row, unit, setup)

    def finish(self, units: Iterable[Unit], systems: Collection[System]) -> None:
        """Write all that was added, or raise InputError with the file's problems."""
        by_key = {unit.key: unit for unit in units}
        if self._later:
            self._admit_later(by_key)
        outdated = self._store_incoming(by_key)
        # Later turns were held back, and an export should keep the file's order.
        new = [fields for _at, fields in sorted(self._new, key=itemgetter(0))]
        _find_own_names(new, by_key.values(), systems)
        insert_fields(Answer, new)
        self._tally.added = len(self._new)
        try:
            self._summary.dropped += resolve_later(self._study, outdated, self._source.decided)
        except QuestionError as question:
            self._source.ask(question, question.offers)
            self._source.check()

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
        if self._only_steps:
            note = _("Warning: answers that have steps, and no text after them: %(count)s")
            warnings.append(note % {"count": f"{self._only_steps:,}"})
        if self._left_out:
            note = _(
                "Warning: answers that were left out because an earlier turn’s was: "
                "%(count)s (%(places)s)."
            )
            rows = sorted(self._left_out, key=lambda row: row.at)
            warnings.append(with_places(note, [row.place for row in rows]))
        if self._summary.dropped:
            notes.append(dropped_note(self._summary.dropped))

    def _admit_later(self, units: Mapping[str, Unit]) -> None:
        later = LaterAnswers(self._study, self._source, units, self._stored, self._given)
        for slot, fields, row, unit, setup in later.admit(self._later):
            place = dict(zip(("unit_id", "system_id", "setup_id", "trial"), slot, strict=True))
            stored = self._stored.get(slot) or Answer(**place, text=fields["text"])
            self._incoming.append(IncomingAnswer(stored, fields, row, unit, setup))
        self._left_out = later.left_out

    def _store_incoming(self, units: Mapping[str, Unit]) -> list[Answer]:
        """Store the answers whose place depends on the whole file.

        Return the stored answers that followed a reply which is now replaced.
        """
        source, incoming = self._source, self._incoming
        slots: list[Slot | None] = [answer.stored.slot for answer in incoming]
        changed = [it for it in incoming if is_another_answer(it.stored, it.fields)]
        prefetch_related_objects([it.stored for it in changed], "system", "setup")
        lost = [it.stored for it in changed if would_replace(it.stored, it.fields)]
        if source.decided.next_trial:
            slots = next_trial_slots(incoming, self._stored.values(), map(itemgetter(1), self._new))
            slots = list(turns_together(incoming, slots, units, source))
        elif lost and not source.decided.replace:
            question = replacing_question(lost)
            source.ask(question, question.offers)
            source.check()
        in_place = [it for slot, it in zip(slots, incoming, strict=True) if slot == it.stored.slot]
        outdated = following_replaced(self._study, in_place, units, self._stored)
        dropped = {answer.slot for answer in outdated if source.decided.drop_answers}
        for it in in_place if dropped else ():
            is_new = it.unit.follows and it.stored.slot not in dropped
            if is_new and (units[it.unit.follows].pk, *it.stored.slot[1:]) in dropped:
                source.report(it.row.error(None, no_reply_before(it.unit.follows)), it.row.at)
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
        return outdated

    def _store(
        self, slot: Slot, fields: dict[str, Any], row: Row, unit: Unit, setup: Setup
    ) -> None:
        stored = self._stored.get(slot)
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
            if slot[:3] in self._counted:
                shown = {n: fields[n] for n in ("text", "thinking", *ATTACHED) if n in fields}
                new = Answer(unit=unit, system_id=slot[1], setup=setup, **shown)
                if would_differ(new, self._counted):
                    raise row.error(None, no_other_trial())
            fields["unit"], fields["system"], fields["setup"], fields["trial"] = slot
            self._new.append((row.at, fields))
            is_empty = not fields["text"].strip()
            self._only_steps += is_empty and bool(fields.get("steps"))
            self._empty += is_empty and not (has_options(setup) or fields.get("steps"))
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


def _find_own_names(
    new: Iterable[dict[str, Any]], units: Iterable[Unit], systems: Iterable[System]
) -> None:
    """Mark where a new answer names its own system. Later, every row would be written again.

    Where more is shown than a prompt and a text, the search is left to `assessing.own_names`.
    """
    plain = (unit for unit in units if not (unit.history or unit.follows))
    prompts = {u.pk: " ".join(getattr(u, f) for f in Unit.PROMPT) for u in plain}
    by_system = defaultdict(list)
    for answer in new:
        if answer["unit"] in prompts and not any(map(answer.get, (*ATTACHED, "thinking"))):
            by_system[answer["system"]].append(answer)
    for system in systems:
        finder, own = OwnNameFinder(system), by_system[system.pk]
        finder.narrow(answer["text"] for answer in own)
        for answer in own:
            answer["own_names"] = finder.find(answer["text"], prompt=prompts[answer["unit"]])
