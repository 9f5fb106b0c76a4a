"""Which of a file's headers is which of a table's columns."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from evaluation.errors import InputError
from evaluation.text import quoted

#: Each column's name, with a pattern for the other headers that mean it.
Columns = Mapping[str, str]

IGNORE = "ignore"
OPTION = re.compile(r"option_?(\d{1,3})")

UNIT_ID = "unit_id|id|key|question_id|item_id"
SYSTEM = "model|model_name|system_name|llm"
ASSESSOR = "(annotator|rater|judge|worker|evaluator|assessor)(_id|_name)?"

#: The optional columns of any judgment.
JUDGMENT: Columns = {"status": "", "comment": "comments|notes?", "given_at": "", "seconds": ""}

#: The columns of a unit that may also stand beside an answer.
UNIT_CONTENT: Columns = {
    "category": "type_of_.+",
    "context": "passage|background|input",
    "statement": "utterance",
    "question": "prompt|instruction|query|oeq|open_question",
    "reference": "(reference|gold|ideal|oeq)_answer|gold|ideal",
    "choice_question": "mcq",
    "options": "choices",
    "correct": "mcq_answer|correct_(answer|option)|answer_key",
    "option_types": "mcq_details",
    "rationale": "",
    "role": "",
    "group": "",
}
UNITS: Columns = {"id": f"unit|{UNIT_ID}", **UNIT_CONTENT, "expected": ""}


@dataclass
class Match:
    #: The header of each column that the file has.
    headers: dict[str, str]
    #: Headers that mean no column.
    others: list[str]


def plain(header: str) -> str:
    """A header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", header).casefold()).strip("_")


def match_columns(
    headers: Sequence[str],
    columns: Columns,
    *,
    chosen: Sequence[tuple[str, str]] = (),
    reserved: Collection[str] = (),
) -> Match:
    """Match by the user's choice first, then by name, then by synonym.

    A header in `reserved` means something in this study already, and is not taken as a synonym.
    """
    has_options = "options" in columns
    matched: dict[str, str] = {}
    free = list(headers)
    for name, wanted in chosen:
        if name not in (*columns, IGNORE) and not (has_options and OPTION.fullmatch(name)):
            raise InputError(
                f"--column: this table has no column {quoted(name)}. It has {', '.join(columns)}"
            )
        if name in matched:
            raise InputError(f"--column: {name} is given twice")
        header = _header_called(wanted, headers)
        if name != IGNORE:
            matched[name] = header
        if header in free:
            free.remove(header)

    def take(name: str, candidates: list[str]) -> None:
        if name in matched or not candidates:
            return
        if len(candidates) > 1:
            raise InputError(
                f"the columns {' and '.join(map(quoted, candidates))} could each be {name}. "
                f"Choose one, as in --column {quoted(f'{name}={candidates[0]}')}"
            )
        matched[name] = candidates[0]
        free.remove(candidates[0])

    for name in columns:
        exact = [header for header in free if header == name]
        take(name, exact or [header for header in free if plain(header) == name])
    for header in list(free) if has_options else []:
        if OPTION.fullmatch(plain(header)):
            take(plain(header), [header])
    for name, synonyms in columns.items():
        unreserved = (header for header in free if synonyms and plain(header) not in reserved)
        take(name, [header for header in unreserved if re.fullmatch(synonyms, plain(header))])
    return Match(matched, free)


def _header_called(wanted: str, headers: Sequence[str]) -> str:
    alike = [wanted] if wanted in headers else [h for h in headers if plain(h) == plain(wanted)]
    if len(alike) != 1:
        raise InputError(
            f"--column: the file has no column {quoted(wanted)}. It has {listed(headers)}"
        )
    return alike[0]


def listed(names: Collection[str], most: int = 20) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(quoted(name) for name in list(names)[:most]) + more
