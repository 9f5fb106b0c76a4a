"""MMLU-Pro's questions and result files, which give the key twice: as a letter and as an index."""

from string import ascii_uppercase

from evaluation.loading.columns import OTHER, header_means
from evaluation.loading.headers import UNITS
from evaluation.loading.importers.base import Importer, InputFile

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


IMPORTER = Importer(
    "MMLU-Pro",
    ("units", "answers"),
    _matches,
    columns={"answer": "correct", "answer_index": OTHER},
)
