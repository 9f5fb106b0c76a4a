"""Asking the study's drafting model to write units from its sources."""

from itertools import count
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from evaluation.asking.drafts import draft_messages, read_drafts
from evaluation.errors import InputError
from evaluation.generation.purposes.base import ChatRequest, Purpose
from evaluation.generation.replies import CallError, Remedy, Reply
from evaluation.models import Activity, Drafting, Endpoint, SourceText, Unit
from evaluation.models.drafting import SOURCE_TAG
from evaluation.models.finish_reasons import is_truncated
from evaluation.text import NAME_LENGTH, gettext_noop

_NUMBER_LENGTH = 6


def undrafted(drafting: Drafting) -> QuerySet[SourceText]:
    """Find the sources that lack drafts. Failed ones come last, so they can't use up a limit."""
    sources = drafting.study.sources.alias(drafted=Count("drafts"), failed=~Q(error=""))
    return sources.filter(drafted__lt=drafting.per_source).order_by("failed", "id")


def next_messages(drafting: Drafting, source: SourceText) -> list[dict[str, str]]:
    return draft_messages(drafting, source, earlier=_drafted_questions(source))


def _drafted_questions(source: SourceText) -> list[str]:
    return [written["question"] for written in source.drafts.values_list("written", flat=True)]


class DraftPurpose(Purpose[int]):
    """One call for each source, so tallies count sources. A target is a source's primary key."""

    action = Activity.Action.DRAFT
    title = gettext_noop("Drafting")
    progress = gettext_noop("%(done)s of %(total)s sources have their drafts.")
    nothing_missing = gettext_noop("There is nothing to draft.")
    new_drafts = 0

    def find_missing(self) -> list[int]:
        self.drafting = Drafting.of(self.study)
        if not self.study.sources.exists():
            raise InputError(_("The study has no sources. Load some first."))
        if not self.drafting.has_model:
            raise InputError(_("The study has no model to draft with. Name one under [drafting]."))
        return list(undrafted(self.drafting).values_list("pk", flat=True))

    def model(self, target: int) -> tuple[str, Endpoint | None]:
        return self.drafting.model, self.drafting.endpoint

    def prompt(self, target: int) -> ChatRequest | None:
        if (source := undrafted(self.drafting).filter(pk=target).first()) is None:
            return None
        messages = next_messages(self.drafting, source)
        return ChatRequest(source, messages, {"model": self.drafting.model})

    def claim_row(self, target: int) -> SourceText:
        return self.study.sources.get(pk=target)

    def store(self, target: int, sent: ChatRequest, reply: Reply) -> bool:
        """Store what the source still lacks. The call has failed if it then lacks any."""
        source = sent.about
        assert isinstance(source, SourceText)
        # The claim may have lapsed, and the source been changed or drafted from since.
        unchanged = self.study.sources.filter(pk=target, keyword=source.keyword, text=source.text)
        earlier = _drafted_questions(source)
        if (lacking := self.drafting.per_source - len(earlier)) <= 0 or not unchanged.exists():
            return False
        try:
            written = {fields["question"]: fields for fields in read_drafts(reply.text)}
        except ValueError as error:
            is_cut = is_truncated(reply.finish_reason)
            cause = _("the token limit cut the list of questions off") if is_cut else str(error)
            raise CallError(cause, Remedy.GIVE_UP) from None
        new = [fields for text, fields in written.items() if text not in earlier][:lacking]
        for fields in new:
            self._add_draft(source, sent, reply, fields)
        self.study.invalidate_plan()
        self.new_drafts += len(new)
        if len(new) < lacking:
            cause = _("the reply has fewer new questions than were asked for")
            raise CallError(cause, Remedy.GIVE_UP)
        return True

    def _add_draft(
        self, source: SourceText, sent: ChatRequest, reply: Reply, fields: dict[str, Any]
    ) -> None:
        units = self.study.units
        keys = (f"{source.key[: NAME_LENGTH - _NUMBER_LENGTH]}-{n}" for n in count(1))
        unit = units.create(
            key=next(key for key in keys if not units.filter(key=key).exists()),
            role=Unit.Role.DRAFT,
            category=source.category,
            tags={SOURCE_TAG: source.key},
            **fields,
        )
        source.drafts.create(
            unit=unit,
            written=fields,
            model=self.drafting.model,
            returned_model=reply.returned_model,
            messages=sent.messages,
            reply=reply.text,
        )
