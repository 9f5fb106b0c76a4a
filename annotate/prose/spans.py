"""Code and emphasis within a line, only where the marks can mean nothing else.

CommonMark also takes them from `2*3*4`, `__init__` and `(int*)`. And it won't close
`**"좋다"**는`, though in Korean, Chinese and Japanese a particle follows with no space.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

# What a mark would join into another word or number, if it vanished from between them.
_JOINS = r"A-Za-zÀ-žΑ-ωЀ-ӿ\d"
CODE = re.compile(
    rf"(?<![`\\{_JOINS}])(?P<mark>`{{1,3}})(?P<pad> ?)"
    rf"(?P<text>[^\s`](?:.{{0,500}}?[^\s`])??)(?P=pad)(?P=mark)(?![`{_JOINS}])"
)
_EMPHASES = {
    "strong": re.compile(
        rf"""(?<![*/\\)\]{_JOINS}]) (?!(?<=[가-힣])\*\*\w)  # 김**님 is a hidden name.
        \*\* (?![\s/,)]|\*\*)
        (?P<text> (?: [^*`] | `[^`\n]{{0,200}}` | \*(?!\*(?!\*)) ){{1,1000}} )
        (?<![\s/\\(]) \*\* (?![*{_JOINS}])""",
        re.VERBOSE,
    ),
    # A single asterisk has many other uses, so only plain words may stand between two.
    "em": re.compile(
        rf"""(?: (?<![^\s(\["“‘—]) | (?<=\*\*) ) \* (?=[\w"'“‘(\[])
        (?P<text> (?: [^*=^_/\\|<>{{}}()`$] | \([^*()]{{1,200}}\) ){{1,1000}} )
        (?<![\s\[]) \* (?![*({_JOINS}]|\.\w)""",
        re.VERBOSE,
    ),
    "s": re.compile(rf"(?<!\S)~~(?=\w)(?P<text>[^~\n]{{1,1000}})(?<!\s)~~(?![~{_JOINS}])"),
}


def code(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("backticks", "sure_code", _code)


def emphasis(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("emphasis", "sure_emphasis", _emphasis)


def _code(state: StateInline, silent: bool) -> bool:
    if not (found := CODE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("code_inline", "code", 0).content = found["text"]
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    for tag, pattern in _EMPHASES.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                end = state.posMax
                state.pos, state.posMax = found.span("text")
                state.push(f"{tag}_open", tag, 1)
                state.md.inline.tokenize(state)
                state.push(f"{tag}_close", tag, -1)
                state.posMax = end
            state.pos = found.end()
            return True
    return False
