"""The template tag that renders an item of a unit, from desk/item.html.

Items differ in little but their texts and names. So each layout is rendered once, with gaps.
"""

from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotate.desk.controls import by_control, render_control
from annotate.prose.direction import direction, render_typed
from annotate.prose.markdown import is_formatted, render_answer
from evaluation.assessing.blinding import BlindItem

register = template.Library()

#: Stands on both sides of a gap's name. No layout has it otherwise, since no stored text does.
_MARK = "\0"


class _Side(NamedTuple):
    """What the layout depends on, of one of the item's texts."""

    is_empty: bool
    is_formatted: bool
    direction: str


@register.filter
def gap(name: str, number: object = "") -> str:
    return f"{_MARK}{name}{number}{_MARK}"


@register.simple_tag(takes_context=True, name="item")
def render_item(context: template.Context, item: BlindItem, number: int) -> SafeString:
    task, desk, controls = context["task"], context["desk"], by_control(item.decisions)
    which = _caption(item, number, len(task.items), context["heading"])
    filling = {"name": escape(item.comment.name), "comment": escape(item.comment.value)}
    sides = []
    for place, text in enumerate(() if task.is_chat else item.texts, 1):
        sides.append(_Side(not text.strip(), is_formatted(text), direction(text) or "auto"))
        filling[f"answer{place}"] = render_answer(text)
        filling[f"typed{place}"] = render_typed(text) if sides[-1].is_formatted else ""
    several = len(controls) > 1
    with context.push(number=number, which=which, is_one_of_several=several):
        filling["chats"] = _include(context, "chats") if task.is_chat else ""
        filling["feedback"] = _include(context, "feedback") if item.feedback else ""
        filling["controls"] = "".join(
            _include(context, "checklist", fields=fields, place=place)
            if fields[0].about
            else render_control(context, fields[0], which)
            for place, fields in enumerate(controls, 1)
        )
    parts = list(
        _layout(
            number=number,
            which=which,
            sides=tuple(sides),
            is_chat=task.is_chat,
            is_pair=len(item.texts) > 1,
            has_several_controls=several,
            gives_feedback=context["task_kind"].gives_feedback,
            has_comment=bool(item.comment.value),
            is_closed=desk.closed,
            language=desk.language,
            page_language=get_language(),
        )
    )
    parts[1::2] = [filling[name] for name in parts[1::2]]
    return SafeString("".join(parts))


def _caption(item: BlindItem, number: int, count: int, heading: str) -> str:
    if len(item.texts) > 1:
        words = _("Pair %(number)s of %(count)s")
    elif heading:
        words = _("%(heading)s %(number)s of %(count)s")
    else:
        words = _("Answer %(number)s of %(count)s")
    return words % {"heading": heading, "number": number, "count": count}


def _include(context: Any, name: str, **values: object) -> str:
    with context.push(**values):
        return str(context.template.engine.get_template(f"desk/{name}.html").render(context))


@lru_cache(maxsize=512)
def _layout(**context: object) -> tuple[str, ...]:
    """HTML and gaps' names by turns, from nothing but the arguments that they are kept under."""
    return tuple(render_to_string("desk/item.html", context).split(_MARK))
