"""The backup file: a ZIP of a version number, a JSON array for each row, and a manifest."""

import hashlib
import io
import json
import lzma
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel

from annotate.hosting.database import Migrations
from evaluation.errors import InputError
from evaluation.text import counted, printable

#: Rises when the file's layout changes. A change of tables is told by the migrations.
FORMAT = 1
STUDIES = "evaluation_study"
_JUDGMENTS = ("evaluation_rating", "evaluation_preference", "evaluation_opinion")
# The first member, so that even the start of a file tells what it was.
_MARK = "nunchi-backup"
_NAME_OFFSET = 30
_MANIFEST = "manifest.json"
# Where a byte is wrong, zipfile raises whatever its parser or a decompressor makes of it.
_DAMAGE = (
    *(BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError),
)


class StoredTable(BaseModel):
    columns: list[str]
    rows: int
    sha256: str


class Manifest(BaseModel):
    nunchi: str
    created_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, StoredTable]

    def rows_of(self, table: str) -> int:
        return self.tables[table].rows if table in self.tables else 0

    @property
    def studies(self) -> int:
        return self.rows_of(STUDIES)

    @property
    def contents(self) -> str:
        judgments = counted(sum(map(self.rows_of, _JUDGMENTS)), "judgment")
        return f"{counted(self.studies, 'study', 'studies')} and {judgments}"

    def describe(self) -> str:
        return f"{self.contents} from {self.created_at:%Y-%m-%d %H:%M} UTC"


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"


def starts_as_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(_NAME_OFFSET + len(_MARK))[_NAME_OFFSET:] == _MARK.encode()


def write_archive(
    path: Path,
    tables: Iterable[tuple[str, list[str], Iterable[Sequence[object]]]],
    *,
    migrations: Migrations,
    created_at: datetime,
) -> Manifest:
    """Write the file. Each table is a name, its columns and its rows."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    stored = {}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr(_MARK, f"{FORMAT}\n", ZIP_STORED)
        for name, columns, rows in tables:
            checksum, count = hashlib.sha256(), 0
            member: Any = archive.open(_member(name), "w", force_zip64=True)
            with io.BufferedWriter(member, 2**16) as file:
                for row in rows:
                    line = f"{encode(row)}\n".encode()
                    checksum.update(line)
                    file.write(line)
                    count += 1
            stored[name] = StoredTable(columns=columns, rows=count, sha256=checksum.hexdigest())
        manifest = Manifest(
            nunchi=version("nunchi"),
            created_at=created_at,
            migrations=sorted(migrations),
            tables=stored,
        )
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


class Archive:
    """An open backup. With `verify`, every byte has been read once and found right."""

    def __init__(self, path: Path, *, verify: bool = True) -> None:
        self.name = printable(str(path))
        try:
            self._is_marked = starts_as_backup(path)
        except OSError as error:
            raise InputError(f"Can't read {self.name}: {error.strerror}.") from None
        with self._reading("its end is missing or unreadable"):
            self._zip = ZipFile(path)
        try:
            self.manifest = self._read_manifest()
            if verify:
                self._verify()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._zip.close()

    def damaged(self, cause: str) -> InputError:
        return InputError(f"{self.name} is damaged: {cause}. Nothing was changed.")

    def too_new(self, cause: str) -> InputError:
        return InputError(
            f"{self.name} is from a newer Nunchi: {cause}. Nothing was changed. Upgrade Nunchi."
        )

    def rows(self, table: str) -> Iterator[list[Any]]:
        with self._reading(f"the table {table} can't be read"), self._open(table) as lines:
            yield from map(json.loads, map(bytes.decode, lines))

    def _open(self, table: str) -> io.BufferedReader:
        member: Any = self._zip.open(_member(table))
        return io.BufferedReader(member, 2**16)

    def _read_manifest(self) -> Manifest:
        with self._reading("its format can't be read"):
            format = int(self._zip.read(_MARK))
        # Someone may have unpacked it and packed it again in another order.
        self._is_marked = True
        if format > FORMAT:
            raise self.too_new(f"it has format {format}, and this one reads up to {FORMAT}")
        with self._reading("its manifest can't be read"):
            return Manifest.model_validate_json(self._zip.read(_MANIFEST))

    def _verify(self) -> None:
        for name, table in self.manifest.tables.items():
            with self._reading(f"the table {printable(name)} can't be read"):
                checksum, count = hashlib.sha256(), 0
                with self._open(name) as file:
                    while block := file.read(2**20):
                        checksum.update(block)
                        count += block.count(b"\n")
            if (checksum.hexdigest(), count) != (table.sha256, table.rows):
                raise self.damaged(f"the table {printable(name)} doesn't match its checksum")

    @contextmanager
    def _reading(self, cause: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE:
            if self._is_marked:
                raise self.damaged(cause) from None
            raise InputError(
                f"{self.name} is not a backup from `nunchi backup`. Nothing was changed. "
                "A release bundle or a table goes in with `nunchi load`."
            ) from None
