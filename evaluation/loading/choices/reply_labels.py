"""How a file's bare replies, such as 0 or b, label the options. The whole file decides."""

import re
from collections.abc import Sequence
from functools import cached_property

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.choices.answer_keys import KEY_BASE_FLAG
from evaluation.loading.choices.reply_column import FindUnit
from evaluation.loading.source import SourceFile
from evaluation.models import Setup
from evaluation.text import whole_number

_SMALL_LETTER = re.compile(r"\s*[a-z]\s*")


class ReplyLabels:
    def __init__(self, source: SourceFile, headers: Sequence[str], find_unit: FindUnit) -> None:
        self._source, self._headers, self._find_unit = source, headers, find_unit

    def count_from_zero(self, setup: Setup) -> bool:
        """Whether replies are indexes from 0. Raises InputError if the lead has to say."""
        if not (setup.is_choice and self._may_be_indexes):
            return False
        if self._source.key_base is None:
            cause = _(
                "every reply is a number, and some are 0. "
                "Say whether they count the options from 0 or 1"
            )
            raise InputError(cause, flag=KEY_BASE_FLAG)
        return self._source.key_base == 0

    def is_stray_letter(self, reply: str) -> bool:
        """Whether the reply is a small letter in a file that mostly answers by number."""
        return bool(_SMALL_LETTER.fullmatch(reply)) and self._prefers_numbers

    @cached_property
    def _prefers_numbers(self) -> bool:
        replies = [reply for header in self._headers for reply in self._source.filled(header)]
        letters = list(filter(_SMALL_LETTER.fullmatch, replies))
        return sum(map(str.isdecimal, replies)) > len(letters)

    @cached_property
    def _may_be_indexes(self) -> bool:
        """Whether every reply is unread, and an index into the options, and one of them is 0."""
        if self._source.has("outcome", "prompt_to_copy"):
            return False
        has_zero = False
        for header in self._headers:
            for row in self._source.rows:
                reply = row.cells.get(header, "").strip()
                if not reply or not (unit := self._find_unit(row)) or not unit.options:
                    continue
                # Classifiers write -1 where they chose nothing.
                if (index := whole_number(reply)) not in range(-1, len(unit.options)):
                    return False
                has_zero |= index == 0 and 0 not in map(whole_number, unit.options)
        return has_zero
