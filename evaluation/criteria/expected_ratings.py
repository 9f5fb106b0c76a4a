"""The ratings that a lead intends for an answer: `4`, `4|5`, or `tact=4|5; wit=2`."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Criterion
from evaluation.text import listed, quoted


def expected_values(text: str, criterion: Criterion) -> list[int]:
    """The values, as they are stored, that the text intends on this criterion."""
    values = map(type_of(criterion).read, _words_for(text, criterion))
    return sorted({value for value in values if value is not None})


def check_expected(text: str, criteria: Sequence[Criterion]) -> None:
    """Raise ValueError unless the text names values that these criteria have."""
    by_name, types = _by_name(text), [type_of(criterion) for criterion in criteria]
    words = [word for own in by_name.values() for word in own]
    if any(all(each.read(word) is None for each in types) for word in words):
        raise ValueError(
            _("%(text)s is not like 4, 4|5 or tact=4|5; wit=2") % {"text": quoted(text)}
        )
    if unknown := by_name.keys() - {"", *(criterion.name for criterion in criteria)}:
        raise ValueError(_("the study has no criterion %(names)s") % {"names": listed(unknown)})
    for each in types:
        if any(each.read(word) not in each.values for word in _words_for(text, each.criterion)):
            raise ValueError(each.refusal(text))


def _by_name(text: str) -> dict[str, list[str]]:
    """The written values by criterion, under "" if they hold for any."""
    parts = (part.rpartition("=") for part in text.split(";") if part.strip())
    return {name.strip(): [w.strip() for w in words.split("|")] for name, _equals, words in parts}


def _words_for(text: str, criterion: Criterion) -> list[str]:
    by_name = _by_name(text)
    return by_name.get(criterion.name) or by_name.get("", [])
