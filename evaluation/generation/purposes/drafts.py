"""Drafting units from sources."""

import secrets
from collections.abc import Sequence
from itertools import count
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from evaluation.asking.drafts import read_drafts
from evaluation.generation.claims import GRACE, LEASE, Outcome
from evaluation.generation.missing_drafts import drafted_questions, next_messages
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.generation.runner import Question, Runner
from evaluation.models import Drafting, SourceText, Unit
from evaluation.models.drafting import SOURCE_TAG
from evaluation.models.finish_reasons import is_truncated
from evaluation.text import NAME_LENGTH

_NUMBER_LENGTH = 6


class DraftingRun(Runner[int]):
    """A job is a source's primary key. Each source takes one call, so the tally counts sources."""

    def __init__(
        self, drafting: Drafting, sources: Sequence[SourceText], *, concurrency: int
    ) -> None:
        jobs = ((drafting.model, drafting.endpoint, source.pk) for source in sources)
        super().__init__(drafting.study, jobs, concurrency=concurrency)
        self.drafts = 0
        self._drafting, self._run = drafting, secrets.token_hex(16)
        self._lapsed: dict[object, float] = {}

    def _claim(self, job: int) -> Question | Outcome:
        source = self._study.sources.filter(pk=job).first()
        if source is None or source.drafts.count() >= self._drafting.per_source:
            return Outcome.ANSWERED
        if source.run and not self._is_dead(source):
            return Outcome.HELD_BY_ANOTHER
        source.run, source.expires_at = self._run, timezone.now() + LEASE
        source.save(update_fields=["run", "expires_at"])
        messages = next_messages(self._drafting, source)
        return Question(source, messages, {"model": self._drafting.model})

    def _is_dead(self, source: SourceText) -> bool:
        if source.is_claimed:
            return False
        now = timezone.now().timestamp()
        seen = self._lapsed.setdefault((source.run, source.expires_at), now)
        return now - seen >= GRACE.total_seconds()

    def _renew(self) -> None:
        self._study.sources.filter(run=self._run).update(expires_at=timezone.now() + LEASE)

    def _fail(self, job: int, cause: str) -> None:
        self._release(job, error=cause)

    def _release(self, job: int, *, error: str = "") -> None:
        self._study.sources.filter(pk=job, run=self._run).update(run="", error=error)

    def _store(self, job: int, question: Question, reply: Reply, seconds: float) -> bool:
        """Store what the source still lacks. The call has failed if it then lacks any."""
        source = question.about
        assert isinstance(source, SourceText)
        # The claim may have lapsed, and the source been changed or drafted from since.
        stands = self._study.sources.filter(pk=job, keyword=source.keyword, text=source.text)
        earlier = drafted_questions(source)
        if (lacking := self._drafting.per_source - len(earlier)) <= 0 or not stands.exists():
            self._release(job)
            return False
        try:
            written = {fields["question"]: fields for fields in read_drafts(reply.text)}
        except ValueError as error:
            is_cut = is_truncated(reply.finish_reason)
            cause = _("the token limit cut the list of questions off") if is_cut else str(error)
            raise CallError(cause, Remedy.GIVE_UP) from None
        new = [fields for text, fields in written.items() if text not in earlier][:lacking]
        for fields in new:
            self._add(source, question, reply, fields)
        self._study.invalidate_plan()
        self.drafts += len(new)
        if len(new) < lacking:
            cause = _("the reply has fewer new questions than were asked for")
            raise CallError(cause, Remedy.GIVE_UP)
        self._release(job)
        return True

    def _add(
        self, source: SourceText, question: Question, reply: Reply, fields: dict[str, Any]
    ) -> None:
        units = self._study.units
        keys = (f"{source.key[: NAME_LENGTH - _NUMBER_LENGTH]}-{n}" for n in count(1))
        unit = units.create(
            key=next(key for key in keys if not units.filter(key=key).exists()),
            role=Unit.Role.DRAFT,
            category=source.category,
            tags={SOURCE_TAG: source.key},
            **fields,
        )
        source.drafts.create(
            unit=unit,
            written=fields,
            model=self._drafting.model,
            returned_model=reply.returned_model,
            messages=question.messages,
            reply=reply.text,
        )
