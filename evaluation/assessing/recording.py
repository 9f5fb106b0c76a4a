"""Storing what an assessor entered: once, in order, and never over newer work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import groupby
from typing import Any

from django.utils import timezone

from evaluation.assessing import fields
from evaluation.assessing.assigning import find_task, give_up, hold, note_presence
from evaluation.assessing.comments import join_comments
from evaluation.assessing.crowd.browsers import FIRST, Browser, flag_name
from evaluation.assessing.flags import flag_reason, set_flag
from evaluation.assessing.inherited_ratings import with_inherited
from evaluation.assessing.task_state import Verdicts, read_verdicts
from evaluation.assessing.wording_editions import RewordedError, shown_wording
from evaluation.db.prepared import Prepared, insert
from evaluation.models import (
    Assessor,
    Criterion,
    Item,
    Opinion,
    Participant,
    Preference,
    Rating,
    Receipt,
    Task,
    Wording,
)
from evaluation.models.judgments import Judgment
from evaluation.text import repair_text

_Verdict = dict[str, Any]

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
    INVALID = auto()
    #: A flag was sent without a reason.
    NO_REASON = auto()
    #: A participant has been screened and given their code.
    FINISHED = auto()
    #: The lead has excluded the assessor.
    EXCLUDED = auto()
    #: Another browser has answered it under the same participant's id.
    ELSEWHERE = auto()


@dataclass(frozen=True)
class Entry:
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
class Outcome:
    refusal: Refusal | None = None
    #: What the field holds, after a conflict or a joining of two comments.
    stored: str | None = None
    #: As it stands after all the entries, if it still exists.
    task: Task | None = None


def record(assessor: Assessor, entries: Sequence[Entry], *, browser: str = FIRST) -> list[Outcome]:
    """Store each entry that can be stored, and return what became of each."""
    study = assessor.study
    outcomes = []
    with study.locked():
        if study.closed:
            raise ClosedError
        note_presence(assessor)
        for token, run in groupby(entries, key=lambda entry: entry.task):
            if (task := find_task(assessor, token)) is None:
                outcomes += [Outcome(Refusal.OUTDATED) for _ in run]
                continue
            recorder, before = _Recorder(task, browser), dict(vars(task))
            outcomes += [replace(recorder.enter(entry), task=task) for entry in run]
            hold(task, before=before)
    return outcomes


class _Recorder:
    def __init__(self, task: Task, browser: str) -> None:
        self._task, participant = task, Participant.of(task.assessor)
        self._browser = Browser(participant, browser) if participant else None
        self._verdicts: Verdicts = read_verdicts(task)
        # A file may have rated one of an item's answers while the page was open.
        ratings = with_inherited(
            [*self._verdicts.ratings.values()], self._verdicts.answers.values()
        )
        self._verdicts.ratings = {(r.answer_id, r.criterion_id): r for r in ratings}
        #: Fields that another page has set meanwhile, if only to the value that this one gave.
        self._contested: set[str] = set()

    def enter(self, entry: Entry) -> Outcome:
        if entry.id and _receipts(self._task.pk, entry.id):
            return Outcome()
        if self._task.assessor.excluded:
            return Outcome(Refusal.EXCLUDED)
        seconds = entry.seconds and round(min(entry.seconds, _LONGEST_SECONDS), 2)
        participant = Participant.of(self._task.assessor)
        if participant and (participant.finished_at or participant.task != self._task.kind):
            return Outcome(Refusal.FINISHED)
        outcome = self._apply(entry, seconds)
        if outcome.refusal is None:
            self._task.active_seconds += seconds or 0
            if entry.id and entry.name not in self._contested:
                insert(Receipt(task_id=self._task.pk, key=entry.id))
        return outcome

    def _apply(self, entry: Entry, seconds: float | None) -> Outcome:
        task, value = self._task, fields.tidy(repair_text(entry.value))
        if entry.name == fields.SKIP:
            give_up(task)
            return Outcome()
        if entry.name == fields.FLAG:
            return self._flag(value, was=fields.tidy(repair_text(entry.was)))
        if (field := fields.named(entry.name, self._verdicts)) is None:
            return Outcome(Refusal.OUTDATED)
        if not field.accepts(value):
            return Outcome(Refusal.INVALID)
        # Before any comparison, whose result would tell what is stored.
        if self._is_from_elsewhere(field):
            return Outcome(Refusal.ELSEWHERE)
        stored, was = field.value(self._verdicts), fields.tidy(repair_text(entry.was))
        if field.is_comment and not self._verdicts.is_survey:
            return self._join(field, value, was=was)
        if stored != was:
            self._contested.add(entry.name)
        if stored == value:
            return Outcome()
        if entry.name in self._contested:
            return Outcome(Refusal.CONFLICT, stored)
        try:
            verdict = _verdict(value) | {"wording": self._wording(field)}
        except RewordedError:
            return Outcome(Refusal.REWORDED)

        if self._browser:
            self._browser.note(field.name)
        if field.is_comment:
            self._understand(field.item, value)
            return Outcome()
        if self._verdicts.is_survey:
            self._opine(field.item, value, verdict, seconds)
        elif field.criterion:
            self._rate(field.item, field.criterion, value, verdict, seconds)
        else:
            self._prefer(field.item, value, verdict, seconds)
        task.started, task.skipped = True, False
        task.finished = not self._verdicts.unjudged()
        return Outcome()

    def _wording(self, field: fields.Field) -> Wording | None:
        """The earlier wording that the field's page showed. None for the current one."""
        if field.is_comment or field.edition == self._verdicts.edition(field.criterion):
            return None
        task = self._task
        return shown_wording(task.assessor.study, task.kind, field.criterion, field.edition)

    def _join(self, field: fields.Field, comment: str, *, was: str) -> Outcome:
        """Store a comment, beside what another page has written meanwhile."""
        stored = field.value(self._verdicts)
        joined = join_comments(stored, was=was, value=comment)
        if joined != stored:
            if self._browser:
                self._browser.note(field.name)
            self._comment(field.item, joined)
        return Outcome(stored=None if joined == comment else joined)

    def _flag(self, reason: str, *, was: str) -> Outcome:
        """Store the reason for flagging the unit. None withdraws the flag that the page showed."""
        task, stored = self._task, flag_reason(self._task)
        if not reason and not was:
            return Outcome(Refusal.NO_REASON)
        if self._browser and not self._browser.owns([(flag_name(task.token), stored)]):
            return Outcome(Refusal.ELSEWHERE)
        if not reason and stored not in ("", was):
            return Outcome(Refusal.CONFLICT, stored)
        if self._browser:
            self._browser.note(flag_name(task.token))
        joined = join_comments(stored, was=was, value=reason)
        set_flag(task, joined)
        return Outcome(stored=None if joined == reason else joined)

    def _is_from_elsewhere(self, field: fields.Field) -> bool:
        """Whether another of a participant's browsers filled the field, or decided its item."""
        if self._browser is None:
            return False
        concerned = (field, *fields.decisions(field.item, self._verdicts))
        return not self._browser.owns((f.name, f.value(self._verdicts)) for f in concerned)

    def _comment(self, item: Item, comment: str) -> None:
        """Store a comment. A loaded judgment stays a loaded one, and keeps its file's comment."""
        for judgment in self._verdicts.judgments(item):
            if judgment.origin == Judgment.Origin.DESK or judgment.comment in ("", item.comment):
                judgment.revise(origin=judgment.origin, comment=comment)
        item.comment = comment
        item.save(update_fields=["comment"])

    def _understand(self, item: Item, value: str) -> None:
        item.understood = int(value)
        item.save(update_fields=["understood"])
        if opinion := self._verdicts.opinion:
            opinion.revise(origin=opinion.origin, understood=item.understood)

    def _opine(self, item: Item, value: str, verdict: _Verdict, seconds: float | None) -> None:
        verdict |= {"value": int(value), "understood": item.understood}
        if stored := self._verdicts.opinion:
            stored.revise(origin=Judgment.Origin.DESK, **verdict)
        else:
            self._verdicts.opinion = insert(
                Opinion(unit_id=self._task.job.unit_id, **verdict, **self._first(item, seconds))
            )

    def _rate(
        self, item: Item, criterion: Criterion, value: str, verdict: _Verdict, seconds: float | None
    ) -> None:
        verdict |= {"item": item.token, "position": item.position}
        verdict["value"] = None if value == fields.CANNOT_JUDGE else int(value)
        for answer in self._verdicts.answers[item.pk]:
            key = (answer, criterion.pk)
            if stored := self._verdicts.ratings.get(key):
                sitting = stored.sitting or self._task.sitting
                stored.revise(
                    origin=Judgment.Origin.DESK, sitting=sitting, inherited=False, **verdict
                )
            else:
                self._verdicts.ratings[key] = insert(
                    Rating(
                        answer_id=answer,
                        criterion_id=criterion.pk,
                        sitting=self._task.sitting,
                        **verdict,
                        **self._first(item, seconds),
                    )
                )

    def _prefer(self, item: Item, value: str, verdict: _Verdict, seconds: float | None) -> None:
        assert item.pair is not None
        verdict |= {"winner": fields.winner_for(value, item), "left": item.left}
        if stored := self._verdicts.preference(item):
            stored.revise(origin=Judgment.Origin.DESK, **verdict)
        else:
            a, b = item.pair.answer_a_id, item.pair.answer_b_id
            self._verdicts.preferences[a, b] = insert(
                Preference(answer_a_id=a, answer_b_id=b, **verdict, **self._first(item, seconds))
            )

    def _first(self, item: Item, seconds: float | None) -> dict[str, Any]:
        return {"assessor_id": self._task.assessor_id, "comment": item.comment, "seconds": seconds}


def _verdict(value: str) -> _Verdict:
    status = value if value == fields.CANNOT_JUDGE else Judgment.Status.RATED
    return {"status": status, "given_at": timezone.now()}
