"""The page for pasting, prompt by prompt, the answers of a system that has no API.

Each prompt has an address of its own. A browser refills the box on going back, so a page that
showed whichever prompt is next would put an old answer under a new prompt.
"""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotate.accounts.access import lead_name, study_or_404
from annotate.accounts.credentials import digest
from annotate.forms import ExactText
from annotate.pages import as_id, asked, form_page
from annotate.workbench.page import render_page
from evaluation.asking.reasoning import split_reasoning
from evaluation.errors import InputError
from evaluation.generation import pasting
from evaluation.generation.missing_answers import AnswerRequest, unanswered
from evaluation.models import Answer, System


def _name(wanted: AnswerRequest) -> str:
    """A prompt's id. It covers the wording, so an old page can't store under a new one."""
    return f"{wanted.unit.pk}-{wanted.setup.pk}-{wanted.trial}-{digest(wanted.prompt)[:12]}"


def _answer_to(name: str, system: System) -> Answer | None:
    unit, setup, trial, *_ = map(as_id, [*name.split("-"), "", ""])
    return system.answers.filter(unit=unit, setup=setup, trial=trial).first()


def _address(system: System, wanted: AnswerRequest | None) -> str:
    query = {"prompt": _name(wanted)} if wanted else {}
    return reverse("paste", args=[system.study.slug, system.pk], query=query)


@form_page
def paste(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = study_or_404(request, slug)
    system, name = get_object_or_404(study.systems, pk=pk), asked(request, "prompt")
    waiting = unanswered(study, [system], study.setups.all())
    if waiting and not name:
        return redirect(_address(system, waiting[0]))
    place = next((n for n, other in enumerate(waiting) if _name(other) == name), None)
    wanted = None if place is None else waiting[place]
    following = waiting[((place or 0) + 1) % len(waiting)] if len(waiting) > 1 else None
    text, doubt = ExactText().to_python(request.POST.get("text")), ""
    refusal = pasting.refusal(text)

    if request.method == "POST" and wanted:
        doubt = refusal or ("" if "anyway" in request.POST else pasting.doubt(wanted, text))
        try:
            if not doubt:
                pasting.paste(study, wanted, text, by=lead_name(request, study))
                return redirect(_address(system, following))
        except InputError:
            wanted = None
    stored = _answer_to(name, system)
    if request.method == "POST" and stored and stored.text == split_reasoning(text).answer:
        # The same form again, as after a double click.
        return redirect(_address(system, None))

    have = system.answers.count()
    context = {
        "system": system,
        "wanted": wanted,
        "is_past": bool(name) and not wanted,
        "stored": stored,
        "text": text,
        "doubt": doubt,
        "refusal": refusal,
        "onward": following and _address(system, following),
        "have": have,
        "total": have + len(waiting),
        "last": system.answers.order_by("id").last(),
    }
    return render_page(request, study, "paste", context, tab="answers")
