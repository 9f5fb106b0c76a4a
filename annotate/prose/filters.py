from django import template
from django.utils.safestring import SafeString, mark_safe

from annotate.prose.markdown import render_markdown, render_verbatim

register = template.Library()


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(render_markdown(text))


@register.filter
def guidelines(text: str) -> SafeString:
    return mark_safe(render_markdown(text, links=True))


@register.filter
def verbatim(text: str) -> SafeString:
    return mark_safe(render_verbatim(text))
