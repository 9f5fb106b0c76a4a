"""Which option a key names. A file's keys are read together, since one alone may be ambiguous."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.choices.inline_options import Options
from evaluation.tables.literals import parse_literal
from evaluation.text import quoted, whole_number

KEY_BASE_FLAG = "--key-base 0 or --key-base 1"

_LABEL = "(?P<label>[0-9]{1,2}|[A-Za-z])"
_REST = r"(?:\s*(?P<rest>.+))?"
_CIRCLED = re.compile(rf"(?P<label>[①-⑳❶-❿➀-➉Ⓐ-Ⓩ])(?:\s*번$)?{_REST}", re.DOTALL)
_ORDINAL = re.compile(rf"{_LABEL}\s*번(?:\s+(?P<rest>.+))?", re.DOTALL)
_MARKED = re.compile(rf"[(（]?{_LABEL}(?:$|[)）]|[.:](?!\S)){_REST}", re.DOTALL)
_FLAGS = {"0": 0, "1": 1, "0.": 0, "1.": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1}


class KeyForm(Enum):
    NUMBER = auto()
    #: ③ or 3번, which nobody counts from 0.
    ORDINAL = auto()
    LETTER = auto()
    ONE_HOT = auto()


class KeyPosition(NamedTuple):
    """A key, taken as naming a place among the options."""

    form: KeyForm
    #: As written for a number, and else counted from 1. A one-hot list with no single 1 has 0.
    number: int
    #: The option's text, if the key goes on to give it.
    rest: str = ""


def parse_position(key: str) -> KeyPosition | None:
    if flags := _one_hot(key):
        return KeyPosition(KeyForm.ONE_HOT, flags.index(1) + 1 if sum(flags) == 1 else 0)
    for pattern in (_CIRCLED, _ORDINAL, _MARKED):
        if found := pattern.fullmatch(key):
            label, rest = unicodedata.normalize("NFKC", found["label"]), found["rest"] or ""
            if label.isalpha():
                return KeyPosition(KeyForm.LETTER, ord(label.upper()) - ord("A") + 1, rest)
            number = int(label) if label.isascii() else unicodedata.digit(label, 10)
            return KeyPosition(
                KeyForm.NUMBER if pattern is _MARKED else KeyForm.ORDINAL, number, rest
            )
    whole = whole_number(key)
    return None if whole is None else KeyPosition(KeyForm.NUMBER, whole)


def options_with_text(key: str, options: Options) -> list[int]:
    """The indexes of the options that say what the key says, matched as strictly as will do."""
    for words in (str.split, _loosely):
        if found := [at for at, text in enumerate(options.texts) if words(text) == words(key)]:
            return found
    return []


def _loosely(text: str) -> list[str]:
    # A spreadsheet writes 3 as 3.0 and true as TRUE. A lone letter's case is part of its meaning.
    text = re.sub(r"^(-?\d+)\.0$", r"\1", text)
    return (text.casefold() if len(text) > 1 else text).split()


def _one_hot(key: str) -> list[int]:
    try:
        value = parse_literal(key) if key.startswith("[") else []
        return [_FLAGS[str(item).lower()] for item in value]
    except (ValueError, KeyError):
        return []


class KeyReader:
    def __init__(
        self, keys: Sequence[tuple[str, Options]], *, base: int | None, own_layout: bool
    ) -> None:
        """`own_layout` is `correct` beside `option_1`, where a number is a place by definition."""
        self._given, self._own_layout = base, own_layout
        readings = [(self._possible(key, o), options_with_text(key, o), o) for key, o in keys]
        self._forms = {place.form for place, texts, _o in readings if place and not texts}
        self._has_texts = any(texts and not place for place, texts, _o in readings)
        numbers = [
            (place.number, options)
            for place, texts, options in readings
            if place and place.form is KeyForm.NUMBER
            if not texts or self._means_place(place, options)
        ]
        self._base = base if base is not None else _base_of(numbers)
        # Some sets number their columns from 1, and their keys from 0.
        self._overruled = base is not None and any(
            o.first is not None and not 0 <= number - o.first < len(o.texts)
            for number, o in numbers
        )

    def read(self, row: Row, key: str, options: Options) -> int:
        """The option's number, counted from 1."""
        place, texts = self._possible(key, options), options_with_text(key, options)
        if place and (not texts or self._means_place(place, options)):
            return self._at(row, key, place, options) + 1
        if not texts:
            raise self._unknown(row, key, options)
        if len({tuple(options.texts[at].split()) for at in texts}) > 1:
            cause = _("%(text)s is the text of more than one option. Give its letter instead")
            raise row.error("correct", cause % {"text": quoted(key)})
        is_text = not place or (self._has_texts and place.form not in self._forms)
        if place and not is_text and self._index(place, options) not in texts:
            cause = _(
                "%(text)s is the text of option %(number)s, but could also name an option by its "
                "place. Write the place as in ② or (B)"
            )
            raise row.error("correct", cause % {"text": quoted(key), "number": texts[0] + 1})
        return texts[0] + 1

    def _possible(self, key: str, options: Options) -> KeyPosition | None:
        """The key as a place, if these options could have one such."""
        place, count = parse_position(key), len(options.texts)
        if not place or (place.form is KeyForm.ONE_HOT and len(_one_hot(key)) != count):
            return None
        if place.rest and options_with_text(key, options):
            return None
        low = 0 if place.form is KeyForm.NUMBER or options.first == 0 else 1
        return (
            place if low <= place.number <= max(count, count + (options.first or 0) - 1) else None
        )

    def _means_place(self, place: KeyPosition, options: Options) -> bool:
        """For a key that is also an option's text: whether the file shows that it is a place."""
        if place.form is KeyForm.NUMBER and self._given is not None:
            return True
        if self._has_texts:
            return False
        numbered = place.form is KeyForm.NUMBER and options.first is not None
        return place.form in self._forms or (numbered and (self._own_layout or bool(self._forms)))

    def _first(self, form: KeyForm, options: Options) -> int | None:
        if form in (KeyForm.LETTER, KeyForm.ONE_HOT):
            return 1
        if options.first is not None and not (self._overruled and form is KeyForm.NUMBER):
            return options.first
        return self._base if form is KeyForm.NUMBER else 1

    def _index(self, place: KeyPosition, options: Options) -> int | None:
        if place.rest:
            named = [
                at for at in options_with_text(place.rest, options) if place.number - at in (0, 1)
            ]
            if place.form is KeyForm.NUMBER and options.first is None and len(named) == 1:
                return named[0]
        first = self._first(place.form, options)
        return None if first is None else place.number - first

    def _at(self, row: Row, key: str, place: KeyPosition, options: Options) -> int:
        if place.rest and not options_with_text(place.rest, options):
            raise _mismatch(row, key)
        if (index := self._index(place, options)) is None:
            cause = _("the keys could count from 0 or from 1. Say which")
            raise row.error("correct", cause, flag=KEY_BASE_FLAG)
        if not 0 <= index < len(options.texts):
            raise self._unknown(row, key, options)
        if place.rest and index not in options_with_text(place.rest, options):
            raise _mismatch(row, key)
        return index

    def _unknown(self, row: Row, key: str, options: Options) -> InputError:
        count, first = len(options.texts), self._first(KeyForm.NUMBER, options)
        if flags := _one_hot(key):
            cause = _(
                "%(text)s must have one 1 among %(count)s values, one for each option, "
                "but has %(ones)s among %(length)s"
            )
            values = {"count": count, "ones": sum(flags), "length": len(flags)}
            return row.error("correct", cause % {"text": quoted(key), **values})
        low = 1 if first is None else first
        cause = _("%(text)s is none of the options, which run from %(low)s to %(high)s")
        return row.error(
            "correct",
            cause % {"text": quoted(key), "low": low, "high": low + count - 1},
            flag=KEY_BASE_FLAG if whole_number(key) in (0, count) else "",
        )


def _mismatch(row: Row, key: str) -> InputError:
    cause = _("%(text)s names a place, but the option there has another text. Give one option")
    return row.error("correct", cause % {"text": quoted(key)})


def _base_of(numbers: list[tuple[int, Options]]) -> int | None:
    unnumbered = [(number, len(o.texts)) for number, o in numbers if o.first is None]
    if any(number == 0 for number, _count in unnumbered):
        return 0
    return 1 if any(number == count for number, count in unnumbered) else None
