"""Doing long work with SQLite's write lock held only for as long as its queries take.

The work is rehearsed on private copies, and each statement is noted with what it gave. Under the
lock the statements run again, on the tables themselves. If each gives what it gave before, the
work would have done just the same under the lock. If one doesn't, it is rehearsed again.
"""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, TypeVar

from django.db import IntegrityError, connection, transaction
from django.db.models import Max, Model, QuerySet

from evaluation.db.private_copies import added_to, private_copies

T = TypeVar("T")
M = TypeVar("M", bound=Model)

#: For each rehearsal, how many of a table's next ids it leaves to those who write meanwhile.
_SPARE_IDS = (0, 10_000, 2_000_000)
_is_checked = ContextVar("is_checked", default=True)


@contextmanager
def rehearsed(
    work: Callable[[], T],
    owner: QuerySet[Any],
    *,
    prepare: Callable[[], object] = lambda: None,
    unused: Collection[str] = (),
) -> Iterator[T]:
    """Do the work and then the block in one transaction, and give the work's result.

    The work may be called several times, each after `prepare`, and at last under the lock. All
    that it decides must follow from its own queries. `unused` are columns of the owner's that may
    change meanwhile, because the work neither looks at them nor writes them back.
    """
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        for spare_ids in _SPARE_IDS:
            prepare()
            script = _Script({f'"{owner.model._meta.db_table}"."{name}"' for name in unused})
            with (
                private_copies(owner, spare_ids=spare_ids) as last_ids,
                connection.execute_wrapper(script.note),
            ):
                result = work()
            with transaction.atomic():
                if script.replay(last_ids if spare_ids else {}):
                    del script
                    yield result
                    return
                transaction.set_rollback(True)
    prepare()
    with transaction.atomic():
        yield work()


@contextmanager
def unchecked() -> Iterator[None]:
    """Read rows that others may add to or change before the replay.

    No write may depend on them, except for a new row that a unique constraint would then refuse.
    """
    before = _is_checked.set(False)
    try:
        yield
    finally:
        _is_checked.reset(before)


def so_far(rows: QuerySet[M]) -> QuerySet[M]:
    """The rows without those that others add before the replay, which count as coming later."""
    with unchecked():
        last = rows.model._base_manager.aggregate(last=Max("pk"))["last"]
    return rows.filter(pk__lte=last or 0)


@contextmanager
def undone(owner: QuerySet[Any]) -> Iterator[None]:
    """A dry run, which keeps no writer waiting unless the caller's own transaction does."""
    if connection.in_atomic_block:
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
    else:
        with private_copies(owner):
            yield


@dataclass
class _Statement:
    sql: str
    #: Pickled, in a fraction of the memory.
    parameters: bytes
    many: bool
    #: Whether each of a row's values is compared. None for all.
    compared: list[bool] | None
    #: What `effect_on` gave, unless the statement failed.
    effect: object = None
    rows: Any = field(default_factory=hashlib.sha256)

    def note_row(self, _cursor: object, row: tuple[object, ...]) -> tuple[object, ...]:
        self.rows.update(self._written(row).encode())
        return row

    def _written(self, row: tuple[object, ...]) -> str:
        if self.compared and len(self.compared) == len(row):
            return repr(list(compress(row, self.compared)))
        return repr(row)

    def gives_the_same(self, cursor: Any) -> bool:
        run = cursor.executemany if self.many else cursor.execute
        run(self.sql, pickle.loads(self.parameters))
        effect, rows = self.effect_on(cursor), hashlib.sha256()
        while some := cursor.fetchmany(1000):
            rows.update("".join(map(self._written if self.compared else repr, some)).encode())
        return (effect, rows.digest()) == (self.effect, self.rows.digest())

    def effect_on(self, cursor: Any) -> object:
        """What a caller can learn besides rows: how many it changed, and a single new one's id."""
        if self.many and added_to(self.sql):
            return ()
        return cursor.rowcount, cursor.lastrowid if self.sql.startswith("INSERT") else None


class _Script:
    def __init__(self, unused: set[str]) -> None:
        self._unused = unused
        self._statements: list[_Statement] = []
        #: Bulk inserts with their tables. One that nothing reads back runs only in the replay.
        self._postponed: dict[str, list[_Statement]] = defaultdict(list)

    def note(
        self, execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: Any
    ) -> Any:
        cursor = context["cursor"].cursor
        if many and (table := added_to(sql)):
            self._statements.append(_Statement(sql, pickle.dumps(parameters), many, None, ()))
            self._postponed[table].append(self._statements[-1])
            return cursor
        if sql.startswith("ROLLBACK TO"):
            # All that came before the last savepoint has run.
            self._postponed.clear()
        for table in [t for t in self._postponed if f'"{t}"' in sql or sql.startswith("SAVEPOINT")]:
            for insert in self._postponed.pop(table):
                with connection.wrap_database_errors:
                    cursor.executemany(insert.sql, pickle.loads(insert.parameters))
        if sql.startswith("SELECT") and not _is_checked.get():
            cursor.row_factory = None
            return execute(sql, parameters, many, context)
        statement = _Statement(sql, pickle.dumps(parameters), many, self._compared(sql))
        self._statements.append(statement)
        cursor.row_factory = statement.note_row
        result = execute(sql, parameters, many, context)
        statement.effect = statement.effect_on(cursor)
        return result

    def _compared(self, sql: str) -> list[bool] | None:
        if not any(column in sql for column in self._unused):
            return None
        selected = sql.removeprefix("SELECT ").partition(" FROM ")[0].split(", ")
        return [column not in self._unused for column in selected]

    def replay(self, last_ids: Mapping[str, int]) -> bool:
        """Run the statements until one gives something else, and tell whether none did.

        A table's new rows follow its id in `last_ids`, unless others have got past that.
        """
        with suppress(IntegrityError), connection.cursor() as cursor:
            for table, last in last_ids.items():
                counter = "main.sqlite_sequence WHERE name = %s"
                cursor.execute(f"DELETE FROM {counter} AND seq < %s", [table, last])
                cursor.execute(
                    "INSERT INTO main.sqlite_sequence "
                    f"SELECT %s, %s WHERE NOT EXISTS (SELECT 1 FROM {counter})",
                    [table, last, table],
                )
            return all(statement.gives_the_same(cursor) for statement in self._statements)
        return False
