"""The pages' words for columns and cells. Files may use these, in any language."""

from collections.abc import Collection
from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.loading.headers import Columns

#: Each column's label, and then the other words that a page has for it.
COLUMNS = {
    "id": (gettext_noop("Id"),),
    "unit": (gettext_noop("Unit"),),
    "category": (gettext_noop("Category"),),
    "context": (gettext_noop("Context"),),
    "statement": (gettext_noop("Statement"),),
    "question": (gettext_noop("Question"),),
    "choice_question": (gettext_noop("Multiple-choice question"),),
    "options": (gettext_noop("Options"),),
    "correct": (gettext_noop("Correct option"), gettext_noop("Number of the correct option")),
    "reference": (gettext_noop("Reference answer"),),
    "option_types": (gettext_noop("Types of the options"),),
    "rationale": (gettext_noop("Worked reasoning"),),
    "role": (gettext_noop("Role"),),
    "expected": (gettext_noop("Expected values"),),
    "group": (gettext_noop("Group of paraphrases"),),
    "turn": (gettext_noop("Turn"),),
    "history": (gettext_noop("Earlier messages"),),
    "follows": (gettext_noop("The unit before"),),
    "system": (gettext_noop("System"),),
    "text": (gettext_noop("Answer"),),
    "setup": (gettext_noop("Setup"),),
    "trial": (gettext_noop("Trial"),),
    "explanation": (gettext_noop("Explanation"),),
    "steps": (gettext_noop("Tool calls and results"),),
    "documents": (gettext_noop("Retrieved documents"),),
    "option_order": (gettext_noop("Order of the options"),),
    "outcome": (gettext_noop("Option that the reply chose"),),
    "method": (gettext_noop("How the choice was read"),),
    "prompt_to_copy": (gettext_noop("Prompt to copy"),),
    "returned_model": (gettext_noop("Model that replied"),),
    "finish_reason": (gettext_noop("Why the reply ended"),),
    "prompt_tokens": (gettext_noop("Tokens in the prompt"),),
    "completion_tokens": (gettext_noop("Tokens in the reply"),),
    "seconds": (gettext_noop("Seconds taken"),),
    "created_at": (gettext_noop("Time of the reply"),),
    "thinking": (gettext_noop("Thinking before the reply"),),
    "messages": (gettext_noop("Messages sent"),),
    "parameters": (gettext_noop("Parameters sent"),),
    "assessor": (gettext_noop("Assessor"),),
    "judge": (gettext_noop("Judge"),),
    "reason": (gettext_noop("Reason"),),
    "criterion": (gettext_noop("Criterion"),),
    "value": (gettext_noop("Rating given"),),
    "status": (gettext_noop("Status"),),
    "comment": (gettext_noop("Comment"),),
    "given_at": (gettext_noop("Time of the judgment"),),
    "item": (gettext_noop("Showing of identical answers"),),
    "position": (gettext_noop("Place on the page"),),
    "sitting": (gettext_noop("Number of the sitting"),),
    "wording_number": (gettext_noop("Number of the wording"),),
    "rubric_item": (gettext_noop("Rubric item"),),
    "points": (gettext_noop("Points"),),
    "start": (gettext_noop("Start"),),
    "end": (gettext_noop("End"),),
    "label": (gettext_noop("Label"),),
    "severity": (gettext_noop("Error severity"),),
    "rating_comment": (gettext_noop("Comment on the whole answer"),),
    "error_type": (gettext_noop("Error type"),),
    "system_a": (gettext_noop("System A"),),
    "system_b": (gettext_noop("System B"),),
    "trial_a": (gettext_noop("Trial A"),),
    "trial_b": (gettext_noop("Trial B"),),
    "winner": (gettext_noop("Winner"),),
    "left": (gettext_noop("Shown on the left"),),
    "excluded": (gettext_noop("Reason for exclusion"),),
    "lead": (gettext_noop("Lead"),),
    "understood": (gettext_noop("How well it was understood"),),
    "attribute": (gettext_noop("Attribute"),),
    "level": (gettext_noop("Level"),),
    "share": (gettext_noop("Share"),),
    "share_1": (gettext_noop("Strongly disagree"),),
    "share_2": (gettext_noop("Disagree"),),
    "share_3": (gettext_noop("Neutral"),),
    "share_4": (gettext_noop("Agree"),),
    "share_5": (gettext_noop("Strongly agree"),),
    "weighting": (gettext_noop("Weighting"),),
    "keyword": (gettext_noop("Keyword"),),
    "origin": (gettext_noop("Origin"),),
    "version": (gettext_noop("Version"),),
    "current": (gettext_noop("Current version"),),
    "model": (gettext_noop("Model"),),
    "instructions": (gettext_noop("Instructions"),),
}
#: What `text` is where it is no answer, by a column that only that table has.
_TEXTS = {
    "keyword": gettext_noop("Source text"),
    "points": gettext_noop("The item’s wording"),
    "severity": gettext_noop("Marked text"),
}
#: What else a header can be said to be.
_USES = {
    "system_answers": gettext_noop("One system’s answers"),
    "assessor_ratings": gettext_noop("One assessor’s ratings"),
    "judge_ratings": gettext_noop("One judge’s ratings"),
    "system_ratings": gettext_noop("The ratings of one system"),
    "tag": gettext_noop("Tag"),
}
WORDS = {
    "test": (gettext_noop("Test"),),
    "practice": (gettext_noop("Practice"),),
    "check": (gettext_noop("Hidden check"),),
    "example": (gettext_noop("Example"),),
    "draft": (gettext_noop("Draft"),),
    "rejected": (gettext_noop("Rejected"),),
    "retired": (gettext_noop("Retired"),),
    "rated": (gettext_noop("Rated"),),
    "cannot_judge": (gettext_noop("Cannot judge"),),
    "left": (gettext_noop("Left is better"), gettext_noop("Left")),
    "right": (gettext_noop("Right is better"), gettext_noop("Right")),
    "tie": (gettext_noop("Tie"),),
    "both_bad": (gettext_noop("Both are bad"),),
    "refrained": (gettext_noop("Refrained"), gettext_noop("refrained")),
    "invalid": (gettext_noop("Invalid"), gettext_noop("invalid")),
    "rules": (gettext_noop("Read by the rules"),),
    "model": (gettext_noop("Read by a model"),),
    "person": (gettext_noop("Read by a person"),),
    "file": (gettext_noop("Read in the file"),),
    "strata": (gettext_noop("strata"),),
    "full": (gettext_noop("full"),),
    "yes": (gettext_noop("Yes"),),
    "no": (gettext_noop("No"),),
}
#: The desk's words for how well a question was understood, from 1.
UNDERSTANDING = (gettext_noop("Not at all"), gettext_noop("Partly"), gettext_noop("Fully"))


def column_label(name: str, columns: Columns) -> str:
    """A column of this table, or another use of a header, in the reader's words."""
    if name.startswith("option_") and name[7:].isdecimal():
        return _("Option %s") % name[7:]
    return _(_USES.get(name) or next(iter(labels_of(name, columns)), name))


def column_word(name: str, columns: Collection[str] = ()) -> str:
    """What a message tells the reader to head a column with: its name, or its translated label."""
    return _translated(name, labels_of(name, columns))


def cell_word(word: str) -> str:
    """What a message tells the reader to write for a fixed word: itself, or its translation."""
    return _translated(word, WORDS.get(word, ()))


def _translated(key: str, labels: tuple[str, ...]) -> str:
    return next((_(label) for label in labels if _(label) != label), key)


def labels_of(name: str, columns: Collection[str]) -> tuple[str, ...]:
    own = tuple(words for sign, words in _TEXTS.items() if name == "text" and sign in columns)
    return own or COLUMNS.get(name, ())


@cache
def in_every_language(labels: tuple[str, ...]) -> list[str]:
    said: list[str] = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            said += map(_, labels)
    return said
