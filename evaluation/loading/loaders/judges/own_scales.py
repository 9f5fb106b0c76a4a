"""Which scale a judge's numbers are on: its criterion's, or one of its own."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.base import folded
from evaluation.criteria.fault_names import names_a_fault
from evaluation.criteria.yes_no import PLAIN_WORDS, YesNo
from evaluation.errors import InputError
from evaluation.loading.cells import Row, is_missing, real_number
from evaluation.loading.layouts.criterion_columns import Criteria, read_value
from evaluation.loading.loaders.judges.value_writer import VersionIndex, numbers_of
from evaluation.loading.loaders.judgments.scales import scale_flag
from evaluation.loading.questions import Offer
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Judge
from evaluation.models.guards.judge_settings import check_judge
from evaluation.models.judgments import Value
from evaluation.text import listed, plain_number, quoted

_END = r"[-+]?[0-9]{1,9}(?:\.[0-9]{1,6})?"
_SCALE = re.compile(rf"({_END})\s*(?:[-–~]|\.\.|to)\s*({_END})(?:[\s,:/]+(lower|higher|same))?")
#: Says that a judge's numbers are on its criteria's own scales.
_SAME = "same"
#: The key of a scale that is given without a judge's name.
_ALL = ""
_USUAL_ENDS = ((0, 1), (-1, 1), (1, 5), (1, 10), (0, 10), (0, 100))
_ERROR_RATE = re.compile(r"(?<![a-z])(h?ter|wer|cer|metricx|perplexity|ppl|loss|distance)(?![a-z])")

#: A judge's different numbers on each criterion, each with its first row.
Numbers = dict[Criterion, dict[float, Row]]


class Scale(NamedTuple):
    min: float
    max: float
    better: str = ""

    def __str__(self) -> str:
        """As the option takes it."""
        return f"{self.min}-{self.max}" + (f":{self.better}" if self.better else "")

    def holds(self, number: float) -> bool:
        return self.min <= number <= self.max

    @property
    def words(self) -> str:
        if self.better == Criterion.Better.LOWER:
            return _("%(min)s to %(max)s, lower is better") % self._asdict()
        if self.better == Judge.Better.SAME:
            return _("%(min)s to %(max)s, in each criterion’s own direction") % self._asdict()
        if self.better:
            return _("%(min)s to %(max)s, higher is better") % self._asdict()
        return _("%(low)s to %(high)s") % {"low": self.min, "high": self.max}


def _scale_of(criterion: Criterion) -> Scale:
    """A penalty has no upper end."""
    values = type_of(criterion).values
    return Scale(values[0], values[-1]) if values else Scale(0, math.inf)


def _own_scale(judge: Judge) -> Scale | None:
    if judge.min is None or judge.max is None:
        return None
    return Scale(judge.min, judge.max, judge.better)


def _takes_own_scale(criterion: Criterion) -> bool:
    return criterion.type not in ("labels", "rubric")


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
        cells = _different_cells(source, criteria, versions)
        _recognise_yes_no(cells, new)
        numbers = {judge: _numbers(its) for judge, its in cells.items()}
        numbers = {judge: its for judge, its in numbers.items() if its}
        given = _given_scales(source, cells)
        #: The criteria whose scale is only the usual one, and the file's highest number on each.
        self._open = {
            criterion: max(max(its.get(criterion, [0])) for its in numbers.values())
            for criterion in {criterion for its in numbers.values() for criterion in its}
            if criterion.type == Criterion.USUAL_TYPE and criteria.is_unset(criterion)
            if not criterion.judge_ratings.filter(version__judge__min=None).exists()
        }
        self._undecided: set[int] = set()
        self._is_alone = len(numbers) == 1
        unset = [j for j in numbers if _own_scale(j) is None and not numbers_of(j).exists()]
        source.unset_scales = [judge.name for judge in unset]
        for judge, its in numbers.items():
            # One scale for all is meant for those that have none, if there are any.
            name = _ALL if judge.name not in given and (judge in unset or not unset) else judge.name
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
                _check_yes_no(judge, texts)
        self._own = {judge.pk: _own_scale(judge) for judge in cells}
        self._read: dict[tuple[object, ...], Value | None] = {}

    def _set(self, judge: Judge, numbers: Numbers, scale: Scale | None) -> None:
        if scale is None or all(_is_same(scale, criterion) for criterion in numbers):
            return
        if _lacks_direction(judge, numbers) and not scale.better:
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
        if (own := _own_scale(judge)) is None or own.better or self._source.in_bundle:
            return
        rated = set(numbers_of(judge).values_list("criterion", flat=True).distinct())
        first = [criterion for criterion in numbers if criterion.pk not in rated]
        if given and given.better:
            self._store(judge, given)
        elif any(map(_may_be_lower_better, first)):
            self._ask_direction(judge, own, first)

    def _ask_direction(self, judge: Judge, scale: Scale, criteria: Collection[Criterion]) -> None:
        cause = _("say whether higher or lower is better on the scale of the judge %(judge)s")
        self._ask(judge, cause % {"judge": quoted(judge.name)}, None, _each_way(scale, criteria))

    def _tell_of_turned(self, judge: Judge, numbers: Numbers) -> None:
        if not judge.has_fixed_direction:
            return
        rated = Criterion.objects.filter(pk__in=numbers_of(judge).values("criterion"))
        if turned := sorted(c.name for c in {*numbers, *rated} if _is_turned(judge, c)):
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
            if not _scale_of(criterion).holds(number)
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
        fitting = [scale for scale in fitting if not _is_same(scale, criterion)]
        likely = [scale for scale in fitting if scale.max == fitting[0].max][:2]
        likely = likely[:1] if high <= 1 else likely
        if _lacks_direction(judge, numbers):
            likely = [each for scale in likely for each in _each_way(scale, numbers)]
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
        top, high = _scale_of(criterion).max, max(numbers[criterion])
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
            answers[_SAME] = _("They are penalties")
        elif same:
            answers[_SAME] = _("The criterion’s scale: %s") % _scale_of(same).words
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
        own = self._own[judge] if _takes_own_scale(criterion) else None
        scale, number = own or _scale_of(criterion), real_number(text)
        if _is_word(text, criterion):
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


def _different_cells(
    source: SourceFile, criteria: Criteria, versions: VersionIndex
) -> dict[Judge, dict[Criterion, dict[str, Row]]]:
    """By judge and criterion: each different value, with its first row."""
    found: dict[Judge, dict[Criterion, dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
    for row in source.rows:
        # A row's problem is reported when the row is read.
        with suppress(InputError):
            its = found[versions.find(row).judge]
            for criterion, cell in criteria.cells(row):
                if text := (cell.raw("value") or "").strip():
                    its[criterion].setdefault(text, cell)
    return found


def _recognise_yes_no(
    cells: Mapping[Judge, Mapping[Criterion, Mapping[str, Row]]], new: Collection[Criterion]
) -> None:
    for criterion in new:
        texts = {text for its in cells.values() for text in its.get(criterion, ())}
        words = {folded(t) for t in texts if real_number(t) is None and not is_missing(t)}
        if words and words <= PLAIN_WORDS.keys():
            criterion.type = "yes_no"
            criterion.save()


def _is_word(text: str, criterion: Criterion) -> bool:
    """Whether it is to be read as yes or no, for which no judge's scale holds."""
    its_type = type_of(criterion)
    return isinstance(its_type, YesNo) and (
        real_number(text) is None or folded(text) in its_type.own_words
    )


def _check_yes_no(judge: Judge, cells: Mapping[Criterion, Collection[str]]) -> None:
    """Words are stored as 1 and 0, so refuse what couldn't be told from a judge's own scale."""
    if (own := _own_scale(judge)) is None:
        return
    for criterion, texts in cells.items():
        if criterion.type != "yes_no" or _is_same(own, criterion):
            continue
        numbers = {real_number(text) or 0 for text in texts if not _is_word(text, criterion)}
        had_numbers = numbers_of(judge).filter(criterion=criterion).exists()
        has_words = any(_is_word(text, criterion) and not is_missing(text) for text in texts)
        if (numbers or had_numbers) and (has_words or judge.says_yes_or_no(criterion)):
            cause = _(
                "the judge %(judge)s would have both words and numbers of its own scale on "
                "%(name)s. Load one of the two under another name"
            )
        elif numbers and not had_numbers and (numbers <= {0, 1} or max(numbers) <= 1 < own.max):
            cause = _(
                "the scale of the judge %(judge)s would hold for %(name)s too, where its "
                "values are from 0 to 1. Write yes and no, or load those under another name"
            )
        else:
            continue
        raise InputError(cause % {"judge": quoted(judge.name), "name": quoted(criterion.caption)})


def _numbers(cells: Mapping[Criterion, Mapping[str, Row]]) -> Numbers:
    """On a scale, yes and no can only be a judge's own 1 and 0."""
    found: Numbers = defaultdict(dict)
    for criterion in filter(_takes_own_scale, cells):
        words = PLAIN_WORDS if criterion.type == Criterion.USUAL_TYPE else {}
        for text, row in cells[criterion].items():
            number = words.get(folded(text), real_number(text))
            if number is not None and not _is_word(text, criterion):
                found[criterion].setdefault(number, row)
    return dict(found)


def _check_kept(judge: Judge, criteria: Collection[Criterion], scale: Scale | None) -> None:
    """Refuse a scale that would change what a judge's settings or its stored values say."""
    if own := _own_scale(judge):
        is_kept = scale is not None and scale[:2] == own[:2]
        is_kept &= len({own.better, scale and scale.better} - {""}) < 2
    else:
        is_kept = scale is None or all(_is_same(scale, criterion) for criterion in criteria)
    if not is_kept:
        cause = _(
            "the judge %(judge)s is on another scale already. If that is wrong, correct it in the "
            "judge’s settings. Or load these values under another name"
        )
        raise InputError(cause % {"judge": quoted(judge.name)})


def _is_same(scale: Scale, criterion: Criterion) -> bool:
    is_lower = scale.better == Criterion.Better.LOWER
    is_fixed = scale.better in Criterion.Better.values
    has_its_direction = not is_fixed or is_lower == type_of(criterion).is_lower_better
    return scale[:2] == _scale_of(criterion)[:2] and has_its_direction


def _lacks_direction(judge: Judge, criteria: Collection[Criterion]) -> bool:
    """Whether either end of a scale of its own could be the good one."""
    is_of_errors = names_a_fault(judge.name) or _ERROR_RATE.search(judge.name.casefold())
    return bool(is_of_errors) or any(map(_may_be_lower_better, criteria))


def _may_be_lower_better(criterion: Criterion) -> bool:
    return type_of(criterion).is_lower_better or type_of(criterion).lacks_direction


def _is_turned(judge: Judge, criterion: Criterion) -> bool:
    return judge.is_turned(is_lower_better=type_of(criterion).is_lower_better)


def _each_way(scale: Scale, criteria: Collection[Criterion]) -> list[Scale]:
    may_follow = any(_may_be_lower_better(c) and c.type != "spans" for c in criteria)
    ways = Judge.Better if may_follow else Criterion.Better
    return [scale._replace(better=better) for better in ways.values]


def _given_scales(source: SourceFile, judges: Collection[Judge]) -> dict[str, Scale | None]:
    """By a judge's name. None is its criteria's."""
    given: dict[str, Scale | None] = {}
    names = [judge.name for judge in judges]
    for text in source.scales:
        name, _equals, words = (part.strip() for part in text.rpartition("="))
        scale = _parse(words)
        if given.setdefault(name, scale) != scale:
            raise InputError(_("two scales are given for the same ratings. Give one"))
        if names and name not in (_ALL, *names):
            cause = _("a scale is given for %(name)s, but the file’s judges are %(names)s")
            raise InputError(cause % {"name": quoted(name), "names": listed(names)})
    return given


def _parse(text: str) -> Scale | None:
    words = unicodedata.normalize("NFKC", text).replace("−", "-").casefold()
    if words == _SAME:
        return None
    if (found := _SCALE.fullmatch(words)) and float(found[1]) < float(found[2]):
        return Scale(plain_number(float(found[1])), plain_number(float(found[2])), found[3] or "")
    cause = _(
        "%(text)s is no scale of a judge. Give its lowest and its highest value, as in 0-100, "
        "or 0-1:lower if lower is better. Or give same, for the criterion’s scale"
    )
    raise InputError(cause % {"text": quoted(text)})
