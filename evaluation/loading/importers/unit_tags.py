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
    r"|trial|epoch|run|id|uid|uuid|turn)s?(?:_|$)"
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

    Beside an answer, a number or a truth value may be its score, whatever it is called.
    """
    fields = {}
    for key, value in record.items() if isinstance(record, dict) else ():
        if key in read or not isinstance(value, str | int | float):
            continue
        text = str(value).lower() if isinstance(value, bool) else str(value)
        name = snake_case(re.sub("(?<=[a-z])(?=[A-Z])", "_", key))
        is_score = beside_answers and name != "category" and _NUMBER.fullmatch(text)
        if not is_score and (
            name.endswith("rubric") or not (_OF_AN_ANSWER.search(name) or parse(text) is not None)
        ):
            fields[key] = text
    return all_tags(fields, read=())


def _is_name(key: str) -> bool:
    return bool(squeezed(key)) and key.isprintable() and len(key) < NAME_LENGTH - len(" (tag)")
