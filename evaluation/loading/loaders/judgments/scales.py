"""Which values a file's ratings can take, where nobody has said: a scale, or yes and no."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.base import folded
from evaluation.criteria.labels import SEPARATOR
from evaluation.criteria.yes_no import CROSSES, PLAIN_WORDS, YesNo
from evaluation.errors import InputError
from evaluation.loading.cells import Row, lacks_rating
from evaluation.loading.columns import squeezed
from evaluation.loading.loaders.judges.earlier_values import keep_judge_values
from evaluation.loading.questions import Offer
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Criterion
from evaluation.models.design import MOST_SCALE_STEPS
from evaluation.text import decimal_number, listed, plain_number, quoted

_NUMBER = r"[0-9]{1,3}(?:\.[0-9]{1,4})?"
_SCALE = re.compile(
    rf"(-?{_NUMBER})\s*(?:[-–~]|\.\.|to)\s*\+?(-?{_NUMBER})(?:\s*(?:/|by)\s*({_NUMBER}))?"
)
#: The key of a scale that is given without a criterion's name.
_ALL = ""


class Values(NamedTuple):
    """A criterion's fields that a load can set."""

    min: float = 1
    max: float = 5
    step: float = 1
    type: str = Criterion.USUAL_TYPE

    def __str__(self) -> str:
        """As the option takes it."""
        if self == _YES_NO:
            return "yes/no"
        return f"{self.min}-{self.max}" + ("" if self.step == 1 else f"/{self.step}")

    @property
    def is_possible(self) -> bool:
        steps = plain_number((self.max - self.min) / self.step) if self.step else 0
        return 0 < steps <= MOST_SCALE_STEPS and steps % 1 == 0


_USUAL, _YES_NO = Values(), Values(type="yes_no")


def set_scales(
    source: SourceFile,
    cells: Mapping[Criterion, Sequence[Row]],
    unset: Collection[Criterion],
    summary: Summary,
) -> set[Criterion]:
    """Give each unset criterion the values that the lead named or that are plain, or else ask.

    `cells` has, for each of the file's criteria, a row for each different value. Return those
    that were asked about.
    """
    if not cells:
        return set()
    given = _given_scales(source.scales, cells, unset)
    source.unset_scales = [criterion.name for criterion in cells if criterion in unset]
    undecided = set()
    for criterion in (criterion for criterion in cells if criterion in unset):
        filled = _filled(cells[criterion])
        unnamed = _YES_NO if _are_yes_and_no(filled) else given.get(_ALL)
        if values := given.get(criterion.name, unnamed):
            _set(criterion, values, summary)
        elif question := _question(criterion, filled):
            _ask(source, criterion, question, is_alone=len(cells) == 1)
            undecided.add(criterion)
        elif criterion.is_default and criterion.judge_ratings.exists():
            _set(criterion, _USUAL, summary)
        note = (
            _("%(name)s is rated with yes or no.")
            if values == _YES_NO
            else _("%(name)s is scored on the scale %(values)s.")
        )
        summary.notes.append(note % _words(criterion))
    for criterion, rows in cells.items():
        is_told = criterion in unset or given.get(criterion.name, given.get(_ALL)) == _YES_NO
        if not is_told and _may_be_ticks(criterion, filled := _filled(rows)):
            _ask(source, criterion, _about_crosses(filled), is_alone=len(cells) == 1)
    return undecided


def _filled(rows: Sequence[Row]) -> dict[str, Row]:
    """Each different value, with its first row, in the file's order."""
    filled: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: row.at):
        if (text := (row.raw("value") or "").strip()) and not lacks_rating(text):
            filled.setdefault(text, row)
    return filled


def _are_yes_and_no(texts: Collection[str]) -> bool:
    words = set(map(folded, texts))
    said = {PLAIN_WORDS.get(word) for word in words.difference(CROSSES)}
    # A cross is no only beside something that is yes.
    return bool(said) and None not in said and (1 in said or words.isdisjoint(CROSSES))


def _may_be_ticks(criterion: Criterion, texts: Collection[str]) -> bool:
    """Whether crosses stand on a yes/no criterion with nothing beside them that is yes."""
    if not isinstance(its_type := type_of(criterion), YesNo):
        return False
    crosses = set(map(folded, texts)).intersection(CROSSES).difference(its_type.own_words)
    return bool(crosses) and 1 not in map(its_type.read, texts)


def _set(criterion: Criterion, values: Values, summary: Summary) -> None:
    criterion.min, criterion.max, criterion.step, criterion.type = values
    criterion.is_default = False
    try:
        keep_judge_values(criterion, summary)
        criterion.save()
    except ValidationError as error:
        raise InputError(f"{quoted(criterion.caption)} {error.messages[0]}") from None


def _given_scales(
    texts: Sequence[str], criteria: Collection[Criterion], unset: Collection[Criterion]
) -> dict[str, Values]:
    given: dict[str, Values] = {}
    for text in texts:
        name, _equals, scale = (part.strip() for part in text.rpartition("="))
        values = _parse(scale)
        if given.setdefault(name, values) != values:
            raise InputError(_("two scales are given for the same ratings. Give one"))
        meant = [criterion for criterion in criteria if name in (_ALL, criterion.name)]
        if not meant:
            cause = _("a scale is given for %(name)s, but the file rates %(names)s")
            raise InputError(
                cause % {"name": quoted(name), "names": listed([c.name for c in criteria])}
            )
        if not any(c in unset or _has(c, values) for c in meant):
            cause = _(
                "%(name)s has the scale %(values)s already. "
                "If that is wrong, correct it in the study's settings"
            )
            raise InputError(cause % _words(meant[0]))
    return given


def _has(criterion: Criterion, values: Values) -> bool:
    if isinstance(type_of(criterion), YesNo):
        return values == _YES_NO
    return (criterion.min, criterion.max, criterion.step, criterion.type) == values


def _parse(text: str) -> Values:
    if squeezed(text) in ("yesno", "예아니요", "예아니오"):
        return _YES_NO
    if found := _SCALE.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-")):
        low, high, step = (plain_number(float(number or 1)) for number in found.groups())
        if (values := Values(low, high, step)).is_possible:
            return values
    cause = _(
        "%(text)s is no scale. Give its lowest and its highest point, as in 1-7, with its step if "
        "that isn’t 1, as in 1-5/0.5, and at most %(most)s steps. Or give yes/no"
    )
    raise InputError(cause % {"text": quoted(text), "most": MOST_SCALE_STEPS})


class _Question(NamedTuple):
    cause: str
    likely: Sequence[Values]
    #: The first that doesn't fit the usual scale.
    row: Row | None = None
    #: What the option would be given, if nothing is likely.
    pattern: str = ""
    #: What the cause needs, besides the criterion's `name` and the row's `text`.
    words: Mapping[str, object] = {}


def _question(criterion: Criterion, filled: Mapping[str, Row]) -> _Question | None:
    """What to ask, unless the values are plainly from 1 to 5, or have problems of their own."""
    numbers = {
        n: row for text, row in [*filled.items()][::-1] if (n := decimal_number(text)) is not None
    }
    if numbers:
        return _about_numbers(numbers)
    if filled:
        return _about_words(filled)
    cause = _("%(name)s has no scale yet. Say which scale it is rated on")
    return None if criterion.is_default else _Question(cause, [_USUAL])


def _about_numbers(rows: Mapping[float, Row]) -> _Question | None:
    low, high = min(rows), max(rows)
    step = plain_number(1 / math.lcm(*(Fraction(str(number)).denominator for number in rows)))
    # A value just past an end suggests a longer scale. One far off is its row's problem.
    if step == 1 and _USUAL.max in rows and not rows.keys() & {_USUAL.min - 1, _USUAL.max + 1}:
        return None
    ends = (0, 1) if low >= 0 and high <= 1 else (min(math.floor(low), 1), math.ceil(high))
    scales = dict.fromkeys([Values(*ends, step), _USUAL._replace(step=step)])
    likely = [each for each in scales if each.is_possible and each.min <= low and high <= each.max]
    likely += [_YES_NO] if rows.keys() <= {0, 1} else []
    outside = (
        row for number, row in rows.items() if number % 1 or (step == 1 and not 1 <= number <= 5)
    )
    first = min(outside, key=lambda row: row.at, default=None)
    if step != 1:
        cause = _(
            "%(text)s is not a whole number, and %(name)s has no scale yet. Say which scale it is "
            "rated on, and in which steps. If these are means, load each assessor’s own ratings"
        )
        return _Question(cause, likely, first, "LOW-HIGH/STEP")
    if first:
        cause = _(
            "%(text)s is not a whole number from 1 to 5, and %(name)s has no scale yet. "
            "Say which scale it is rated on"
        )
    elif len(rows) > 1:
        cause = _(
            "%(name)s has no scale yet, and its values run from %(low)s to %(high)s. "
            "Say which scale they were given on"
        )
    else:
        cause = _("%(name)s has no scale yet. Say which scale it is rated on")
    return _Question(cause, likely, first, "LOW-HIGH", {"low": low, "high": high})


def _about_crosses(filled: Mapping[str, Row]) -> _Question:
    cause = _(
        "%(text)s could mean no, or be a tick. If it is a tick, write yes for it, and no in "
        "the other rows. If it means no, say that %(name)s is rated with yes or no"
    )
    return _Question(cause, [_YES_NO], next(r for t, r in filled.items() if folded(t) in CROSSES))


def _about_words(filled: Mapping[str, Row]) -> _Question | None:
    others = [text for text in filled if folded(text) not in (*PLAIN_WORDS, *CROSSES)]
    if not others:
        return _about_crosses(filled)
    if not all(re.match(r"\W*[^\W\d]", text) for text in others):
        # Such as "4 - good", or stars.
        return None
    cause = _(
        "%(text)s is no number, and neither yes nor no. If the values of %(name)s are labels, "
        "first add it in the study’s settings as a criterion of the type “Labels”, with these to "
        "choose from: %(labels)s"
    )
    labels = {folded(label): label.strip() for text in filled for label in text.split(SEPARATOR)}
    return _Question(cause, [], filled[others[0]], words={"labels": listed(labels.values())})


def _ask(source: SourceFile, criterion: Criterion, question: _Question, *, is_alone: bool) -> None:
    cause, likely, row, pattern, words = question
    cause %= {
        "name": quoted(criterion.caption),
        "text": quoted(row.raw("value") or "") if row else "",
        **words,
    }
    prefix = "" if is_alone else f"{criterion.name}="
    scales = list(map(str, likely)) or list(filter(None, [pattern]))
    flag = ", or ".join(scale_flag(prefix + scale) for scale in scales)
    error = row.error("value", cause, flag=flag) if row else InputError(cause, flag=flag)
    source.ask(error, [_offer(criterion, values) for values in likely])


def _offer(criterion: Criterion, values: Values) -> Offer:
    if values == _YES_NO:
        words = _("Yes or no")
    elif values.step == 1:
        words = _("From %(low)s to %(high)s") % {"low": values.min, "high": values.max}
    else:
        words = _("From %(min)s to %(max)s in steps of %(step)s") % values._asdict()
    return Offer(words, "scale", f"{criterion.name}={values}")


def scale_flag(value: str) -> str:
    if "=" in value:
        return f"--scale {quoted(value, limit=300)}"
    # After a space, a command would take -3-3 for another flag.
    return f"--scale={value}" if value.startswith("-") else f"--scale {value}"


def _words(criterion: Criterion) -> dict[str, object]:
    return {"name": quoted(criterion.caption), "values": type_of(criterion).summary}
