"""The template tag that renders a decision's control, from desk/controls/ by the control's name.

A page has dozens that differ only in their field's name and caption, so each is rendered once.
"""

from functools import lru_cache
from html import escape

from django import template
from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from annotate.desk.control_files import key_lists, stylesheets
from evaluation.assessing.blinding import BlindControl, BlindDecision

register = template.Library()
register.filter(stylesheets)
register.filter(key_lists)

# No stored text holds a NUL, so no label can be taken for one of these.
_NAME, _CAPTION = "\0name\0", "\0caption\0"


@register.simple_tag(takes_context=True)
def control_names(context: template.Context) -> list[str]:
    """The task's controls, and all the study's, which a unit that is fetched ahead may need."""
    own = context["task"].controls if "task" in context else ()
    return sorted({*own, *(control.name for control in context["desk"].criteria)})


@register.simple_tag(takes_context=True)
def digits_decide(context: template.Context) -> bool:
    """Whether some decision is taken with one digit."""
    criteria = context["desk"].criteria
    keys = (choice.key for each in criteria if each.name == "buttons" for choice in each.choices)
    return not criteria or "pair" in control_names(context) or any(map(str.isdecimal, keys))


@register.simple_tag(takes_context=True, name="control")
def render_control(
    context: template.Context, field: BlindDecision, caption: str = ""
) -> SafeString:
    html = _render_unnamed(
        field.control,
        value=field.value,
        kind=context["task"].kind,
        pair_question=context["task"].pair_question,
        is_one_of_several=len(context["item"].decisions) > 1,
        is_closed=context["desk"].closed,
        language=get_language(),
    )
    named = html.replace(_NAME, escape(field.name))
    return SafeString(named.replace(_CAPTION, conditional_escape(caption)))


@lru_cache(maxsize=256)
def _render_unnamed(control: BlindControl, **context: object) -> str:
    """Render a control from nothing but the arguments that the result is kept under."""
    context |= {"control": control, "name": _NAME, "which": _CAPTION}
    return render_to_string(f"desk/controls/{control.name}.html", context)
