"""Which criterion each of a row's values is on."""

import re

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.columns import IGNORE, column_flag, plain, squeezed
from evaluation.loading.names import Roster
from evaluation.loading.source import Source, Use
from evaluation.loading.summary import Summary
from evaluation.loading.tags import header_name
from evaluation.models import Criterion, Study
from evaluation.text import listed, quoted

# What people add to a sheet of ratings, and whose values may happen to fit a scale.
_NO_RATING = re.compile("mean|average|avg|total|sum|no|index|row|평균|합계|총점|순번|연번")


class Criteria:
    """Finds a row's values: one under `value`, or one under each criterion's own header."""

    def __init__(self, study: Study, source: Source, summary: Summary) -> None:
        self._roster = Roster(study.criteria, "criteria", summary)
        self._before = list(self._roster.known.values())
        self._wide: dict[str, Criterion] = {}
        source.use(source.others, Use.IGNORED)
        if source.has("value"):
            self._check_no_clash(source)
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
        source.use(self._wide, Use.CRITERION)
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

    def _check_no_clash(self, source: Source) -> None:
        known = {plain(criterion.name) for criterion in self._before}
        if clash := [header for header in source.others if plain(header) in known]:
            raise InputError(
                _("both %(header)s and %(others)s could hold the ratings. Ignore one of them")
                % {"header": quoted(source.headers["value"]), "others": listed(clash)},
                flag=column_flag(IGNORE, clash[0]),
            )

    def _called(self, name: str) -> Criterion:
        if name not in self._roster.known:
            name = next((k for k in self._roster.known if _loosely(k) == _loosely(name)), name)
        return self._roster.get(name)


def _loosely(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
