"""The worker, which starts a django-tasks process for each background run.

The library's `db_worker` alone takes one task at a time, so a study would wait hours for another's
run. It also ends when the database restarts, and nothing would start it again.
"""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from django.db import DatabaseError, connections
from django_tasks_db.models import DBTaskResult

from evaluation.generation.requeue import Requeuer

MOST_TASKS = 8
_ONE_TASK = ("--batch", "--max-tasks=1", "--no-startup-delay", "--skip-checks", "--verbosity=0")
_POLL_SECONDS = 0.5
_START_SECONDS = 4
_RESTART_SECONDS = 10
#: How long the calls in flight get to arrive after a shutdown.
_LAST_SECONDS = 10
_requeuer = Requeuer()


def _start_command(*arguments: str) -> subprocess.Popen[bytes]:
    """Run this very copy of Nunchi, whatever the current folder holds."""
    paths = [str(Path(__file__).resolve().parents[2]), os.environ.get("PYTHONPATH", "")]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    command = [sys.executable, "-P", "-m", "annotate", *arguments]
    return subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL)


def _end(processes: list[subprocess.Popen[bytes]], *, seconds: float = _LAST_SECONDS + 2) -> None:
    deadline = time.monotonic() + seconds
    for process in processes:
        process.terminate()
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))
        process.kill()


class SupervisedWorker:
    """A worker in a process of its own, which is replaced if it dies."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._process = _start_command("worker", f"--parent={os.getpid()}")
        self._started_at = time.monotonic()

    def restart_if_dead(self) -> None:
        if (
            self._process.poll() is not None
            and time.monotonic() > self._started_at + _RESTART_SECONDS
        ):
            logging.getLogger(__name__).warning("The worker has ended. Starting another.")
            self._start()

    def end(self) -> None:
        _end([self._process])


def work_until_signalled(*, parent: int | None) -> None:
    """Go on until a signal comes, or until the process `parent` has died."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    work(until=lambda: stopping.is_set() or parent not in (None, os.getppid()))


def work(*, until: Callable[[], bool]) -> None:
    started: list[subprocess.Popen[bytes]] = []
    next_start = 0.0
    while not until():
        started = [process for process in started if process.poll() is None]
        # One at a time: a process needs a moment to take its task, and any may take any.
        if len(started) < MOST_TASKS and time.monotonic() > next_start and _is_task_waiting():
            started.append(_start_command("db_worker", *_ONE_TASK))
            next_start = time.monotonic() + _START_SECONDS
        time.sleep(_POLL_SECONDS)
    _end(started, seconds=_LAST_SECONDS)


def _is_task_waiting() -> bool:
    try:
        if not (is_waiting := DBTaskResult.objects.ready().exists()):
            _requeuer.requeue_silent_runs()
        return bool(is_waiting)
    except DatabaseError:
        # The database may be restarting. A new connection is made at the next look.
        connections.close_all()
        return False
