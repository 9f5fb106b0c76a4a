"""What the pages call the tables that can be uploaded."""

from django.utils.translation import gettext_lazy as _

from annotate.unit_labels import LABELS

TABLE_NAMES = {
    "units": _("Units"),
    "rubrics": _("Rubrics"),
    "answers": _("Answers"),
    "ratings": _("Ratings"),
    "spans": _("Error spans"),
    "preferences": _("Preferences"),
    "respondents": _("Assessors"),
    "settlements": _("Settled ratings"),
    "error_tags": _("Error tags"),
    "opinions": _("Opinions"),
    "population": _("Population"),
    "distributions": _("Distributions"),
    "sources": _("Sources"),
    "judge_ratings": _("Judges’ ratings"),
    "judge_preferences": _("Judges’ preferences"),
    "judge_versions": _("Judges’ versions"),
}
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
_COLUMNS = {
    "id": _("Id"),
    "unit": _("Unit"),
    "category": _("Category"),
    **LABELS,
    "correct": _("Correct option"),
    "option_types": _("Types of the options"),
    "rationale": _("Worked reasoning"),
    "role": _("Role"),
    "system": _("System"),
    "text": _("Answer"),
    "setup": _("Setup"),
    "trial": _("Trial"),
    "explanation": _("Explanation"),
    "assessor": _("Assessor"),
    "judge": _("Judge"),
    "reason": _("Reason"),
    "judge_ratings": _("One judge’s ratings"),
    "criterion": _("Criterion"),
    "value": _("Rating given"),
    "comment": _("Comment"),
    "rubric_item": _("Rubric item"),
    "points": _("Points"),
    "start": _("Start"),
    "end": _("End"),
    "label": _("Label"),
    "severity": _("Error severity"),
    "rating_comment": _("Comment on the whole answer"),
    "error_type": _("Error type"),
    "winner": _("Winner"),
    "system_answers": _("One system’s answers"),
    "assessor_ratings": _("One assessor’s ratings"),
    "system_ratings": _("The ratings of one system"),
    "turn": _("Turn"),
    "history": _("Earlier messages"),
    "follows": _("The unit before"),
    "steps": _("Tool calls and results"),
    "documents": _("Retrieved documents"),
    "keyword": _("Keyword"),
    "tag": _("Tag"),
}
#: What `text` is, where it is no answer.
_TEXTS = {"sources": _("Source"), "rubrics": _("The item’s wording"), "spans": _("Marked text")}


def column_label(name: str, table: str) -> str:
    """A column in the reader's words, with its own name if that differs."""
    words = str(_TEXTS[table] if name == "text" and table in _TEXTS else _COLUMNS.get(name, name))
    return words if words.lower() == name else f"{words} ({name})"
