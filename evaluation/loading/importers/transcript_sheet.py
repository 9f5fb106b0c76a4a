"""Transcripts as the rows of units, or of answers beside their units."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import count

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.importers.base import InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import meaning
from evaluation.loading.importers.transcripts import Reply, Transcript, Turn
from evaluation.loading.importers.turn_ids import TurnIds, turn_id
from evaluation.loading.messages import as_text, warn_of_media
from evaluation.loading.reply_filter import failed_calls_warning, is_printed_error, with_places
from evaluation.tables.table import Sheet
from evaluation.text import clean_name, listed

Cells = dict[str, str]


class TranscriptSheet(BuiltSheet):
    def __init__(self, file: InputFile, source: Sheet, *, id_header: str = "") -> None:
        super().__init__(file, source)
        self._of_units = file.table == "units"
        self._id_header = id_header or ("id" if self._of_units else "unit")
        # A file of units may reword the study's, which the loader asks about.
        self._ids = TurnIds(
            () if self._of_units else file.stored_units(), by_history="history" not in file.ignored
        )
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
        if self._of_units:
            return
        system = clean_name(as_text(transcript.system))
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
            cells = _cells({"system": system, "trial": trial}) | {"text": reply.text}
            self._answers.append((where, key, cells | _cells(reply.columns)))

    def add_failure(self, place: str) -> None:
        """Leave out a failed call of which not even the question is known."""
        self._left_out["failed"].append(place)

    def _add_units(self, places: list[str], transcript: Transcript) -> list[str]:
        first, keys = clean_name(as_text(transcript.id)), [""]
        for number, (place, turn) in enumerate(zip(places, transcript.turns, strict=True), start=1):
            key, cells = first and turn_id(first, number), {}
            if turn.question is not None:
                key, asked = self._ids.find(turn, key, keys[-1])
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
        if "history" in self.file.ignored:
            sheet.headers.append("history")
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
                "own: %s. If only the system prompts differ, ignore the column history to share "
                "units."
            )
            warnings.append(warning % listed(self._ids.renamed))
        return warnings


def _cells(columns: dict[str, object]) -> Cells:
    return {name: as_text(value) for name, value in columns.items() if value not in (None, "", [])}
