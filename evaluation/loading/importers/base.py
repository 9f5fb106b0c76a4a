"""The interface of an importer, and the file that it reads."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from evaluation.models import Study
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
    #: The study, if it exists. An id that it has for other messages is not given to a new turn.
    study: Study | None = None
    #: The headers that the lead has left out.
    ignored: Collection[str] = ()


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
