"""Markdown with GitHub's tables, in which text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from evaluation.tables.typesetting.display import (
    Block,
    Display,
    DisplayCell,
    Heading,
    lines_of,
    one_line,
)

# Older dialects know no backslash before these.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKUP = re.compile(
    r"""
    [\\`*\[\]|#~$^{}@]
    | (?<![^\W_])_ | _(?![^\W_])  # An underscore inside a word is no emphasis.
    | :(?=\S) | (?<=www)\.        # Bare links and emoji codes.
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_OR_RULE = re.compile(r"^(\d*)((?<=\d)[.)](?!\S)|(?<!\d)[-+=:])")


def _escape(line: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", line).translate(_ENTITIES)


def _paragraph(text: str) -> str:
    return _LIST_OR_RULE.sub(r"\1\\\2", _escape(one_line(text)))


def _cell(entry: DisplayCell) -> str:
    text = "<br>".join(map(_escape, lines_of(entry.text)))
    if entry.bold:
        text = f"**{text}**"
    if entry.interval:
        text += f" {entry.interval}"
    return f"{text}<sup>{entry.note}</sup>" if entry.note else text


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _table(display: Display) -> Iterator[str]:
    yield f"{_paragraph(display.caption)}\n\n"
    yield _row(_cell(DisplayCell(header)) for header in display.headers)
    yield _row("---:" if figures else ":---" for figures in display.figures)
    for row in display.rows:
        yield _row(map(_cell, row))
    for number, note in enumerate(display.notes, start=1):
        yield f"\n<sup>{number}</sup> {_escape(one_line(note))}\n"
    for remark in display.remarks:
        yield f"\n{_paragraph(remark)}\n"


def markdown_tables(blocks: Sequence[Block]) -> Iterator[str]:
    for place, block in enumerate(blocks):
        if place:
            yield "\n"
        if isinstance(block, Display):
            yield from _table(block)
        elif isinstance(block, Heading):
            yield f"{'#' * (block.level + 1)} {_escape(one_line(block.text))}\n"
        else:
            yield f"{_paragraph(block)}\n"


def markdown_document(title: str, blocks: Sequence[Block]) -> Iterator[str]:
    return markdown_tables([Heading(title, 0), *blocks])
