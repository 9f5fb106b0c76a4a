"""The codes in result tables that pages show too. English reads them as they are."""

from django.utils.translation import gettext, pgettext

from evaluation.text import gettext_noop

_CODES = {
    *(gettext_noop("strata"), gettext_noop("full")),
    *(gettext_noop("(best)"), gettext_noop("(all neutral)")),
    *(gettext_noop("accuracy"), gettext_noop("stance")),
}


def code_words(code: str) -> str:
    """A weighting, a row for comparison or a measure of choices, for the reader."""
    if code == "none":
        return pgettext("weighting", "none")
    return gettext(code) if code in _CODES else code
