"""The "Can I trust it?" page: each judge against the assessors."""

from django.http import HttpRequest, HttpResponse

from annotate.accounts.access import study_or_404
from annotate.pages import page
from annotate.workbench.page import render_page


@page
def trust(request: HttpRequest, slug: str) -> HttpResponse:
    return render_page(request, study_or_404(request, slug), "trust", {}, tab="results")
