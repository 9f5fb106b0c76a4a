"""LaTeX as MathML, which browsers draw with no script and no font to download.

The converter passes over what it doesn't know, and Chromium draws only MathML Core. So a formula is
set only if all of it is of a kind that is drawn, and it still has its letters and numbers.
"""

import html
import re
import unicodedata
from collections import Counter
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_CHILDREN = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_LEAVES = {"mi", "mn", "mo", "mtext"}
TAGS = {*_CHILDREN, *_LEAVES, "math", "mrow", "mstyle", "mspace", "msqrt", "mtable", "mtr", "mtd"}
ATTRIBUTES = {
    *("xmlns", "display", "displaystyle", "scriptlevel", "mathvariant", "width", "linethickness"),
    *("stretchy", "fence", "form", "accent", "accentunder", "movablelimits", "largeop"),
    *("minsize", "maxsize", "lspace", "rspace", "columnalign", "columnspacing", "rowspacing"),
    *("class", "tabindex"),
}
_VARIANTS = {"normal", "italic", "bold", "bold-italic"}

_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([A-Za-z]+)\*?\}")
#: The environment of the converter's that sets each one with no equation numbers of its own.
_ENVIRONMENTS = {
    **dict.fromkeys(("align", "aligned", "split"), "align*"),
    **dict.fromkeys(("equation", "gather", "gathered"), "matrix"),
    **{name: name for name in ("array", "cases", "matrix")},
    **{f"{fence}matrix": f"{fence}matrix" for fence in "pbBvV"},
}
_UNSURE = re.compile(
    r"""\\(?:def|newcommand|newenvironment)  # A macro can grow without limit.
    | ` | &\#?\w+; | ~\s*\d  # Code, an entity, and "about 5".
    | (?:^|=|\\in)\s*\{[^{}]*,  # A set, whose braces would vanish.""",
    re.VERBOSE,
)
_TEXT = r"\\(?:text[a-z]*|mbox|operatorname)\s*\{[^{}]*\}"
_PIECE = re.compile(
    rf"""(?P<word>{_TEXT}|[^\W_]) (?P<gap>\s+(?=[^\W_]|\\text))?
    | \\begin\{{array\}}\s*\{{[^{{}}]*\}} | \\[dt]?frac\s*\w\s*\w
    | \\[A-Za-z]+ | \\. | (?P<percent>%)""",
    re.VERBOSE | re.DOTALL,
)
_ROW_GAP = re.compile(r"(?<=\\\\)\[[\d.]+(?:pt|mm|em|ex)\]")
_COMMAND = re.compile(r"\\begin\{array\}\s*\{[lcr ]*\}|\\(?:begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")
_ESCAPED = re.compile(r"\\([%$&#_]|(?=&#x000A0;))")
_BAR = "&#x02015;"  # Chromium doesn't stretch it over all the digits that recur.
_THIN = "0.1667em"


def to_mathml(latex: str, *, block: bool) -> str | None:
    """The formula's markup, or None if a browser might not show all that it says."""
    environments = {name for _, name in _ENVIRONMENT.findall(latex)}
    bare = _COMMAND.sub(" ", _ENVIRONMENT.sub(r"\\\1{\2}", latex))
    if _UNSURE.search(latex) or environments - _ENVIRONMENTS.keys():
        return None
    if bare.count("{") != bare.count("}"):
        return None
    latex = _ENVIRONMENT.sub(lambda found: rf"\{found[1]}{{{_ENVIRONMENTS[found[2]]}}}", latex)
    latex = _ROW_GAP.sub("", latex).replace(r"\not=", r"\neq ").replace(r"\tag", r"\qquad\tag")
    if r"\\" in latex and not environments:
        latex = rf"\begin{{matrix}}{{}}{latex}\end{{matrix}}"
    try:
        root = convert_to_element(_PIECE.sub(_keep, latex), display="block" if block else "inline")
    except Exception:  # The converter's errors share no base class.
        return None
    for element in root.iter():
        _adapt(element)
        if not _is_drawn(element):
            return None
        element.text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), element.text or "")
        _space_out(element)
    if not _says("".join(root.itertext()), _COMMAND.sub(" ", latex)):
        return None
    if block:
        root.set("tabindex", "0")  # A wide formula scrolls, which must be possible by keyboard.
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _keep(piece: re.Match[str]) -> str:
    """Spell out what LaTeX would drop: the gap between two words, and all that follows a %."""
    if piece["gap"]:
        return piece["word"] + (r"\qquad " if "\n" in piece["gap"] else r"\;")
    return r"\%" if piece["percent"] else piece[0]


def _adapt(element: Element) -> None:
    """Put into MathML Core what the converter leaves to fuller renderers."""
    text = element.text or ""
    if element.tag == "menclose" and element.attrib == {"notation": "box"}:
        element.tag, element.attrib = "mrow", {"class": "boxed"}
    elif element.tag in ("mover", "munder") and len(element) == 2 and element[1].text == _BAR:
        element.attrib = {"class": "overlined" if element.tag == "mover" else "underlined"}
        element.tag = "mrow"
        del element[1]
    elif element.tag == "mo" and text == "&#x0007C;":
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mtext":
        element.text = _ESCAPED.sub(r"\1", text)
    elif element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha():
        element.tag = "mo"  # Or "sin x" would read "sinx".
        element.attrib |= {"lspace": _THIN, "rspace": _THIN}
    for comma, digits in pairwise(element):
        if comma.text in (",", "&#x0002C;") and digits.tag == "mn" and len(digits.text or "") == 3:
            comma.set("rspace", "0")


def _is_drawn(element: Element) -> bool:
    text = element.text or ""
    return (
        element.tag in TAGS
        and element.attrib.keys() <= ATTRIBUTES
        and element.get("mathvariant", "normal") in _VARIANTS
        and len(element)
        == _CHILDREN.get(element.tag, 0 if element.tag in _LEAVES else len(element))
        and "\\" not in text
        and (element.tag == "mtext" or text not in ("&", "{", "}"))
    )


def _space_out(element: Element) -> None:
    """Put a space, which isn't drawn, wherever the eye sees two characters apart."""
    if element.tag in _CHILDREN or element.tag in ("math", "mtable", "mtr"):
        element.text = " "
        for child in element:
            child.tail = " "
    elif element.tag == "mspace" and not element.get("width", "").startswith(("-", "neg")):
        element.text = " "
    elif element.tag == "msqrt" or element.get("class"):
        element.text = element.tail = " "


def _says(drawn: str, typed: str) -> bool:
    """Whether it has the same numbers, none joined or split, and every letter."""
    drawn, typed = (unicodedata.normalize("NFKC", text) for text in (drawn, typed))
    same_numbers = Counter(_NUMBER.findall(drawn)) == Counter(_NUMBER.findall(typed))
    return same_numbers and Counter(filter(str.isalpha, typed)) <= Counter(drawn)
