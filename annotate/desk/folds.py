"""Serving a fold that is too long to come with its page. The lead's pages use this too."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.pages import as_id, asked
from evaluation.assessing.blinding import Fold
from evaluation.assessing.planning import ensure_plan
from evaluation.models import Study


def render_fold(
    request: HttpRequest, study: Study, find: Callable[[str, int, str], Fold | None]
) -> HttpResponse:
    """`find` is given the part, how many turns back it is, and the page's name for whose it is."""
    ensure_plan(study)  # Which also searches new answers for names to mask.
    fold = find(asked(request, "part"), as_id(asked(request, "back")), asked(request, "of"))
    if fold is None:
        raise Http404
    shown = {name: getattr(study, name) for name in ("language", "headings", "plain_text")}
    return render(request, "chat/page.html", {"fold": fold, "folds_url": request.path, **shown})
