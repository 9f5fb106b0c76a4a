"""The notes of result tables' rows, as they read in a study with conversations."""

from evaluation.reports.comparing.rank_groups import FEW_UNITS
from evaluation.reports.ratings import power
from evaluation.stats import accuracy, assisted, bootstrap, means
from evaluation.text import gettext_noop

WILSON = gettext_noop("Wilson interval: the conversations’ scores don’t vary.")
_NOTES = {
    means.WILSON: WILSON,
    means.ONE_UNIT: gettext_noop("No interval: only one conversation is rated."),
    means.SMALL_CATEGORY: gettext_noop("No interval: a category has only one conversation."),
    accuracy.TOO_FEW: gettext_noop("No interval: it rests on one conversation."),
    bootstrap.TOO_FEW: gettext_noop("No interval: it rests on fewer than ten conversations."),
    bootstrap.CONSTANT: gettext_noop(
        "No interval: resampling the conversations doesn’t change it."
    ),
    assisted.FEW_RATED: gettext_noop(
        "The assessors’ own figure stands: fewer than 20 conversations have both their ratings and "
        "the judge’s."
    ),
    assisted.FEW_JUDGED: gettext_noop(
        "The assessors’ own figure stands: fewer than two conversations have only the judge’s "
        "ratings."
    ),
    FEW_UNITS: gettext_noop("Fewer than ten conversations can’t be resampled."),
    power.ONE_UNIT: gettext_noop(
        "Fewer than two conversations are rated for both systems of a pair."
    ),
    power.CONSTANT: gettext_noop(
        "The differences between systems don’t vary from conversation to conversation so far."
    ),
    power.UNSPLIT: gettext_noop(
        "No two assessors rated the same two systems on a whole conversation, so the variance "
        "can’t be split."
    ),
    power.ROUGH: gettext_noop("From fewer than 20 conversations, so the variance is rough."),
}


def of_conversations(note: str) -> str:
    """The note, with each sentence that counts units counting conversations."""
    for sentence, reworded in _NOTES.items():
        note = note.replace(sentence, reworded)
    return note
