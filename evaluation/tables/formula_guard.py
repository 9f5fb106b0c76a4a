"""The apostrophe that keeps a spreadsheet from running an exported cell as a formula."""

import re
from collections.abc import Collection

from evaluation.tables.table import Sheet

# Text that already has apostrophes there gets one more, so that reading takes exactly one away.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
#: The columns by which each table's export is known. A spreadsheet and standard output keep them,
#: where they lose a byte-order mark. Older exports must load too, so add no new column here.
_EXPORTS = [
    set(columns.split())
    for columns in (
        "id question choice_question option_types rationale role expected group",
        "unit system setup trial text option_order outcome method finish_reason",
        "unit system setup trial assessor criterion value position status",
        "unit criterion rubric_item text points",
        "unit system setup trial assessor criterion start end text severity rating_comment",
        "unit setup system_a trial_a system_b trial_b assessor winner left status",
        "assessor excluded lead",
        "unit system setup trial criterion value comment lead",
        "unit system setup trial error_type",
        "unit assessor value understood given_at",
        "attribute level share",
        "id keyword text category origin",
        "unit weighting opinions effective margin",
        "judge version current model parameters instructions",
        "unit system setup trial judge criterion value status reason",
        "unit setup system_a trial_a system_b trial_b judge winner left status reason",
    )
]
#: What Nunchi writes into a prompt sheet or a template. The rest is for people to fill in.
_PREFILLED = {"unit", "setup", "system", "system_a", "system_b", "criterion", "rubric_item"}


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def has_export_headers(headers: Collection[str]) -> bool:
    return any(columns.issubset(headers) for columns in _EXPORTS)


def remove_guards(sheet: Sheet) -> None:
    """Take the apostrophe off the cells that Nunchi wrote. In any other cell it is text."""
    if has_export_headers(sheet.headers):
        written = {header: _unguard(header) for header in sheet.headers}
    elif {"unit", "setup"}.issubset(sheet.headers):
        written = {header: header for header in _PREFILLED}
    else:
        return
    sheet.headers = [written.get(header, header) for header in sheet.headers]
    for _number, row in sheet.rows_to_edit():
        for header in [h for h in row if h in written and "'" in (h[:1], row[h][:1])]:
            row[written[header]] = _unguard(row.pop(header))


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
