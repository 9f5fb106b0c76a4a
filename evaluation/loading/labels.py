"""The pages' words for columns and cells. Files may use these, in any language."""

from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as noop

from evaluation.loading.headers import Columns

#: Each column's label, and then the other words that a page has for it.
COLUMNS = {
    "id": (noop("Id"),),
    "unit": (noop("Unit"),),
    "category": (noop("Category"),),
    "context": (noop("Context"),),
    "statement": (noop("Statement"),),
    "question": (noop("Question"),),
    "choice_question": (noop("Multiple-choice question"),),
    "options": (noop("Options"),),
    "correct": (noop("Correct option"), noop("Number of the correct option")),
    "reference": (noop("Reference answer"),),
    "option_types": (noop("Types of the options"),),
    "rationale": (noop("Worked reasoning"),),
    "role": (noop("Role"),),
    "expected": (noop("Expected values"),),
    "group": (noop("Group of paraphrases"),),
    "turn": (noop("Turn"),),
    "history": (noop("Earlier messages"),),
    "follows": (noop("The unit before"),),
    "system": (noop("System"),),
    "text": (noop("Answer"),),
    "setup": (noop("Setup"),),
    "trial": (noop("Trial"),),
    "explanation": (noop("Explanation"),),
    "steps": (noop("Tool calls and results"),),
    "documents": (noop("Retrieved documents"),),
    "option_order": (noop("Order of the options"),),
    "outcome": (noop("Option that the reply chose"),),
    "method": (noop("How the choice was read"),),
    "prompt_to_copy": (noop("Prompt to copy"),),
    "returned_model": (noop("Model that replied"),),
    "finish_reason": (noop("Why the reply ended"),),
    "prompt_tokens": (noop("Tokens in the prompt"),),
    "completion_tokens": (noop("Tokens in the reply"),),
    "seconds": (noop("Seconds taken"),),
    "created_at": (noop("Time of the reply"),),
    "thinking": (noop("Thinking before the reply"),),
    "messages": (noop("Messages sent"),),
    "parameters": (noop("Parameters sent"),),
    "assessor": (noop("Assessor"),),
    "judge": (noop("Judge"),),
    "reason": (noop("Reason"),),
    "criterion": (noop("Criterion"),),
    "value": (noop("Rating given"),),
    "status": (noop("Status"),),
    "comment": (noop("Comment"),),
    "given_at": (noop("Time of the judgment"),),
    "item": (noop("Showing of identical answers"),),
    "position": (noop("Place on the page"),),
    "sitting": (noop("Number of the sitting"),),
    "wording_number": (noop("Number of the wording"),),
    "rubric_item": (noop("Rubric item"),),
    "points": (noop("Points"),),
    "start": (noop("Start"),),
    "end": (noop("End"),),
    "label": (noop("Label"),),
    "severity": (noop("Error severity"),),
    "rating_comment": (noop("Comment on the whole answer"),),
    "error_type": (noop("Error type"),),
    "system_a": (noop("System A"),),
    "system_b": (noop("System B"),),
    "trial_a": (noop("Trial A"),),
    "trial_b": (noop("Trial B"),),
    "winner": (noop("Winner"),),
    "left": (noop("Shown on the left"),),
    "excluded": (noop("Reason for exclusion"),),
    "lead": (noop("Lead"),),
    "understood": (noop("How well it was understood"),),
    "attribute": (noop("Attribute"),),
    "level": (noop("Level"),),
    "share": (noop("Share"),),
    "share_1": (noop("Strongly disagree"),),
    "share_2": (noop("Disagree"),),
    "share_3": (noop("Neutral"),),
    "share_4": (noop("Agree"),),
    "share_5": (noop("Strongly agree"),),
    "weighting": (noop("Weighting"),),
    "keyword": (noop("Keyword"),),
    "origin": (noop("Origin"),),
    "version": (noop("Version"),),
    "current": (noop("Current version"),),
    "model": (noop("Model"),),
    "instructions": (noop("Instructions"),),
}
#: What `text` is where it is no answer, by a column that only that table has.
_TEXTS = {
    "keyword": noop("Source text"),
    "points": noop("The item’s wording"),
    "severity": noop("Marked text"),
}
#: What else a header can be said to be.
_USES = {
    "system_answers": noop("One system’s answers"),
    "assessor_ratings": noop("One assessor’s ratings"),
    "judge_ratings": noop("One judge’s ratings"),
    "system_ratings": noop("The ratings of one system"),
    "tag": noop("Tag"),
}
WORDS = {
    "test": (noop("Test"),),
    "practice": (noop("Practice"),),
    "check": (noop("Hidden check"),),
    "example": (noop("Example"),),
    "draft": (noop("Draft"),),
    "rejected": (noop("Rejected"),),
    "retired": (noop("Retired"),),
    "rated": (noop("Rated"),),
    "cannot_judge": (noop("Cannot judge"),),
    "tie": (noop("Tie"),),
    "both_bad": (noop("Both are bad"),),
    "refrained": (noop("Refrained"), noop("refrained")),
    "invalid": (noop("Invalid"), noop("invalid")),
    "yes": (noop("Yes"),),
    "no": (noop("No"),),
}


def column_label(name: str, columns: Columns) -> str:
    """A column of this table, or another use of a header, in the reader's words."""
    if name.startswith("option_") and name[7:].isdecimal():
        return _("Option %s") % name[7:]
    return _(_USES.get(name) or next(iter(labels_of(name, columns)), name))


def labels_of(name: str, columns: Columns) -> tuple[str, ...]:
    own = tuple(words for sign, words in _TEXTS.items() if name == "text" and sign in columns)
    return own or COLUMNS.get(name, ())


@cache
def in_every_language(labels: tuple[str, ...]) -> list[str]:
    said: list[str] = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            said += map(_, labels)
    return said
