"""Which criterion each of a row's values is on."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.base import folded
from evaluation.criteria.yes_no import PLAIN_WORDS, YesNo
from evaluation.errors import InputError
from evaluation.loading.cells import Row, is_missing, lacks_rating, real_number, says_cannot_judge
from evaluation.loading.columns import (
    IGNORE,
    OTHER,
    column_flag,
    column_flags,
    header_means,
    snake_case,
    squeezed,
)
from evaluation.loading.headers import ANSWERS, RUBRIC_ITEM, RUBRICS, STATISTIC
from evaluation.loading.names import NameIndex, by_name_and_title, criterion_name
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.tags import header_name
from evaluation.loading.unit_finder import text_headers
from evaluation.models import Criterion, RubricItem, Study
from evaluation.models.judgments import Value
from evaluation.text import listed, printable, quoted

# What people add to a sheet of ratings, and whose values may happen to fit a scale.
_NO_RATING = re.compile(rf"{STATISTIC}|no|id|index|row|unnamed\d+|text|순번|연번")
#: A cell that was meant as a rating, whether or not it is on the scale.
_LIKE_A_RATING = re.compile(
    r"\W?\d[\d.,/~ -]{0,6}(\D{0,20}[^\d.])?|[★☆⭐]+|[x×✗]"
    r"|(very )?(good|bad|poor)|fair|excellent|(strongly )?(dis)?agree|(매우 )?(좋음|나쁨)|보통",
    re.IGNORECASE,
)
_PROSE_LENGTH = 30
_TEXTS = ("text", "question", "context", "statement", "reference")
_RANK = re.compile(r"(?<![a-z])rank(s|ing|ings|ed)?(?![a-z])|순위|등수|석차")


class Criteria:
    """Finds a row's values: one under `value`, or one under each criterion's own header."""

    def __init__(
        self, study: Study, source: SourceFile, summary: Summary, *, with_spans: bool = False
    ) -> None:
        self._study, self._source, self._with_spans = study, source, with_spans
        self._roster = NameIndex(study.criteria, "criteria", summary)
        self._before = list(self._roster.known.values())
        #: Each criterion that has a column of its own.
        self.by_header: dict[str, Criterion] = {}
        #: By a row's criterion cell, and whether it names a rubric's item.
        self._found: dict[tuple[str | None, bool], Criterion] = {}
        if source.is_spread:
            return
        source.use((h for h in source.others if h not in source.uses), HeaderUse.IGNORED)
        if source.has("value"):
            self._check_no_clash(source)
            return
        headers = rating_headers(source, self._before)
        if not headers:
            message = _(
                "there are no ratings under %(headers)s. If a column holds labels, first add it in "
                "the study’s settings as a criterion of the type “Labels”"
            )
            raise InputError(message % {"headers": listed(source.others)})
        self._refuse_label_columns(headers)
        self.by_header = {h: self._under(h, is_alone=len(headers) == 1) for h in headers}
        source.use(self.by_header, HeaderUse.CRITERION)
        has_rubric = any(type_of(criterion).has_parts for criterion in self.by_header.values())
        if (
            source.has(RUBRIC_ITEM)
            and source.filled(source.headers[RUBRIC_ITEM])
            and not has_rubric
        ):
            message = _(
                "the file names a rubric’s items, but the study has no rubric called %(headers)s. "
                "Say which column holds the values"
            )
            likely = [header for header in headers if _holds_ticks(source, header)]
            flag = column_flag("value", likely[0] if len(likely) == 1 else "HEADER")
            raise InputError(message % {"headers": listed(headers)}, flag=flag)

    def _refuse_label_columns(self, headers: list[str]) -> None:
        """Refuse to make a criterion of each column that ticks one of a criterion's labels."""
        known, source = by_name_and_title(self._before), self._source
        free = [h for h in headers if folded(h) not in known and h not in source.match.told]
        for criterion in (c for c in self._before if c.type == "labels"):
            labels = set(map(folded, criterion.choices))
            if own := [h for h in free if folded(h) in labels and _holds_ticks(source, h)]:
                cause = _(
                    "%(headers)s are labels of %(name)s. Give an answer’s labels in one column of "
                    "that name, with | between them, or say that these are criteria"
                )
                words = {"headers": listed(own), "name": quoted(criterion.caption)}
                raise InputError(cause % words, flag=column_flags(OTHER, own))

    def cells(self, row: Row) -> list[tuple[Criterion, Row]]:
        """Each criterion, with the row as one whose `value` is on it."""
        if self.by_header:
            return [(criterion, row.under(h, "value")) for h, criterion in self.by_header.items()]
        if (said := (row.raw("criterion"), _names_item(row))) not in self._found:
            self._found[said] = self._of_row(row)
        return [(self._found[said], row)]

    def _of_row(self, row: Row) -> Criterion:
        name, of_rubric = row.name("criterion"), _names_item(row)
        if name and not of_rubric:
            self._refuse_item_text(row, name)
        named = [self._called(name)] if name else self._before
        meant = [criterion for criterion in named if type_of(criterion).has_parts == of_rubric]
        if of_rubric and not meant:
            cause = _("names a rubric’s item, but %(names)s has none. Load the rubrics first")
            raise row.error(RUBRIC_ITEM, cause % {"names": listed([c.name for c in named])})
        meant = [c for c in meant if self._with_spans or c.type != "spans"] or named
        if meant[1:]:
            cause = _("must say which criterion is meant: %(names)s")
            raise row.error("criterion", cause % {"names": listed([c.name for c in meant])})
        if not self._source.is_spread:
            _refuse_ranks(row.headers["value"], meant[0])
        # What a study has rated on is in its exports, which must load again.
        if name and not self._source.in_bundle and meant[0].pk not in self._rated:
            _refuse_ranks(name, meant[0])
        return meant[0]

    @cached_property
    def _rated(self) -> set[int]:
        return {criterion.pk for criterion in self._before if criterion.ratings.exists()}

    def _refuse_item_text(self, row: Row, name: str) -> None:
        """Refuse to make a criterion of a rubric's item, which HealthBench calls one."""
        items = RubricItem.objects.filter(criterion__study=self._study, text=name)
        if name not in self._roster.known and items.exists():
            cause = _("is the text of a rubric’s item. Read the column as rubric_item")
            flag = column_flag(RUBRIC_ITEM, row.headers["criterion"])
            raise row.error("criterion", cause, flag=flag)

    def _under(self, header: str, *, is_alone: bool) -> Criterion:
        """The criterion of a column. Like `score`, a lone `rank` can be the study's only one."""
        is_bare_rank = is_alone and _RANK.fullmatch(squeezed(header))
        if is_bare_rank and [c.better for c in self._before] == [Criterion.Better.LOWER]:
            criterion = self._before[0]
            self._source.sheet.notes.append(
                _("Read %(header)s as the ratings of %(name)s, on which lower is better")
                % {"header": quoted(header), "name": quoted(criterion.caption)}
            )
            return criterion
        _refuse_ranks(header, criterion := self._called(header_name(header)))
        return criterion

    def different_cells(self, source: SourceFile) -> dict[Criterion, list[Row]]:
        """Each criterion that the file names, with the first row of each different value."""
        found: dict[Criterion, list[Row]] = defaultdict(list)
        for header, criterion in self.by_header.items():
            firsts = {row.cells.get(header): row for row in reversed(source.rows)}
            found[criterion] = [row.under(header, "value") for row in firsts.values()]
        if not self.by_header:
            rows = {
                (row.raw("criterion"), row.raw("value"), _names_item(row)): row
                for row in reversed(source.rows)
            }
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
        known = {snake_case(name) for c in self._before for name in (c.name, c.caption)}
        if clash := [header for header in source.others if snake_case(header) in known]:
            raise InputError(
                _("both %(header)s and %(others)s could hold the ratings. Ignore one of them")
                % {"header": quoted(source.headers["value"]), "others": listed(clash)},
                flag=column_flag(IGNORE, clash[0]),
            )

    def _called(self, name: str) -> Criterion:
        return self._roster.get(criterion_name(name, self._roster.known.values()))


def _holds_ticks(source: SourceFile, header: str) -> bool:
    read = YesNo(Criterion()).read
    return all(read(cell) is not None or lacks_rating(cell) for cell in set(source.filled(header)))


def _names_item(row: Row) -> bool:
    if RUBRIC_ITEM not in row.headers:
        return False
    return bool((row.raw(RUBRIC_ITEM) or "").strip())


def rating_headers(source: SourceFile, criteria: Collection[Criterion]) -> list[str]:
    """The other headers that hold ratings, not prose or sums."""
    names = by_name_and_title(criteria)
    # A column that is an assessor's or a system's may hold any criterion's words.
    may_be_spread = not (source.has(source.rater) and source.has("system"))
    types = [type_of(c) for c in criteria if may_be_spread and c.type != c.USUAL_TYPE]

    def is_like(cell: str) -> bool:
        is_word = folded(cell) in PLAIN_WORDS or any(t.read(cell) is not None for t in types)
        is_score = source.rater == "judge" and real_number(cell) is not None
        return (
            is_word or is_score or says_cannot_judge(cell) or bool(_LIKE_A_RATING.fullmatch(cell))
        )

    found, texts = [], text_headers(source.match).values()
    for header in source.others:
        # A label such as None is a value, and not a gap.
        readers = [type_of(names[folded(header)])] if folded(header) in names else types
        cells = [
            cell
            for cell in set(source.filled(header))
            if not is_missing(cell) or any(t.read(cell) is not None for t in readers)
        ]
        if not cells or header in texts:
            continue
        like = sum(map(is_like, cells))
        is_prose = not like or (2 * like <= len(cells) and max(map(len, cells)) > _PROSE_LENGTH)
        if like < len(cells) and any(header_means(header, n, ANSWERS) for n in _TEXTS):
            is_prose = True
        is_meant = folded(header) in names or header in source.match.told
        is_points = source.has(RUBRIC_ITEM) and header_means(header, "points", RUBRICS)
        if is_meant or not (is_prose or is_points or _NO_RATING.fullmatch(squeezed(header))):
            found.append(header)
    return found


def read_value(cell: Row, criterion: Criterion) -> Value | None:
    """The value to store for the row's `value`, unless that is empty."""
    text = cell.text("value").strip()
    try:
        return type_of(criterion).parse(text) if text else None
    except ValueError as error:
        if lacks_rating(text):
            return None
        named = [key for key, words in criterion.labels.items() if folded(words) == folded(text)]
        if len(named) == 1:
            return type_of(criterion).parse(named[0])
        raise cell.error("value", str(error)) from None


def _refuse_ranks(header: str, criterion: Criterion) -> None:
    """Refuse ranks, unless their own criterion says `better`, or another says that it is lower."""
    if not _RANK.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", header).casefold()):
        return
    is_its_own = folded(header) in by_name_and_title([criterion])
    if criterion.better == Criterion.Better.LOWER or (is_its_own and criterion.better):
        return
    cause = _(
        "holds ranks, where 1 is best, but %(name)s doesn’t say that lower is better. In the "
        "study’s settings, give a criterion of that name its scale, and say which end is better"
    )
    raise InputError.at("", printable(header), cause % {"name": quoted(criterion.caption)})
