"""Markdown's blocks, only where the marks can mean nothing else, and with white space as typed."""

import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

_INTERRUPTS = ["paragraph", "blockquote", "list"]
# "2024. 1. 15." is a date, and no list in a list in a list.
_TWO_MARKERS = re.compile(r"\d+\. +\d+\.(?!\S)|[-*+] +[-*+](?!\S)")
_TITLE = re.compile(r"# +[^a-z\s]")


def paragraphs(parser: MarkdownIt) -> None:
    parser.block.ruler.at("paragraph", _paragraph)


def plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.at("heading", _heading, {"alt": _INTERRUPTS[:2]})
    parser.block.ruler.at("hr", _rule, {"alt": _INTERRUPTS})
    parser.block.ruler.at("list", _list, {"alt": _INTERRUPTS[:2]})
    parser.block.ruler.at("table", _table, {"alt": _INTERRUPTS[:1]})
    parser.block.ruler.at("code", _indented)


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A paragraph whose lines keep their indentation against each other."""
    rules_block.paragraph(state, line, end, silent)
    margin = min(state.blkIndent, *state.sCount[line : state.line])
    first = state.getLines(line, line + 1, state.blkIndent, True)
    rest = state.getLines(line + 1, state.line, max(margin, 0), False)
    state.tokens[-2].content = (first + rest).rstrip()
    return True


def _indented(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Indented lines with all of their indentation: they may go on with a function above them."""
    if not rules_block.code(state, line, end, silent):
        return False
    state.tokens[-1].content = state.getLines(line, state.line, state.blkIndent, False)
    return True


def _heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A heading, unless it is indented or its single # may begin a comment, or mean "number"."""
    text = _text(state, line)
    stands_apart = (line == 0 or state.isEmpty(line - 1)) and (
        state.isEmpty(line + 1) or _text(state, line + 1).startswith("##")
    )
    is_sure = (text.startswith("##") and text.strip("# ")) or (_TITLE.match(text) and stands_apart)
    is_indented = state.sCount[line] > state.blkIndent + 1
    return bool(is_sure) and not is_indented and rules_block.heading(state, line, end, silent)


def _rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A rule of hyphens. Underscores are a blank to fill in, and asterisks a hidden word."""
    return _text(state, line).startswith("---") and rules_block.hr(state, line, end, silent)


def _list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if _TWO_MARKERS.match(_text(state, line)):
        return False
    return rules_block.list_block(state, line, end, silent)


def _table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A table, as far as its lines look like rows. The parser would make a row of any line."""
    if not rules_block.table(state, line, end, True):
        return False
    bars, last = _text(state, line).count("|"), line + 2
    while not silent and last < end and 2 * _text(state, last).count("|") >= bars:
        last += 1
    return rules_block.table(state, line, last, silent)
