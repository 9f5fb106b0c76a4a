"""Importing a tool's file whose systems are under a header or a path that the lead has named."""

from collections.abc import Callable
from dataclasses import replace

from evaluation.loading.columns import squeezed
from evaluation.loading.layouts.nested_columns import add_path_columns
from evaluation.tables.table import Sheet

#: Where the importers look for a record's system.
_MODEL, _RIVALS = "model", ("model_id", "model_name")


def import_by_system(read: Callable[[Sheet], Sheet], raw: Sheet, header: str) -> Sheet | None:
    """The rows that an importer `read`s, with their systems from this header, if it takes any."""
    given = replace(raw, headers=[*raw.headers], parents={}, faults=[*raw.faults])
    given.rows = [(number, dict(cells)) for number, cells in raw.rows]
    add_path_columns(given, [header])
    header = next(h for h in given.headers if squeezed(h) == squeezed(header))
    given.headers = [*(h for h in given.headers if h not in (header, _MODEL, *_RIVALS)), _MODEL]
    for _number, cells in given.rows:
        cells[_MODEL] = cells.pop(header, "")
        for rival in _RIVALS:
            cells.pop(rival, None)
    names = {"", *(squeezed(cells[_MODEL]) for _number, cells in given.rows)}
    rows = read(given)
    found = {cells.get("system", "") for _number, cells in rows.rows}
    if rows is given or "system" not in rows.headers or not names.issuperset(map(squeezed, found)):
        return None
    rows.headers[rows.headers.index("system")] = header
    for _number, cells in rows.rows:
        cells[header] = cells.pop("system", "")
    return rows
