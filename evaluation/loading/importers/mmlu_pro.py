"""MMLU-Pro's questions and result files, which give the key twice: as a letter and as an index."""

from dataclasses import replace
from string import ascii_uppercase

from evaluation.loading.columns import OTHER, header_means
from evaluation.loading.headers import UNITS
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.records import meaning
from evaluation.tables.table import Sheet

_HEADERS = {"question_id", "question", "answer", "answer_index"}
_KEYS = {(letter, str(index)) for index, letter in enumerate(ascii_uppercase)}


def _matches(file: InputFile) -> bool:
    """Whether it has the headers, and its two keys agree. If they differ, the load asks."""
    sheet = file.sheet()
    return (
        _HEADERS.issubset(sheet.headers)
        and not any(header_means(header, "correct", UNITS) for header in sheet.headers)
        and all((row.get("answer"), row.get("answer_index")) in _KEYS for _at, row in sheet.rows)
    )


def _rows(file: InputFile) -> Sheet:
    """The file without what one system said, or was read to say, which would become tags."""
    sheet = file.sheet()
    own = ["pred", *(meaning(sheet, "text") if file.table == "units" else ())]
    if not set(meaning(sheet, "text")) - _HEADERS:
        return sheet
    return replace(sheet, headers=[h for h in sheet.headers if h in _HEADERS or h not in own])


IMPORTER = Importer(
    "MMLU-Pro",
    ("units", "answers"),
    _matches,
    _rows,
    columns={"answer": "correct", "answer_index": OTHER},
)
