"""Wrapping a plot's names and titles."""

import re
import unicodedata
from collections.abc import Collection

from evaluation.tables.typesetting.display import code_point_label, one_line

# A word with the mark that ends it, so that a/long-model_name breaks where a reader would.
_PIECE = re.compile(r"[^ /_-]*[ /_-]?")


def columns(text: str) -> float:
    """The text's width, in average Latin letters."""
    return sum(
        1.7 if unicodedata.east_asian_width(c) in "WF" or c in "MWmw" else 1.2 if c.isupper() else 1
        for c in text
    )


def label(text: str, width: float, missing: Collection[str]) -> str:
    """Wrap a text, and never cut it short, since two names may differ only at their ends."""
    drawable = "".join(code_point_label(c) if c in missing else c for c in one_line(text))
    lines = [""]
    for word in _PIECE.findall(drawable):
        for piece in word if columns(word) > width else [word]:
            if columns((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return "\n".join(line.strip() for line in lines)
