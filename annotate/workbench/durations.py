"""The template filter that writes how long some work takes."""

from django import template
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _

register = template.Library()


@register.filter
def duration(hours: float) -> str:
    """In minutes up to an hour and a half. Any work at all takes a minute."""
    if (minutes := round(60 * hours)) < 90:
        return _("%(count)s min") % {"count": max(minutes, 1) if hours > 0 else 0}
    return _("%(count)s h") % {"count": floatformat(hours, "1g")}
