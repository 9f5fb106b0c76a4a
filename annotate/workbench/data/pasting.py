"""The page for pasting, prompt by prompt, the answers of a system that has no API.

Each prompt has an address of its own. A browser refills the box on going back, so a page that
showed whichever prompt is next would put an old answer under a new prompt.
"""

from typing import Any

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


def _slot(wanted: AnswerRequest) -> str:
    return f"{wanted.unit.pk}-{wanted.setup.pk}-{wanted.trial}-"


def _name(wanted: AnswerRequest) -> str:
    """A prompt's id. It covers all the words, so an old page can't store under new ones."""
    return _slot(wanted) + digest(wanted.prompt)[:12]


def _next_after(place: int, waiting: list[AnswerRequest], *, is_done: bool) -> AnswerRequest | None:
    """The next prompt, in a circle, that waits for no earlier turn."""
    ready = (None, waiting[place]) if is_done else (None,)
    others = (*waiting[place + 1 :], *waiting[:place])
    return next((other for other in others if other.after in ready), None)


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
    ready = ((n, it) for n, it in enumerate(waiting) if name.startswith(_slot(it)) and not it.after)
    place, wanted = next(((n, it) for n, it in ready if _name(it) == name), (0, None))
    new_chat = "new_chat" in request.GET
    text, doubt = ExactText().to_python(request.POST.get("text")), ""
    refusal = pasting.refusal(text)

    if request.method == "POST" and wanted:
        doubt = refusal or ("" if "anyway" in request.POST else pasting.doubt(wanted, text))
        try:
            if not doubt:
                pasting.paste(study, wanted, text, new_chat=new_chat, by=lead_name(request, study))
                return redirect(_address(system, _next_after(place, waiting, is_done=True)))
        except InputError:
            wanted = None
    stored = _answer_to(name, system)
    if request.method == "POST" and stored and stored.text == split_reasoning(text).answer:
        # The same form again, as after a double click.
        return redirect(_address(system, None))

    have, onward = system.answers.count(), wanted and _next_after(place, waiting, is_done=False)
    context = {
        "system": system,
        "wanted": wanted,
        "is_past": bool(name) and not wanted,
        "stored": stored,
        "text": text,
        "doubt": doubt,
        "refusal": refusal,
        "onward": onward and _address(system, onward),
        "have": have,
        "total": have + len(waiting),
        "last": system.answers.order_by("id").last(),
    }
    if wanted:
        context |= _turn(wanted, new_chat=new_chat) | {"here": _address(system, wanted)}
        context["has_turns"] = bool(wanted.conversations)
    return render_page(request, study, "paste", context, tab="answers")


def _turn(wanted: AnswerRequest, *, new_chat: bool) -> dict[str, Any]:
    """What to copy, and where it stands in its conversation."""
    replies = wanted.replies()
    turn = {"turn": len(replies) + 1, "goes_on": bool(wanted.conversations.later(wanted.unit.key))}
    if new_chat or not replies:
        return turn | {"prompt": wanted.prompt}
    chat = {"which_chat": pasting.which_chat(wanted), "before": replies[-1].text}
    return turn | chat | {"prompt": wanted.asked.text}
