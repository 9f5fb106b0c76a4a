"""A decision's buttons as HTML. A page has dozens that differ only in their name and caption."""

from functools import lru_cache
from html import escape

from django import template
from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from annotate.desk.keys import buttons
from evaluation.assessing.blinding import BlindField, Scale

register = template.Library()

# No stored text holds a NUL, so no label can be taken for one of these.
_NAME, _CAPTION = "\0name\0", "\0caption\0"


@register.simple_tag(takes_context=True)
def decision(context: template.Context, field: BlindField, caption: str = "") -> SafeString:
    task = context["task"]
    html = _unnamed(
        field.scale,
        field.value,
        kind=task.kind,
        pair_question=task.pair_question,
        is_one_of_several=len(context["item"].decisions) > 1,
        is_closed=context["desk"].closed,
        language=get_language(),
    )
    named = html.replace(_NAME, escape(field.name))
    return SafeString(named.replace(_CAPTION, conditional_escape(caption)))


@lru_cache(maxsize=256)
def _unnamed(scale: Scale | None, value: str, **rest: object) -> str:
    """The template sees nothing but what the result is kept under."""
    field = BlindField(_NAME, value, scale)
    context = {"field": field, "buttons": buttons(scale), "which": _CAPTION, **rest}
    return render_to_string("desk/field.html", context)
