"""A unit's options, their types and its key, from the ways in which files give them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.choices.answer_keys import KeyReader
from evaluation.loading.choices.inline_options import Options, split_options, without_markers
from evaluation.loading.choices.option_lists import listed_options
from evaluation.loading.columns import is_units_export, option_letter, option_number
from evaluation.loading.source import SourceFile
from evaluation.text import printable

T = TypeVar("T")


def question_column(row: Row) -> str:
    """The column of the question that the options belong to."""
    return "choice_question" if (row.raw("choice_question") or "").strip() else "question"


def skipped_columns(headers: list[str]) -> InputError:
    cause = _("the option columns skip a number: %(names)s")
    return InputError(cause % {"names": printable(", ".join(headers))})


class OptionFinder:
    """Finds a row's options: in their columns, in a list, or else in the question."""

    def __init__(self, source: SourceFile) -> None:
        numbered = {n: name for name in source.headers if (n := option_number(name)) is not None}
        self.columns = [numbered[number] for number in sorted(numbered)]
        self.headers = [source.headers[name] for name in self.columns]
        if numbered and max(numbered) - min(numbered) >= len(numbered):
            raise skipped_columns(self.headers)
        lettered = all(option_letter(header) is not None for header in self.headers)
        self._first = None if lettered else min(numbered)
        self._verbatim = is_units_export(source.match)

    def find(self, row: Row, *, keyed: bool) -> tuple[str, Options]:
        """The question without its options, and those. An open question keeps a list it has."""
        column = question_column(row)
        question, options = row.text(column), self._from_columns(row)
        if not options.texts:
            options = _parsed(row, "options", listed_options)
        if options.texts and self._verbatim:
            return question, options
        if options.texts:
            options = without_markers(options)
            return _without_repeat(question, options), options
        if keyed or column == "choice_question":
            return _parsed(row, column, split_options)
        return question, options

    def _from_columns(self, row: Row) -> Options:
        texts = [row.text(column).strip() for column in self.columns]
        while texts and not texts[-1]:
            texts.pop()
        if "" in texts:
            raise row.error(self.columns[texts.index("")], _("is empty, but a later option is not"))
        return Options(texts, self._first)


class OptionReader:
    def __init__(self, source: SourceFile) -> None:
        self._source, self._finder = source, OptionFinder(source)
        self._found: dict[int, tuple[str, Options]] = {}
        keys = []
        for row in source.rows if source.has("correct") else []:
            # A row's problem is reported when the row is read.
            with suppress(InputError):
                if key := row.text("correct").strip():
                    self._found[row.at] = self._finder.find(row, keyed=True)
                    keys.append((key, self._found[row.at][1]))
        own_layout = source.headers.get("correct") == "correct" and any(
            option_number(header) is not None for header in self._finder.headers
        )
        self._keys = KeyReader(
            [(key, options) for key, options in keys if options.texts],
            base=source.key_base,
            own_layout=own_layout,
        )

    def read(self, row: Row, fields: dict[str, Any]) -> None:
        """Add to a unit's fields, and take options out of the question that held them."""
        key = row.text("correct").strip()
        question, options = self._found.get(row.at) or self._finder.find(row, keyed=bool(key))
        if options.texts and question_column(row) in fields:
            fields[question_column(row)] = question
        if options.texts or self._finder.columns or self._source.has("options"):
            fields["options"] = options.texts
        if self._source.has("option_types"):
            fields["option_types"] = _parsed(row, "option_types", listed_options).texts
        if self._source.has("correct"):
            fields["correct"] = self._correct(row, key, options) if key else None

    def _correct(self, row: Row, key: str, options: Options) -> int:
        if not options.texts:
            raise row.error(
                "correct",
                _(
                    "names an option, but the unit has none. Put them in option_1, option_2 and so "
                    "on, or match this column to reference if it is a model answer"
                ),
            )
        if len(options.texts) == 1 and (row.raw("options") or "").strip():
            cause = _("holds only one option. Separate them with |, or write a JSON list")
            raise row.error("options", cause)
        return self._keys.read(row, key, options)


def _parsed(row: Row, column: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(row.text(column))
    except ValueError as error:
        raise row.error(column, str(error)) from None


def _without_repeat(question: str, options: Options) -> str:
    """The question without its own list of the options, which shuffling would contradict."""
    with suppress(ValueError):
        before, repeated = split_options(question)
        if before and repeated.texts == options.texts:
            return before
    return question
