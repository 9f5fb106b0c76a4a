"""Finding the formulas in a text, among its prices, shell variables and escaped brackets."""

import html
import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from annotate.prose.mathml import to_mathml

# No formula holds its own opening mark, so a search from one ends at the next.
FORMULA = re.compile(
    r"""(?<![\\$]) (?:
        \\\[ (?P<block> (?:[^\\]|\\[^][]){1,4000} ) \\\]
      | \$\$ (?![)\],.;]) (?P<block_dollars> (?:[^\\$]|\\.){1,4000} ) \$\$ (?!\$)
      | (?P<block_bare> \\begin\{(?P<name>(?:align|equation|gather)\*?)\}
          (?:(?!\\begin\{(?:align|equation|gather)\*?\}).){1,4000}? \\end\{(?P=name)\} )
      | (?<![/\d]) \\\( (?P<inline> (?:[^\\]|\\[^()]){1,1000} ) \\\) (?!\d)
      | (?: (?<![0-9A-Za-z)\]}+?]) (?<!\.\*) | (?=\$\^) ) \$ (?![\s)\]},;:/"'])
          (?P<inline_dollars> (?:[^\\$\n]|\\.){1,500} ) (?<![\s(\[{/:"~]) \$ (?![0-9A-Za-z_${(])
    )""",
    re.VERBOSE | re.DOTALL,
)
_OPENINGS = ("\\[", "$$", "\\begin{")
_MOST_LINES = 60
_NOTATION = re.compile(r"\\[A-Za-z]|[=^<>+]|_[{\d]")
_WORDS = re.compile(r"[a-z]{3}|[A-Z]{5}|\s[a-z]{2}\b|[^\W\d_A-Za-zΑ-ω]|\.\*")
_TWO_WORDS = re.compile(r"[^\W\d_]{2} [^\W\d_]{2}")
_LINE_END = re.compile(r"[ \t]*\n?")


def plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("fence", "maths", _block, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "maths", _inline)
    parser.add_render_rule("maths", _render)


def _block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take a formula on lines of its own whole, before a leading - or + in it becomes Markdown."""
    if not state.src.startswith(_OPENINGS, state.bMarks[line] + state.tShift[line]):
        return False
    lines = []
    for number in range(line, min(end, line + _MOST_LINES)):
        if state.isEmpty(number):
            break
        lines.append(state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]])
    source = "\n".join(lines)
    found = FORMULA.match(source)
    if not found or source[found.end() :].partition("\n")[0].strip() or not _is_maths(found):
        return False
    if not silent:
        state.line = line + found[0].count("\n") + 1
        token = state.push("maths", "math", 0)
        token.content, token.map = found[0], [line, state.line]
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if not found or not _is_maths(found):
        return False
    if not silent:
        state.push("maths", "math", 0).content = found[0]
    state.pos = found.end()
    if _is_block(found) and (rest := _LINE_END.match(state.src, state.pos, state.posMax)):
        state.pos = rest.end()
    return True


def _latex(found: re.Match[str]) -> str:
    return found[str(found.lastgroup)]


def _is_block(found: re.Match[str]) -> bool:
    return str(found.lastgroup).startswith("block")


def _is_maths(found: re.Match[str]) -> bool:
    r"""Whether it holds notation, or at least no words. A bare `\[1\]` is a citation."""
    latex = _latex(found)
    if found.lastgroup == "inline_dollars" and "\\" not in latex and _TWO_WORDS.search(latex):
        return False
    if _NOTATION.search(latex):
        return True
    is_citation = found.lastgroup == "block" and not latex[0].isspace()
    return any(map(str.isalnum, latex)) and not _WORDS.search(latex) and not is_citation


def _render(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    typed = tokens[index].content
    found = FORMULA.match(typed)
    assert found is not None
    block = _is_block(found)
    kind = ' class="formula"' if block else ""
    return to_mathml(_latex(found), block=block) or f"<code{kind}>{html.escape(typed)}</code>"
