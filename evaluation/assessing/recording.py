"""Storing what an assessor entered: once, in order, and never over newer work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import groupby

from evaluation.assessing.assigning import find_task
from evaluation.assessing.claims import note_presence, save_task, skip_task
from evaluation.assessing.comments import join_comments
from evaluation.assessing.crowd.browsers import FIRST, Browser, flag_name
from evaluation.assessing.fields import FLAG, SKIP, Decision, ItemForm, Remark, normalize_value
from evaluation.assessing.flags import flag_reason, set_flag
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.wording_editions import RewordedError, edition_in, shown_wording
from evaluation.criteria import type_of
from evaluation.criteria.base import NONE
from evaluation.criteria.labels import SEPARATOR
from evaluation.db.prepared import Prepared, insert
from evaluation.models import Assessor, Participant, Receipt, Task, Wording
from evaluation.text import repair_text

_LONGEST_SECONDS = 3600
_receipts = Prepared(lambda task, key: Receipt.objects.filter(task=task, key=key).values_list("id"))


class ClosedError(Exception):
    """The study takes no judgments now."""


class Refusal(StrEnum):
    #: Another tab or device has changed the field since this page showed it.
    CONFLICT = auto()
    #: The unit, its answer or its scale has changed since the page was opened.
    OUTDATED = auto()
    #: The page asked in words that the study no longer uses.
    REWORDED = auto()
    #: The value is not on the scale.
    INVALID = auto()
    #: The same, where the question has no scale.
    NOT_OFFERED = auto()
    #: A plain form had "None of these" ticked as well as a label.
    CONTRADICTORY = auto()
    #: A flag was sent without a reason.
    NO_REASON = auto()
    #: A participant has been screened and given their code.
    FINISHED = auto()
    #: The lead has excluded the assessor.
    EXCLUDED = auto()
    #: Another browser has answered it under the same participant's id.
    ELSEWHERE = auto()


@dataclass(frozen=True)
class DeskEntry:
    """What an assessor entered in one field."""

    task: str
    name: str
    value: str
    #: What the page showed in the field before.
    was: str = ""
    #: Unique to the entry, if it may be sent more than once.
    id: str = ""
    #: Active time since the entry before.
    seconds: float | None = None


@dataclass(frozen=True)
class SaveResult:
    """What became of an entry."""

    refusal: Refusal | None = None
    #: What the field holds, after a conflict or a joining of two comments.
    stored: str | None = None
    #: As it stands after all the entries, if it still exists.
    task: Task | None = None


def record_entries(
    assessor: Assessor, entries: Sequence[DeskEntry], *, browser: str = FIRST
) -> list[SaveResult]:
    """Store each entry that can be stored, and return what became of each."""
    study = assessor.study
    results = []
    with study.locked():
        if study.closed:
            raise ClosedError
        note_presence(assessor)
        for token, group in groupby(entries, key=lambda entry: entry.task):
            run = list(group)
            if (task := find_task(assessor, token)) is None:
                results += [SaveResult(Refusal.OUTDATED) for _ in run]
                continue
            recorder, before = _Recorder(task, run, browser), dict(vars(task))
            results += [replace(recorder.enter(entry), task=task) for entry in run]
            save_task(task, before=before)
    return results


def _misfit(field: Decision | Remark, value: str) -> Refusal:
    """Why the field doesn't accept the value."""
    criterion = field.criterion if isinstance(field, Decision) else None
    if criterion is None or type_of(criterion).level == "ordinal":
        return Refusal.INVALID
    is_both = criterion.multiple and NONE in value.split(SEPARATOR)
    return Refusal.CONTRADICTORY if is_both else Refusal.NOT_OFFERED


class _Recorder:
    """Stores the entries for one task."""

    def __init__(self, task: Task, entries: Sequence[DeskEntry], browser: str) -> None:
        self._task, participant = task, Participant.of(task.assessor)
        self._browser = Browser(participant, browser) if participant else None
        self._forms = KINDS[task.kind].forms(task, saving=" ".join(entry.name for entry in entries))
        #: Fields that another page has set meanwhile, if only to the value that this one gave.
        self._contested: set[str] = set()

    def enter(self, entry: DeskEntry) -> SaveResult:
        if entry.id and _receipts(self._task.pk, entry.id):
            return SaveResult()
        if self._task.assessor.excluded:
            return SaveResult(Refusal.EXCLUDED)
        seconds = entry.seconds and round(min(entry.seconds, _LONGEST_SECONDS), 2)
        participant = Participant.of(self._task.assessor)
        if participant and (participant.finished_at or participant.task != self._task.kind):
            return SaveResult(Refusal.FINISHED)
        result = self._apply(entry, seconds)
        if result.refusal is None:
            self._task.active_seconds += seconds or 0
            if entry.id and entry.name not in self._contested:
                insert(Receipt(task_id=self._task.pk, key=entry.id))
        return result

    def _apply(self, entry: DeskEntry, seconds: float | None) -> SaveResult:
        task = self._task
        value, was = (normalize_value(repair_text(text)) for text in (entry.value, entry.was))
        if entry.name == SKIP:
            skip_task(task)
            return SaveResult()
        if entry.name == FLAG:
            return self._flag(value, was=was)
        if (found := self._find_field(entry.name)) is None:
            return SaveResult(Refusal.OUTDATED)
        form, field = found
        if not field.accepts(value):
            return SaveResult(_misfit(field, value))
        if isinstance(field, Decision):
            value, was = field.normalize(value), field.normalize(was)
        # Before any comparison, whose result would tell what is stored.
        filled = ((f.name, f.value) for f in (field, *form.decisions))
        if self._browser and not self._browser.owns(filled):
            return SaveResult(Refusal.ELSEWHERE)

        stored, result = field.value, SaveResult()
        if isinstance(field, Remark) and field.is_joined:
            joined = join_comments(stored, was=was, value=value)
            value, result = joined, SaveResult(stored=None if joined == value else joined)
        elif stored != was:
            self._contested.add(entry.name)
        if stored == value:
            return result
        if entry.name in self._contested:
            return SaveResult(Refusal.CONFLICT, stored)

        if isinstance(field, Remark):
            field.store(value, form.judgments)
        else:
            try:
                field.store(task, value, self._shown_wording(field, entry.name), seconds)
            except RewordedError:
                return SaveResult(Refusal.REWORDED)
            task.started, task.skipped = True, False
            task.finished = all(form.is_complete for form in self._forms)
        if self._browser:
            self._browser.note(field.name)
        return result

    def _find_field(self, name: str) -> tuple[ItemForm, Decision | Remark] | None:
        """The field that has this name in some edition of its wording, with its item."""
        for form in (form for form in self._forms if form.item.token in name):
            if form.remark.name == name:
                return form, form.remark
            for decision in form.decisions:
                if decision.name_in(edition_in(name)) == name:
                    return form, decision
        return None

    def _shown_wording(self, field: Decision, name: str) -> Wording | None:
        """The earlier wording that the page showed under this name. None for the current one."""
        if (edition := edition_in(name)) == field.edition:
            return None
        return shown_wording(
            self._task.assessor.study, field.wording_kind, field.criterion, edition
        )

    def _flag(self, reason: str, *, was: str) -> SaveResult:
        """Store the reason for flagging the unit. None withdraws the flag that the page showed."""
        task, stored = self._task, flag_reason(self._task)
        if not reason and not was:
            return SaveResult(Refusal.NO_REASON)
        if self._browser and not self._browser.owns([(flag_name(task.token), stored)]):
            return SaveResult(Refusal.ELSEWHERE)
        if not reason and stored not in ("", was):
            return SaveResult(Refusal.CONFLICT, stored)
        if self._browser:
            self._browser.note(flag_name(task.token))
        joined = join_comments(stored, was=was, value=reason)
        set_flag(task, joined)
        return SaveResult(stored=None if joined == reason else joined)
