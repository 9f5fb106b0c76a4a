"""Which of a record's other fields are about its unit, and so are kept as its category and tags."""

import re
from collections.abc import Collection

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
_LIKE_A_COLUMN = re.compile(
    "|".join(
        (
            *(headers.LETTERED_OPTION, headers.NUMBERED_OPTION, headers.OPTION_LIST),
            *(headers.KEY_OR_REFERENCE, headers.KEY_OR_TAG, headers.ERROR),
        )
    )
)


def unit_tags(
    record: object, *, read: Collection[str] = (), beside_answers: bool = False
) -> dict[str, str]:
    """The record's plain fields, but for those that were `read` and those about an answer.

    Beside an answer, a number or a truth value may be its score, whatever it is called.
    """
    tags = {}
    for key, value in record.items() if isinstance(record, dict) else ():
        if key in read or not isinstance(value, str | int | float) or not _is_name(key):
            continue
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if header_means(key, "category", headers.ANSWERS):
            tags.setdefault("category", text)
        elif not (
            _OF_AN_ANSWER.search(snake_case(re.sub("(?<=[a-z])(?=[A-Z])", "_", key)))
            or parse(text) is not None
            or (beside_answers and re.fullmatch(r"[-+.\deE]+|true|false", text, re.IGNORECASE))
        ):
            is_taken = is_column(key, headers.ANSWERS) or _LIKE_A_COLUMN.fullmatch(squeezed(key))
            tags[f"{key} (tag)" if is_taken else key] = text
    return tags


def _is_name(key: str) -> bool:
    return bool(squeezed(key)) and key.isprintable() and len(key) < NAME_LENGTH - len(" (tag)")
