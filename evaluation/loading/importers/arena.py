"""Chatbot Arena's and MT-Bench's votes, and the two conversations that a vote may carry."""

from collections import defaultdict
from collections.abc import Mapping

from django.utils.translation import gettext as _

from evaluation.asking.reasoning import split_reasoning
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import Record, first_value, has, listed, meaning, records
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import Transcript, Turn, split_turns
from evaluation.loading.importers.turn_ids import TurnIds, asked_in, chat_name, turn_id
from evaluation.loading.importers.unit_tags import unit_tags
from evaluation.loading.messages.parts import first_of
from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet
from evaluation.text import clean_name, clean_text, quoted, whole_number

_WINNERS = {
    "model_a": "a",
    "model_b": "b",
    "tie (bothbad)": "both_bad",
    "tie (inconsistent)": "tie",
}
_IDS = ("question_id", "id")
_CONVERSATIONS = ("conversation_a", "conversation_b")


def _are_votes(file: InputFile) -> bool:
    sheet = file.sheet()
    if not has(sheet, "model_a", "model_b", "winner"):
        return False
    winners = {_winner(cells) for _number, cells in sheet.rows}
    only_ties = winners == {"tie"} and has(sheet, "question_id", "judge", "turn")
    return only_ties or bool(winners & _WINNERS.keys())


def _winner(cells: Mapping[str, str]) -> str:
    return cells.get("winner", "").strip().casefold()


def _votes(file: InputFile) -> Sheet:
    """The file's own columns, with the turn's id and Nunchi's word for the winner."""
    source = file.sheet()
    sheet = BuiltSheet(file, source)
    header = next((h for h in (*_IDS, *meaning(source, "unit")) if h in source.headers), "")
    has_chats = has(source, *_CONVERSATIONS) and isinstance(
        first_value(source, "conversation_a"), list
    )
    # Without ids, a column of questions finds the units.
    battles = _Battles(file) if has_chats and (header or not meaning(source, "question")) else None
    for place, vote in records(source):
        with sheet.reading(place):
            vote["winner"] = _WINNERS.get(_winner(vote), vote.get("winner", ""))
            left = (*_CONVERSATIONS, *(id for id in _IDS if id != header))
            turn, id = _turn(vote), clean_name(vote.get(header, ""))
            if battles:
                vote[header or "unit"], trials = battles.find(vote, id, turn)
                vote |= trials
            elif turn > 1 and id:
                vote[header] = turn_id(id, turn)
            sheet.add_row(place, {h: cell for h, cell in vote.items() if h not in left})
    votes = sheet.finish("assessor")
    # If all are refused, it must still have the lead's columns, or it is read as a plain table.
    votes.headers = votes.headers or list(source.headers)
    return votes


class _Battles:
    """Finds the stored answers that a vote's two conversations show."""

    def __init__(self, file: InputFile) -> None:
        self._ids = TurnIds(file.stored_units())
        self._texts: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        for key, system, trial, text in file.stored_answers():
            self._texts[key, system][trial] = _compared(text)

    def find(self, vote: Record, id: str, number: int) -> tuple[str, dict[str, str]]:
        """The unit of the turn with this number, and the cells that name the two trials."""
        units, cells = set(), {}
        for side in "ab":
            whole = split_turns(listed(parse(vote[f"conversation_{side}"])))
            turns = whole[:number]
            if not 0 < number == len(turns):
                raise ValueError(_("its conversations have no turn %s") % (number or 1))
            keys = self._keys(turns, id, chat_name(whole))
            units.add(keys[-1])
            if trial := self._trial(clean_name(vote[f"model_{side}"]), keys, turns):
                cells[f"trial_{side}"] = str(trial)
        if len(units) > 1:
            raise ValueError(_("its two conversations ask different things, so they are no pair"))
        return units.pop(), cells

    def _keys(self, turns: list[Turn], id: str, chat: str) -> list[str]:
        keys, same = [""], self._ids.same
        for number, turn in enumerate(turns, start=1):
            asked, usual = asked_in(turn, keys[-1]), id and turn_id(id, number)
            name = chat if number == 1 else ""
            key = same(asked, usual, name) or same(asked.unprompted(), usual, name)
            if not key:
                raise _not_loaded()
            keys.append(key)
        return keys[1:]

    def _trial(self, system: str, keys: list[str], turns: list[Turn]) -> int | None:
        """The first trial with all these replies. If there is no answer, the loader says so."""
        texts = [_compared((turn.reply and turn.reply.text) or "") for turn in turns]
        for trial in sorted(stored := self._texts[keys[-1], system]):
            if [self._texts[key, system].get(trial) for key in keys] == texts:
                return trial
        if stored:
            raise _not_loaded()
        return None


def _compared(text: str) -> str:
    return " ".join(split_reasoning(clean_text(text)).answer.split())


def _not_loaded() -> ValueError:
    return ValueError(
        _("the study lacks the conversations that this vote is on. Load the file as answers first")
    )


def _turn(vote: Record) -> int:
    """The turn that the vote names, or else its conversation's last."""
    if text := vote.get("turn", "").strip():
        if (number := whole_number(text) or 0) < 1:
            raise ValueError(_("the turn %s is not a whole number from 1") % quoted(text))
        return number
    return len(split_turns(listed(parse(vote.get("conversation_a", "")))))


def _has_conversations(file: InputFile) -> bool:
    sheet = file.sheet()
    return (
        has(sheet, "model_a", "model_b", *_CONVERSATIONS)
        and not meaning(sheet, "question" if file.table == "units" else "text")
        and isinstance(first_value(sheet, "conversation_a"), list)
    )


def _conversations(file: InputFile) -> Sheet:
    sheet = TranscriptSheet(file, source := file.sheet())
    for place, vote in records(source, *_CONVERSATIONS):
        tags = unit_tags({name: vote.get(name) for name in ("category", "language")})
        for side in "ab":
            with sheet.reading(where := f"{place}, conversation_{side}"):
                turns = split_turns(listed(vote[f"conversation_{side}"]))
                transcript = Transcript(turns, first_of(vote, *_IDS), vote[f"model_{side}"])
                transcript.tags = tags
                sheet.add(where, transcript, may_repeat=True)
    return sheet.finish()


VOTES = Importer("Chatbot Arena", ("preferences", "judge_preferences"), _are_votes, _votes)
CONVERSATIONS = Importer("Chatbot Arena", ("units", "answers"), _has_conversations, _conversations)
