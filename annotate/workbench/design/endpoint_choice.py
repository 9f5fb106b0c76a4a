"""Choosing an endpoint in a form that adds systems, where an admin may name a new one."""

from collections.abc import Iterable
from copy import deepcopy

from django import forms
from django.utils.translation import gettext as _

from annotate.forms import Line, validator_from
from annotate.workbench.design.endpoints import PRESETS, EndpointForm, key_is_missing
from evaluation.models import Endpoint
from evaluation.studies.design.study_file_values import check_base_url


def offered_endpoints(*, is_admin: bool) -> dict[str, Endpoint]:
    """By a form's value: those registered, and for an admin the presets that aren't yet."""
    offered = {str(endpoint.pk): endpoint for endpoint in Endpoint.objects.order_by("id")}
    known = {text for endpoint in offered.values() for text in (endpoint.name, endpoint.base_url)}
    return offered | {
        preset.name: Endpoint(name=preset.name, base_url=preset.base_url, key_env=preset.key_env)
        for preset in PRESETS
        if is_admin and known.isdisjoint((preset.name, preset.base_url))
    }


def endpoint_choices(offered: dict[str, Endpoint]) -> list[tuple[str, str]]:
    return [(value, str(e) if e.pk else _("%s (new)") % e) for value, e in offered.items()]


def address_fields(label: str) -> dict[str, forms.Field]:
    """The fields for an endpoint that is not on offer."""
    base_url = Line(
        label=label,
        required=False,
        max_length=500,
        validators=[validator_from(check_base_url)],
        help_text=EndpointForm.base_fields["base_url"].help_text,
    )
    return {"base_url": base_url, "key_env": deepcopy(EndpointForm.base_fields["key_env"])}


def ignore_address(form: forms.Form) -> None:
    """Drop what was typed into the address fields, and its errors, where nothing will use it."""
    for name in ("base_url", "key_env"):
        form.errors.pop(name, None)
        form.cleaned_data.pop(name, None)


def register_endpoint(endpoint: Endpoint) -> dict[str, str]:
    """Store it if it is new and has an address. Return what a study file's system says of it."""
    place = {"base_url": endpoint.base_url, "key_env": endpoint.key_env}
    if endpoint.base_url:
        Endpoint.objects.get_or_create(**place, defaults={"name": endpoint.name})
    return place


def key_warnings(endpoints: Iterable[Endpoint]) -> list[str]:
    """For an admin only, as they tell of the server's environment."""
    unset = _("Warning: set %s where the server is started, and restart it.")
    return [unset % endpoint.key_env for endpoint in endpoints if key_is_missing(endpoint)]
