"""Checking that the units which a file has follow one another make conversations."""

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row
from evaluation.loading.source import SourceFile
from evaluation.models import Study
from evaluation.models.conversations import MOST_TURNS, Conversations
from evaluation.text import quoted


def check_turns(study: Study, source: SourceFile) -> None:
    """Report each row whose `follows` leads nowhere. The file's units have been stored."""
    if not source.has("follows"):
        return
    keys, conversations = set(study.units.values_list("key", flat=True)), Conversations.of(study.pk)

    def check(row: Row) -> None:
        if not (before := row.name("follows")):
            return
        if before not in keys:
            raise row.error("follows", _("the study has no unit %s") % quoted(before))
        if before in (earlier := conversations.earlier(before)):
            raise row.error("follows", _("leads round in a circle, and to no first turn"))
        if len(earlier) + 2 > MOST_TURNS:
            raise row.error("follows", _("a conversation can have at most %s turns") % MOST_TURNS)

    source.scan(check)
