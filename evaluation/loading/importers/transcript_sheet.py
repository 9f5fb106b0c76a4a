"""Transcripts as the rows of units, or of answers beside their units."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import count

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.checks.reply_filter import (
    failed_calls_warning,
    is_printed_error,
    names_a_model,
    with_places,
)
from evaluation.loading.columns import IGNORE, column_flag, squeezed
from evaluation.loading.importers.base import InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import meaning
from evaluation.loading.importers.transcripts import (
    Reply,
    Transcript,
    Turn,
    share_history,
    without_system_prompt,
)
from evaluation.loading.importers.turn_ids import Asked, TurnIds, asked_in, chat_name, turn_id
from evaluation.loading.layouts.other_readings import table_offer
from evaluation.loading.messages.marks import warn_of_media
from evaluation.loading.messages.parts import as_text
from evaluation.loading.questions import QuestionError, column_offer
from evaluation.tables.table import Sheet
from evaluation.text import clean_name, listed, quoted

Cells = dict[str, str]
#: What the lead ignores, to keep system prompts out of the units.
_PROMPT = "system_prompt"


class TranscriptSheet(BuiltSheet):
    def __init__(
        self,
        file: InputFile,
        source: Sheet,
        *,
        id_header: str = "",
        system_headers: Collection[str] = (),
    ) -> None:
        super().__init__(file, source)
        self._of_units = file.table == "units"
        self._id_header = id_header or ("id" if self._of_units else "unit")
        chosen = squeezed(file.chosen.get("system", ""))
        self._system_header = next((h for h in system_headers if squeezed(h) == chosen), "system")
        self._ignored = [h for h in ("history", _PROMPT) if squeezed(h) in file.ignored]
        # A file of units may reword the study's, which the loader asks about.
        is_apart = self._of_units and not self._ignored
        self._ids = TurnIds(()) if is_apart else TurnIds(file.stored_units(), file.stored_options())
        #: The systems that met each unit.
        self._systems: dict[str, set[str]] = defaultdict(set)
        self._units: dict[str, tuple[str, Cells]] = {}
        self._answers: list[tuple[str, str, Cells]] = []
        self._varying: set[str] = set()
        self._trials: Counter[tuple[str, str]] = Counter()
        self._replies: dict[tuple[str, str, int], Reply | None] = {}
        self._turn_numbers: dict[str, int] = {}
        self._left_out: dict[str, list[str]] = defaultdict(list)

    def add(self, place: str, transcript: Transcript, *, may_repeat: bool = False) -> None:
        """Add its turns. With `may_repeat`, a reply that came before is no new trial."""
        turns = transcript.turns
        if not turns:
            self._left_out["empty"].append(place)
            return
        places = [place]
        if len(turns) > 1:
            label = _("%(place)s, turn %(number)s")
            places = [label % {"place": place, "number": n + 1} for n in range(len(turns))]
        keys = self._add_units(places, transcript)
        system = clean_name(as_text(transcript.system))
        for key in keys:
            self._systems[key].add(system)
        if self._of_units:
            return
        trial = transcript.trial or self._trial(system, keys, turns, may_repeat=may_repeat)
        for at, (key, turn) in enumerate(zip(keys, turns, strict=True)):
            reply, where = turn.reply, places[at]
            if may_repeat and (system, key, trial) in self._replies:
                continue
            if reply is None:
                self._left_out["unanswered"] += places[at:]
                return
            self._replies[system, key, trial] = reply
            if reply.text is None or is_printed_error(reply.text):
                self._left_out["failed"].append(where)
                self._left_out["later"] += places[at + 1 :]
                return
            cells = _cells({self._system_header: system, "trial": trial}) | {"text": reply.text}
            self._answers.append((where, key, cells | _cells(reply.columns)))

    def add_failure(self, place: str) -> None:
        """Leave out a failed call of which not even the question is known."""
        self._left_out["failed"].append(place)

    def _add_units(self, places: list[str], transcript: Transcript) -> list[str]:
        for turn in transcript.turns:
            if "history" in self._ignored:
                share_history(turn, [])
            elif self._ignored:
                without_system_prompt(turn)
        first, keys = clean_name(as_text(transcript.id)), [""]
        for number, (place, turn) in enumerate(zip(places, transcript.turns, strict=True), start=1):
            key, cells = first and turn_id(first, number), {}
            if turn.question is not None:
                chat = chat_name(transcript.turns) if number == 1 else ""
                key, asked = self._find(turn, key, chat, keys[-1])
                cells = {"question": asked.question} | _cells(turn.columns | asked._asdict())
                cells |= transcript.tags | ({"turn": str(number)} if places[1:] else {})
            elif self._turn_numbers.setdefault(key, number) != number:
                raise ValueError(_("%s is both an id and another id’s later turn") % listed([key]))
            known = self._units.setdefault(key, (place, cells))[1]
            # What differs between a unit's answers is about the answers.
            differ = {tag for tag, text in transcript.tags.items() if known.get(tag, text) != text}
            self._varying |= differ - {"category"}
            known |= cells | known
            keys.append(key)
        return keys[1:]

    def _find(self, turn: Turn, usual: str, chat: str, follows: str) -> tuple[str, Asked]:
        """The turn's id, and its messages as the first unit with that id has them."""
        asked, ids = asked_in(turn, follows), self._ids
        if "options" in turn.columns:
            return ids.find_choice(turn, usual), asked
        if self._ignored and self._of_units:
            known = ids.same(asked, usual, chat) or ids.alike(asked, usual, chat)
            key = known or ids.find(asked, usual, chat)
            return key, ids.units[key].unprompted()
        return (key := ids.find(asked, usual, chat)), ids.units[key]

    def _check_system_prompts(self) -> None:
        """Ask, if a new unit's system prompt would part the systems or give one away."""
        ids, flag = self._ids, column_flag(IGNORE, _PROMPT)
        twins = ids.twins.items()
        parted = [
            old
            for new, old in twins
            if new == old or self._systems[new].isdisjoint(self._systems[old])
        ]
        if parted and self._ignored:
            cause = _(
                "the study shows a system prompt that these answers didn’t have, in %(units)s. To "
                "take it off, load this file as units with the column system_prompt ignored, and "
                "keep the stored answers. Then load it as answers"
            )
            flag = f"the table units with {flag} --reword, and then answers with {flag}"
            raise QuestionError(
                cause % {"units": listed(parted)}, flag=flag, offers=[table_offer("units")]
            )
        prompts = {
            (prompt, system or self.file.whose or ""): None
            for key, asked in ids.units.items()
            if key not in ids.stored and (prompt := asked.system_prompt)
            for system in self._systems[key]
        }
        if parted:
            cause = _(
                "the systems had different system prompts in %(units)s. To compare them, keep the "
                "prompts with the answers, where assessors don’t see them. If they are different "
                "units, give each its own id"
            ) % {"units": listed(parted)}
        elif telling := next((it[0] for it in prompts if names_a_model(*it)), None):
            cause = _(
                "the system prompt %(text)s names a model. Keep the prompts with the answers, "
                "where assessors don’t see them"
            ) % {"text": quoted(telling)}
        else:
            return
        offer = column_offer(_("Don’t show system prompts"), IGNORE, [_PROMPT])
        raise QuestionError(cause, flag=flag, offers=[offer])

    def _trial(self, system: str, keys: list[str], turns: list[Turn], *, may_repeat: bool) -> int:
        """The next trial, or the first one whose replies are these."""
        last = self._trials[system, keys[0]]
        for trial in count(1 if may_repeat else last + 1):
            slots = zip(keys, (turn.reply for turn in turns), strict=True)
            if trial > last or all(self._replies.get((system, k, trial), r) == r for k, r in slots):
                break
        self._trials[system, keys[0]] = max(trial, last)
        return trial

    def finish(self, owner: str = "system") -> Sheet:
        self._check_system_prompts()
        of_units: list[tuple[str, str, Cells]] = [
            (place, key, {}) for key, (place, _cells) in self._units.items()
        ]
        for place, key, answer in of_units if self._of_units else self._answers:
            unit = {h: cell for h, cell in self._units[key][1].items() if h not in self._varying}
            self.add_row(place, cells := {self._id_header: key} | unit | answer)
            for cell in cells.values():
                warn_of_media(self.sheet, place, cell)
        warnings = self._warnings()
        if not self.sheet.rows and not self.sheet.faults and warnings:
            if list(self._left_out) == ["unanswered"]:
                raise InputError(_("the file has questions, but no replies. Load it as units"))
            raise InputError(" ".join([_("nothing in the file can be loaded."), *warnings]))
        self.sheet.warnings += warnings
        sheet = super().finish(owner)
        if self._ignored:
            # An empty history takes a stored one off.
            sheet.headers += [h for h in {"history", *self._ignored} if h not in sheet.headers]
        return sheet

    def note_unread(self, source: Sheet, read: Collection[str]) -> None:
        """Name the file's columns that were neither `read` nor kept as tags."""
        kept = {h.removesuffix(" (tag)") for _place, cells in self._units.values() for h in cells}
        known = {*read, *(kept - self._varying), *meaning(source, "category")}
        if unread := [header for header in source.headers if header not in known]:
            self.sheet.notes.append(_("Ignored columns: %(headers)s") % {"headers": listed(unread)})

    def _warnings(self) -> list[str]:
        sentences = {
            "later": _(
                "Warning: turns that follow a failed call were left out too: "
                "%(count)s (%(places)s)."
            ),
            "unanswered": _("Warning: turns with no reply were left out: %(count)s (%(places)s)."),
            "empty": _(
                "Warning: conversations in which no user speaks were left out: "
                "%(count)s (%(places)s)."
            ),
        }
        warnings = [
            failed_calls_warning(places) if why == "failed" else with_places(sentences[why], places)
            for why, places in self._left_out.items()
            if places
        ]
        if self._ids.renamed:
            warning = _(
                "Warning: where an id already stands for other messages, the turn is a unit of its "
                "own: %s."
            )
            warnings.append(warning % listed(self._ids.renamed))
        return warnings


def _cells(columns: dict[str, object]) -> Cells:
    return {name: as_text(value) for name, value in columns.items() if value not in (None, "", [])}
