"""What the pages call the tables that can be uploaded."""

from django.utils.translation import gettext_lazy as _

TABLE_NAMES = {
    "units": _("Units"),
    "answers": _("Answers"),
    "ratings": _("Ratings"),
    "preferences": _("Preferences"),
    "respondents": _("Assessors"),
    "settlements": _("Settled ratings"),
}
TABLE_HINTS = {
    "units": _("A row for each question. Only the question is required."),
    "answers": _(
        "A row for each answer, or a column for each system, or a prompt sheet that is filled in."
    ),
    "ratings": _("Ratings that were given elsewhere."),
    "preferences": _("Choices between two answers that were made elsewhere."),
    "respondents": _("Assessors’ attributes, and who is excluded."),
    "settlements": _("A lead’s ratings of answers that assessors split on."),
}
