"""A queue for SQLite's write lock. The backend puts every writer in it.

Left to SQLite, a writer sleeps for ever longer between tries. The lock then lies idle, and an
unlucky save waits for seconds. SQLite also checkpoints just after it has let go of that lock, and
before 3.51.3 a write at that moment can corrupt the database. The queue keeps the two apart.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from contextvars import ContextVar

from django.db import connection

_threads = threading.RLock()
_own = threading.local()
_patience: ContextVar[float | None] = ContextVar("patience", default=None)
_PAUSE = 0.002


class BusyError(Exception):
    """Another writer kept the turn for longer than the `patience` in force. Nothing was written."""


@contextmanager
def patience(seconds: float | None) -> Iterator[None]:
    """Limit how long each write in the block waits for its turn. None is no limit."""
    before = _patience.set(seconds)
    try:
        yield
    finally:
        _patience.reset(before)


def wait_without_limit() -> None:
    """Lift the limit for the rest of the `patience` block."""
    _patience.set(None)


def write_soon(write: Callable[[], object]) -> None:
    """Write now, or if `patience` runs out, from a thread that waits for its turn."""

    def later() -> None:
        with patience(None), closing(connection):
            write()

    try:
        write()
    except BusyError:
        threading.Thread(target=later, name="write_soon").start()


def threads_turn() -> AbstractContextManager[object]:
    """Keep this process's other writers waiting, for a short request that is going to write.

    Each query lets go of the GIL, so a busy thread would slow the one that holds the write lock.
    """
    return _threads if connection.vendor == "sqlite" else nullcontext()


@contextmanager
def writers_turn(database: str) -> Iterator[None]:
    """Wait until no other thread or process writes to this file. A thread may ask again."""
    if vars(_own).get("has_turn"):
        yield
        return
    seconds = _patience.get()
    with _turn(database) if seconds is None else _turn_within(database, seconds):
        _own.has_turn = True
        try:
            yield
        finally:
            _own.has_turn = False


@contextmanager
def _turn(database: str) -> Iterator[None]:
    with _threads, processes_turn(database, wait=True):
        yield


@contextmanager
def _turn_within(database: str, seconds: float) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    if not _threads.acquire(timeout=seconds):
        raise BusyError
    try:
        while True:
            with processes_turn(database, wait=False) as is_locked:
                if is_locked:
                    yield
                    return
            if time.monotonic() >= deadline:
                raise BusyError
            time.sleep(_PAUSE)
    finally:
        _threads.release()


@contextmanager
def processes_turn(database: str, *, wait: bool) -> Iterator[bool]:
    """Lock the queue's file, and give whether that worked."""
    name, is_locked = f"{database}-turn", False
    with ExitStack() as stack:
        # On a full disk the file may not be there. SQLite then says what is wrong.
        with suppress(OSError):
            if sys.platform == "win32":
                from filelock import FileLock

                stack.enter_context(FileLock(name).acquire(blocking=wait, poll_interval=0.001))
            else:
                import fcntl

                # Only for reading, since a command that root ran may have made it.
                file = os.open(name, os.O_RDONLY | os.O_CREAT, 0o666)
                stack.callback(os.close, file)
                fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_locked = True
        yield is_locked
