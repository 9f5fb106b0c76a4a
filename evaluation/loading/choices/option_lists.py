"""Options, or their types, that are listed in one cell."""

from string import ascii_uppercase

from django.utils.translation import gettext as _

from evaluation.loading.choices.inline_options import Options, split_options
from evaluation.tables.literals import Value, parse_literal
from evaluation.text import clean_text, quoted


def listed_options(text: str) -> Options:
    """The options that a cell lists. Raises ValueError, with the cause."""
    if not (text := text.strip()):
        return Options()
    if text.startswith(("[", "{", "array(", "('", '("')):
        try:
            return _from_value(parse_literal(text))
        except ValueError:
            cause = _(
                "%(text)s is not a list of texts in JSON or Python style, or of texts labelled "
                "A, B, C or 1, 2, 3. Check its quotation marks and commas"
            )
            raise ValueError(cause % {"text": quoted(text)}) from None
    before, options = split_options(text)
    if options.texts and not before:
        # In "(1) a | (2) b", the bars only separate.
        barred = all(option.endswith("|") for option in options.texts[:-1])
        texts = [o.removesuffix("|").strip() for o in options.texts] if barred else options.texts
        return Options(texts, options.first)
    if options.texts and "|" not in text:
        return options
    return Options([part.strip() for part in text.split("|")])


def _from_value(value: Value) -> Options:
    if isinstance(value, dict):
        if value.keys() == {"text", "label"}:
            return _labelled(_texts(value["label"]), _texts(value["text"]))
        return _labelled(list(value), _texts(list(value.values())))
    if records := [item for item in value if isinstance(item, dict)]:
        if len(records) < len(value) or not all({"text", "label"} <= r.keys() for r in records):
            raise ValueError(value)
        labels, texts = (_texts([r[name] for r in records]) for name in ("label", "text"))
        return _labelled(labels, texts)
    return Options(_texts(value))


def _texts(value: Value) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(value)
    return [clean_text(str(item)).strip() for item in value]


def _labelled(labels: list[str], texts: list[str]) -> Options:
    """The options in the order of their labels, which is the order that the key refers to."""
    by_label = dict(zip((label.strip("().").upper() for label in labels), texts, strict=True))
    count = len(texts)
    for first in (None, 0, 1):
        order = [ascii_uppercase[n % 26] if first is None else str(first + n) for n in range(count)]
        if sorted(by_label) == sorted(order):
            return Options([by_label[label] for label in order], first)
    raise ValueError(labels)
