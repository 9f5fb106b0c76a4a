"""Helpers for the views of leads' and admins' pages: decorators, parameters and messages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from annotate.accounts.repeated_forms import ignore_repeats
from evaluation.errors import InputError, SettingError
from evaluation.text import repair_text

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def page(view: View) -> View:
    return require_safe(never_cache(view))


def form_page(view: View) -> View:
    return require_http_methods(["GET", "HEAD", "POST"])(
        never_cache(cast(View, ignore_repeats(view)))
    )


def submitted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def posted(request: HttpRequest, name: str) -> str:
    return repair_text(request.POST.get(name, "")).replace("\r\n", "\n").strip()


def asked(request: HttpRequest, name: str) -> str:
    return repair_text(request.GET.get(name, "")).strip()


def as_id(text: str) -> int:
    """Parse an id. Any other text becomes one that no row has."""
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def posted_id(request: HttpRequest, name: str) -> int:
    return as_id(posted(request, name))


def paginate(request: HttpRequest, rows: Any, size: int) -> tuple[Page, dict[str, Any]]:
    """The page asked for, and what pages.html needs."""
    found = Paginator(rows, size).get_page(request.GET.get("page"))
    numbers = list(found.paginator.get_elided_page_range(found.number))
    return found, {"pages": numbers, "page_number": found.number, "total": found.paginator.count}


@contextmanager
def show_errors(where: HttpRequest | forms.BaseForm) -> Iterator[None]:
    """Show an InputError on the form, or on the next page, and go on after the block."""
    try:
        yield
    except InputError as error:
        field, text = None, str(error)
        if isinstance(error, SettingError) and not error.is_in_a_file:
            name, text = error.key.rpartition(".")[2], error.without_key()
            if name in getattr(where, "fields", ()) and not error.sentence:
                field, text = name, error.cause
        if isinstance(where, forms.BaseForm):
            where.add_error(field, text)
        else:
            messages.error(where, text)


def show_once(request: HttpRequest, caption: str, secret: str) -> None:
    """Show a secret in a message, so that reloading the page doesn't make another."""
    messages.info(request, caption, extra_tags=secret)


def show_link(request: HttpRequest, name: str, link: str) -> None:
    show_once(request, _("Send this link to %s. It is shown only now.") % name, link)
