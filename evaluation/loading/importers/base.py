"""The interface of an importer, and the file that it reads."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from evaluation.tables.table import Sheet


@dataclass(frozen=True)
class InputFile:
    #: The table that the file is loaded as.
    table: str
    data: bytes
    #: Reads the bytes as CSV, a workbook or JSON, once. Raises InputError if they are no table.
    sheet: Callable[[], Sheet]
    name: str
    #: The system or the assessor that the lead has named. An importer's rows then name none.
    whose: str | None
    #: Lists the study's units, each as its key, context, question, history and follows.
    stored_units: Callable[[], Iterable[tuple[Any, ...]]] = tuple
    #: The headers that the lead has left out.
    ignored: Collection[str] = ()
    #: The header that the lead has chosen for a column.
    chosen: Mapping[str, str] = field(default_factory=dict)
    #: Lists the study's units, each as its key and its options.
    stored_options: Callable[[], Iterable[tuple[str, list[str]]]] = tuple
    #: Lists the study's answers, each as its unit's key, its system, its trial and its text.
    stored_answers: Callable[[], Iterable[tuple[str, str, int, str]]] = tuple
    #: Lists the study's criteria, each as its name, its type and its severities.
    stored_criteria: Callable[[], Iterable[tuple[str, str, Collection[str]]]] = tuple


@dataclass(frozen=True)
class Importer:
    """How one tool's files are recognised and read. Their rows then pass every usual check."""

    title: str
    #: The tables that it can load as. Rows of answers may hold their units' columns too.
    tables: tuple[str, ...]
    matches: Callable[[InputFile], bool]
    #: By default the file's own rows. An archive or a nested log gets a Sheet built for it.
    rows: Callable[[InputFile], Sheet] = lambda file: file.sheet()
    #: The column that a header is, where its name doesn't say. The lead's choice overrules it.
    columns: Mapping[str, str] = field(default_factory=dict)
