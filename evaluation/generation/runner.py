"""Making a run's calls. Threads only talk to endpoints; the caller's thread claims and stores."""

import queue
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django.utils import translation
from django.utils.translation import gettext as _

from evaluation.generation.claims import Outcome
from evaluation.generation.client import Client
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.models import Endpoint, SourceText, Study, Unit
from evaluation.models.finish_reasons import is_truncated

#: This many calls in a row that retrying didn't help mean that the endpoint is down.
OUTAGE_CALLS = 8
#: After a stop, the calls in flight get this long to arrive, since they are paid for.
LAST_SECONDS = 8
#: A model that has replied to nothing for this long is shown as silent.
SILENT_SECONDS = 10
_TICK = 0.5

Job = TypeVar("Job")


@dataclass
class Tally:
    """One model's part in a run."""

    answers: int = 0
    truncated: int = 0
    empty: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    #: Answers that another run or a load stored first.
    elsewhere: int = 0
    not_tried: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    #: For each cause, the keys of the units or sources that it befell, by their primary keys.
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


@dataclass(frozen=True)
class Question:
    """What one call sends, and the unit or source that it is about."""

    about: Unit | SourceText
    messages: list[dict[str, str]]
    parameters: dict[str, Any]


@dataclass(eq=False)
class _Lane(Generic[Job]):
    """One model's jobs, each with its place in the run's order."""

    endpoint: Endpoint
    tally: Tally
    client: Client | None = None
    waiting: deque[tuple[int, Job]] = field(default_factory=deque)
    #: Those that another run has claimed.
    held: list[tuple[int, Job]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Call(Generic[Job]):
    lane: _Lane[Job]
    job: Job
    question: Question


_Result = tuple[_Call[Job], tuple[Reply, float] | CallError]


class Runner(ABC, Generic[Job]):
    """A subclass says how a job is claimed, asked and stored. All that runs under the lock."""

    def __init__(
        self, study: Study, jobs: Iterable[tuple[str, Endpoint | None, Job]], *, concurrency: int
    ) -> None:
        """Each job comes with the name and the endpoint of the model that is to do it."""
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self._study, self._concurrency = study, concurrency
        self._language = translation.get_language()
        self._lanes: dict[str, _Lane[Job]] = {}
        self._in_flight: set[_Call[Job]] = set()
        self._results: queue.SimpleQueue[_Result[Job]] = queue.SimpleQueue()
        self._abandon_at = float("inf")
        for place, (name, endpoint, job) in enumerate(jobs):
            assert endpoint is not None
            if name not in self._lanes:
                self._lanes[name] = _connect(endpoint, self.tallies[name])
            self._lanes[name].waiting.append((place, job))

    @abstractmethod
    def _claim(self, job: Job) -> Question | Outcome:
        """Return what to ask, or why not. Raise CallError if it can no longer be asked."""

    @abstractmethod
    def _store(self, job: Job, question: Question, reply: Reply, seconds: float) -> bool:
        """Return whether the reply was still wanted. Raise CallError if it is of no use."""

    def _fail(self, job: Job, cause: str) -> None:
        """Give up the job's claim, and keep the cause."""

    def _renew(self) -> None:
        """Keep this run's claims from lapsing."""

    def stop(self) -> None:
        """Start no more calls, and abandon those that don't arrive soon."""
        self._abandon_at = min(self._abandon_at, time.monotonic() + LAST_SECONDS)
        for lane in self._lanes.values():
            if lane.client:
                lane.client.stopped.set()

    def finish(self, *, on_progress: Callable[[int], None] = lambda settled: None) -> None:
        lanes, looked_at_held = self._lanes.values(), time.monotonic()
        arrived: list[_Result[Job]] = []
        while True:
            if time.monotonic() - looked_at_held >= _TICK:
                # Another run's claim ends in an answer, or lapses because that run is dead.
                for lane in lanes:
                    if not lane.waiting:
                        lane.waiting, lane.held = deque(lane.held), []
                looked_at_held = time.monotonic()
            with self._study.locked():
                self._renew()
                for call, result in arrived:
                    self._record(call, result)
                if time.monotonic() >= self._abandon_at:
                    self._abandon()
                calls = self._claim_free_slots()
                on_progress(sum(tally.settled for tally in self.tallies.values()))
            for call in calls:
                # A daemon, so that an abandoned call doesn't keep the process waiting.
                threading.Thread(target=self._ask, args=(call,), daemon=True).start()
            if not (self._in_flight or any(lane.waiting or lane.held for lane in lanes)):
                break
            arrived = self._await_results()
        for lane in lanes:
            if lane.client:
                lane.client.close()

    def _await_results(self) -> list[_Result[Job]]:
        try:
            arrived = [self._results.get(timeout=_TICK)]
        except queue.Empty:
            return []
        while not self._results.empty():
            arrived.append(self._results.get())
        return arrived

    def _claim_free_slots(self) -> list[_Call[Job]]:
        for lane in self._lanes.values():
            if lane.client is None or lane.client.stopped.is_set():
                lane.tally.not_tried += len(lane.waiting) + len(lane.held)
                lane.waiting, lane.held = deque(), []
        calls = []
        while next_up := self._next_lane():
            tally, (place, job) = next_up.tally, next_up.waiting.popleft()
            try:
                claimed = self._claim(job)
            except CallError as error:
                tally.failures[str(error)] += 1
                continue
            if isinstance(claimed, Question):
                calls.append(_Call(next_up, job, claimed))
                self._in_flight.add(calls[-1])
                if not tally.in_flight:
                    tally.heard_at = time.monotonic()
                tally.in_flight += 1
            elif claimed is Outcome.ANSWERED:
                tally.elsewhere += 1
            else:
                next_up.held.append((place, job))
        return calls

    def _next_lane(self) -> _Lane[Job] | None:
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

    def _ask(self, call: _Call[Job]) -> None:
        client, question = call.lane.client, call.question
        assert client is not None
        result: tuple[Reply, float] | CallError
        try:
            with translation.override(self._language):
                result = client.ask(messages=question.messages, parameters=question.parameters)
        except CallError as error:
            result = error
        except Exception as error:
            # Only the type is shown, since nothing has taken the key out of this message.
            result = CallError(f"the call raised {type(error).__name__}", Remedy.GIVE_UP)
        self._results.put((call, result))

    def _abandon(self) -> None:
        cause = _("the run was stopped before the reply came")
        for call in list(self._in_flight):
            self._record(call, CallError(cause, Remedy.GIVE_UP))

    def _record(self, call: _Call[Job], result: tuple[Reply, float] | CallError) -> None:
        tally = call.lane.tally
        self._in_flight.remove(call)
        tally.in_flight -= 1
        tally.heard_at = time.monotonic()
        if isinstance(result, CallError):
            self._record_failure(call, result)
            return
        reply, seconds = result
        tally.outage_streak = 0
        tally.prompt_tokens += reply.prompt_tokens or 0
        tally.completion_tokens += reply.completion_tokens or 0
        try:
            was_wanted = self._store(call.job, call.question, reply, seconds)
        except CallError as error:
            self._record_failure(call, error)
            return
        if was_wanted:
            tally.answers += 1
            tally.truncated += is_truncated(reply.finish_reason)
            tally.empty += not reply.text.strip()
        else:
            tally.elsewhere += 1

    def _record_failure(self, call: _Call[Job], error: CallError) -> None:
        tally, about, cause = call.lane.tally, call.question.about, str(error)
        self._fail(call.job, cause)
        tally.failures[cause] += 1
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


def _connect(endpoint: Endpoint, tally: Tally) -> _Lane[Any]:
    try:
        return _Lane(endpoint, tally, Client(endpoint))
    except CallError as error:
        tally.stopped = str(error)
        return _Lane(endpoint, tally)
