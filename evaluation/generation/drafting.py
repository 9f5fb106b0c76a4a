"""Drafting units from sources. Threads only talk to the endpoint; the caller's thread stores."""

import queue
import secrets
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from evaluation.asking.drafts import read_drafts
from evaluation.generation.claims import GRACE, LEASE
from evaluation.generation.client import Client
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.generation.run import OUTAGE_CALLS, Tally
from evaluation.generation.undrafted import drafted_questions, next_messages
from evaluation.models import Drafting, SourceText, Unit
from evaluation.models.drafting import SOURCE_TAG
from evaluation.text import NAME_LENGTH

_TICK = 0.5
_NUMBER_LENGTH = 6


@dataclass(frozen=True)
class _Call:
    source: SourceText
    messages: list[dict[str, str]]


class DraftingRun:
    """Its tally counts sources, each of which takes one call."""

    def __init__(
        self, drafting: Drafting, sources: Sequence[SourceText], *, concurrency: int
    ) -> None:
        assert drafting.endpoint is not None
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.drafts = 0
        self._tally = self.tallies[drafting.model]
        self._drafting, self._study, self._concurrency = drafting, drafting.study, concurrency
        self._waiting = deque(source.pk for source in sources)
        self._in_flight = 0
        self._results: queue.SimpleQueue[tuple[_Call, Reply | Exception]] = queue.SimpleQueue()
        self._run, self._language = secrets.token_hex(16), translation.get_language()
        self._lapsed: dict[object, float] = {}
        self._client: Client | None = None
        try:
            self._client = Client(drafting.endpoint)
        except CallError as error:
            self._tally.stopped, self._tally.not_tried = str(error), len(sources)

    def stop(self) -> None:
        if self._client:
            self._client.stopped.set()

    def finish(self, *, on_progress: Callable[[int], None] = lambda settled: None) -> None:
        if not (client := self._client):
            return
        arrived: list[tuple[_Call, Reply | Exception]] = []
        while True:
            with self._study.locked():
                self._study.sources.filter(run=self._run).update(expires_at=timezone.now() + LEASE)
                for result in arrived:
                    self._record(*result)
                calls = [] if client.stopped.is_set() else self._claim()
                on_progress(self._tally.settled)
            for call in calls:
                # A daemon, so that an abandoned run doesn't keep the process waiting.
                threading.Thread(target=self._ask, args=(client, call), daemon=True).start()
            if not self._in_flight and (client.stopped.is_set() or not self._waiting):
                break
            try:
                arrived = [self._results.get(timeout=_TICK)]
            except queue.Empty:
                arrived = []
        self._tally.not_tried = len(self._waiting)
        client.close()

    def _claim(self) -> list[_Call]:
        calls, held = [], []
        while self._waiting and self._in_flight < self._concurrency:
            source = self._study.sources.filter(pk=self._waiting.popleft()).first()
            if source is None or source.drafts.count() >= self._drafting.per_source:
                self._tally.elsewhere += 1
            elif source.run and not self._is_dead(source):
                held.append(source.pk)
            else:
                source.run, source.expires_at = self._run, timezone.now() + LEASE
                source.save(update_fields=["run", "expires_at"])
                calls.append(_Call(source, next_messages(self._drafting, source)))
                self._in_flight += 1
        self._waiting += held
        return calls

    def _is_dead(self, source: SourceText) -> bool:
        if source.is_claimed:
            return False
        now = timezone.now().timestamp()
        seen = self._lapsed.setdefault((source.run, source.expires_at), now)
        return now - seen >= GRACE.total_seconds()

    def _ask(self, client: Client, call: _Call) -> None:
        try:
            with translation.override(self._language):
                parameters = {"model": self._drafting.model}
                reply = client.ask(messages=call.messages, parameters=parameters)[0]
        except Exception as error:
            self._results.put((call, error))
        else:
            self._results.put((call, reply))

    def _record(self, call: _Call, result: Reply | Exception) -> None:
        self._in_flight -= 1
        tally, cause = self._tally, ""
        if isinstance(result, Reply):
            tally.outage_streak = 0
            tally.prompt_tokens += result.prompt_tokens or 0
            tally.completion_tokens += result.completion_tokens or 0
            tally.truncated += result.finish_reason == "length"
            tally.empty += not result.text.strip()
            cause = self._store(call, result)
        elif isinstance(result, CallError):
            cause = str(result)
            tally.outage_streak += result.outage
            if result.remedy is Remedy.STOP_SYSTEM or tally.outage_streak >= OUTAGE_CALLS:
                tally.stopped = tally.stopped or cause
                self.stop()
        else:
            # Only the type is shown, since nothing has taken the key out of this message.
            cause = f"the call raised {type(result).__name__}"
        tally.failures.update([cause] if cause else [])
        self._study.sources.filter(pk=call.source.pk, run=self._run).update(run="", error=cause)

    def _store(self, call: _Call, reply: Reply) -> str:
        """Store what the source still lacks. Return the cause if it then lacks any."""
        source = call.source
        # The claim may have lapsed, and the source been changed or drafted from since.
        stands = self._study.sources.filter(pk=source.pk, keyword=source.keyword, text=source.text)
        earlier = drafted_questions(source)
        if (lacking := self._drafting.per_source - len(earlier)) <= 0 or not stands.exists():
            self._tally.elsewhere += 1
            return ""
        try:
            written = {fields["question"]: fields for fields in read_drafts(reply.text)}
        except ValueError as error:
            return str(error)
        new = [fields for question, fields in written.items() if question not in earlier][:lacking]
        for fields in new:
            self._add(call, reply, fields)
        self._study.invalidate_plan()
        self.drafts += len(new)
        if len(new) < lacking:
            return _("the reply has fewer new questions than were asked for")
        self._tally.answers += 1
        return ""

    def _add(self, call: _Call, reply: Reply, fields: dict[str, Any]) -> None:
        source, units = call.source, self._study.units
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
            messages=call.messages,
            reply=reply.text,
        )
