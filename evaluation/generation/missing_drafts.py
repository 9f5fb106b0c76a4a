"""The sources that still lack drafts."""

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from evaluation.asking.drafts import draft_messages
from evaluation.errors import InputError
from evaluation.models import Drafting, SourceText, Study


def find_drafter(study: Study) -> Drafting:
    """The study's settings. Raises InputError if it can't draft yet."""
    if not study.sources.exists():
        raise InputError(_("The study has no sources. Load some first."))
    if not (drafting := Drafting.of(study)).has_model:
        raise InputError(_("The study has no model to draft with. Name one under [drafting]."))
    return drafting


def undrafted(drafting: Drafting) -> QuerySet[SourceText]:
    """Each takes one call. Those that failed before come last, so they can't use up a limit."""
    sources = drafting.study.sources.alias(drafted=Count("drafts"), failed=~Q(error=""))
    return sources.filter(drafted__lt=drafting.per_source).order_by("failed", "id")


def drafted_questions(source: SourceText) -> list[str]:
    return [written["question"] for written in source.drafts.values_list("written", flat=True)]


def next_messages(drafting: Drafting, source: SourceText) -> list[dict[str, str]]:
    return draft_messages(drafting, source, earlier=drafted_questions(source))
