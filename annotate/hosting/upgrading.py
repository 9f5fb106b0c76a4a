"""Data fixes that run after an upgrade's last migration, because they need the current code."""

import json
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.db.models import Model

from evaluation.credentials import HIDDEN, without_secrets
from evaluation.generation.reread_choices import read_unread
from evaluation.models import Activity, Answer, Call, Endpoint, GenerationRun, Study, System
from evaluation.models.activity import BY_UPGRADE

_SHORTEST_KEY = 8


def finish_upgrade() -> None:
    """Call it in the migrations' transaction, once the tables fit this version."""
    read_unread(by=BY_UPGRADE)
    _erase_keys()
    _clean_addresses()
    _search_for_names_again()


def _search_for_names_again() -> None:
    """Have today's rules look for own names, which they do when the work is next planned."""
    Answer.objects.filter(own_names__isnull=False).update(own_names=None)
    Study.objects.update(plan_is_stale=True)


def _erase_keys() -> None:
    keys = sorted(
        _rewrite(System, "parameters", without_secrets)
        | _rewrite(Answer, "parameters", without_secrets)
        | _rewrite(Activity, "details", _clean_log_line),
        key=len,
        reverse=True,
    )

    def hide(value: Any) -> Any:
        if isinstance(value, str):
            for key in keys:
                value = value.replace(key, HIDDEN)
        elif isinstance(value, dict):
            return {hide(name): hide(part) for name, part in value.items()}
        return list(map(hide, value)) if isinstance(value, list) else value

    # A provider's error may have quoted the request.
    if keys:
        _rewrite(Call, "error", hide)
        _rewrite(GenerationRun, "error", hide)
        _rewrite(GenerationRun, "tallies", hide)


def _rewrite(model: type[Model], field: str, clean: Callable[[Any], Any]) -> set[str]:
    """Clean a field in every row, and return the texts that went."""
    rows = model._base_manager
    # A system's answers share their parameters, so few need a search.
    cleaned: dict[str, Any] = {}
    changed, gone = [], set[str]()
    for pk, stored in rows.values_list("pk", field).iterator():
        if (text := json.dumps(stored)) not in cleaned:
            cleaned[text] = clean(stored)
        if cleaned[text] != stored:
            changed.append((pk, cleaned[text]))
            gone |= set(_texts(stored)) - set(_texts(cleaned[text]))
    for pk, value in changed:
        rows.filter(pk=pk).update(**{field: value})
    return gone


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    elif isinstance(value, str) and len(value) >= _SHORTEST_KEY:
        yield value


def _clean_log_line(details: dict[str, Any]) -> dict[str, Any]:
    if "changes" not in details:
        return details
    changes = details["changes"]
    return details | {"changes": [[p, _hidden(p, old), _hidden(p, new)] for p, old, new in changes]}


def _hidden(path: str, value: Any) -> Any:
    """Hide a changed value if it is a key. `path` is like systems.a.parameters.api_key."""
    names = path.split(".")
    if "parameters" not in names:
        return value
    nested = value
    for name in reversed(names[names.index("parameters") + 1 :]):
        nested = {name: nested}
    return value if without_secrets(nested) == nested else HIDDEN


def _clean_addresses() -> None:
    """Take passwords and queries out of endpoints. Only a fixture could store them."""
    for endpoint in list(Endpoint.objects.all()):
        url = urlsplit(endpoint.base_url)
        query = urlencode([pair for pair in parse_qsl(url.query) if pair[0] == "api-version"])
        if "@" in url.netloc or query != url.query:
            url = url._replace(netloc=url.netloc.rpartition("@")[2], query=query)
            while Endpoint.objects.filter(base_url=url.geturl(), key_env=endpoint.key_env):
                url = url._replace(path=f"{url.path}/")
            Endpoint.objects.filter(pk=endpoint.pk).update(base_url=url.geturl())
