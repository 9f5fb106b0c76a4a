"""Short ways to build a study of error spans, and to read back what is marked."""

import json

from evaluation.models import Rating
from tests.support.studies import design, load

GROUPS = {
    "Accuracy": ("Addition", "Omission", "Mistranslation", "Untranslated text"),
    "Fluency": ("Punctuation", "Spelling", "Grammar", "Register", "Inconsistency", "Encoding"),
    "Terminology": ("Inappropriate", "Inconsistent"),
    "Style": ("Awkward",),
    "Locale": ("Address", "Currency", "Date", "Name", "Telephone", "Time"),
}
MQM = [f"{group}/{sub}" for group, subs in GROUPS.items() for sub in subs] + ["Other"]


def spans_criterion(name="errors", choices=()):
    return f'[criteria.{name}]\ntype = "spans"\nchoices = {json.dumps(list(choices))}\n'


def spans_study(*texts, toml=None, **cells):
    """A unit for each text, whose one answer it is."""
    design(toml or spans_criterion())
    rows = ({"unit": n, "question": "q", "system": "a", "text": t} for n, t in enumerate(texts))
    load("answers", [row | cells for row in rows])


def marked(**which):
    """The stored errors of the one rating that is meant: their words, labels and severities."""
    rating = Rating.objects.get(data__isnull=False, **which)
    text = rating.answer.text
    return [
        (s["end"] and text[s["start"] : s["end"]], s["label"], s["severity"]) for s in rating.data
    ]
