"""LaTeX as MathML, which browsers draw with no script and no font to download."""

import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "columnalign", "movablelimits", "notation", "tabindex"),
}

# Between single dollars, as in Pandoc: no space inside them and no digit after, so prices stay.
_FORMULA = re.compile(
    r"\\\[(?P<block>.{1,4000}?)\\\]|\$\$(?P<block_2>.{1,4000}?)\$\$"
    r"|\\\((?P<inline>.{1,1000}?)\\\)|\$(?P<inline_2>[^\s$](?:[^$\n]{0,500}[^\s$\\])?)\$(?![0-9A-Za-z])",
    re.DOTALL,
)
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")


def plugin(parser: MarkdownIt) -> None:
    parser.block.ruler.before("fence", "maths", _block, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "maths", _inline)
    parser.add_render_rule("maths", _render)


def _block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take a formula on lines of its own whole, before a leading - or = in it becomes Markdown."""

    def text(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    if not text(line).startswith(("\\[", "$$")):
        return False
    source = ""
    for last in range(line, end):
        source += text(last).rstrip()
        if state.isEmpty(last) or (found := _FORMULA.match(source)):
            break
        source += "\n"
    if not (found := _FORMULA.fullmatch(source)) or _FORMULA.findall(source)[1:]:
        return False
    if not silent:
        state.line = last + 1
        _fill(state.push("maths", "math", 0), found)
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        _fill(state.push("maths", "math", 0), found)
    state.pos = found.end()
    return True


def _fill(token: Token, found: re.Match[str]) -> None:
    assert found.lastgroup is not None
    token.content, token.markup = found[found.lastgroup], found[0]
    token.info = found.lastgroup.removesuffix("_2")


def _render(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    as_written = f"<code>{html.escape(token.markup)}</code>"
    # To LaTeX the rest of the line would be a comment, and vanish.
    latex = re.sub(r"(?<!\\)%", r"\\%", token.content)
    try:
        root = convert_to_element(latex, display=token.info)
    except Exception:  # The converter's errors share no base class.
        return as_written
    for element in root.iter():
        element.text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), element.text or "")
        if element.tag not in TAGS or re.match(r"\\[A-Za-z]", element.text):
            return as_written
    if token.info == "block":
        root.set("tabindex", "0")  # A wide formula scrolls, which must be possible by keyboard.
    return tostring(root, encoding="unicode", short_empty_elements=False)
