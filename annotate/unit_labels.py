"""What the pages call the parts of a unit that review decides on."""

from django.utils.translation import gettext_lazy as _

LABELS = {
    "context": _("Context"),
    "statement": _("Statement"),
    "question": _("Question"),
    "choice_question": _("Multiple-choice question"),
    "options": _("Options"),
    "correct": _("Number of the correct option"),
    "reference": _("Reference answer"),
}
KEY_HELP = _("If you leave it as it is, it follows its option when you add, move or delete lines.")


def as_text(value: object) -> str:
    return "\n".join(value) if isinstance(value, list) else str(value or "")
