"""The admin's pages for the addresses that answers are generated from."""

import os
from dataclasses import asdict, dataclass
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import admin_or_404
from annotate.forms import EditForm, Line, validator_from
from annotate.pages import asked, form_page, posted, submitted
from evaluation.generation.replies import CallError
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Endpoint
from evaluation.studies.design.study_file_values import check_base_url, check_key_env


@dataclass(frozen=True)
class Preset:
    name: str
    base_url: str
    key_env: str
    note: Any = ""


PRESETS = (
    Preset("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    Preset(
        "Anthropic",
        "https://api.anthropic.com/v1/",
        "ANTHROPIC_API_KEY",
        gettext_lazy(
            "Its newest models refuse a temperature, so have the system leave that parameter out. "
            "It ignores a seed."
        ),
    ),
    Preset("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai/", "GEMINI_API_KEY"),
    Preset("HyperCLOVA X", "https://clovastudio.stream.ntruss.com/v1/openai", "CLOVA_API_KEY"),
    Preset("Upstage Solar", "https://api.upstage.ai/v1", "UPSTAGE_API_KEY"),
    Preset(
        "Ollama",
        "http://localhost:11434/v1/",
        "",
        gettext_lazy("It cuts a prompt that is longer than the model’s context without saying so."),
    ),
    Preset("vLLM", "http://localhost:8000/v1", ""),
)


class EndpointForm(EditForm):
    name = Line(label=gettext_lazy("Name"), help_text=gettext_lazy("Leads choose it by this."))
    base_url = Line(
        label=gettext_lazy("Address"),
        max_length=500,
        validators=[validator_from(check_base_url)],
        help_text=gettext_lazy("The base URL of an OpenAI-compatible API."),
    )
    key_env = Line(
        label=gettext_lazy("Variable that holds the key"),
        required=False,
        validators=[validator_from(check_key_env)],
        help_text=gettext_lazy(
            "Its name, not the key. Set it where the server is started. A local server needs none."
        ),
    )

    def __init__(self, data: Any, *, endpoint: Endpoint, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self._others = Endpoint.objects.exclude(pk=endpoint.pk)

    def clean(self) -> None:
        place = {name: self.cleaned_data.get(name) for name in ("base_url", "key_env")}
        if same := self._others.filter(**place).first():
            raise ValidationError(
                _("%(name)s has this address and variable."), params={"name": same}
            )
        if self._others.filter(name=self.cleaned_data.get("name")).exists():
            self.add_error("name", _("Another endpoint has this name."))


def key_is_missing(endpoint: Endpoint) -> bool:
    return bool(endpoint.key_env) and not os.environ.get(endpoint.key_env, "").strip()


@form_page
def endpoints(request: HttpRequest) -> HttpResponse:
    admin_or_404(request)
    preset = next((p for p in PRESETS if p.name == asked(request, "preset")), None)
    initial = asdict(preset) if preset else {}
    form = EndpointForm(submitted(request), endpoint=Endpoint(), initial=initial)
    if form.is_valid():
        messages.success(request, _("The endpoint is registered. Leads can choose it now."))
        return redirect("endpoint", pk=Endpoint.objects.create(**form.cleaned_data).pk)
    rows = Endpoint.objects.annotate(uses=Count("system")).order_by("id")
    context = {
        "rows": [(row, key_is_missing(row)) for row in rows],
        "form": form,
        "presets": PRESETS,
        "preset": preset,
    }
    return render(request, "workbench/endpoints.html", context)


@form_page
def endpoint(request: HttpRequest, pk: int) -> HttpResponse:
    admin_or_404(request)
    found, action = get_object_or_404(Endpoint, pk=pk), posted(request, "action")
    initial = {name: getattr(found, name) for name in EndpointForm.base_fields}
    form = EndpointForm(request.POST if action == "save" else None, endpoint=found, initial=initial)
    uses = found.system_set.count() + found.reader_set.count() + found.drafting_set.count()
    judges = found.judge_set.count()
    if form.is_valid():
        found.save(update_fields=assign(found, form.changes()))
        messages.success(request, _("Saved"))
        return redirect("endpoint", pk=pk)
    if action == "delete" and not (uses or judges):
        found.delete()
        return redirect("endpoints")
    if action == "test":
        _test(request, found, model := posted(request, "model"))
        return redirect(reverse("endpoint", args=[pk], query={"model": model}))
    context = {
        "endpoint": found,
        "form": form,
        "uses": uses,
        "judges": judges,
        "key_is_missing": key_is_missing(found),
        "model": asked(request, "model"),
    }
    return render(request, "workbench/endpoint.html", context)


def _test(request: HttpRequest, endpoint: Endpoint, model: str) -> None:
    # Imported here, because the openai package would slow every command's start.
    from evaluation.generation.client import try_endpoint

    try:
        reply = try_endpoint(endpoint, model)
    except CallError as error:
        messages.error(request, f"{_('The call failed:')} {error}")
        return
    works = _("It works. %(name)s replied in %(seconds)s s:")
    works %= {"name": reply.returned_model or model, "seconds": f"{reply.seconds:.1f}"}
    messages.success(request, f"{works} {Truncator(reply.text).chars(300)}")
