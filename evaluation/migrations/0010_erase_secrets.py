import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.db import migrations, models
from django.db.models.functions import Cast

_SHORTEST_KEY = 8


def erase_secrets(apps: Any, schema_editor: Any) -> None:
    """Store what the fields give out, which is free of keys, so that backups hold none either."""

    def rows(model: str) -> Any:
        return apps.get_model("evaluation", model).objects

    keys: set[str] = set()
    for model, field in (
        ("System", "parameters"),
        ("Answer", "parameters"),
        ("Activity", "details"),
    ):
        filled = rows(model).filter(**{f"{field}__isnull": False})
        read = filled.values_list("pk", field, Cast(field, models.TextField())).iterator()
        for pk, clean, stored in [row for row in read if row[1] != json.loads(row[2])]:
            keys |= set(_texts(json.loads(stored))) - set(_texts(clean))
            rows(model).filter(pk=pk).update(**{field: clean})

    # A provider's error may have quoted the request.
    for model, field in (
        ("Call", "error"),
        ("GenerationRun", "error"),
        ("GenerationRun", "tallies"),
    ):
        for pk, value in list(rows(model).values_list("pk", field)) if keys else ():
            text = json.dumps(value)
            for key in sorted(keys, key=len, reverse=True):
                text = text.replace(json.dumps(key)[1:-1], "[key]")
            if json.loads(text) != value:
                rows(model).filter(pk=pk).update(**{field: json.loads(text)})

    # Only a fixture could store such an address.
    for endpoint in list(rows("Endpoint").all()):
        url = urlsplit(endpoint.base_url)
        query = urlencode([pair for pair in parse_qsl(url.query) if pair[0] == "api-version"])
        if "@" in url.netloc or query != url.query:
            url = url._replace(netloc=url.netloc.rpartition("@")[2], query=query)
            while rows("Endpoint").filter(base_url=url.geturl(), key_env=endpoint.key_env):
                url = url._replace(path=f"{url.path}/")
            rows("Endpoint").filter(pk=endpoint.pk).update(base_url=url.geturl())


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    elif isinstance(value, str) and len(value) >= _SHORTEST_KEY:
        yield value


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0009_secretless_fields"),
    ]

    operations = [
        migrations.RunPython(erase_secrets, migrations.RunPython.noop),
    ]
