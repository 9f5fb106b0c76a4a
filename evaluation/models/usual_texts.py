"""What a study says until its lead writes something else.

Each is stored, exported and sent to models in English, and read by people in their own language.
"""

from evaluation.i18n import gettext
from evaluation.text import gettext_noop

USUAL_CRITERION = gettext_noop("quality")
USUAL_SETUP = gettext_noop("open")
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
    return as_read(name, USUAL_SETUP)
