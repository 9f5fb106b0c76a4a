from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.asking.formats import has_options
from evaluation.asking.own_names import Finder
from evaluation.asking.prompts import Asker
from evaluation.db.bulk_insert import insert_fields
from evaluation.errors import InputError
from evaluation.loading.cells import Checks, Row, remembered
from evaluation.loading.choices.choice_fields import (
    choice_fields,
    implied_format,
    option_order,
    says_choice,
)
from evaluation.loading.choices.reply_column import check_reply_column
from evaluation.loading.columns import Match, means, option_number, plain
from evaluation.loading.headers import ANSWERS, UNIT_CONTENT
from evaluation.loading.loaders.answer_fields import answer_fields, check_prompt, expected_ratings
from evaluation.loading.loaders.answer_questions import (
    ask_if_system_prompts,
    has_stray_letters,
    is_small_letter,
    may_count_from_zero,
    unknown_base,
)
from evaluation.loading.loaders.system_columns import find_systems, is_wide
from evaluation.loading.loaders.units_with_answers import create_units
from evaluation.loading.names import Roster
from evaluation.loading.questions import Question, QuestionError
from evaluation.loading.reply_filter import ReplyFilter
from evaluation.loading.row_ids import Keys
from evaluation.loading.source import Source, Use
from evaluation.loading.summary import Summary
from evaluation.loading.updates.answer_removal import log_removed
from evaluation.loading.updates.replaced_answers import (
    Arrival,
    blank_provenance,
    is_another_answer,
    next_trial_slots,
    replacing_question,
    would_replace,
)
from evaluation.loading.updates.stored_rows import update
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.answers import MOST_TRIALS, PROVENANCE
from evaluation.text import listed, quoted

_Slot = tuple[int, int, int, int]


def required(match: Match) -> list[str]:
    unit = [] if match.has("question", "choice_question") else ["unit"]
    return unit if is_wide(match) else [*unit, "system", "text"]


def reserved(study: Study) -> set[str]:
    """A system called gold heads a column of its answers, and not of references."""
    names = study.systems.values_list("name", flat=True)
    return {plain(name) for name in names if means(name, "reference", ANSWERS)}


def load_answers(study: Study, source: Source, summary: Summary) -> None:
    summary.tally("answers")
    systems = find_systems(study, source) if is_wide(source.match) else {}
    source.use(systems, Use.SYSTEM)
    ask_if_system_prompts(source, study.systems.values_list("name", flat=True))
    if systems:
        # One cell can't describe several systems' answers.
        _ignore(source, [*PROVENANCE, "expected", "explanation", "outcome", "method"])
    others = [header for header in source.others if header not in systems]
    units = {unit.key: unit for unit in study.units.all()}
    keys = {}
    if source.has("question", "choice_question"):
        keys = create_units(study, source, units, others, summary)
    else:
        source.use(others, Use.IGNORED)
        options = [name for name in source.headers if option_number(name) is not None]
        _ignore(source, [*UNIT_CONTENT, *options])
    reader = _AnswerReader(study, source, summary, units=units, keys=keys, wide=systems)
    check_reply_column(source, reader.known_unit)
    source.scan(reader.read)
    reader.meet_stored()
    reader.finish()


def _ignore(source: Source, columns: list[str]) -> None:
    source.use((source.headers[name] for name in columns if source.has(name)), Use.IGNORED)


class _AnswerReader:
    def __init__(
        self,
        study: Study,
        source: Source,
        summary: Summary,
        *,
        units: dict[str, Unit],
        keys: dict[int, str],
        wide: dict[str, str],
    ) -> None:
        self._study, self._source, self._summary = study, source, summary
        self._units, self._row_keys, self._wide = units, keys, wide
        self._keys = Keys(source, "unit", units)
        self._systems = Roster(study.systems, "systems", summary)
        self._setups = Roster(study.setups, "setups", summary)
        is_choice = _has_only_choices(source, [units[key] for key in keys.values()])
        if is_choice and all(setup.is_default for setup in self._setups.known.values()):
            setup = self._setups.get(Setup.Format.CHOICE.value)
            setup.format = Setup.Format.CHOICE
            setup.save()
        setups = list(self._setups.known.values())
        offers_choice = is_choice and any(setup.is_choice for setup in setups)
        self._format = Setup.Format.CHOICE if offers_choice else Setup.Format.OPEN
        self._may_choose = source.has("option_order", "method")
        #: For a row that names none: by the format that it implies.
        self._usual_setups = {f: _usual_setup(setups, f) for f in Setup.Format.values}
        self._stored = {answer.slot: answer for answer in Answer.objects.filter(unit__study=study)}
        self._criteria = list(study.criteria.all())
        self._is_prompt_sheet = source.has("prompt_to_copy")
        self._tally = summary.tally("answers")
        self._new: list[dict[str, Any]] = []
        self._needless: list[Row] = []
        #: The file's answers whose slots are taken, and the texts that they have replaced.
        self._arrivals: list[Arrival] = []
        self._replaced: list[tuple[str, str]] = []
        self._replies = ReplyFilter(summary, in_bundle=source.in_bundle)
        self._find_unit = self._unit if keys else remembered("unit", self._unit)
        self._trial = remembered("trial", lambda row: row.integer("trial", 1, MOST_TRIALS) or 1)
        self._find_setup = remembered("setup", lambda row: self._setup(row, None))
        self._system = remembered("system", lambda row: row.name("system", required=True))
        self._unfilled = self._emptied = self._undone = self._unordered = 0

    @cached_property
    def _asker(self) -> Asker:
        return Asker(self._study)

    @cached_property
    def _reply_headers(self) -> list[str]:
        return list(self._wide) or [self._source.headers["text"]]

    @cached_property
    def _has_indexes(self) -> bool:
        is_unread = not self._source.has("outcome", "prompt_to_copy")
        return is_unread and may_count_from_zero(self._source, self._reply_headers, self.known_unit)

    @cached_property
    def _has_stray_letters(self) -> bool:
        return has_stray_letters(self._source, self._reply_headers)

    def _counts_from_zero(self, setup: Setup) -> bool:
        if not (setup.is_choice and self._has_indexes):
            return False
        if self._source.key_base is None:
            raise unknown_base()
        return self._source.key_base == 0

    def read(self, row: Row) -> None:
        if self._is_prompt_sheet and not row.text("text").strip():
            self._unfilled += 1
            return
        with Checks() as check:
            unit = check(self._find_unit, row)
            setup = (
                check(self._setup, row, unit) if self._may_choose else check(self._find_setup, row)
            )
            trial = check(self._trial, row)
            cells = [
                (system, cell, check(answer_fields, cell)) for system, cell in self._cells(row)
            ]
            own = "" if self._wide else check(self._system, row)
        if self._is_prompt_sheet:
            order = option_order(row, unit, setup) if has_options(setup) else ""
            asked = self._asker.ask(unit, setup, trial, option_order=order)
            check_prompt(row, unit, asked)
            # The prompt shows the order, also where its column has been deleted.
            for _system, _cell, fields in cells if row.text("prompt_to_copy").strip() else ():
                fields["option_order"] = asked.option_order
        with Checks() as check:
            for system, cell, fields in cells:
                slot = (unit.id, self._systems.get(system or own).id, setup.id, trial)
                if not self._replies.admit(cell, fields, setup, self._stored.get(slot)):
                    continue
                self._check_once(slot, row)
                if fields.get("expected") and setup.format == Setup.Format.OPEN:
                    self._read_expected(row, unit, fields)
                if slot in self._stored:
                    self._arrivals.append(Arrival(self._stored[slot], fields, cell, unit, setup))
                else:
                    check(self._store, slot, fields, cell, unit, setup)

    def meet_stored(self) -> None:
        """Store the answers whose slots are taken. Where they go depends on the whole file."""
        source, arrivals = self._source, self._arrivals
        slots: list[_Slot | None] = [arrival.stored.slot for arrival in arrivals]
        if source.decided.next_trial:
            slots = next_trial_slots(arrivals, self._stored.values(), self._new)
        elif not source.decided.replace and (question := self._question()):
            source.ask(Question(question, question.offers))
            source.check()
        by_row = defaultdict(list)
        for slot, arrival in zip(slots, arrivals, strict=True):
            by_row[arrival.row.at].append((slot, arrival))

        def store(row: Row) -> None:
            with Checks() as check:
                for slot, it in by_row.get(row.at, ()):
                    if slot is None:
                        self._tally.unchanged += 1
                    else:
                        check(self._store, slot, it.fields, it.row, it.unit, it.setup)

        source.each(store)
        log_removed(self._study, self._replaced, by=source.decided.by)

    def _question(self) -> QuestionError | None:
        lost = [it.stored for it in self._arrivals if would_replace(it.stored, it.fields)]
        systems = {answer.system_id for answer in lost}
        names = [system.name for system in self._systems.known.values() if system.pk in systems]
        return replacing_question(names, len(lost)) if lost else None

    def finish(self) -> None:
        self._replies.report()
        self._find_own_names()
        insert_fields(Answer, self._new)
        self._tally.added = len(self._new)
        notes = self._summary.notes
        if self._unfilled:
            note = (
                _("Empty cells, taken as no answer: %(count)s")
                if self._wide
                else _("Rows that are not filled in yet, and were skipped: %(count)s")
            )
            notes.append(note % {"count": f"{self._unfilled:,}"})
        if self._needless:
            note = _(
                "Warning: expected has no effect in %(place)s, and the answer counts in the "
                "results, because its unit's role is not practice or check."
            )
            self._summary.warnings.append(note % {"place": self._needless[0].place})
        if self._emptied:
            note = _("Warning: stored answers that an empty cell replaces: %(count)s")
            self._summary.warnings.append(note % {"count": f"{self._emptied:,}"})
        if self._undone:
            note = _(
                "Warning: a person’s readings that go, because the reply has changed: %(count)s"
            )
            self._summary.warnings.append(note % {"count": f"{self._undone:,}"})
        if self._unordered:
            note = _("Choices with no option_order, read against the unit’s own order: %(count)s")
            notes.append(note % {"count": f"{self._unordered:,}"})
        shown = {setup.pk for setup in self._setups.known.values() if not has_options(setup)}
        if empty := sum(not a["text"].strip() and a["setup"] in shown for a in self._new):
            note = _("Empty answers, which assessors will see as such: %(count)s")
            notes.append(note % {"count": f"{empty:,}"})

    def _find_own_names(self) -> None:
        """Searching later would mean writing every row again."""
        prompts = {u.pk: " ".join(getattr(u, f) for f in Unit.PROMPT) for u in self._units.values()}
        by_system = defaultdict(list)
        for answer in self._new:
            by_system[answer["system"]].append(answer)
        for system in self._systems.known.values():
            finder, own = Finder(system), by_system[system.pk]
            finder.narrow(answer["text"] for answer in own)
            for answer in own:
                answer["own_names"] = finder.find(answer["text"], prompt=prompts[answer["unit"]])

    def _cells(self, row: Row) -> list[tuple[str, Row]]:
        """Each answer in the row, with its system if a header names it."""
        if not self._wide:
            return [("", row)]
        filled = [header for header in self._wide if row.cells.get(header, "").strip()]
        self._unfilled += len(self._wide) - len(filled)
        return [(self._wide[header], row.under(header, "text")) for header in filled]

    def known_unit(self, row: Row) -> Unit | None:
        with suppress(InputError):
            return self._find_unit(row)
        return None

    def _unit(self, row: Row) -> Unit:
        key = self._row_keys.get(row.at) or self._keys.find(row)
        if key not in self._units:
            cause = _(
                "the study has no unit %(unit)s. Load the units first, "
                "or add a question column to this file"
            )
            raise row.error("unit", cause % {"unit": quoted(key)})
        return self._units[key]

    def _setup(self, row: Row, unit: Unit | None) -> Setup:
        name, is_choice = row.name("setup"), self._may_choose and says_choice(row)
        is_new = name not in self._setups.known
        format = implied_format(row, unit) if is_choice else self._format
        setup = self._setups.get(name) if name else self._usual_setups[format]
        if setup is None:
            cause = _("must say which setup is meant: %(names)s")
            raise row.error("setup", cause % {"names": listed(self._setups.known)})
        if is_choice and name and is_new:
            setup.format = format
            setup.save()
        if is_choice and not has_options(setup):
            cause = _("%(name)s is not a choice setup, but this row has an order or a reading")
            raise row.error("setup", cause % {"name": quoted(setup.name)})
        return setup

    def _check_once(self, slot: _Slot, row: Row) -> None:
        if earlier := self._source.earlier_place(slot, row):
            cause = _(
                "%(place)s has this system's answer to this unit too. "
                "Give each its own trial: 1, 2, 3"
            )
            raise row.error("trial", cause % {"place": earlier})

    def _read_expected(self, row: Row, unit: Unit, fields: dict[str, object]) -> None:
        if unit.role in (Unit.Role.PRACTICE, Unit.Role.CHECK, Unit.Role.RETIRED):
            fields["expected"] = expected_ratings(row, self._criteria)
        else:
            self._needless.append(row)

    def _store(
        self, slot: _Slot, fields: dict[str, Any], row: Row, unit: Unit, setup: Setup
    ) -> None:
        stored = self._stored.get(slot)
        if has_options(setup):
            from_zero = self._counts_from_zero(setup)
            is_stray = is_small_letter(fields["text"]) and self._has_stray_letters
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
            return
        if would_replace(stored, fields):
            self._replaced.append((stored.label, stored.text))
        if is_another_answer(stored, fields):
            self._emptied += bool(stored.text.strip()) and not fields["text"].strip()
            # The stored provenance is that of the old text.
            fields = blank_provenance() | fields
        try:
            update(stored, fields, row=row, tally=self._tally)
        except ValidationError as error:
            raise row.invalid(error) from None


def _has_only_choices(source: Source, units: list[Unit]) -> bool:
    """Whether the file names no setup, and puts each reply beside one question and its options."""
    if source.has("setup", "prompt_to_copy") or not source.has("correct", "options", "option_1"):
        return False
    return bool(units) and all(u.options and not (u.question and u.choice_question) for u in units)


def _usual_setup(setups: list[Setup], format: str) -> Setup | None:
    candidates = [setup for setup in setups if setup.format == format] or setups
    return candidates[0] if len(candidates) == 1 else None
