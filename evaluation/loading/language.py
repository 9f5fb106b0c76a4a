"""The language of a file's units, where their script tells it plainly."""

import re

from evaluation.loading.source import SourceFile

_HANGUL, _LETTER = re.compile("[가-힣]"), re.compile(r"[^\W\d_]")
_TEXTS = ("context", "statement", "question", "choice_question")
_ROWS, _CHARACTERS = 200, 500


def units_language(source: SourceFile) -> str:
    """`ko` if most units are mostly in Hangul, and otherwise nothing."""
    rows = source.rows[:: len(source.rows) // _ROWS + 1]
    texts = ["".join((row.raw(name) or "")[:_CHARACTERS] for name in _TEXTS) for row in rows]
    # A syllable stands for two or three letters, so a third of the characters is most of a text.
    korean = sum(3 * len(_HANGUL.findall(text)) > len(_LETTER.findall(text)) for text in texts)
    return "ko" if 2 * korean > len(texts) else ""
