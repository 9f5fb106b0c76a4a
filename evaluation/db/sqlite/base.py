"""Django's SQLite backend, with each write in the write queue. It never creates the file."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.backends.sqlite3 import base

from evaluation.db.sqlite_write_queue import processes_turn, writers_turn

_WRITES = re.compile(
    r"\s*(INSERT|UPDATE|DELETE|REPLACE|CREATE|DROP|ALTER|ANALYZE|VACUUM|PRAGMA wal_checkpoint)",
    re.IGNORECASE,
)


def is_database(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


class _Connection(sqlite3.Connection):
    #: Empty once it is closed.
    file = ""

    def close(self) -> None:
        """Close without waiting, and checkpoint only if the turn is free.

        The last connection to close checkpoints, unless it is read-only.
        """
        file, self.file = self.file, ""
        with ExitStack() as stack:
            if file and not stack.enter_context(processes_turn(file, wait=False)):
                with suppress(sqlite3.Error):
                    last = sqlite3.connect(f"{Path(file).as_uri()}?mode=ro", uri=True, timeout=0)
                    stack.enter_context(closing(last)).execute("PRAGMA schema_version")
            super().close()

    def __del__(self) -> None:
        # Django leaves a thread's connection open when the thread ends, and so may Python's exit.
        if self.file:
            with suppress(Exception):
                self.close()


class _Cursor(base.SQLiteCursorWrapper):
    """Takes the turn for a write that is outside any transaction."""

    _turn: ExitStack | None = None

    def execute(self, query: str, params: Any = None) -> Any:
        return self._run(super().execute, query, params)

    def executemany(self, query: str, param_list: Any) -> Any:
        return self._run(super().executemany, query, param_list)

    def _run(self, run: Callable[[str, Any], Any], query: str, params: Any) -> Any:
        database: Any = self.connection
        if database.in_transaction or not database.file or not _WRITES.match(query):
            return run(query, params)
        with ExitStack() as turn:
            turn.enter_context(writers_turn(database.file))
            result = run(query, params)
            # With RETURNING, the commit comes only once the rows are read or given up.
            if "RETURNING" in query and self.description:
                self._turn = turn.pop_all()
        return result

    def close(self) -> None:
        try:
            # After a failure, half-read rows may be let go of only once their connection is closed.
            with suppress(sqlite3.ProgrammingError):
                super().close()
        finally:
            if self._turn:
                self._turn.close()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn = ExitStack()
        self._takes_lock = True

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        """Connect. A missing file reads as a database with no tables, and can't be written."""
        path = Path(conn_params["database"]).resolve()
        file = str(path) if is_database(path) else ""
        own = {"database": file or ":memory:", "factory": _Connection}
        opened: _Connection = super().get_new_connection(conn_params | own)
        opened.file = file
        if not file:
            opened.execute("PRAGMA query_only=ON")
        return opened

    def create_cursor(self, name: str | None = None) -> _Cursor:
        cursor: _Cursor = self.connection.cursor(factory=_Cursor)
        return cursor

    @contextmanager
    def pragma(self, name: str, value: int) -> Iterator[None]:
        """Change one of the open connection's settings for a while."""
        (before,) = self.connection.execute(f"PRAGMA {name}").fetchone()
        self.connection.execute(f"PRAGMA {name} = {value}")
        try:
            yield
        finally:
            self.connection.execute(f"PRAGMA {name} = {before}")

    @contextmanager
    def atomic_without_lock(self) -> Iterator[None]:
        """A transaction that is not in the write queue, and so must not write to the file."""
        self._takes_lock = False
        try:
            with transaction.atomic(self.alias):
                yield
        finally:
            self._takes_lock = True

    def _start_transaction_under_autocommit(self) -> None:
        if not self._takes_lock:
            self.cursor().execute("BEGIN DEFERRED")
            return
        with ExitStack() as turn:
            if self.connection.file:
                turn.enter_context(writers_turn(self.connection.file))
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._turn = turn.pop_all()

    def _set_autocommit(self, autocommit: bool) -> None:
        """Leave the write queue. Django calls this after each commit and each rollback."""
        try:
            super()._set_autocommit(autocommit)  # type: ignore[misc]
        finally:
            self._turn.close()

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]
