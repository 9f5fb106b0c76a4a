"""The template tags that render a decision's control, from desk/controls/, and find its files.

A page has dozens that differ only in their field's name and caption, so each is rendered once.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from html import escape
from itertools import groupby, zip_longest

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from evaluation.assessing.blinding import BlindControl, BlindDecision
from evaluation.criteria.base import DIGITS, LETTERS, NONE, ControlChoice
from evaluation.criteria.labels import SEPARATOR

register = template.Library()

# No stored text holds a NUL, so no label can be taken for one of these.
_NAME, _CAPTION, _ID = "\0name\0", "\0caption\0", "\0id\0"
_NONE_KEY = "n"
#: The controls whose stylesheets add to another's.
_STYLED_LIKE = {"toggles": "labels", "checklist": "labels"}
#: Labels stand side by side up to so many, and in narrow columns up to so many characters.
_FEW, _SHORT = 5, 18


@register.simple_tag(takes_context=True, name="control")
def render_control(
    context: template.Context, field: BlindDecision, caption: str = ""
) -> SafeString:
    html = _render_unnamed(
        _look_of(field.control),
        field.control,
        # A checklist's values are in its rows.
        value="" if field.about else field.value,
        kind=context["task"].kind,
        pair_question=context["task"].pair_question,
        is_one_of_several=bool(context.get("is_one_of_several")),
        is_closed=context["desk"].closed,
        language=get_language(),
    )
    named = html.replace(_NAME, escape(field.name))
    return SafeString(named.replace(_CAPTION, conditional_escape(caption)))


@register.simple_tag(takes_context=True)
def checklist_rows(
    context: template.Context, fields: Sequence[BlindDecision], *place: int
) -> SafeString:
    """A row for each of a rubric's items. `place` sets their ids apart from other lists'."""
    shared = {"is_closed": context["desk"].closed, "language": get_language()}
    rows = (
        _render_unnamed("checklist_row", field.control, value=field.value, **shared)
        .replace(_NAME, escape(field.name))
        .replace(_ID, "-".join(map(str, ("row", *place, number))))
        .replace(_CAPTION, escape(field.about))
        for number, field in enumerate(fields, 1)
    )
    return SafeString("".join(rows))


@lru_cache(maxsize=256)
def _render_unnamed(look: str, control: BlindControl, **context: object) -> str:
    """Render a control from nothing but the arguments that the result is kept under."""
    context |= {"control": control, "name": _NAME, "which": _CAPTION, "id": _ID}
    return render_to_string(f"desk/controls/{look}.html", context)


def _look_of(control: BlindControl) -> str:
    """The name of its template and styles. Buttons with words look unlike those of a scale."""
    has_words = control.name == "buttons" and not control.choices[0].point
    return "labels" if has_words else control.name


@register.filter
def by_control(decisions: Iterable[BlindDecision]) -> list[list[BlindDecision]]:
    """An answer's decisions, each alone but for a rubric's items, which share a control."""
    runs = groupby(decisions, key=lambda field: field.control if field.about else field.name)
    return [list(run) for _key, run in runs]


@register.filter
def offered(control: BlindControl) -> Sequence[ControlChoice]:
    """The control's choices. Toggles end in "None of these", and no label takes its key."""
    if control.name != "toggles":
        return control.choices
    keys = (DIGITS + LETTERS).replace(_NONE_KEY, "")[: len(control.choices)]
    keyed = (choice._replace(key=key or "") for choice, key in zip_longest(control.choices, keys))
    return [*keyed, ControlChoice(NONE, _("None of these"), _NONE_KEY)]


@register.filter
def ticked(value: str) -> list[str]:
    return value.split(SEPARATOR)


@register.filter
def arrangement(control: BlindControl) -> str:
    """The classes that lay out its labels."""
    if max(len(choice.label) for choice in control.choices) > _SHORT:
        return "listed long"
    return "listed" if len(control.choices) > _FEW else ""


@register.filter
def step_of(control: BlindControl) -> str:
    first, second = (Decimal(choice.point) for choice in control.choices[:2])
    return f"{(second - first).normalize():f}"


@register.filter
def has_fractions(control: BlindControl) -> bool:
    return any("." in choice.point for choice in control.choices[:2])


@register.simple_tag
def control_files(criteria: Sequence[BlindControl], own: Iterable[str]) -> dict[str, object]:
    """The scripts, stylesheets and lists of keys of the page's controls.

    These are the task's `own`, and all the study's, which a unit that is fetched ahead may need.
    """
    names = sorted({*own, *(control.name for control in criteria)})
    looks = sorted({*map(_look_of, criteria), *names})
    styles = dict.fromkeys(
        style for look in looks for style in (_STYLED_LIKE.get(look, look), look)
    )
    keys = (choice.key for each in criteria if each.name == "buttons" for choice in each.choices)
    return {
        "scripts": [f"controls/{name}.js" for name in names],
        "styles": _existing("static", (f"controls/{style}.css" for style in styles)),
        "keys": _existing("templates", (f"desk/controls/{look}_keys.html" for look in looks)),
        "digits_decide": not criteria or "pair" in names or any(map(str.isdecimal, keys)),
    }


def _existing(folder: str, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if _exists(folder, path)]


@cache
def _exists(folder: str, path: str) -> bool:
    return bool((settings.ASSETS / folder / path).is_file())
