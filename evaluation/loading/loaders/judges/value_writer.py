"""Storing a file's values of judges: new ones in bulk, and the others as corrections."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import ROWS_AT_ONCE, insert_fields
from evaluation.loading.cells import Row, cached_by_cell
from evaluation.loading.names import NameIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary, Tally
from evaluation.models import Judge, JudgePreference, JudgeRating, JudgeVersion, Study
from evaluation.models.judges import VERSION_MARK
from evaluation.text import clean_text, listed, quoted, repair_text

_EARLIER = re.compile(rf"(.+){VERSION_MARK}(\d+)")


def numbers_of(judge: Judge) -> QuerySet[JudgeRating]:
    """Its ratings whose meaning depends on whether it has a scale of its own."""
    ratings = JudgeRating.objects.filter(version__judge=judge).exclude(value=None)
    ratings = ratings.exclude(criterion__type="yes_no", value__in=(0, 1))
    return ratings.exclude(criterion__type__in=("labels", "rubric"))


class VersionIndex:
    """Finds the version that a row names: a judge's current one, or as NAME@N another."""

    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self._study, self._summary = study, summary
        self._judges = NameIndex(study.judges, "judges", summary)
        self._names = IdReader(source, "judge", self._judges.known)
        self._found: set[Judge] = set()
        self.find: Callable[[Row], JudgeVersion] = cached_by_cell("judge", self._find)

    def _find(self, row: Row) -> JudgeVersion:
        name = self._names.read(row)
        if name in self._judges.known or not (found := _EARLIER.fullmatch(name)):
            self._found.add(judge := self._judges.get(name))
            return judge.version
        if found[1] in self._judges.known:
            for version in self._judges.known[found[1]].versions.all():
                if str(version.number) == found[2]:
                    return version
        cause = _(
            "%(name)s would be an earlier version of a judge, and the study has no such version. "
            "Load the judges’ versions first, or name the judge without @"
        )
        raise row.error("judge", cause % {"name": quoted(name)})

    def warn(self, *, added: int) -> None:
        """Say if the values may be people's, or may be taken for a run's."""
        if added and (asked := sorted(judge.name for judge in self._found if judge.endpoint_id)):
            warning = _(
                "Warning: %s can also be run, and the file’s values count with those of its runs. "
                "If they were made in another way, load them under another name."
            )
            self._summary.warnings.append(warning % listed(asked))
        new = set(self._summary.created.get("judges", ()))
        if people := sorted(new.intersection(self._study.assessors.values_list("name", flat=True))):
            warning = _(
                "Warning: the study also has assessors called %s. A judge is a model or a metric, "
                "and its name is published as it is."
            )
            self._summary.warnings.append(warning % listed(people))


class ValueWriter:
    """A key holds the values of `key_fields`, and `verdict` names the fields that were decided."""

    def __init__(
        self,
        model: type[JudgeRating] | type[JudgePreference],
        study: Study,
        tally: Tally,
        *,
        key_fields: Sequence[str],
        verdict: Sequence[str],
    ) -> None:
        self._model, self._tally, self._key_fields = model, tally, key_fields
        self._fields = (*verdict, "reason")
        rows = model.objects.filter(version__judge__study=study)
        size = len(key_fields)
        self._stored = {
            row[:size]: row[size:]
            for row in rows.values_list(*key_fields, "id", "call", *self._fields)
        }
        self._new: list[dict[str, Any]] = []

    def add(self, key: tuple[Any, ...], fields: dict[str, Any], *, row: Row, column: str) -> None:
        """`fields` lack a reason if the file has no column for one."""
        if stored := self._stored.get(key):
            self._correct(stored, fields, row=row, column=column)
        else:
            self._new.append(fields | dict(zip(self._key_fields, key, strict=True)))
            if len(self._new) == ROWS_AT_ONCE:
                self.finish()

    def _correct(
        self, stored: tuple[Any, ...], fields: dict[str, Any], *, row: Row, column: str
    ) -> None:
        pk, call, *values = stored
        old = dict(zip(self._fields, values, strict=True))
        changes = {name: (old[name], new) for name, new in fields.items() if old[name] != new}
        # A model's reply is stored as it came, and a cell is tidied.
        if "reason" in changes and clean_text(repair_text(old["reason"])) == fields["reason"]:
            del changes["reason"]
        if not changes:
            self._tally.unchanged += 1
            return
        if call is not None:
            cause = _(
                "differs from what this judge gave in a run, which no file can change. "
                "Load it under another judge’s name"
            )
            raise row.error("reason" if list(changes) == ["reason"] else column, cause)
        if "data" in changes:
            changes["value"] = changes.pop("data")
        self._tally.count_change(row.place, changes)
        # The old reason was for the old value, so it goes even if the file has none.
        self._model.objects.filter(pk=pk).update(**{"reason": ""} | fields)

    def finish(self) -> int:
        """Write the new values that are still waiting, and return how many were added in all."""
        insert_fields(self._model, self._new)
        self._tally.added += len(self._new)
        self._new.clear()
        return self._tally.added
