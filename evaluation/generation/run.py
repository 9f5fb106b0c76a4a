"""Filling in missing answers. Threads only talk to endpoints; the caller's thread stores."""

import queue
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.utils import translation
from django.utils.translation import gettext as _

from evaluation.generation.claims import Claims, Outcome
from evaluation.generation.client import Client
from evaluation.generation.missing import Request
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.models import Study, System

#: This many calls in a row that retrying didn't help mean that the endpoint is down.
OUTAGE_CALLS = 8
_TICK = 0.5

_Result = tuple[Request, tuple[Reply, float] | Exception]


@dataclass
class Tally:
    """One system's part in a run."""

    answers: int = 0
    truncated: int = 0
    empty: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    #: Answers that another run or a load stored first.
    elsewhere: int = 0
    not_tried: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    stopped: str = ""
    outage_streak: int = 0

    @property
    def settled(self) -> int:
        return self.answers + self.elsewhere + self.not_tried + self.failures.total()


class Run:
    def __init__(self, study: Study, requests: Sequence[Request], *, concurrency: int) -> None:
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self._study, self._concurrency = study, concurrency
        self._waiting = deque(requests)
        self._held: list[Request] = []
        self._in_flight = 0
        self._results: queue.SimpleQueue[_Result] = queue.SimpleQueue()
        self._claims = Claims()
        self._language = translation.get_language()
        self._clients: dict[str, Client] = {}
        for system in dict.fromkeys(request.system for request in requests):
            self._connect(system)

    def stop(self) -> None:
        """Start no more calls. Those in flight are paid for, so they are still stored."""
        for client in self._clients.values():
            client.stopped.set()

    def finish(self, *, on_progress: Callable[[int], None] = lambda settled: None) -> None:
        arrived: list[_Result] = []
        looked_at_held = time.monotonic()
        while True:
            if not self._waiting and time.monotonic() - looked_at_held >= _TICK:
                # Another run's claim ends in an answer, or lapses because that run is dead.
                self._waiting, self._held = deque(self._held), []
                looked_at_held = time.monotonic()
            with self._study.locked():
                self._claims.renew()
                for result in arrived:
                    self._record(*result)
                if any(not isinstance(result, Exception) for _request, result in arrived):
                    self._study.invalidate_plan()
                claimed = self._claim()
                on_progress(sum(tally.settled for tally in self.tallies.values()))
            for request in claimed:
                # A daemon, so that an abandoned run doesn't keep the process waiting.
                threading.Thread(target=self._call, args=(request,), daemon=True).start()
            if not (self._in_flight or self._waiting or self._held):
                break
            arrived = self._await_results()
        for client in self._clients.values():
            client.close()

    def _connect(self, system: System) -> None:
        assert system.endpoint is not None
        tally = self.tallies[system.name]
        try:
            self._clients[system.name] = Client(system.endpoint)
        except CallError as error:
            tally.stopped = str(error)

    def _claim(self) -> list[Request]:
        claimed = []
        while self._waiting and self._in_flight < self._concurrency:
            request = self._waiting.popleft()
            tally, client = (
                self.tallies[request.system.name],
                self._clients.get(request.system.name),
            )
            if client is None or client.stopped.is_set():
                tally.not_tried += 1
            elif (outcome := self._claims.take(request)) is Outcome.CLAIMED:
                claimed.append(request)
                self._in_flight += 1
            elif outcome is Outcome.ANSWERED:
                tally.elsewhere += 1
            else:
                self._held.append(request)
        return claimed

    def _call(self, request: Request) -> None:
        client = self._clients[request.system.name]
        try:
            with translation.override(self._language):
                answer = client.ask(messages=request.messages, parameters=request.parameters)
        except Exception as error:
            self._results.put((request, error))
        else:
            self._results.put((request, answer))

    def _await_results(self) -> list[_Result]:
        try:
            arrived = [self._results.get(timeout=_TICK)]
        except queue.Empty:
            return []
        while not self._results.empty():
            arrived.append(self._results.get())
        return arrived

    def _record(self, request: Request, result: tuple[Reply, float] | Exception) -> None:
        self._in_flight -= 1
        tally = self.tallies[request.system.name]
        if isinstance(result, Exception):
            self._record_failure(request, result, tally)
            return
        reply, seconds = result
        tally.outage_streak = 0
        tally.prompt_tokens += reply.prompt_tokens or 0
        tally.completion_tokens += reply.completion_tokens or 0
        if not self._claims.store(request, reply, seconds=seconds):
            tally.elsewhere += 1
            return
        tally.answers += 1
        tally.truncated += reply.finish_reason == "length"
        tally.empty += not reply.text.strip()

    def _record_failure(self, request: Request, error: Exception, tally: Tally) -> None:
        if not isinstance(error, CallError):
            # Only the type is shown, since nothing has taken the key out of this message.
            error = CallError(f"the call raised {type(error).__name__}", Remedy.GIVE_UP)
        self._claims.fail(request, str(error))
        tally.failures[str(error)] += 1
        tally.outage_streak += error.outage
        if tally.stopped:
            return
        if error.remedy is Remedy.STOP_SYSTEM:
            tally.stopped = str(error)
        elif tally.outage_streak >= OUTAGE_CALLS:
            stopped = _("%(count)s calls in a row failed: %(cause)s")
            tally.stopped = stopped % {"count": OUTAGE_CALLS, "cause": error}
            self._clients[request.system.name].stopped.set()
