"""What every page of a lead's shares."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from evaluation.judging.own_names import undecided_answers
from evaluation.models import Flag, Study
from evaluation.text import repair_text


def render_page(
    request: HttpRequest, study: Study, name: str, context: dict[str, Any]
) -> HttpResponse:
    shared = {
        "study": study,
        "page": name,
        "open_flags": Flag.objects.filter(unit__study=study, resolved=False).count(),
        "unmasked": undecided_answers(study),
    }
    return render(request, f"workbench/{name}.html", shared | context)


def posted(request: HttpRequest, name: str) -> str:
    return repair_text(request.POST.get(name, "")).replace("\r\n", "\n").strip()


def posted_id(request: HttpRequest, name: str) -> int:
    """An id from a form. Anything else becomes one that no row has."""
    text = posted(request, name)
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def set_option(study: Study, name: str, value: bool) -> None:
    with study.locked():
        setattr(study, name, value)
        study.save(update_fields=[name])
        study.invalidate_plan()
