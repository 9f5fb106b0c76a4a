"""A judge's scale: its ends and direction, how it is written, and how it compares to another."""

import math
import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.fault_names import names_a_fault
from evaluation.errors import InputError
from evaluation.loading.source import SourceFile
from evaluation.models import Criterion, Judge
from evaluation.text import listed, plain_number, quoted

_END = r"[-+]?[0-9]{1,9}(?:\.[0-9]{1,6})?"
_SCALE = re.compile(rf"({_END})\s*(?:[-–~]|\.\.|to)\s*({_END})(?:[\s,:/]+(lower|higher|same))?")
#: Says that a judge's numbers are on its criteria's own scales.
SAME = "same"
#: The key of a scale that is given without a judge's name.
ALL = ""
_ERROR_RATE = re.compile(r"(?<![a-z])(h?ter|wer|cer|metricx|perplexity|ppl|loss|distance)(?![a-z])")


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


def scale_of(criterion: Criterion) -> Scale:
    """A penalty has no upper end."""
    values = type_of(criterion).values
    return Scale(values[0], values[-1]) if values else Scale(0, math.inf)


def own_scale(judge: Judge) -> Scale | None:
    if judge.min is None or judge.max is None:
        return None
    return Scale(judge.min, judge.max, judge.better)


def takes_own_scale(criterion: Criterion) -> bool:
    return criterion.type not in ("labels", "rubric")


def is_same(scale: Scale, criterion: Criterion) -> bool:
    is_lower = scale.better == Criterion.Better.LOWER
    is_fixed = scale.better in Criterion.Better.values
    has_its_direction = not is_fixed or is_lower == type_of(criterion).is_lower_better
    return scale[:2] == scale_of(criterion)[:2] and has_its_direction


def lacks_direction(judge: Judge, criteria: Collection[Criterion]) -> bool:
    """Whether either end of a scale of its own could be the good one."""
    is_of_errors = names_a_fault(judge.name) or _ERROR_RATE.search(judge.name.casefold())
    return bool(is_of_errors) or any(map(may_be_lower_better, criteria))


def may_be_lower_better(criterion: Criterion) -> bool:
    return type_of(criterion).is_lower_better or type_of(criterion).lacks_direction


def is_turned(judge: Judge, criterion: Criterion) -> bool:
    return judge.is_turned(is_lower_better=type_of(criterion).is_lower_better)


def each_way(scale: Scale, criteria: Collection[Criterion]) -> list[Scale]:
    may_follow = any(may_be_lower_better(c) and c.type != "spans" for c in criteria)
    ways = Judge.Better if may_follow else Criterion.Better
    return [scale._replace(better=better) for better in ways.values]


def given_scales(source: SourceFile, judges: Collection[Judge]) -> dict[str, Scale | None]:
    """By a judge's name. None is its criteria's."""
    given: dict[str, Scale | None] = {}
    names = [judge.name for judge in judges]
    for text in source.scales:
        name, _equals, words = (part.strip() for part in text.rpartition("="))
        scale = _parse(words)
        if given.setdefault(name, scale) != scale:
            raise InputError(_("two scales are given for the same ratings. Give one"))
        if names and name not in (ALL, *names):
            cause = _("a scale is given for %(name)s, but the file’s judges are %(names)s")
            raise InputError(cause % {"name": quoted(name), "names": listed(names)})
    return given


def _parse(text: str) -> Scale | None:
    words = unicodedata.normalize("NFKC", text).replace("−", "-").casefold()
    if words == SAME:
        return None
    if (found := _SCALE.fullmatch(words)) and float(found[1]) < float(found[2]):
        return Scale(plain_number(float(found[1])), plain_number(float(found[2])), found[3] or "")
    cause = _(
        "%(text)s is no scale of a judge. Give its lowest and its highest value, as in 0-100, "
        "or 0-1:lower if lower is better. Or give same, for the criterion’s scale"
    )
    raise InputError(cause % {"text": quoted(text)})
