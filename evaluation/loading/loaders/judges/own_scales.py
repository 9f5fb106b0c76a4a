"""Which scale a judge's numbers are on: its criterion's, or one of its own."""

import math
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.criteria.base import folded
from evaluation.criteria.yes_no import PLAIN_WORDS
from evaluation.errors import InputError
from evaluation.loading.cells import Row, is_missing, real_number
from evaluation.loading.layouts.criterion_columns import Criteria, read_value
from evaluation.loading.loaders.judges.scale import (
    ALL,
    SAME,
    Scale,
    each_way,
    given_scales,
    is_same,
    is_turned,
    lacks_direction,
    may_be_lower_better,
    own_scale,
    scale_of,
    takes_own_scale,
)
from evaluation.loading.loaders.judges.value_cells import (
    Numbers,
    check_yes_no,
    different_cells,
    is_word,
    numbers_in,
    recognise_yes_no,
)
from evaluation.loading.loaders.judges.value_writer import VersionIndex, numbers_of
from evaluation.loading.loaders.judgments.scales import scale_flag
from evaluation.loading.questions import Offer
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Judge
from evaluation.models.guards.judge_settings import check_judge
from evaluation.models.judgments import Value
from evaluation.text import listed, plain_number, quoted

_USUAL_ENDS = ((0, 1), (-1, 1), (1, 5), (1, 10), (0, 10), (0, 100))


class JudgeScales:
    """Gives each of a file's judges the scale that the lead named, or asks, and reads its cells."""

    def __init__(
        self,
        source: SourceFile,
        criteria: Criteria,
        versions: VersionIndex,
        summary: Summary,
        *,
        new: Collection[Criterion],
    ) -> None:
        self._source, self._summary = source, summary
        cells = different_cells(source, criteria, versions)
        recognise_yes_no(cells, new)
        numbers = {judge: numbers_in(its) for judge, its in cells.items()}
        numbers = {judge: its for judge, its in numbers.items() if its}
        given = given_scales(source, cells)
        #: The criteria whose scale is only the usual one, and the file's highest number on each.
        self._open = {
            criterion: max(max(its.get(criterion, [0])) for its in numbers.values())
            for criterion in {criterion for its in numbers.values() for criterion in its}
            if criterion.type == Criterion.USUAL_TYPE and criteria.is_unset(criterion)
            if not criterion.judge_ratings.filter(version__judge__min=None).exists()
        }
        self._undecided: set[int] = set()
        self._is_alone = len(numbers) == 1
        unset = [j for j in numbers if own_scale(j) is None and not numbers_of(j).exists()]
        source.unset_scales = [judge.name for judge in unset]
        for judge, its in numbers.items():
            # One scale for all is meant for those that have none, if there are any.
            name = ALL if judge.name not in given and (judge in unset or not unset) else judge.name
            if name in given and judge in unset:
                self._set(judge, its, given[name])
            elif judge not in unset:
                if name in given:
                    _check_kept(judge, its, given[name])
                self._direct(judge, its, given.get(name))
            elif not source.in_bundle:
                self._ask_if_doubtful(judge, its)
        for judge, its in numbers.items():
            if judge.pk not in self._undecided:
                self._tell_of_turned(judge, its)
        for judge, texts in cells.items():
            if judge.pk not in self._undecided and not source.in_bundle:
                check_yes_no(judge, texts)
        self._own = {judge.pk: own_scale(judge) for judge in cells}
        self._read: dict[tuple[object, ...], Value | None] = {}

    def _set(self, judge: Judge, numbers: Numbers, scale: Scale | None) -> None:
        if scale is None or all(is_same(scale, criterion) for criterion in numbers):
            return
        if lacks_direction(judge, numbers) and not scale.better:
            self._ask_direction(judge, scale, numbers)
        else:
            self._store(judge, scale)

    def _store(self, judge: Judge, scale: Scale) -> None:
        words = {"judge": quoted(judge.name), "values": scale.words}
        judge.min, judge.max, judge.better = scale
        try:
            check_judge(judge)
            judge.save()
        except ValidationError as error:
            cause = _("the judge %(judge)s can’t have the scale %(values)s: %(cause)s")
            raise InputError(cause % (words | {"cause": error.messages[0]})) from None
        self._summary.notes.append(_("The judge %(judge)s has its own scale: %(values)s.") % words)

    def _direct(self, judge: Judge, numbers: Numbers, given: Scale | None) -> None:
        """Take the direction of a scale that has none, or ask where it first matters."""
        if (own := own_scale(judge)) is None or own.better or self._source.in_bundle:
            return
        rated = set(numbers_of(judge).values_list("criterion", flat=True).distinct())
        first = [criterion for criterion in numbers if criterion.pk not in rated]
        if given and given.better:
            self._store(judge, given)
        elif any(map(may_be_lower_better, first)):
            self._ask_direction(judge, own, first)

    def _ask_direction(self, judge: Judge, scale: Scale, criteria: Collection[Criterion]) -> None:
        cause = _("say whether higher or lower is better on the scale of the judge %(judge)s")
        self._ask(judge, cause % {"judge": quoted(judge.name)}, None, each_way(scale, criteria))

    def _tell_of_turned(self, judge: Judge, numbers: Numbers) -> None:
        if not judge.has_fixed_direction:
            return
        rated = Criterion.objects.filter(pk__in=numbers_of(judge).values("criterion"))
        if turned := sorted(c.name for c in {*numbers, *rated} if is_turned(judge, c)):
            note = _(
                "The values of the judge %(judge)s run against %(names)s, so its figures there "
                "are turned round."
            )
            self._summary.notes.append(
                note % {"judge": quoted(judge.name), "names": listed(turned)}
            )

    def _ask_if_doubtful(self, judge: Judge, numbers: Numbers) -> None:
        outside = [
            (row, criterion)
            for criterion, rows in numbers.items()
            for number, row in rows.items()
            if not scale_of(criterion).holds(number)
        ]
        row, doubtful = None, [c for c in numbers if self._is_doubtful(c, numbers)]
        if outside:
            row, criterion = min(outside, key=lambda found: found[0].at)
            cause = _(
                "%(text)s is not on the scale of %(name)s. If the judge %(judge)s has a scale of "
                "its own, say which"
            )
        elif doubtful:
            criterion = doubtful[0]
            cause = _(
                "the values of the judge %(judge)s run from %(low)s to %(high)s, so they may not "
                "be on the scale of %(name)s. Say which scale they are on"
            )
        else:
            return
        every = [number for rows in numbers.values() for number in rows]
        low, high = plain_number(min(every)), plain_number(max(every))
        fitting = [Scale(*ends) for ends in _USUAL_ENDS if ends[0] <= low and high <= ends[1]]
        fitting = [scale for scale in fitting if not is_same(scale, criterion)]
        likely = [scale for scale in fitting if scale.max == fitting[0].max][:2]
        likely = likely[:1] if high <= 1 else likely
        if lacks_direction(judge, numbers):
            likely = [each for scale in likely for each in each_way(scale, numbers)]
        cause %= {
            "text": quoted(row.raw("value") or "") if row else "",
            "name": quoted(criterion.caption),
            "judge": quoted(judge.name),
            "low": low,
            "high": high,
        }
        self._ask(judge, cause, row, likely, same=None if outside else criterion)

    def _is_doubtful(self, criterion: Criterion, numbers: Numbers) -> bool:
        """Whether numbers that fit a criterion's scale would fit a much shorter one too."""
        top, high = scale_of(criterion).max, max(numbers[criterion])
        if criterion in self._open and self._open[criterion] <= top - 1:
            return True
        if 50 <= top < math.inf:
            return high <= 10
        if any(number % 1 for number in numbers[criterion]):
            return high <= 1 < top
        return 2 < top < math.inf and max(map(max, numbers.values())) <= 1

    def _ask(
        self,
        judge: Judge,
        cause: str,
        row: Row | None,
        likely: list[Scale],
        same: Criterion | None = None,
    ) -> None:
        answers = {str(s): _("Its own scale: %s") % s.words for s in likely}
        if same and same.type == "spans":
            answers[SAME] = _("They are penalties")
        elif same:
            answers[SAME] = _("The criterion’s scale: %s") % scale_of(same).words
        prefix = "" if self._is_alone else f"{judge.name}="
        flag = ", or ".join(scale_flag(prefix + each) for each in answers or ["LOW-HIGH"])
        error = row.error("value", cause, flag=flag) if row else InputError(cause, flag=flag)
        offers = [Offer(words, "scale", f"{judge.name}={each}") for each, words in answers.items()]
        self._source.ask(error, offers)
        self._undecided.add(judge.pk)

    def read(self, cell: Row, criterion: Criterion, judge: int) -> Value | None:
        """The value to store for the row's `value`, unless that is empty."""
        if (key := (judge, criterion.pk, cell.raw("value"))) not in self._read:
            self._read[key] = self._value(cell, criterion, judge)
        return self._read[key]

    def _value(self, cell: Row, criterion: Criterion, judge: int) -> Value | None:
        text = cell.text("value").strip()
        if criterion.type == "labels":
            return read_value(cell, criterion)
        own = self._own[judge] if takes_own_scale(criterion) else None
        scale, number = own or scale_of(criterion), real_number(text)
        if is_word(text, criterion):
            return read_value(cell, criterion)
        if not text or is_missing(text):
            return None
        if number is None and (judge in self._undecided or scale[:2] == (0, 1)):
            number = PLAIN_WORDS.get(folded(text))
        if number is None:
            raise cell.error("value", _("%(text)s is not a number") % {"text": quoted(text)})
        if scale.holds(number) or judge in self._undecided:
            return number
        if own:
            cause = _("%(text)s is not on this judge’s own scale, %(values)s")
        elif scale.max == math.inf:
            cause = _("%(text)s is below 0, so it is no penalty on %(name)s")
        else:
            cause = _("%(text)s is not on the scale of %(name)s, %(values)s")
        words = {"text": quoted(text), "name": quoted(criterion.caption), "values": scale.words}
        raise cell.error("value", cause % words)


def _check_kept(judge: Judge, criteria: Collection[Criterion], scale: Scale | None) -> None:
    """Refuse a scale that would change what a judge's settings or its stored values say."""
    if own := own_scale(judge):
        is_kept = scale is not None and scale[:2] == own[:2]
        is_kept &= len({own.better, scale and scale.better} - {""}) < 2
    else:
        is_kept = scale is None or all(is_same(scale, criterion) for criterion in criteria)
    if not is_kept:
        cause = _(
            "the judge %(judge)s is on another scale already. If that is wrong, correct it in the "
            "judge’s settings. Or load these values under another name"
        )
        raise InputError(cause % {"judge": quoted(judge.name)})
