"""The form that adds several systems, and for an admin the endpoints that they lack."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotate.forms import Line
from annotate.pages import show_errors, submitted
from annotate.workbench.design.design_forms import SystemForm
from annotate.workbench.design.endpoint_choice import (
    address_fields,
    endpoint_choices,
    ignore_address,
    key_warnings,
    offered_endpoints,
    register_endpoint,
)
from annotate.workbench.page import render_page, set_design, show_success
from evaluation.generation.coverage import coverage
from evaluation.loading.checks.round_offer import is_rated
from evaluation.loading.names import look_alike_systems
from evaluation.models import Endpoint, Stopping, Study, System

_ROWS, _MOST_ROWS = 5, 100
_OTHER = "other"


class NewSystemsForm(SystemForm):
    """A row for each system. Those with nothing typed are left out."""

    def __init__(self, data: Any, *, study: Study, is_admin: bool) -> None:
        super().__init__(data, row=System(), taken=[system.name for system in study.systems.all()])
        self.endpoints = offered_endpoints(is_admin=is_admin)
        choices = [("", _("No API: I will paste or upload them"))]
        choices += endpoint_choices(self.endpoints)
        if is_admin:
            choices.append((_OTHER, _("Another address")))
            self.fields |= address_fields(_("Another address"))

        shown = sum(f"name_{n}" in self.data for n in range(2, _MOST_ROWS + 1)) + 1
        count = min(max(shown + (_ROWS if "more" in self.data else 0), _ROWS), _MOST_ROWS)
        self._endings = ["", *(f"_{n}" for n in range(2, count + 1))]
        for end in self._endings:
            self.fields[f"name{end}"] = Line(label=_("Name"), required=False)
            self.fields[f"endpoint{end}"] = forms.ChoiceField(
                label=_("Where its answers come from"), choices=choices, required=False
            )
            self.fields[f"model{end}"] = Line(label=_("Model"), required=False)

    @property
    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f + end] for f in ("name", "endpoint", "model")] for end in self._endings]

    @property
    def other_address(self) -> list[forms.BoundField]:
        return [self[name] for name in ("base_url", "key_env") if name in self.fields]

    @property
    def folded(self) -> list[forms.BoundField]:
        return [self[name] for name in self.advanced]

    def clean_name(self) -> str:
        """Every row's is checked in `clean`."""
        return str(self.cleaned_data["name"])

    def clean(self) -> None:
        values, names = self.cleaned_data, set(self._taken)
        if all(values.get(f"endpoint{end}") != _OTHER for end in self._endings):
            ignore_address(self)
        if "more" in self.data:
            return
        for end in self._endings:
            if (name := values.get(f"name{end}")) in names:
                self.add_error(f"name{end}", _("The study has one with this name already."))
            elif name:
                names.add(name)
            elif name == "" and values.get(f"model{end}"):
                self.add_error(f"name{end}", _("This field is required."))
            if name and values.get(f"endpoint{end}") == _OTHER and values.get("base_url") == "":
                self.add_error("base_url", _("This field is required."))
        if not self.errors and names == set(self._taken):
            self.add_error("name", _("This field is required."))

    def register(self) -> dict[str, dict[str, Any]]:
        """Store the endpoints that are new, and return the study file's `systems`."""
        values, sections = self.cleaned_data, {}
        shared = {key: values[key] for key in SystemForm.advanced}
        other = Endpoint(base_url=values.get("base_url", ""), key_env=values.get("key_env", ""))
        for end in (end for end in self._endings if values[f"name{end}"]):
            chosen = values[f"endpoint{end}"]
            endpoint = other if chosen == _OTHER else self.endpoints.get(chosen, Endpoint())
            place = register_endpoint(endpoint)
            sections[values[f"name{end}"]] = shared | place | {"model": values[f"model{end}"]}
        return sections


def add_systems(request: HttpRequest, study: Study) -> HttpResponse:
    is_admin = request.user.is_superuser
    form = NewSystemsForm(submitted(request), study=study, is_admin=is_admin)
    if form.is_valid() and "more" not in request.POST:
        with show_errors(form), transaction.atomic():
            systems = form.register()
            alike = look_alike_systems(systems, [system.name for system in study.systems.all()])
            said = [_("Saved"), *alike, *set_design(request, study, systems=systems).warnings]
            used = Endpoint.objects.filter(system__study=study, system__name__in=systems)
            said += key_warnings(used.distinct()) if is_admin else []
            show_success(request, said)
            added = (row for row in coverage(study) if row.system.name in systems)
            can_generate = any(row.missing and row.system.endpoint for row in added)
            return redirect("generate" if can_generate else "systems", slug=study.slug)
    stopping = Stopping.of(study)
    context = {
        "form": form,
        "lacks_endpoints": not form.endpoints,
        "offers_round": is_rated(study),
        "is_left_out": stopping and stopping.is_fixed and not stopping.rate_everything,
    }
    return render_page(request, study, "new_systems", context, tab="systems")
