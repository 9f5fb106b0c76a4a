"""A queue for SQLite's write lock. The backend puts every writer in it.

Left to SQLite, a writer sleeps for ever longer between tries. The lock then lies idle, and an
unlucky save waits for seconds. SQLite also checkpoints just after it has let go of that lock, and
before 3.51.3 a write at that moment can corrupt the database. The queue keeps the two apart.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress

from django.db import connection

_threads = threading.RLock()
_own = threading.local()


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
    with _threads, processes_turn(database, wait=True):
        _own.has_turn = True
        try:
            yield
        finally:
            _own.has_turn = False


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
