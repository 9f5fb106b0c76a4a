"""The keywords and texts that a model drafts from."""

import hashlib
import json

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.headers import UNIT_CONTENT, Columns
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import update_row
from evaluation.models import Activity, Draft, SourceText, Study
from evaluation.tables.table import Table
from evaluation.text import quoted

COLUMNS: Columns = {
    "id": "sourceid|key|(자료)?(번호|아이디)",
    "keyword": "keywords|topic|term|키워드|핵심어|주제어?",
    "text": "source(text)?|passage|article|content|body|document|본문|원문|지문|기사|내용|자료",
    "category": UNIT_CONTENT["category"],
    "origin": "url|link|citation|sourceurl|출처|링크",
}


def load_sources(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    stored = {text.key: text for text in study.sources.all()}
    keys, tally = IdReader(source, "id", stored), summary.tally("sources")
    new: list[SourceText] = []

    def read(row: Row) -> None:
        with ErrorCollector() as check:
            key = check(keys.read, row) if source.has("id") else ""
            fields = {
                "keyword": check(row.name, "keyword", required=True),
                "text": check(_text, row),
            }
            readers = {"category": row.name, "origin": row.text}
            fields |= {n: check(reader, n) for n, reader in readers.items() if source.has(n)}
        key = key or _hash(fields["keyword"], fields["text"])
        if earlier := source.earlier_place(key, row):
            cause = _("is the same source as %(place)s") % {"place": earlier}
            raise row.error("id" if source.has("id") else None, cause)
        if key in stored:
            _check_change(row, stored[key], fields)
            update_row(stored[key], fields, row=row, tally=tally)
        else:
            new.append(SourceText(study=study, key=key, **fields))

    source.each(read)
    tally.added = len(SourceText.objects.bulk_create(new, batch_size=500))


def _text(row: Row) -> str:
    if not (text := row.text("text").replace("\r\n", "\n").strip()):
        raise row.error("text", _("is empty"))
    return text


def _hash(keyword: str, text: str) -> str:
    return hashlib.sha256(json.dumps([keyword, text]).encode()).hexdigest()[:12]


def _check_change(row: Row, stored: SourceText, fields: dict[str, str]) -> None:
    for name in ("keyword", "text"):
        if fields[name] != getattr(stored, name) and stored.is_in_use:
            cause = _("can’t change, because it has drafts. Give the new version an id of its own")
            raise row.error(name, cause)


def sources_template(study: Study) -> Table:
    row = [_("What the questions should be about"), _("A passage to draft them from")]
    return Table(list(COLUMNS), [["example-1", *row, "", _("Where the passage is from")]])


def remove_source(study: Study, key: str, *, by: str) -> str:
    with study.locked():
        what = _("source %s") % quoted(key)
        if (text := study.sources.filter(key=key).first()) is None:
            raise InputError(_("The study has no %s.") % what)
        if text.is_in_use:
            raise InputError(_("The %s has drafts. Remove those first.") % what)
        text.delete()
        Activity.log(study, Activity.Action.REMOVE, key, by=by, kind="source")
    return _("Removed the %s.") % what


def copy_sources(study: Study, copy: Study) -> None:
    """Copy them with the origins of the drafts, once the copy has its units."""
    texts = {text.pk: text for text in study.sources.all()}
    for text in texts.values():
        text.pk, text.study, text.run, text.error = None, copy, "", ""
    SourceText.objects.bulk_create(texts.values(), batch_size=500)
    units = dict(copy.units.values_list("key", "id"))
    drafts = list(Draft.objects.filter(unit__study=study).select_related("unit").order_by("id"))
    for draft in drafts:
        draft.pk, draft.unit_id, draft.source = None, units[draft.unit.key], texts[draft.source_id]
    Draft.objects.bulk_create(drafts, batch_size=500)
