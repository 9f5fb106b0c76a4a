"""The runner, which makes the calls of any purpose.

Its threads only talk to endpoints. The caller's thread claims and stores.
"""

import queue
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from evaluation.generation.claims import ClaimRow, Claims
from evaluation.generation.client import Client
from evaluation.generation.purposes.base import AskAgainError, ChatRequest, Purpose
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.models import Endpoint
from evaluation.models.finish_reasons import is_truncated

#: This many calls in a row that retrying didn't help mean that the endpoint is down.
OUTAGE_CALLS = 8
#: After a stop, the calls in flight get this long to arrive, since they are paid for.
LAST_SECONDS = 8
#: A model that has replied to nothing for this long is shown as silent.
SILENT_SECONDS = 10
_TICK = 0.5


@dataclass
class RunTally:
    """The counts of one model's calls in a run."""

    answers: int = 0
    truncated: int = 0
    empty: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    #: Answers that another run or a load stored first.
    elsewhere: int = 0
    not_tried: int = 0
    #: Those of the calls not tried that waited for one which failed.
    after_failure: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    #: For each cause, the keys of the units or sources that it hit, by their primary keys.
    failed_on: dict[str, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    stopped: str = ""
    outage_streak: int = 0
    in_flight: int = 0
    #: When its last call ended, or the first of those in flight began, by `time.monotonic`.
    heard_at: float = 0

    @property
    def settled(self) -> int:
        return self.answers + self.elsewhere + self.not_tried + self.failures.total()

    @property
    def silent_seconds(self) -> int:
        """How long its calls in flight have gone without any reply, or 0 if that isn't long."""
        seconds = int(time.monotonic() - self.heard_at)
        return seconds if self.in_flight and seconds >= SILENT_SECONDS else 0


@dataclass(eq=False)
class _Lane:
    """One model's targets, each with its place in the run's order."""

    endpoint: Endpoint
    tally: RunTally
    client: Client | None = None
    waiting: deque[tuple[int, Any]] = field(default_factory=deque)
    #: Those that another run has claimed.
    held: list[tuple[int, Any]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _OpenCall:
    lane: _Lane
    target: Any
    request: ChatRequest
    claim: ClaimRow | None


_Result = tuple[_OpenCall, Reply | CallError]


class Runner:
    def __init__(self, purpose: Purpose[Any], *, concurrency: int) -> None:
        self.tallies: dict[str, RunTally] = defaultdict(RunTally)
        self.purpose, self._concurrency = purpose, concurrency
        self._language = translation.get_language()
        self._claims = Claims()
        self._lanes: dict[str, _Lane] = {}
        self._in_flight: set[_OpenCall] = set()
        #: Those of them that ask again, and have yet to be sent.
        self._repeated: list[_OpenCall] = []
        self._results: queue.SimpleQueue[_Result] = queue.SimpleQueue()
        self._abandon_at = float("inf")
        #: For a target that isn't done yet, those that wait for it, with their places.
        self._dependents: dict[Any, list[tuple[int, Any]]] = defaultdict(list)
        for place, target in enumerate(purpose.missing):
            name, endpoint = purpose.model(target)
            assert endpoint is not None
            if name not in self._lanes:
                self._lanes[name] = _connect(endpoint, self.tallies[name])
            if (needed := purpose.waits_for(target)) is None:
                self._lanes[name].waiting.append((place, target))
            else:
                self._dependents[needed].append((place, target))

    @property
    def settled(self) -> int:
        return sum(tally.settled for tally in self.tallies.values())

    @property
    def unfinished(self) -> int:
        """The calls that failed, or that were never tried."""
        return sum(tally.failures.total() + tally.not_tried for tally in self.tallies.values())

    def stop(self) -> None:
        """Start no more calls, and abandon those that don't arrive soon."""
        self._abandon_at = min(self._abandon_at, time.monotonic() + LAST_SECONDS)
        for lane in self._lanes.values():
            if lane.client:
                lane.client.stopped.set()

    def finish(self, *, on_progress: Callable[[int], None] = lambda settled: None) -> None:
        """Make every call. `on_progress` runs in the transaction that stores the replies."""
        lanes, looked_at_held = self._lanes.values(), time.monotonic()
        arrived: list[_Result] = []
        while True:
            if time.monotonic() - looked_at_held >= _TICK:
                # Another run's claim ends in an answer, or lapses because that run is dead.
                for lane in lanes:
                    if not lane.waiting:
                        lane.waiting, lane.held = deque(lane.held), []
                looked_at_held = time.monotonic()
            with self.purpose.study.locked():
                self._claims.renew()
                for call, result in arrived:
                    self._record(call, result)
                if time.monotonic() >= self._abandon_at:
                    self._abandon()
                again = [call for call in self._repeated if call in self._in_flight]
                calls, self._repeated = again + self._claim_free_slots(), []
                on_progress(self.settled)
            for call in calls:
                # A daemon, so that an abandoned call doesn't keep the process waiting.
                threading.Thread(target=self._ask, args=(call,), daemon=True).start()
            if not (self._in_flight or any(lane.waiting or lane.held for lane in lanes)):
                break
            arrived = self._await_results()
        for lane in lanes:
            if lane.client:
                lane.client.close()

    def _await_results(self) -> list[_Result]:
        try:
            arrived = [self._results.get(timeout=_TICK)]
        except queue.Empty:
            return []
        while not self._results.empty():
            arrived.append(self._results.get())
        return arrived

    def _claim_free_slots(self) -> list[_OpenCall]:
        for lane in self._lanes.values():
            if lane.client is None or lane.client.stopped.is_set():
                for _place, target in (*lane.waiting, *lane.held):
                    lane.tally.not_tried += 1 + self._drop_dependents(target)
                lane.waiting, lane.held = deque(), []
        calls = []
        while next_up := self._next_lane():
            tally, (place, target) = next_up.tally, next_up.waiting.popleft()
            try:
                request = self.purpose.prompt(target)
            except CallError as error:
                self._count_failure(tally, target, str(error))
                continue
            if request is None:
                tally.elsewhere += 1
                self._release_dependents(next_up, target)
            elif (claim := self.purpose.claim_row(target)) and not self._claims.take(claim):
                next_up.held.append((place, target))
            else:
                calls.append(_OpenCall(next_up, target, request, claim))
                self._in_flight.add(calls[-1])
                if not tally.in_flight:
                    tally.heard_at = time.monotonic()
                tally.in_flight += 1
        return calls

    def _release_dependents(self, lane: _Lane, target: Any) -> None:
        """Put those that waited for the target first, so that what was begun is finished early."""
        lane.waiting.extendleft(reversed(self._dependents.pop(target, [])))

    def _drop_dependents(self, target: Any) -> int:
        """Forget all that wait for the target, directly or not, and count them."""
        dropped = [target]
        for needed in dropped:
            dropped += [dependent for _place, dependent in self._dependents.pop(needed, [])]
        return len(dropped) - 1

    def _count_failure(self, tally: RunTally, target: Any, cause: str) -> None:
        tally.failures[cause] += 1
        dropped = self._drop_dependents(target)
        tally.not_tried += dropped
        tally.after_failure += dropped

    def _next_lane(self) -> _Lane | None:
        """Choose the endpoint, then the model, with the fewest calls in flight.

        So one that hangs keeps only its share of the slots. Where silent ones hold them all, an
        endpoint that has none gets one more, so none ever has more calls than there are slots.
        """
        busy: Counter[str] = Counter()
        for lane in self._lanes.values():
            busy[lane.endpoint.base_url] += lane.tally.in_flight
        ready = [lane for lane in self._lanes.values() if lane.waiting]
        if len(self._in_flight) >= self._concurrency:
            if not all(call.lane.tally.silent_seconds for call in self._in_flight):
                return None
            ready = [lane for lane in ready if not busy[lane.endpoint.base_url]]
        return min(
            ready,
            key=lambda it: (busy[it.endpoint.base_url], it.tally.in_flight, it.waiting[0][0]),
            default=None,
        )

    def _ask(self, call: _OpenCall) -> None:
        client, request = call.lane.client, call.request
        assert client is not None
        result: Reply | CallError
        try:
            with translation.override(self._language):
                result = client.ask(messages=request.messages, parameters=request.parameters)
        except CallError as error:
            result = error
        except Exception as error:
            # Only the type is shown, since nothing has taken the key out of this message.
            result = CallError(_("the call raised %s") % type(error).__name__, Remedy.GIVE_UP)
        self._results.put((call, result))

    def _abandon(self) -> None:
        cause = _("the run was stopped before the reply came")
        for call in list(self._in_flight):
            self._record(call, CallError(cause, Remedy.GIVE_UP))

    def _record(self, call: _OpenCall, reply: Reply | CallError) -> None:
        tally = call.lane.tally
        self._in_flight.remove(call)
        tally.in_flight -= 1
        tally.heard_at = time.monotonic()
        tally.prompt_tokens += reply.prompt_tokens or 0
        tally.completion_tokens += reply.completion_tokens or 0
        self.purpose.note_attempt(call.target, call.request, reply)
        if isinstance(reply, CallError):
            self._record_failure(call, reply)
            return
        tally.outage_streak = 0
        try:
            was_wanted = self.purpose.store(call.target, call.request, reply)
        except CallError as error:
            assert call.lane.client is not None
            if isinstance(error, AskAgainError) and not call.lane.client.stopped.is_set():
                self._repeated.append(replace(call, request=error.request))
                self._in_flight.add(self._repeated[-1])
                tally.in_flight += 1
            else:
                self._record_failure(call, error)
            return
        if call.claim:
            self._claims.release(call.claim)
        self._release_dependents(call.lane, call.target)
        if was_wanted:
            tally.answers += 1
            tally.truncated += is_truncated(reply.finish_reason)
            tally.empty += not reply.text.strip()
        else:
            tally.elsewhere += 1

    def _record_failure(self, call: _OpenCall, error: CallError) -> None:
        tally, about, cause = call.lane.tally, call.request.about, str(error)
        if call.claim:
            self._claims.release(call.claim, error=cause)
        self._count_failure(tally, call.target, cause)
        tally.failed_on[cause][about.pk] = about.key
        tally.outage_streak += error.outage
        if tally.stopped:
            return
        if error.remedy is Remedy.STOP_SYSTEM:
            tally.stopped = cause
        elif tally.outage_streak >= OUTAGE_CALLS and call.lane.client:
            stopped = _("%(count)s calls in a row failed: %(cause)s")
            tally.stopped = stopped % {"count": OUTAGE_CALLS, "cause": cause}
            call.lane.client.stopped.set()


def _connect(endpoint: Endpoint, tally: RunTally) -> _Lane:
    try:
        return _Lane(endpoint, tally, Client(endpoint))
    except CallError as error:
        tally.stopped = str(error)
        return _Lane(endpoint, tally)
