"""Which criterion each of a row's values is on."""

import re
from collections import defaultdict
from contextlib import suppress

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.columns import IGNORE, column_flag, snake_case, squeezed
from evaluation.loading.names import NameIndex
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.tags import header_name
from evaluation.models import Criterion, Study
from evaluation.text import listed, printable, quoted

# What people add to a sheet of ratings, and whose values may happen to fit a scale.
_NO_RATING = re.compile("mean|average|avg|total|sum|no|index|row|평균|합계|총점|순번|연번")
_RANK = re.compile(r"(?<![a-z])rank(s|ing|ings|ed)?(?![a-z])|순위|등수|석차")


class Criteria:
    """Finds a row's values: one under `value`, or one under each criterion's own header."""

    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self._roster = NameIndex(study.criteria, "criteria", summary)
        self._before = list(self._roster.known.values())
        self._wide: dict[str, Criterion] = {}
        source.use(source.others, HeaderUse.IGNORED)
        if source.has("value"):
            self._check_no_clash(source)
            _refuse_ranks(source.headers["value"])
            return
        known = {_loosely(criterion.name) for criterion in self._before}
        self._wide = {
            header: self._called(header_name(header))
            for header in source.others
            if source.filled(header)
            if _loosely(header) in known
            or header in source.match.told
            or not _NO_RATING.fullmatch(squeezed(header))
        }
        source.use(self._wide, HeaderUse.CRITERION)
        for header in self._wide:
            _refuse_ranks(header)
        if not self._wide:
            message = _("there are no ratings under %(headers)s")
            raise InputError(message % {"headers": listed(source.others)})

    def cells(self, row: Row) -> list[tuple[Criterion, Row]]:
        """Each criterion, with the row as one whose `value` is on it."""
        if self._wide:
            return [(criterion, row.under(h, "value")) for h, criterion in self._wide.items()]
        if name := row.name("criterion"):
            return [(self._called(name), row)]
        if len(self._before) > 1:
            cause = _("must say which criterion is meant: %(names)s")
            raise row.error("criterion", cause % {"names": listed([c.name for c in self._before])})
        return [(self._before[0], row)]

    def different_cells(self, source: SourceFile) -> dict[Criterion, list[Row]]:
        """Each criterion that the file names, with the first row of each different value."""
        found: dict[Criterion, list[Row]] = defaultdict(list)
        for header, criterion in self._wide.items():
            firsts = {row.cells.get(header): row for row in reversed(source.rows)}
            found[criterion] = [row.under(header, "value") for row in firsts.values()]
        if not self._wide:
            rows = {(row.raw("criterion"), row.raw("value")): row for row in reversed(source.rows)}
            for row in sorted(rows.values(), key=lambda row: row.at):
                # A row's problem is reported when the row is read.
                with suppress(InputError):
                    [(criterion, _cell)] = self.cells(row)
                    found[criterion].append(row)
        return found

    def is_unset(self, criterion: Criterion) -> bool:
        """Whether nobody has chosen its scale, or rated on it."""
        if criterion not in self._before:
            return True
        return criterion.is_default and not criterion.ratings.exclude(value=None).exists()

    def _check_no_clash(self, source: SourceFile) -> None:
        known = {snake_case(criterion.name) for criterion in self._before}
        if clash := [header for header in source.others if snake_case(header) in known]:
            raise InputError(
                _("both %(header)s and %(others)s could hold the ratings. Ignore one of them")
                % {"header": quoted(source.headers["value"]), "others": listed(clash)},
                flag=column_flag(IGNORE, clash[0]),
            )

    def _called(self, name: str) -> Criterion:
        if name not in self._roster.known:
            name = next((k for k in self._roster.known if _loosely(k) == _loosely(name)), name)
        if name not in self._roster.known:
            _refuse_ranks(name)
        return self._roster.get(name)


def read_value(cell: Row, criterion: Criterion) -> int | None:
    """The value to store for the row's `value`, unless that is empty."""
    text = cell.text("value").strip()
    try:
        return type_of(criterion).parse(text) if text else None
    except ValueError as error:
        raise cell.error("value", str(error)) from None


def _refuse_ranks(header: str) -> None:
    if _RANK.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", header).casefold()):
        cause = _(
            "holds ranks, where 1 is best, but on a scale the highest value is best. Turn them "
            "round under another header, load them as preferences, or leave the column out"
        )
        raise InputError.at("", printable(header), cause)


def _loosely(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
