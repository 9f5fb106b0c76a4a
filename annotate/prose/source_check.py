"""Checking each parsed block against its source, and showing it as typed if anything is amiss."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt, rules_core
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from annotate.prose.maths import FORMULA
from annotate.prose.spans import CODE

#: The characters that a kind of block draws as lines, and that its tokens don't count.
_DRAWN = {"table_open": "|", "blockquote_open": ">", "fence": "`~"}
# Not "> 5", ">= 5" or ">>> x", and no unmarked line, which the parser would add to the quotation.
_QUOTED = re.compile(r" *>(?: >)*(?: *$| +[^\d\s>=])")
_ROW = re.compile(r"^ *\|.*", re.MULTILINE)
# Stands for a bar that divides no cells. The text has no control characters of its own.
_INNER_BAR = "\x01"


def plugin(parser: MarkdownIt) -> None:
    parser.core.ruler.at("block", _parse_blocks)


def _parse_blocks(state: StateCore) -> None:
    source, lines = state.src, state.src.split("\n")
    state.src = _ROW.sub(_hide_inner_bars, source)
    rules_core.block(state)
    state.src = source
    for token in state.tokens:
        token.content = token.content.replace(_INNER_BAR, "|")
    blocks = list(_top_blocks(state.tokens))
    starts = [_lines(block[0]).start for block in blocks]
    state.tokens = []
    for block, start, end in zip(blocks, starts, [*starts[1:], len(lines)], strict=False):
        if _is_faithful(block, {number: lines[number] for number in range(start, end)}):
            state.tokens += block
        else:
            typed = "\n".join(lines[start:end]).rstrip()
            state.tokens.append(Token("code_block", "pre", 0, content=typed, block=True))


def _hide_inner_bars(row: re.Match[str]) -> str:
    text = row[0]
    for span in (CODE, FORMULA):
        text = span.sub(lambda found: found[0].replace("|", _INNER_BAR), text)
    return text.replace(r"\|", f"\\{_INNER_BAR}")


def _top_blocks(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    for end, token in enumerate(tokens, start=1):
        if token.level == 0 and token.nesting <= 0:
            yield tokens[start:end]
            start = end


def _lines(token: Token) -> range:
    assert token.map is not None
    return range(*token.map)


def _is_faithful(block: Sequence[Token], lines: dict[int, str]) -> bool:
    """Whether the tokens spell out the lines, character for character but for white space."""
    spelt: list[str] = []
    ruled: set[int] = set()
    drawn: set[str] = set()
    for token in block:
        drawn.update(_DRAWN.get(token.type, ""))
        if token.type == "blockquote_open":
            if not all(_QUOTED.match(lines[number]) for number in _lines(token)):
                return False
        elif token.type == "hr":
            ruled.add(_lines(token)[0])
        elif token.type == "table_open":
            ruled.add(_lines(token)[1])
        elif token.type in ("list_item_open", "heading_open"):
            spelt += [token.info, token.markup]
        else:
            spelt += [token.info, token.content]
    typed = [line for number, line in lines.items() if number not in ruled]
    if any(lines[number].strip(" \t>|:-") for number in ruled):
        return False
    return _without("".join(spelt), drawn) == _without("".join(typed), drawn)


def _without(text: str, marks: set[str]) -> str:
    for mark in marks:
        text = text.replace(mark, "")
    return "".join(text.split())
