"""Checking that a backup overwrites only an earlier backup of the same installation."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from django.db.models import Model

from annotate.backups.archive import STUDIES, Archive, starts_as_backup
from annotate.backups.rows import fields_by_column, read_rows
from annotate.hosting.database import SAME_VARIABLES, database_name
from evaluation.errors import InputError
from evaluation.text import printable

#: Tables and columns whose values no two installations share, and which a restore brings along.
#: The key is enough, except that 0.1.0 made it only when a page first needed it.
_FINGERPRINTS = [("accounts_secretkey", "value"), ("evaluation_activity", "at")]
#: A file with neither has seen only fixtures and `createsuperuser`.
_CONTENTS = [(STUDIES, "slug"), ("accounts_user", "date_joined")]


def check_replaceable(path: Path, tables: dict[str, type[Model]]) -> None:
    """Refuse unless a backup of these tables may take the name `path`."""
    name = printable(str(path))
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if not (path.is_file() and starts_as_backup(path)):
        raise InputError(f"{name} exists and is not a backup. Name another file.")
    try:
        with closing(Archive(path, verify=False)) as archive:
            earlier, is_own = archive.manifest, _is_own(archive, tables)
    except (InputError, LookupError, TypeError, ValueError):
        raise InputError(
            f"{name} is damaged or from a newer Nunchi, so it may be another installation's "
            "backup. It was kept. Move it away, or name another file."
        ) from None
    if earlier.studies and not (STUDIES in tables and tables[STUDIES]._base_manager.exists()):
        cause = "has no studies"
    elif not is_own:
        cause = "is another installation"
    else:
        return
    raise InputError(
        f"{name} holds {earlier.describe()}, and {database_name()} {cause}. The file was kept. "
        f"{SAME_VARIABLES} If so, move the file away, or name another."
    )


def _is_own(archive: Archive, tables: dict[str, type[Model]]) -> bool:
    def in_file(table: str, column: str) -> set[object]:
        place = archive.manifest.tables[table].columns.index(column)
        return {row[place] for row in archive.rows(table)}

    def in_database(table: str, column: str) -> Iterator[object]:
        if table in tables:
            place = list(fields_by_column(tables[table])).index(column)
            yield from (row[place] for row in read_rows(tables[table]))

    if any(archive.manifest.rows_of(table) for table, _ in _FINGERPRINTS):
        return any(not in_file(*where).isdisjoint(in_database(*where)) for where in _FINGERPRINTS)
    return all(in_file(*where).issubset(in_database(*where)) for where in _CONTENTS)
