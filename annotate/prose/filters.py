from django import template

from annotate.prose.markdown import is_formatted, render_answer, render_guidelines, render_verbatim

register = template.Library()
register.filter("answer", render_answer)
register.filter("guidelines", render_guidelines)
register.filter("verbatim", render_verbatim)
register.filter("is_formatted", is_formatted)
