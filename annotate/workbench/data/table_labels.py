"""What the pages say of the tables that can be uploaded, and which columns they offer first."""

from django.utils.translation import gettext_lazy as _

from evaluation.loading.headers import Columns
from evaluation.loading.labels import column_label
from evaluation.models.answers import PROVENANCE

TABLE_HINTS = {
    "units": _("A row for each question. Only the question is required."),
    "answers": _(
        "A row for each answer, or a column for each system, or a prompt sheet that is filled in."
    ),
    "ratings": _(
        "Ratings that were given elsewhere. Each criterion, assessor or system may have a column."
    ),
    "rubrics": _("A row for each item of a unit’s rubric, with its points."),
    "spans": _("Errors that were marked elsewhere: a row for each, with its place and severity."),
    "preferences": _("Choices between two answers that were made elsewhere."),
    "respondents": _("The attributes of assessors or respondents, and who is excluded."),
    "settlements": _("A lead’s ratings of answers that assessors split on."),
    "error_tags": _("The types of error that a lead sees in answers."),
    "opinions": _("Respondents’ agreement with survey questions, from 1 to 5."),
    "population": _("The share of each level of an attribute, to weight a survey to."),
    "distributions": _("Each question’s result in a survey that was run elsewhere."),
    "sources": _("Keywords and texts from which a model drafts questions."),
    "judge_ratings": _(
        "A model’s ratings, or a metric’s scores. They are never pooled with people’s."
    ),
    "judge_preferences": _("A model’s choices between two answers, in one order or in both."),
    "judge_versions": _("The model and the instructions of each version of a judge."),
}
_UNUSUAL = {
    *("history", "follows", "turn", "steps", "documents", "role", "group", "expected"),
    *("choice_question", "options", "correct", "rationale", "outcome", "method", "explanation"),
    *("setup", "trial_a", "trial_b", "left", "prompt_to_copy", "status", "given_at", "item"),
    *("position", "sitting", "wording_number", "rating_comment", "rubric_item", *PROVENANCE),
}

Choices = list[tuple[str, str]]


def column_choices(names: list[str], columns: Columns) -> tuple[Choices, Choices]:
    """The meanings that a header usually has, and the others, each with its label."""
    usual: Choices = []
    unusual: Choices = []
    for name in names:
        is_unusual = name in _UNUSUAL or name.startswith("option_")
        (unusual if is_unusual else usual).append((name, column_label(name, columns)))
    return usual, unusual
