"""Which criterion each of a row's values is on."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.loading.cells import Row, is_missing
from evaluation.loading.columns import IGNORE, column_flag, header_means, snake_case, squeezed
from evaluation.loading.headers import ANSWERS, STATISTIC
from evaluation.loading.names import NameIndex
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.tags import header_name
from evaluation.loading.unit_finder import text_headers
from evaluation.models import Criterion, Study
from evaluation.models.judgments import Value
from evaluation.text import listed, printable, quoted

# What people add to a sheet of ratings, and whose values may happen to fit a scale.
_NO_RATING = re.compile(rf"{STATISTIC}|no|id|index|row|unnamed\d+|text|순번|연번")
#: A cell that was meant as a rating, whether or not it is on the scale.
_LIKE_A_RATING = re.compile(
    r"\W?\d[\d.,/~ -]{0,6}(\D{0,20}[^\d.])?|[★☆⭐]+"
    r"|y(es)?|no?|true|false|pass|fail|[ox]|예|아니[요오]"
    r"|(very )?(good|bad|poor)|fair|excellent|(strongly )?(dis)?agree|(매우 )?(좋음|나쁨)|보통",
    re.IGNORECASE,
)
_PROSE_LENGTH = 30
_TEXTS = ("text", "question", "context", "statement", "reference")
_RANK = re.compile(r"(?<![a-z])rank(s|ing|ings|ed)?(?![a-z])|순위|등수|석차")


class Criteria:
    """Finds a row's values: one under `value`, or one under each criterion's own header."""

    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self._roster = NameIndex(study.criteria, "criteria", summary)
        self._before = list(self._roster.known.values())
        self._wide: dict[str, Criterion] = {}
        if source.is_spread:
            return
        source.use((h for h in source.others if h not in source.uses), HeaderUse.IGNORED)
        if source.has("value"):
            self._check_no_clash(source)
            _refuse_ranks(source.headers["value"])
            return
        known = {loosely(criterion.name) for criterion in self._before}
        self._wide = {h: self._called(header_name(h)) for h in rating_headers(source, known)}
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
            name = next((k for k in self._roster.known if loosely(k) == loosely(name)), name)
        if name not in self._roster.known:
            _refuse_ranks(name)
        return self._roster.get(name)


def rating_headers(source: SourceFile, criteria: Collection[str]) -> list[str]:
    """The other headers that hold ratings, not prose or sums. `criteria` are named `loosely`."""
    found, texts = [], text_headers(source.match).values()
    for header in source.others:
        cells = [cell for cell in set(source.filled(header)) if not is_missing(cell)]
        if not cells or header in texts:
            continue
        like = sum(bool(_LIKE_A_RATING.fullmatch(cell)) for cell in cells)
        is_prose = not like or (2 * like <= len(cells) and max(map(len, cells)) > _PROSE_LENGTH)
        if like < len(cells) and any(header_means(header, n, ANSWERS) for n in _TEXTS):
            is_prose = True
        is_meant = loosely(header) in criteria or header in source.match.told
        if is_meant or not (is_prose or _NO_RATING.fullmatch(squeezed(header))):
            found.append(header)
    return found


def read_value(cell: Row, criterion: Criterion) -> Value | None:
    """The value to store for the row's `value`, unless that is empty."""
    text = cell.text("value").strip()
    try:
        return type_of(criterion).parse(text) if text else None
    except ValueError as error:
        if is_missing(text):
            return None
        raise cell.error("value", str(error)) from None


def _refuse_ranks(header: str) -> None:
    if _RANK.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", header).casefold()):
        cause = _(
            "holds ranks, where 1 is best, but on a scale the highest value is best. Turn them "
            "round under another header, load them as preferences, or leave the column out"
        )
        raise InputError.at("", printable(header), cause)


def loosely(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
