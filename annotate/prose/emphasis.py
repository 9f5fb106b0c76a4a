"""Emphasis beside Korean, Chinese and Japanese text.

CommonMark won't close `**"좋다"**는`, because the asterisks stand between punctuation and a letter.
In these languages a particle follows with no space, so that is the usual case.
"""

import unicodedata

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis


def allow_cjk_emphasis(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("emphasis", _tokenize)


def _tokenize(state: StateInline, silent: bool) -> bool:
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and before.strip() and after.strip():
        # A single asterisk is too often a product, as in 가로*(세로+1).
        if state.pos - start > 1 and (_is_cjk(before) or _is_cjk(after)):
            for delimiter in state.delimiters[known:]:
                delimiter.open = delimiter.close = True
        elif state.pos - start == 1 and before.isalnum() and after.isalnum() and after.isascii():
            # Nor is 2*3*4 a 3 in italics between a 2 and a 4.
            state.delimiters[known].open = state.delimiters[known].close = False
    return True


def _is_cjk(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F", "H")
