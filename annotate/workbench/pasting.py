"""Stepping through the prompts of a system that has no API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.accounts.credentials import digest
from annotate.forms import ExactText
from annotate.pages import asked, form_page, posted
from annotate.workbench.page import render_page
from evaluation.errors import InputError
from evaluation.generation import pasting
from evaluation.generation.missing import Request, unanswered
from evaluation.models import Study, System


def _name(wanted: Request) -> str:
    """It covers the prompt, so a page from before an edit can't store under the new wording."""
    return digest(f"{wanted.unit.pk} {wanted.setup.pk} {wanted.trial} {wanted.prompt}")[:20]


@form_page
def paste(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = study_or_404(request, slug)
    system = get_object_or_404(study.systems, pk=pk)
    waiting = unanswered(study, [system], study.setups.all())
    name = posted(request, "prompt") or asked(request, "prompt")
    place = next((n for n, wanted in enumerate(waiting) if _name(wanted) == name), None)
    following = waiting[((place or 0) + 1) % len(waiting)] if len(waiting) > 1 else None
    onward = reverse(
        "paste", args=[slug, pk], query={"prompt": _name(following)} if following else {}
    )
    context: dict[str, object] = {}

    if request.method == "POST":
        text = ExactText().to_python(request.POST.get("text"))
        if place is None:
            return _too_late(request, study, system, text)
        doubt = "" if "anyway" in request.POST else pasting.doubt(waiting[place], text)
        if not doubt:
            try:
                pasting.paste(study, waiting[place], text, by=lead_name(request, study))
            except InputError:
                return _too_late(request, study, system, text)
            return redirect(onward)
        context = {"text": text, "doubt": doubt}

    have = system.answers.count()
    context |= {
        "system": system,
        "wanted": (wanted := waiting[place or 0] if waiting else None),
        "name": wanted and _name(wanted),
        "onward": following and onward,
        "have": have,
        "total": have + len(waiting),
        "last": system.answers.order_by("id").last(),
    }
    return render_page(request, study, "paste", context, tab="answers")


def _too_late(request: HttpRequest, study: Study, system: System, text: str) -> HttpResponse:
    last = system.answers.order_by("id").last()
    if last and last.text == text:
        # The same form again, as after a double click.
        return redirect("paste", slug=study.slug, pk=system.pk)
    cause = _("That prompt has been changed or answered since the page was opened.")
    context = {"system": system, "unsaved": text, "cause": cause}
    return render_page(request, study, "paste", context, tab="answers")
