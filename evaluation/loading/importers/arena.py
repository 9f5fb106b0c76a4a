"""Chatbot Arena's and MT-Bench's votes, and the two conversations that a vote may carry."""

from django.utils.translation import gettext as _

from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import Record, first_value, has, listed, meaning, records
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import Transcript, split_turns
from evaluation.loading.importers.turn_ids import turn_id
from evaluation.loading.importers.unit_tags import unit_tags
from evaluation.loading.list_columns import parse_list
from evaluation.loading.messages import first_of
from evaluation.tables.table import Sheet
from evaluation.text import quoted, whole_number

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


def _winner(cells: dict[str, str]) -> str:
    return cells.get("winner", "").strip().casefold()


def _votes(file: InputFile) -> Sheet:
    """The file's own columns, with the turn's id and Nunchi's word for the winner."""
    source = file.sheet()
    sheet = BuiltSheet(file, source)
    header = next((h for h in (*_IDS, *meaning(source, "unit")) if h in source.headers), "")
    for place, vote in records(source):
        with sheet.reading(place):
            vote["winner"] = _WINNERS.get(_winner(vote), vote.get("winner", ""))
            if (turn := _turn(vote)) > 1 and (id := vote.get(header, "").strip()):
                vote[header] = turn_id(id, turn)
            left = (*_CONVERSATIONS, *(id for id in _IDS if id != header))
            sheet.add_row(place, {h: cell for h, cell in vote.items() if h not in left})
    return sheet.finish("assessor")


def _turn(vote: Record) -> int:
    """The turn that the vote names, or else its conversation's last."""
    if text := vote.get("turn", "").strip():
        if (number := whole_number(text) or 0) < 1:
            raise ValueError(_("the turn %s is not a whole number from 1") % quoted(text))
        return number
    return len(split_turns(listed(parse_list(vote.get("conversation_a", "")))))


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


VOTES = Importer("Chatbot Arena", ("preferences",), _are_votes, _votes)
CONVERSATIONS = Importer("Chatbot Arena", ("units", "answers"), _has_conversations, _conversations)
