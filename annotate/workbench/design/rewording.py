"""The question that a page asks before it rewords what was answered."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from annotate.pages import posted, show_errors
from evaluation.models import Study, Wording
from evaluation.models.guards.rewording import SETUP, Rewording, RewordingError


@dataclass(frozen=True)
class RewordingQuestion:
    questions: list[str]
    #: Each way to ask something else, as a link's words and address.
    alternatives: list[tuple[str, str]]

    @classmethod
    def of(cls, error: RewordingError, request: HttpRequest, study: Study) -> "RewordingQuestion":
        links = (_alternative(found, request, study) for found in error.found)
        return cls([str(found) for found in error.found], [*dict.fromkeys(filter(None, links))])


def _alternative(found: Rewording, request: HttpRequest, study: Study) -> tuple[str, str] | None:
    additions: dict[str, tuple[str, str]] = {
        Wording.Kind.RATING: (_("Add a criterion"), "criteria"),
        Wording.Kind.BACKGROUND: (_("Add a background question"), "background"),
        SETUP: (_("Add a setup"), "setups"),
    }
    if found.kind in additions:
        words, section = additions[found.kind]
        return words, reverse("part", args=[study.slug, section])
    if not request.user.is_authenticated:
        return None
    if question := posted(request, "question"):
        url = reverse("copy", args=[study.slug], query={"question": question})
        return _("Ask it in a copy of the study"), url
    return _("Copy the study"), reverse("copy", args=[study.slug])


def saves(request: HttpRequest) -> bool:
    return "save" in request.POST or "reword" in request.POST


@contextmanager
def ask_rewording(form: Any, request: HttpRequest, study: Study) -> Iterator[None]:
    """As `show_errors`, but the form asks about a rewording."""
    with show_errors(form):
        try:
            yield
        except RewordingError as error:
            form.rewording = RewordingQuestion.of(error, request, study)
