"""The overview's form that adds a study's first systems and starts generating their answers."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name
from annotate.forms import ExactText, Line
from annotate.pages import posted
from annotate.workbench.design.endpoint_choice import (
    address_fields,
    endpoint_choices,
    ignore_address,
    key_warnings,
    offered_endpoints,
    register_endpoint,
)
from annotate.workbench.page import set_design, show_success
from evaluation.asking.prompts import PromptBuilder
from evaluation.asking.turns import as_one_text
from evaluation.errors import InputError
from evaluation.generation.background import start_run
from evaluation.generation.missing_answers import askable_units
from evaluation.loading.names import look_alike_systems
from evaluation.models import Endpoint, Setup, Study
from evaluation.studies.design.trials import rating_hours

_USUAL_TRIALS = (1, 2, 3)
_MOST_MODELS = 100


@dataclass(frozen=True)
class RunOffer:
    trials: int
    calls: int
    hours: float

    @property
    def value(self) -> str:
        """What its button sends, so that no run makes other calls than the page showed."""
        return f"{self.trials}:{self.calls}"


class FirstRunForm(forms.Form):
    """Until one of its buttons is pressed, it only counts the calls."""

    def __init__(self, data: Any, *, setup: Setup, is_admin: bool) -> None:
        super().__init__(data)
        self.setup, self._is_admin = setup, is_admin
        self.endpoints = offered_endpoints(is_admin=is_admin)
        registered = [value for value, endpoint in self.endpoints.items() if endpoint.pk]
        blank = _("Choose, or type an address") if is_admin else "—"
        self.fields["models"] = ExactText(
            label=_("Models, one on each line"),
            help_text=_("The provider’s ids for them, such as gpt-4o."),
        )
        self.fields["endpoint"] = forms.ChoiceField(
            label=_("Where their answers come from"),
            choices=[("", blank), *endpoint_choices(self.endpoints)],
            required=False,
            initial=registered[0] if len(registered) == 1 else "",
        )
        if is_admin:
            self.fields |= address_fields(_("Address"))
        # Leaving one of these must not count again, which would swallow the click that left it.
        for name in self.fields.keys() - {"endpoint"}:
            self.fields[name].widget.attrs["data-kept"] = True

    def clean_models(self) -> list[str]:
        # An id that is copied from a page may bring invisible characters, which no provider's has.
        seen = (c for c in self.cleaned_data["models"] if unicodedata.category(c) != "Cf")
        texts = re.split("[\n,]", "".join(seen))
        names = list(dict.fromkeys(Line().clean(text) for text in texts if text.strip()))
        if len(names) > _MOST_MODELS:
            raise ValidationError(_("At most %s models can be added at once.") % _MOST_MODELS)
        return names

    def clean(self) -> None:
        if self.cleaned_data.get("endpoint"):
            ignore_address(self)
        if self.is_sent and self.cleaned_data.get("models") == []:
            self.add_error("models", _("This field is required."))
        if self.is_sent and not (self.endpoint.base_url or self.errors):
            self.add_error("endpoint", _("This field is required."))

    @property
    def is_sent(self) -> bool:
        return "start" in self.data or "add" in self.data

    @property
    def _values(self) -> dict[str, Any]:
        self.is_valid()
        return self.cleaned_data if self.is_bound else {}

    @property
    def endpoint(self) -> Endpoint:
        typed = {name: self._values.get(name, "") for name in ("base_url", "key_env")}
        return self.endpoints.get(self._values.get("endpoint", ""), Endpoint(**typed))

    @property
    def names(self) -> list[str]:
        return list(self._values.get("models", ()))

    @property
    def warnings(self) -> list[str]:
        keys = key_warnings([self.endpoint]) if self._is_admin else []
        return look_alike_systems(self.names) + keys

    @cached_property
    def units(self) -> int:
        return askable_units(self.setup.study, self.setup.format).count()

    @property
    def offers(self) -> list[RunOffer]:
        each, setup = self.units * len(self.names), self.setup
        trials = _USUAL_TRIALS if setup.trials == 1 else (setup.trials,)
        hours = rating_hours(setup, each)
        return [RunOffer(n, n * each, n * hours) for n in trials]

    @cached_property
    def prompt(self) -> str:
        study = self.setup.study
        first = askable_units(study, self.setup.format).filter(follows="")[0]
        return as_one_text(PromptBuilder(study).ask(first, self.setup, 1).messages)


def first_run_form(request: HttpRequest, study: Study) -> FirstRunForm | None:
    """None unless the study has no system, and one setup that asks each system the same units."""
    setups = list(study.setups.all())
    if study.systems.exists() or len(setups) != 1 or not setups[0].rated:
        return None
    data = request.POST if "models" in request.POST else None
    form = FirstRunForm(data, setup=setups[0], is_admin=request.user.is_superuser)
    can_ask = form.units and not PromptBuilder(study).obstacle(form.setup)
    return form if can_ask and (form.endpoints or request.user.is_superuser) else None


def add_and_start(request: HttpRequest, study: Study, form: FirstRunForm) -> HttpResponse:
    """Add the systems and start the run that was chosen, or raise InputError and do neither."""
    offer = next((each for each in form.offers if each.value == posted(request, "start")), None)
    if offer is None and "start" in request.POST:
        raise InputError(_("The number of calls has changed, so nothing was started. Look again."))
    with transaction.atomic():
        systems = dict.fromkeys(form.names, register_endpoint(form.endpoint))
        setups = {form.setup.name: {"trials": offer.trials}} if offer else {}
        said = set_design(request, study, systems=systems, setups=setups).warnings + form.warnings
        if offer is None:
            show_success(request, [_("Saved"), *said])
            return redirect("generate", slug=study.slug)
        by = lead_name(request, study)
        run = start_run(study, systems=form.names, limit=offer.calls, by=by)
    if said:
        show_success(request, said)
    return redirect("run", slug=study.slug, pk=run.pk)
