"""A queue for SQLite's write lock.

Left to SQLite, a writer sleeps for ever longer between tries. The lock then lies idle, and an
unlucky save waits for seconds. The queue only orders writers: SQLite's own lock keeps them apart.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from django.db import connection

_threads = threading.RLock()
_own = threading.local()


def threads_turn() -> AbstractContextManager[object]:
    """For the whole of a short request that is going to write.

    Each query lets go of the GIL, so a busy thread would slow the one that holds the write lock.
    """
    return _threads if connection.vendor == "sqlite" else nullcontext()


@contextmanager
def writers_turn() -> Iterator[None]:
    # A callback that runs at the commit is outside the transaction, but still has the turn.
    if connection.vendor != "sqlite" or connection.in_atomic_block or vars(_own).get("has_turn"):
        yield
        return
    with _threads:
        file = None
        try:
            if sys.platform != "win32":
                import fcntl

                # On a full disk the file may not be there. SQLite then says what is wrong.
                with suppress(OSError):
                    name = f"{connection.settings_dict['NAME']}-turn"
                    file = os.open(name, os.O_WRONLY | os.O_CREAT, 0o666)
                    fcntl.flock(file, fcntl.LOCK_EX)
            _own.has_turn = True
            yield
        finally:
            _own.has_turn = False
            if file is not None:
                os.close(file)
