"""Markdown that can't run a script or call another host, and that hides nothing that was written.

HTML, links and images stay visible as the text that they were: an assessor has to judge them.
"""

import html
import re
from functools import lru_cache

import nh3
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from annotate.prose import maths
from annotate.prose.emphasis import allow_cjk_emphasis

_TAGS = {
    *("p", "br", "hr", "strong", "em", "s", "code", "pre", "blockquote", "ul", "ol", "li", "a"),
    *("table", "thead", "tbody", "tr", "th", "td"),
}
_CLEANER = nh3.Cleaner(
    tags=_TAGS | maths.TAGS,
    attributes={"ol": {"start"}, "a": {"href"}} | dict.fromkeys(maths.TAGS, maths.ATTRIBUTES),
    set_tag_attribute_values={
        "a": {"target": "_blank"},
        "pre": {"dir": "ltr"},
        **{tag: {"dir": "auto"} for tag in ("ul", "ol", "blockquote")},
        # A wide table scrolls, which must be possible by keyboard.
        "table": {"dir": "auto", "tabindex": "0"},
    },
    url_schemes={"http", "https", "mailto"},
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def _markdown(*, breaks: bool) -> MarkdownIt:
    # Past its nesting limit the parser drops text, so the limit is far above any real list.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": breaks, "maxNesting": 100})
    parser.enable(["table", "strikethrough"]).disable(["image", "reference"])
    # An answer's headings are not the page's, and would mislead a screen reader's outline.
    parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
    parser.add_render_rule("heading_close", lambda *_: "</strong></p>")
    return parser.use(maths.plugin).use(allow_cjk_emphasis)


_ANSWERS = _markdown(breaks=True).disable(["link", "autolink"])
_GUIDELINES = _markdown(breaks=False)
_VERBATIM = MarkdownIt("zero").enable(["fence", "backticks"]).use(maths.plugin)


@lru_cache(maxsize=64)
def render_answer(text: str) -> SafeString:
    return _render(_ANSWERS, text)


def is_formatted(text: str) -> bool:
    """Whether an answer, once rendered, reads any differently from its raw text."""
    plain = html.escape(text, quote=False).replace("\n\n", "</p>\0<p>").replace("\n", "<br>\0")
    return bool(text) and render_answer(text) != f"<p>{plain}</p>\n".replace("\0", "\n")


def render_guidelines(text: str) -> SafeString:
    """The lead's own text, in which links work."""
    return _render(_GUIDELINES, text)


def render_verbatim(text: str) -> SafeString:
    """Render only code and maths. In a linguist's example an asterisk is not emphasis."""
    return _render(_VERBATIM, text)


def _render(parser: MarkdownIt, text: str) -> SafeString:
    return SafeString(_CLEANER.clean(parser.render(_CONTROL.sub(" ", text))))
