"""The different values in a file of judges' ratings, as numbers or as yes and no."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.base import folded
from evaluation.criteria.yes_no import PLAIN_WORDS, YesNo
from evaluation.errors import InputError
from evaluation.loading.cells import Row, is_missing, real_number
from evaluation.loading.layouts.criterion_columns import Criteria
from evaluation.loading.loaders.judges.scale import is_same, own_scale, takes_own_scale
from evaluation.loading.loaders.judges.value_writer import VersionIndex, numbers_of
from evaluation.loading.source import SourceFile
from evaluation.models import Criterion, Judge
from evaluation.text import quoted

#: A judge's different numbers on each criterion, each with its first row.
Numbers = dict[Criterion, dict[float, Row]]


def different_cells(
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


def recognise_yes_no(
    cells: Mapping[Judge, Mapping[Criterion, Mapping[str, Row]]], new: Collection[Criterion]
) -> None:
    for criterion in new:
        texts = {text for its in cells.values() for text in its.get(criterion, ())}
        words = {folded(t) for t in texts if real_number(t) is None and not is_missing(t)}
        if words and words <= PLAIN_WORDS.keys():
            criterion.type = "yes_no"
            criterion.save()


def is_word(text: str, criterion: Criterion) -> bool:
    """Whether it is to be read as yes or no, for which no judge's scale holds."""
    its_type = type_of(criterion)
    return isinstance(its_type, YesNo) and (
        real_number(text) is None or folded(text) in its_type.own_words
    )


def check_yes_no(judge: Judge, cells: Mapping[Criterion, Collection[str]]) -> None:
    """Words are stored as 1 and 0, so refuse what couldn't be told from a judge's own scale."""
    if (own := own_scale(judge)) is None:
        return
    for criterion, texts in cells.items():
        if criterion.type != "yes_no" or is_same(own, criterion):
            continue
        numbers = {real_number(text) or 0 for text in texts if not is_word(text, criterion)}
        had_numbers = numbers_of(judge).filter(criterion=criterion).exists()
        has_words = any(is_word(text, criterion) and not is_missing(text) for text in texts)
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


def numbers_in(cells: Mapping[Criterion, Mapping[str, Row]]) -> Numbers:
    """On a scale, yes and no can only be a judge's own 1 and 0."""
    found: Numbers = defaultdict(dict)
    for criterion in filter(takes_own_scale, cells):
        words = PLAIN_WORDS if criterion.type == Criterion.USUAL_TYPE else {}
        for text, row in cells[criterion].items():
            number = words.get(folded(text), real_number(text))
            if number is not None and not is_word(text, criterion):
                found[criterion].setdefault(number, row)
    return dict(found)
