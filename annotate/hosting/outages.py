"""Telling a database that is down, or a disk that is full, from a fault in the code."""

import errno
import sqlite3

_SQLITE = {
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED),
}
#: PostgreSQL's classes for a lost connection, a deadlock, a lack of resources, a shutdown and
#: failed I/O, and the code of a standby's refusal to write.
_POSTGRESQL = ("08", "40", "53", "57", "58", "25006")

UNREACHABLE = "Check that PostgreSQL is running, and the host, user and password in DATABASE_URL."


def find_outage(error: BaseException | None) -> BaseException | None:
    """Find an outage among the error's causes, since Django wraps a driver's errors."""
    while error is not None and not _is_outage(error):
        error = error.__cause__ or error.__context__
    return error


def _is_outage(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE
    # Imported here, because it would slow every command's start on SQLite.
    import psycopg

    if isinstance(error, psycopg.Error) and error.sqlstate:
        return error.sqlstate.startswith(_POSTGRESQL)
    # Without a code, the server was never reached, or went away.
    return isinstance(error, psycopg.OperationalError)
