"""Which of a record's other fields are about its unit, and so are kept as its category and tags."""

import re
from collections.abc import Collection, Mapping

from evaluation.loading import headers
from evaluation.loading.columns import header_means, is_column, snake_case, squeezed
from evaluation.tables.nested import parse
from evaluation.text import NAME_LENGTH

_OF_AN_ANSWER = re.compile(
    r"(?:^|_)(?:scores?|judge\w*|verdict|reward|rating|grade[dr]?|correct|pass(?:ed)?|success"
    r"|win(?:ner)?|preference|pred\w*|eval\w*|feedback|critique|review|comment|model|generator"
    r"|provider|engine|system|assistant|output|response|completion|finish|stop|error|status"
    r"|reasoning|thinking|tokens?|usage|cost|latency|time\w*|tstamp|date|created|seed|temperature"
    r"|trial|epoch|run|id|uid|uuid|turn|llm|checkpoint|ckpt|agent|result|outcome|label)s?(?:_|$)"
)
_OF_A_UNIT = re.compile(
    r"(?:^|_)(?:category|language|lang|source|data_?set|benchmark|subset|split|subject|topic|domain"
    r"|genre|level|difficulty|task|capability|skill|scenario|cluster|rubric|언어|출처|주제|난이도)s?$"
)
_NUMBER = re.compile(r"[-+]?[.\d]+(e[-+]?\d+)?|true|false", re.IGNORECASE)
_LIKE_A_COLUMN = re.compile(
    "|".join(
        (
            *(headers.LETTERED_OPTION, headers.NUMBERED_OPTION, headers.OPTION_LIST),
            *(headers.KEY_OR_REFERENCE, headers.KEY_OR_TAG, headers.ERROR),
        )
    )
)


def all_tags(record: Mapping[str, str], *, read: Collection[str]) -> dict[str, str]:
    """The fields of a record with no answers in it, but for those that were `read`."""
    tags: dict[str, str] = {}
    for key, text in record.items():
        if key in read or not _is_name(key):
            continue
        if header_means(key, "category", headers.ANSWERS) and "category" not in tags:
            tags["category"] = text
        else:
            is_taken = is_column(key, headers.ANSWERS) or _LIKE_A_COLUMN.fullmatch(squeezed(key))
            tags[f"{key} (tag)" if is_taken else key] = text
    return tags


def unit_tags(
    record: object, *, read: Collection[str] = (), beside_answers: bool = False
) -> dict[str, str]:
    """The record's plain fields, but for those that were `read` and those about an answer.

    Beside an answer, any field may be its model or its score, so only texts under the usual names
    for a unit's are kept.
    """
    fields = {}
    for key, value in record.items() if isinstance(record, dict) else ():
        if key in read or not isinstance(value, str | int | float):
            continue
        text = str(value).lower() if isinstance(value, bool) else str(value)
        name = snake_case(re.sub("(?<=[a-z])(?=[A-Z])", "_", key))
        is_usual = _OF_A_UNIT.search(name) and not _NUMBER.fullmatch(text)
        if beside_answers and not (is_usual or header_means(key, "category", headers.ANSWERS)):
            continue
        is_answers = _OF_AN_ANSWER.search(name) or header_means(key, "system", headers.ANSWERS)
        if name.endswith("rubric") or not (is_answers or parse(text) is not None):
            fields[key] = text
    return all_tags(fields, read=())


def _is_name(key: str) -> bool:
    return bool(squeezed(key)) and key.isprintable() and len(key) < NAME_LENGTH - len(" (tag)")
