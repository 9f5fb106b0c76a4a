"""Detecting whether a text runs left to right or right to left."""

import re
from collections import Counter
from unicodedata import bidirectional

from django.utils.html import escape, format_html_join
from django.utils.safestring import SafeString

_PARAGRAPH_START = re.compile(r"(?:(?<=\n\n)|(?<=\n\r\n))(?![\r\n])")
#: The blocks in which Unicode has right-to-left letters.
_RTL_BLOCKS = re.compile("[\u0590-\u08ff\ufb1d-\ufeff\U00010800-\U00010fff\U0001e800-\U0001efff]")


def direction(text: str) -> str:
    """The value of `dir` that most of the letters call for, or "" where there are none.

    Browsers go by the first letter, which turns an Arabic sentence around if it opens with a name.
    """
    if not _RTL_BLOCKS.search(text):
        return "ltr" if any(map(str.isalpha, text)) else ""
    letters: Counter[bool] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            letters[bidirectional(character) in ("R", "AL")] += count
    if not letters:
        return ""
    return "rtl" if letters[True] >= letters[False] else "ltr"


def render_typed(text: str) -> SafeString:
    """The text as it was typed, for a `pre`, with each paragraph in its own direction."""
    paragraphs = [] if text.isascii() else _PARAGRAPH_START.split(text)
    directions = [direction(paragraph) for paragraph in paragraphs]
    if not {"ltr", "rtl"} <= set(directions):
        return escape(text)
    return format_html_join(
        "",
        '<span class="paragraph" dir="{}">{}</span>',
        ((way or "auto", paragraph) for way, paragraph in zip(directions, paragraphs, strict=True)),
    )
