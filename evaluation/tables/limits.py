"""How much a file may hold. Each limit is far above a study of a million ratings."""

from evaluation.errors import InputError
from evaluation.i18n import gettext as _

FILE_BYTES = 10**9
UNPACKED_BYTES = 2 * 10**9
ROWS = 5_000_000
COLUMNS = 2_000
#: Rows times columns of a workbook's sheet, all of which is held in memory, empty or not.
SHEET_CELLS = 50_000_000
CELL_CHARACTERS = 5_000_000
NESTING = 50


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            _("the file is larger than %(most)s GB. Split it, and load the parts one by one")
            % {"most": FILE_BYTES // 10**9}
        )


def check_rows(count: int) -> None:
    if count > ROWS:
        raise InputError(
            _("the file has more than %(most)s rows. Split it, and load the parts one by one")
            % {"most": f"{ROWS:,}"}
        )


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise InputError(_("the file has more than %(most)s columns") % {"most": f"{COLUMNS:,}"})


def cell_too_long() -> str:
    return _("a cell holds more than %(most)s characters") % {"most": f"{CELL_CHARACTERS:,}"}


def nested_too_deeply() -> str:
    return _("the JSON is nested too deeply: more than %(most)s levels") % {"most": NESTING}


def check_nesting(value: object) -> None:
    """Raise ValueError for lists and objects that go too deep."""
    level = [value]
    for _depth in range(NESTING + 1):
        nested = [part for part in level if isinstance(part, list | dict)]
        if not nested:
            return
        level = [v for part in nested for v in (part.values() if isinstance(part, dict) else part)]
    raise ValueError(nested_too_deeply())
