"""The ratings that a lead intends for an answer: `4`, `4|5`, or `tact=4|5; safe=yes`."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.base import Expectation, is_none
from evaluation.models import Criterion
from evaluation.text import listed, quoted


def expectation_of(text: str, criterion: Criterion, part: str = "") -> Expectation | None:
    """What the text intends on this criterion, or on this item of its rubric."""
    its_type = type_of(criterion)
    # The ids of a rubric's items could be taken for points of a scale, so they need its name.
    words = (
        _by_name(text).get(criterion.name) if its_type.has_parts else _words_for(text, criterion)
    )
    return its_type.expectation(words, part) if words else None


def check_expected(text: str, criteria: Sequence[Criterion], *, unit: int) -> None:
    """Raise ValueError unless the text names values that these criteria have on this unit."""
    by_name = _by_name(text)
    if unknown := by_name.keys() - {"", *(criterion.name for criterion in criteria)}:
        raise ValueError(_("the study has no criterion %(names)s") % {"names": listed(unknown)})
    whole = [type_of(criterion) for criterion in criteria if not type_of(criterion).has_parts]
    for word in by_name.get("", ()):
        if not any(each.fits(word) for each in whole) and not (whole and word.isdecimal()):
            cause = _("%(text)s is not like 4, 4|5 or tact=4|5; wit=2")
            raise ValueError(cause % {"text": quoted(text)})
    for each in whole:
        if misfits := [word for word in _words_for(text, each.criterion) if not each.fits(word)]:
            raise ValueError(each.refusal(misfits[0]))
    for criterion in criteria:
        if type_of(criterion).has_parts and criterion.name in by_name:
            _check_items(by_name[criterion.name], criterion, unit)


def _check_items(words: Sequence[str], criterion: Criterion, unit: int) -> None:
    keys = list(criterion.rubric_items.filter(unit=unit).values_list("key", flat=True))
    if unknown := [word for word in words if word not in keys and not is_none(word)]:
        cause = _("the unit’s rubric has no item %(names)s. It has %(known)s")
        raise ValueError(cause % {"names": listed(unknown), "known": listed(keys) or _("none")})


def _by_name(text: str) -> dict[str, list[str]]:
    """The written values by criterion, under "" if they hold for any."""
    parts = (part.rpartition("=") for part in text.split(";") if part.strip())
    return {name.strip(): [w.strip() for w in words.split("|")] for name, _equals, words in parts}


def _words_for(text: str, criterion: Criterion) -> list[str]:
    by_name = _by_name(text)
    return by_name.get(criterion.name) or by_name.get("", [])
