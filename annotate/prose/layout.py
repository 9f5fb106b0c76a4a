"""Laying out parsed Markdown blocks: text direction, list markers and preformatted text."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from annotate.prose.direction import direction, render_typed

# Indented lines, or columns made of spaces or tabs.
_LAID_OUT = re.compile(r"\n(?:  |\t)|\S(?:   |\t)[ \t]*\S")
# After a - or a *, these may be the rest of a sum.
_OPERAND = re.compile(r"$|[$€£₩(.]?\d|[a-z](?:$|\^| [-+*/=] )|\\[a-z]", re.MULTILINE)
_DIRECTED = {"p", "pre", "li", "th", "td", "ul", "ol", "table", "blockquote"}


def plugin(parser: MarkdownIt) -> None:
    for rule in (_set_paragraphs, _set_markers, _set_directions):
        parser.core.ruler.push(rule.__name__, rule)
    parser.add_render_rule("marker", _render_marker)
    parser.add_render_rule("fence", _render_fence)
    parser.add_render_rule("code_block", _render_typed)


def _set_paragraphs(state: StateCore) -> None:
    for index, text in enumerate(state.tokens):
        if text.type != "inline":
            continue
        opening, closing = state.tokens[index - 1], state.tokens[index + 1]
        opening.hidden = closing.hidden = False
        children = text.children or []
        if opening.type == "heading_open":
            # An answer's headings are not the page's, and would mislead a screen reader's outline.
            opening.tag = closing.tag = "p"
            text.children = [Token("strong_open", "strong", 1), *children]
            text.children.append(Token("strong_close", "strong", -1))
        elif (
            opening.level == 0
            and all(child.type in ("text", "code_inline") for child in children)
            and "\n" in text.content
            and _LAID_OUT.search(text.content)
        ):
            opening.tag = closing.tag = "pre"
            opening.attrs["class"] = "typed"


def _set_markers(state: StateCore) -> None:
    """Write out each item's own number, and any bullet that may be a sign."""
    tokens = state.tokens
    lists: list[list[int]] = []
    latest: dict[int, list[int]] = {}
    for index, token in enumerate(tokens):
        if token.type in ("bullet_list_open", "ordered_list_open"):
            lists.append([])
            latest[token.level + 1] = lists[-1]
        elif token.type == "list_item_open":
            latest[token.level].append(index)
    # Beside a +, a - is a removed line or a drawback.
    signed = {tokens[items[0]].level for items in lists if tokens[items[0]].markup == "+"}
    for items in lists:
        first = tokens[items[0]]
        openings = (tokens[index + 2].content for index in items)
        if first.info or first.level in signed or any(map(_OPERAND.match, openings)):
            for index in items:
                _set_marker(*tokens[index : index + 3])
    state.tokens = [part for token in tokens for part in (token, *token.meta.pop("then", ()))]


def _set_marker(item: Token, opening: Token, text: Token) -> None:
    marker = Token("marker", "span", 0, content=item.info + item.markup)
    item.attrs["class"] = "marked"
    if item.info:
        item.attrs["value"] = item.info
    if opening.tag == "p" and text.children is not None:
        text.children.insert(0, marker)
    else:
        item.meta["then"] = [marker]


def _set_directions(state: StateCore) -> None:
    """Give each block the direction of its words, and an item that of its first paragraph."""
    open_blocks: list[tuple[Token, list[str]]] = []
    for token in state.tokens:
        if token.nesting == 1:
            open_blocks.append((token, []))
        elif token.nesting == -1:
            block, texts = open_blocks.pop()
            way = direction("".join(texts[:1] if block.tag == "li" else texts))
            if way and block.tag in _DIRECTED:
                block.attrs["dir"] = way
        elif token.children:
            words = "".join(child.content for child in token.children if child.type == "text")
            for _, texts in open_blocks:
                texts.append(words)


def _render_marker(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return f'<span class="marker">{escape(tokens[index].content)} </span>'


def _render_fence(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    info, code = escape(tokens[index].info.strip()), escape(tokens[index].content)
    caption = f'<span class="caption">{info}\n</span>' if info else ""
    return f'<pre dir="ltr">{caption}<code>{code}</code></pre>\n'


def _render_typed(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    text = tokens[index].content
    return f'<pre class="typed" dir="{direction(text) or "ltr"}">{render_typed(text)}</pre>\n'
