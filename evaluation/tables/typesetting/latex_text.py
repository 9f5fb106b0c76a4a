"""Text as LaTeX that prints it and does nothing else, in any font encoding."""

import re
import unicodedata

from evaluation.tables.typesetting.display import code_point_label, one_line

_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # After a line's end or a rule, these would be read as its argument.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    # LaTeX's default encoding has a straight double quote only in the typewriter font.
    '"': r"\texttt{\char34}",
    "−": r"\ensuremath{-}",
    "α": r"\ensuremath{\alpha}",
    "κ": r"\ensuremath{\kappa}",
    "·": r"\ensuremath{\cdot}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "‘": r"\textquoteleft{}",
    "’": r"\textquoteright{}",
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
    "…": r"\ldots{}",
}
_TABLE = str.maketrans(_SIGNS)
_LIGATURE = re.compile(r"([-',])(?=\1)")
_LAST_LATIN = "\u017f"
_NARROW, _BROAD = frozenset(" .,:;'’!|()[]fijlrtI-"), frozenset("mwMW%@—")


def _literal(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_TABLE))


def _breakable(word: str) -> str:
    # The penalty makes TeX prefer a space or a hyphen.
    return r"\penalty500{}".join(map(_literal, word))


def escape(text: str, *, within: float | None = None) -> str:
    """The text on one line. A word that is wider than `within` ems may break anywhere."""
    words = one_line(text).split(" ")
    return " ".join(
        _breakable(word) if within and ems(word) > within else _literal(word) for word in words
    )


def ems(text: str) -> float:
    """About how wide the text is in Computer Modern, which is wider than most fonts."""
    return sum(map(_letter_ems, text))


def is_korean(letter: str) -> bool:
    """Whether ko.TeX has it under pdflatex: Hangul, and the Hanja that Korean uses."""
    return letter >= "\u3000" and bool(letter.encode("cp949", "ignore"))


def _letter_ems(letter: str) -> float:
    if letter > _LAST_LATIN and letter not in _SIGNS and not is_korean(letter):
        return ems(code_point_label(letter))
    if letter in _BROAD or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.34 if letter in _NARROW else 0.77 if letter.isupper() or letter in "−&#<>+=" else 0.52
