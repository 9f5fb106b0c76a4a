"""Keeping a restore away from servers, workers and commands that call models.

On SQLite they are on one machine, and hold a shared lock on the database's folder, which even a
long load can't delay. Elsewhere each keeps a row fresh, since pgbouncer breaks a session's locks.
"""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from django.db import Error, connection
from django.utils import timezone

from annotate.hosting.database import database_name
from annotate.models import Heartbeat
from evaluation.errors import InputError
from evaluation.text import printable

if sys.platform != "win32":
    import fcntl

_BEAT_SECONDS = 2
#: A row that stays as it is for this long was left by a kill.
_SILENT_SECONDS = 10
_FORGOTTEN_AFTER = timedelta(days=1)


@contextmanager
def announce_process(command: str) -> Iterator[None]:
    """Let a restore know that this process is alive."""
    with _folder_lock(fcntl.LOCK_SH) if _locks_folder() else _heartbeat(command):
        yield


@contextmanager
def refuse_live_processes() -> Iterator[Callable[[], None]]:
    """Refuse if one is alive. Gives a check for newcomers, to call once the tables are locked."""
    if _locks_folder():
        with _folder_lock(fcntl.LOCK_EX | fcntl.LOCK_NB):
            yield lambda: None
        return
    earlier, deadline = _beats(), time.monotonic() + _SILENT_SECONDS

    def check() -> None:
        if fresh := _beats() - earlier:
            raise _in_use("; ".join(sorted(printable(process) for process, _ in fresh)))

    while earlier and time.monotonic() < deadline:
        time.sleep(_BEAT_SECONDS / 8)
        check()
    yield check


def _in_use(who: str) -> InputError:
    return InputError(
        f"Nunchi is running on {database_name()} ({who}). Nothing was changed. "
        "Stop it, and restore again."
    )


def _locks_folder() -> bool:
    return connection.vendor == "sqlite" and sys.platform != "win32"


@contextmanager
def _folder_lock(mode: int) -> Iterator[None]:
    folder = os.open(Path(connection.settings_dict["NAME"]).resolve().parent, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, mode)
        except BlockingIOError:
            raise _in_use(
                "a server, a worker, a generating or judging command or another restore"
            ) from None
        yield
    finally:
        # Not unlocked, since a server's forked workers share the lock and come this way too.
        os.close(folder)


def _beats() -> set[tuple[str, object]]:
    if Heartbeat._meta.db_table not in connection.introspection.table_names():
        return set()
    return set(Heartbeat.objects.values_list("process", "heard_at"))


@contextmanager
def _heartbeat(command: str) -> Iterator[None]:
    pid, ended = os.getpid(), threading.Event()
    row = Heartbeat(id=uuid4(), process=f"{command} on {socket.gethostname()}, process {pid}")

    def beat() -> None:
        row.heard_at = timezone.now()
        try:
            row.save()
        except Error:
            # The database may be full or restarting. The next beat makes a new connection.
            connection.close()

    def keep_beating() -> None:
        with closing(connection):
            while not ended.wait(_BEAT_SECONDS):
                beat()

    with suppress(Error):
        Heartbeat.objects.filter(heard_at__lt=timezone.now() - _FORGOTTEN_AFTER).delete()
    beat()
    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        # A server's forked workers come this way too.
        if os.getpid() == pid:
            ended.set()
            thread.join(_BEAT_SECONDS)
            with suppress(Error):
                row.delete()
