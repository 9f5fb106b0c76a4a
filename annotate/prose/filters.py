"""The template filters that render text."""

from django import template

from annotate.prose.direction import direction, render_typed
from annotate.prose.markdown import is_formatted, render_answer, render_guidelines, render_verbatim
from evaluation.models.usual_texts import severity_caption

register = template.Library()
register.filter("answer", render_answer)
register.filter("guidelines", render_guidelines)
register.filter("verbatim", render_verbatim)
register.filter("typed", render_typed)
register.filter("severity", severity_caption)
register.filter("is_formatted", is_formatted)
register.filter("direction", lambda text: direction(str(text)) or "auto")


@register.filter
def gist(text: str) -> str:
    """The start of a text, on one line."""
    lines = (line.strip().removeprefix("- ") for line in text[:160].splitlines())
    return " · ".join(filter(None, lines)).replace(": · ", ": ")


@register.filter
def is_long(text: str) -> bool:
    """Whether it takes more than a few lines."""
    return len(text) > 280 or text.count("\n") > 4
