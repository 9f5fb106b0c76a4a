"""Headers such as `answer`, which mean the reply in some files and the key in others."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.checks.judge_columns import MODEL_NAME
from evaluation.loading.choices.answer_keys import options_with_text, parse_position
from evaluation.loading.choices.choice_columns import offers_options
from evaluation.loading.choices.inline_options import Options
from evaluation.loading.columns import choose_one, column_flag, squeezed
from evaluation.loading.headers import KEY_OR_REPLY, LIKE_A_REPLY, PREDICTION, REFERENCE_OR_REPLY
from evaluation.loading.source import SourceFile
from evaluation.models import Unit
from evaluation.text import printable

FindUnit = Callable[[Row], Unit | None]


def check_reply_column(source: SourceFile, find_unit: FindUnit) -> None:
    """Ask which column is the reply, if the one that was matched may be the key."""
    if not source.has("text") or "text" in source.match.chosen:
        return
    text = source.headers["text"]
    free = [header for header in source.others if header not in source.match.told]
    if rivals := _rivals(source, free, find_unit):
        likeliest_first = sorted([*rivals, text], key=lambda h: squeezed(h) == KEY_OR_REPLY)
        raise choose_one(likeliest_first, "text")
    if squeezed(text) == KEY_OR_REPLY and _may_be_key(source, find_unit, has_others=bool(free)):
        cause = _(
            "could be the reply or the key. Match it to text if it is what the system said, "
            "or else match the column that is"
        )
        raise InputError.at("", printable(text), cause, flag=column_flag("text", text))


def _rivals(source: SourceFile, free: list[str], find_unit: FindUnit) -> list[str]:
    """The other columns that may be the reply."""

    def like(pattern: str) -> list[str]:
        return [h for h in free if re.fullmatch(pattern, squeezed(h)) and source.filled(h)]

    text = squeezed(source.headers["text"])
    if text == KEY_OR_REPLY:
        replies = like(LIKE_A_REPLY)
        return [h for h in free if h in replies or MODEL_NAME.match(h)]
    rivals = []
    if re.fullmatch(REFERENCE_OR_REPLY, text):
        # A column of labels is what another tool made of the reply.
        rivals += [h for h in like(PREDICTION) if not all(map(parse_position, source.filled(h)))]
    passed_over = [] if text == "text" else like(KEY_OR_REPLY)
    if passed_over and not any((unit := find_unit(row)) and unit.options for row in source.rows):
        # Without options, either of the two may be the reference.
        rivals += passed_over
    return rivals


def _may_be_key(source: SourceFile, find_unit: FindUnit, *, has_others: bool) -> bool:
    offers = offers_options(source)
    if offers and not source.has("correct"):
        return True
    return (offers or has_others) and all(
        (unit := find_unit(row)) and _is_key_of(unit, (row.raw("text") or "").strip())
        for row in source.rows
    )


def _is_key_of(unit: Unit, cell: str) -> bool:
    if not unit.correct:
        return bool(cell) and cell.split() == unit.reference.split()
    place = parse_position(cell)
    # A number may count from 0.
    by_place = place and unit.correct - place.number in ((0, 1) if cell.isdecimal() else (0,))
    return bool(by_place) or unit.correct - 1 in options_with_text(cell, Options(unit.options))
