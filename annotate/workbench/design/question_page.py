"""The page on which a lead picks the study's question, and with it the design."""

from django.http import HttpRequest, HttpResponse

from annotate.accounts.access import study_or_404
from annotate.pages import form_page
from annotate.workbench.page import render_page


@form_page
def question(request: HttpRequest, slug: str) -> HttpResponse:
    return render_page(request, study_or_404(request, slug), "question", {}, tab="design")
