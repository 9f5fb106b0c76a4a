"""Finding the unit that a row is about: by its id or its question, and by its turn."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.columns import IGNORE, ColumnMatch, column_flag, header_means
from evaluation.loading.headers import TURN, UNIT_CONTENT
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.models import Study, Unit
from evaluation.models.conversations import MOST_TURNS, Conversations
from evaluation.text import listed, quoted, whole_number


def text_headers(match: ColumnMatch) -> dict[str, str]:
    """The headers of the units' own texts, in a file of judgments that has questions and no ids."""
    free = [header for header in match.others if header not in match.told]
    found = {n: h for h in free[::-1] for n in Unit.PROMPT if header_means(h, n, UNIT_CONTENT)}
    return found if "question" in found and not match.has("unit") else {}


class UnitFinder:
    def __init__(self, study: Study, source: SourceFile, keys: Collection[str]) -> None:
        self._study, self._keys = study, keys
        self._ids, self._texts = IdReader(source, "unit", keys), text_headers(source.match)
        turns = (h for h in source.others if header_means(h, "turn", TURN))
        self.turn_header = next((h for h in turns if h not in source.match.told), "")
        self.turn_header = source.headers.get("turn", self.turn_header)
        #: The headers whose cells say which unit is meant.
        self.headers = [
            *(self._texts.values() or [source.headers.get("unit", "")]),
            self.turn_header,
        ]
        source.use([*self._texts.values(), *filter(None, [self.turn_header])], HeaderUse.FINDS_UNIT)

    def find(self, row: Row, *, fits: Callable[[str], bool] = bool) -> str:
        """The unit's key, which the study may lack. Of several branches, the one that `fits`."""
        key = self._by_text(row) if self._texts else self._ids.find(row)
        if not self.turn_header or key not in self._keys:
            return key
        row = row.under(self.turn_header, "turn")
        flag = column_flag(IGNORE, self.turn_header)
        try:
            turn = row.integer("turn", 0, MOST_TURNS)
        except InputError as error:
            raise InputError.listing(error.problems, flag=flag) from None
        if turn is None or turn in self._own_turns(key):
            return key
        later = [k for k in self._conversations.later(key) if turn in self._own_turns(k)]
        if len(later := list(filter(fits, later)) or later) == 1:
            return later[0]
        cause = (
            _("unit %(unit)s has several turns %(turn)s. Give the id of one: %(ids)s")
            if later
            else _(
                "unit %(unit)s has no turn %(turn)s. Load that turn first, or leave the column out"
            )
        )
        values = {"unit": quoted(key), "turn": turn, "ids": listed(later)}
        raise row.error("turn", cause % values, flag="" if later else flag)

    @cached_property
    def _conversations(self) -> Conversations:
        return Conversations.of(self._study.pk)

    @cached_property
    def _lone_turns(self) -> dict[str, list[int]]:
        """The turns that a unit outside any chain can be, where its tag or its history says."""
        turns, chained = {}, set(self._conversations.follows.values())
        units = self._study.units.filter(follows="").values_list("key", "tags", "history")
        for key, tags, history in units:
            if key not in chained:
                asked = sum(message["role"] == "user" for message in history)
                tagged = whole_number(tags.get("turn", ""))
                turns[key] = [1, asked + 1] if tagged is None else [tagged]
        return turns

    def _own_turns(self, key: str) -> list[int]:
        return self._lone_turns.get(key) or [self._conversations.turn(key)]

    @cached_property
    def _by_texts(self) -> dict[tuple[str, ...], list[str]]:
        found = defaultdict(list)
        for key, *texts in self._study.units.values_list("key", *self._texts):
            found[tuple(map(str.strip, texts))].append(key)
        return found

    def _by_text(self, row: Row) -> str:
        texts = tuple(row.under(header).text(header).strip() for header in self._texts.values())
        if len(keys := self._by_texts.get(texts, [])) == 1:
            return keys[0]
        cause = (
            _("is the question of several units: %(ids)s. Add a column with the unit's id")
            if keys
            else _("is no question of the study. Load units and answers first")
        )
        header = self._texts["question"]
        raise row.error(header, cause % {"ids": listed(keys)}, flag=column_flag("unit", header))
