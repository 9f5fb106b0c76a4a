"""The optional files of a study's controls: a stylesheet, and a list of keys for the guidelines."""

from collections.abc import Iterable
from functools import cache

from django.conf import settings


def stylesheets(names: Iterable[str]) -> list[str]:
    return [path for name in names if _exists("static", path := f"controls/{name}.css")]


def key_lists(names: Iterable[str]) -> list[str]:
    paths = (f"desk/controls/{name}_keys.html" for name in names)
    return [path for path in paths if _exists("templates", path)]


@cache
def _exists(folder: str, path: str) -> bool:
    return bool((settings.ASSETS / folder / path).is_file())
