"""Markdown that can't run a script or call another host, and that hides nothing that was written.

An answer need not be Markdown at all. So its HTML, links, images, entities, backslashes,
underscores and white space stay as typed. Other marks count only where they can mean nothing else.
"""

import re
from functools import lru_cache

import nh3
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis

from annotate.prose import blocks, layout, mathml, maths, source_check, spans
from annotate.prose.direction import direction

_TAGS = {
    *("p", "br", "hr", "strong", "em", "s", "code", "pre", "blockquote", "ul", "ol", "li", "a"),
    *("table", "thead", "tbody", "tr", "th", "td", "span"),
}
_CLEANER = nh3.Cleaner(
    tags=_TAGS | mathml.TAGS,
    attributes={"*": {"dir", "class"}, "li": {"value"}, "a": {"href"}}
    | dict.fromkeys(mathml.TAGS, mathml.ATTRIBUTES),
    # A wide table scrolls, which must be possible by keyboard.
    set_tag_attribute_values={"a": {"target": "_blank"}, "table": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_FORMATTING = re.compile("<(?!/?p[ >])")
#: One line that begins with a letter, and holds nothing that a parser reads or HTML escapes.
_PLAIN = re.compile(r"""[^\W\d_][\w .,;:!?%/()'"‘’“”…·–—、。，？！-]*(?<! )""")


def _parser(*rules: str) -> MarkdownIt:
    """A parser of code and maths, and of no more of Markdown than these rules."""
    parser = MarkdownIt("zero", {"maxNesting": 30}).enable(["fence", *rules])
    return parser.use(spans.code).use(maths.plugin).use(layout.plugin)


def _underscores(state: StateInline, silent: bool) -> bool:
    return state.src[state.pos] == "_" and emphasis.tokenize(state, silent)


_BLOCKS = ("heading", "hr", "list", "table", "blockquote", "code")
_VERBATIM = _parser().use(blocks.paragraphs).use(source_check.plugin)
_ANSWERS = _parser(*_BLOCKS).use(blocks.paragraphs).use(source_check.plugin)
_ANSWERS.use(blocks.plugin).use(spans.emphasis)
_GUIDELINES = _parser(
    *_BLOCKS, "lheading", "link", "autolink", "newline", "escape", "entity", "emphasis"
).use(spans.emphasis)
_GUIDELINES.inline.ruler.at("emphasis", _underscores)
_GUIDELINES.add_render_rule("softbreak", lambda *_: " ")
_GUIDELINES.add_render_rule("hardbreak", lambda *_: "<br>")


@lru_cache(maxsize=64)
def render_answer(text: str) -> SafeString:
    return _render_plain(text) or _render(_ANSWERS, text)


def is_formatted(text: str) -> bool:
    """Whether an answer, once rendered, is anything but its raw text in paragraphs."""
    return bool(_FORMATTING.search(render_answer(text)))


def render_guidelines(text: str) -> SafeString:
    """The lead's own text, which is meant as Markdown, and in which links work."""
    return _render(_GUIDELINES, text)


@lru_cache(maxsize=16)
def render_verbatim(text: str) -> SafeString:
    """Render only code and maths. In a linguist's example an asterisk is not emphasis."""
    return _render_plain(text) or _render(_VERBATIM, text)


def _render_plain(text: str) -> SafeString | None:
    """What the parsers make of plain paragraphs, in a twentieth of the time. None for all else."""
    paragraphs = [(direction(part), part) for part in text.split("\n\n")]
    if not all(way and _PLAIN.fullmatch(part) for way, part in paragraphs):
        return None
    return SafeString("".join(f'<p dir="{way}">{part}</p>\n' for way, part in paragraphs))


def _render(parser: MarkdownIt, text: str) -> SafeString:
    return SafeString(_CLEANER.clean(parser.render(_CONTROL.sub(" ", text))))
