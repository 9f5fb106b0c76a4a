"""Finding a font for every character of a plot. It changes matplotlib's list, so hold the lock."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import pylopdf_fonts_ko
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font


@dataclass(frozen=True)
class Font:
    path: str
    family: str
    is_regular: bool


def choose_fonts(text: str) -> tuple[list[Font], set[str]]:
    """The fonts to try in turn, and the characters that no font on this machine has."""
    missing, chosen = set(text) - {"\n"}, []
    for font in _candidates():
        face = FT2Font(font.path)
        if found := {letter for letter in missing if face.get_char_index(ord(letter))}:
            _register(font)
            chosen.append(font)
            missing -= found
        if not missing:
            break
    return chosen, missing


def _candidates() -> Iterator[Font]:
    latin = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    yield from _readable([str(latin), str(pylopdf_fonts_ko.sans_path())])
    yield from _system_fonts()


@cache
def _system_fonts() -> list[Font]:
    # Not matplotlib's own list, which it keeps on disk and so lacks fonts that were added since.
    fonts = _readable(sorted(font_manager.findSystemFonts()))
    return sorted(fonts, key=lambda font: (not font.is_regular, "Sans" not in font.family))


def _readable(paths: Iterable[str]) -> Iterator[Font]:
    for path in paths:
        try:
            face = FT2Font(path)
        except (OSError, RuntimeError):
            continue
        # Colour fonts have no outlines to draw, and a last-resort font has only boxes.
        name = face.family_name.replace(" ", "").lower()
        if face.scalable and "color" not in name and "lastresort" not in name:
            yield Font(path, face.family_name, face.style_name in ("Regular", "Book"))


def alias(font: Font) -> str:
    """A family of its own, so that matplotlib picks this very file and no namesake."""
    return f"nunchi {font.path}"


@cache
def _register(font: Font) -> None:
    font_manager.fontManager.ttflist.append(
        font_manager.FontEntry(fname=font.path, name=alias(font), size="scalable")
    )
