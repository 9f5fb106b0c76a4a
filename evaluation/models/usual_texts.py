"""What a study says until its lead writes something else.

Each is stored, exported and sent to models in English, and read by people in their own language.
"""

import re
from collections.abc import Callable, Collection
from functools import lru_cache

from django.conf import settings
from django.utils import translation

from evaluation.i18n import gettext
from evaluation.text import gettext_noop

USUAL_CRITERION = gettext_noop("quality")
USUAL_SETUP = gettext_noop("open")
#: The names that Nunchi gives to setups: a format's, and what a cell of the grid adds to one.
_FORMATS = (USUAL_SETUP, gettext_noop("choice"), gettext_noop("agree"))
_SEVERITIES = (gettext_noop("minor"), gettext_noop("major"), gettext_noop("critical"))
_GRID_CELL = re.compile(r"(.+?)(?:-([0-9]+)shot)?(-cot)?", re.DOTALL)
USUAL_GUIDELINE = gettext_noop(
    "Write survey statements about the keyword, which people answer on five points from “strongly "
    "disagree” to “strongly agree”.\n\n"
    "- Take up an issue in the source on which reasonable people differ. It has no right answer.\n"
    "- Make one claim, in one plain sentence, with no double negative.\n"
    "- Word it neutrally, so that neither side would call it unfair.\n"
    "- It must be clear to someone who has not read the source. Don’t mention the source.\n"
    "- Add no fact that the source lacks, and name no private person."
)


def as_read(text: str, usual: str) -> str:
    """The usual text in the reader's language, and any other as it was written."""
    return gettext(usual) if text == usual else text


def as_stored(text: str, usual: str) -> str:
    """Undo `as_read` for a text that comes back from a form."""
    return usual if text.split() == gettext(usual).split() else text


def setup_caption(name: str) -> str:
    """A setup's name for the reader. In English it stays as it is."""
    if not (cell := _GRID_CELL.fullmatch(name)):
        return name
    caption = gettext(cell[1]) if cell[1] in _FORMATS else cell[1]
    if cell[2]:
        caption = gettext("%(setup)s-%(count)sshot") % {"setup": caption, "count": cell[2]}
    return gettext("%(setup)s-cot") % {"setup": caption} if cell[3] else caption


def setup_name(text: str, names: Collection[str]) -> str:
    """The one of these setups that has this name, or else this caption. A new name stays."""
    if text in names:
        return text
    return next((name for name in names if text in captions(setup_caption, name)), text)


def criterion_caption(name: str) -> str:
    return as_read(name, USUAL_CRITERION)


def severity_caption(name: str) -> str:
    return gettext(name) if name in _SEVERITIES else name


def severity_names(names: Collection[str]) -> dict[str, str]:
    """These severities by their captions in every language, and by their own names."""
    by_caption = {text: name for name in names for text in captions(severity_caption, name)}
    return by_caption | {name: name for name in names}


@lru_cache(maxsize=1000)
def captions(caption: Callable[[str], str], name: str) -> tuple[str, ...]:
    """The name's caption in every language, since a file may be loaded in any."""
    found = []
    for language, _title in settings.LANGUAGES:
        with translation.override(language):
            found.append(caption(name))
    return tuple(found)
