"""A unit's options, their types and its key, from the ways in which files give them."""

import re
from string import ascii_uppercase
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row, whole_number
from evaluation.loading.columns import option_number
from evaluation.loading.source import Source
from evaluation.text import printable, quoted

KEY_BASE_FLAG = "--key-base 0 or --key-base 1"

_NUMBERS = [str(number) for number in range(1, 21)]
_MARKERS = [
    [form.format(label) for label in labels]
    for labels in (_NUMBERS, ascii_uppercase)
    for form in ("({})", "{})", "{}.")
] + [list("①②③④⑤⑥⑦⑧⑨⑩")]


def split_options(text: str) -> tuple[str, list[str]]:
    """Split "Why? (1) Because (2) No reason" into the question and its options."""
    for before in (r"^[ \t]*", r"(?<!\S)"):
        runs = [run for markers in _MARKERS if len(run := _run(text, markers, before)) > 1]
        if runs:
            run = max(runs, key=lambda found: found[0].start())
            ends = [marker.start() for marker in run[1:]] + [len(text)]
            options = [text[m.end() : end].strip() for m, end in zip(run, ends, strict=True)]
            return text[: run[0].start()].strip(), options
    return text, []


def _run(text: str, markers: list[str], before: str) -> list[re.Match[str]]:
    """The markers in order, from the last place where the first of them stands."""

    def pattern(marker: str) -> re.Pattern[str]:
        after = r"(?=\s)" if marker.endswith(".") else ""
        return re.compile(before + re.escape(marker) + after, re.MULTILINE)

    run = list(pattern(markers[0]).finditer(text))[-1:]
    for marker in markers[1:]:
        if not run or not (found := pattern(marker).search(text, run[-1].end())):
            break
        run.append(found)
    return run


class OptionReader:
    def __init__(self, source: Source) -> None:
        self._source = source
        numbered = {n: name for name in source.headers if (n := option_number(name)) is not None}
        self._columns = [numbered[number] for number in sorted(numbered)]
        self._first_number = min(numbered, default=1)
        self._list_base = source.key_base
        if numbered and max(numbered) - self._first_number >= len(numbered):
            raise InputError(
                _("the option columns skip a number: %(names)s")
                % {"names": ", ".join(self._columns)}
            )
        if source.has("options") and source.has("correct") and source.key_base is None:
            self._list_base = self._find_list_base()

    def read(self, row: Row, fields: dict[str, Any]) -> None:
        """Add to a unit's fields, and take options out of the question that held them."""
        base = self._first_number
        options = self._from_columns(row)
        if not options and (options := _listed(row, "options")):
            base = self._list_base or 0
        key = row.text("correct").strip()
        holder = "choice_question" if fields.get("choice_question") or not key else "question"
        if not options and fields.get(holder):
            fields[holder], options = split_options(fields[holder])
            base = 1
        if options or self._columns or self._source.has("options"):
            fields["options"] = options
        if self._source.has("option_types"):
            fields["option_types"] = _listed(row, "option_types")
        if self._source.has("correct"):
            fields["correct"] = _correct(row, key, options, base) if key else None

    def _from_columns(self, row: Row) -> list[str]:
        options = [row.text(column).strip() for column in self._columns]
        while options and not options[-1]:
            options.pop()
        if "" in options:
            raise row.error(
                self._columns[options.index("")], _("is empty, but a later option is not")
            )
        return options

    def _find_list_base(self) -> int:
        """Whether keys into a list of options count from 0 or from 1."""
        keys: list[tuple[int, int]] = []

        def read(row: Row) -> None:
            key = whole_number(row.text("correct"))
            if key is not None and (options := _listed(row, "options")):
                keys.append((key, len(options)))

        self._source.scan(read)
        if not keys or any(key == 0 for key, _count in keys):
            return 0
        if any(key == count for key, count in keys):
            return 1
        raise InputError.at(
            "",
            printable(self._source.headers["correct"]),
            _("the keys could count from 0 or from 1. Say which"),
            flag=KEY_BASE_FLAG,
        )


def _listed(row: Row, column: str) -> list[str]:
    text = row.text(column).strip()
    if text.startswith("["):
        return [str(value).strip() for value in row.json(column)]
    return split_options(text)[1] or [part.strip() for part in text.split("|") if text]


def _correct(row: Row, key: str, options: list[str], base: int) -> int:
    if not options:
        raise row.error(
            "correct",
            _(
                "names an option, but the unit has none. Put them in option_1, option_2 and so on, "
                "or match this column to reference if it is a model answer"
            ),
        )
    label = key.strip("()")
    if (number := whole_number(label)) is not None:
        index = number - base
    elif options.count(key) == 1:
        index = options.index(key)
    else:
        index = ascii_uppercase.find(label.upper()) if len(label) == 1 else -1
    if not 0 <= index < len(options):
        raise row.error(
            "correct",
            _("%(text)s is none of the options, which run from %(low)s to %(high)s")
            % {"text": quoted(key), "low": base, "high": base + len(options) - 1},
        )
    return index + 1
