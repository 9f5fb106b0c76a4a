"""Doing long work with SQLite's write lock held only for as long as its queries take.

The work is rehearsed on private copies, and each statement is noted with what it gave. Under the
lock the statements run again, on the tables themselves. If each gives what it gave before, the
work would have done just the same under the lock. If one doesn't, the work is done again there.
"""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet

from evaluation.db.private_copies import private_copies

T = TypeVar("T")


@contextmanager
def rehearsed(work: Callable[[], T], owner: QuerySet[Any]) -> Iterator[T]:
    """Do the work and then the block in one transaction, and give the work's result.

    The work may be called twice. All that it decides must follow from its own queries.
    """
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        script = _Script()
        with private_copies(owner), connection.execute_wrapper(script.note):
            result = work()
        with transaction.atomic():
            if script.replay():
                yield result
                return
            transaction.set_rollback(True)
    with transaction.atomic():
        yield work()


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
    #: What `effect_on` gave, unless the statement failed.
    effect: object = None
    rows: Any = field(default_factory=hashlib.sha256)

    def note_row(self, _cursor: object, row: tuple[object, ...]) -> tuple[object, ...]:
        self.rows.update(repr(row).encode())
        return row

    def gives_the_same(self, cursor: Any) -> bool:
        run = cursor.executemany if self.many else cursor.execute
        run(self.sql, pickle.loads(self.parameters))
        effect, rows = self.effect_on(cursor), hashlib.sha256()
        while some := cursor.fetchmany(1000):
            rows.update("".join(map(repr, some)).encode())
        return (effect, rows.digest()) == (self.effect, self.rows.digest())

    def effect_on(self, cursor: Any) -> object:
        """What a caller can learn besides rows: how many it changed, and a single new one's id."""
        tells_id = self.sql.startswith("INSERT") and not self.many
        return cursor.rowcount, cursor.lastrowid if tells_id else None


class _Script:
    def __init__(self) -> None:
        self._statements: list[_Statement] = []

    def note(
        self, execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: Any
    ) -> Any:
        statement = _Statement(sql, pickle.dumps(parameters), many)
        self._statements.append(statement)
        cursor = context["cursor"].cursor
        cursor.row_factory = statement.note_row
        result = execute(sql, parameters, many, context)
        statement.effect = statement.effect_on(cursor)
        return result

    def replay(self) -> bool:
        """Run the statements until one gives something else, and tell whether none did."""
        with suppress(IntegrityError), connection.cursor() as cursor:
            return all(statement.gives_the_same(cursor) for statement in self._statements)
        return False
