"""FastChat's MT-Bench and its relatives, which list a conversation's questions or its replies."""

from itertools import zip_longest

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.records import (
    Record,
    first_value,
    listed,
    meaning,
    records,
    system_headers,
)
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import Reply, Transcript, Turn, text_of
from evaluation.loading.importers.unit_tags import all_tags, unit_tags
from evaluation.loading.messages.parts import first_of
from evaluation.tables.table import Sheet

_QUESTIONS = ("turns", "questions")
_REFERENCES = ("reference", "references")
_REPLIES = ("outputs", "responses", "answers")
_IDS = ("question_id", "id", "uid")
_LISTS = (*_QUESTIONS, *_REFERENCES, *_REPLIES, "choices")
_READ = (*_LISTS, *_IDS, "system_prompt", "turn")
#: What its script for local models writes for a failed call.
_FAILED = "ERROR"


def _has_questions(sheet: Sheet) -> bool:
    lists = (first_value(sheet, header) for header in _QUESTIONS)
    return any(isinstance(turns, list) and _is_text(turns[:1]) for turns in lists)


def _is_text(turn: list[object]) -> bool:
    return any(
        isinstance(it, str) or (isinstance(it, dict) and "content" in it and "role" not in it)
        for it in turn
    )


def _has_choices(sheet: Sheet) -> bool:
    choices = first_value(sheet, "choices")
    return isinstance(choices, list) and any(isinstance(c, dict) and "turns" in c for c in choices)


def _matches(file: InputFile) -> bool:
    sheet = file.sheet()
    if meaning(sheet, "question") or (file.table == "answers" and meaning(sheet, "text")):
        return False
    return _has_questions(sheet) or _has_choices(sheet)


def _rows(file: InputFile) -> Sheet:
    source = file.sheet()
    has_questions = _has_questions(source)
    if file.table == "units" and not has_questions:
        raise InputError(_("the file has replies, but not their questions. Load it as answers"))
    systems = system_headers(file)
    sheet, read = TranscriptSheet(file, source, system_headers=systems), (*_READ, *systems)
    has_replies = any(header in source.headers for header in (*_REPLIES, "choices"))
    for place, record in records(source, *_LISTS):
        with sheet.reading(place):
            id, system = first_of(record, *_IDS), first_of(record, *systems)
            if id is None and not has_questions:
                raise KeyError(_IDS[0])
            if has_replies:
                tags = unit_tags(record, read=read, beside_answers=True)
            else:
                tags = all_tags(record, read=read)
            trials = [listed(choice["turns"]) for choice in listed(record.get("choices"))]
            for number, replies in enumerate(trials or [listed(first_of(record, *_REPLIES))], 1):
                label = _("%(place)s, choice %(number)s") % {"place": place, "number": number}
                turns = _turns(record, replies, has_questions=has_questions)
                transcript = Transcript(turns, id, system, tags=tags if has_questions else {})
                sheet.add(label if trials[1:] else place, transcript)
    sheet.note_unread(source, read)
    return sheet.finish()


def _turns(record: Record, texts: list[object], *, has_questions: bool) -> list[Turn]:
    replies = [Reply(None if text == _FAILED else text) for text in map(text_of, texts)]
    if not has_questions:
        return [Turn(None, reply) for reply in replies] or [Turn(None)]
    questions, references = listed(first_of(record, *_QUESTIONS)), first_of(record, *_REFERENCES)
    if len(replies) > len(questions):
        raise ValueError(_("has more replies than questions"))
    references = references if isinstance(references, list) else [references]
    turns = [
        Turn(text_of(question) or "", reply, columns={"reference": text_of(reference)})
        for question, reply, reference in zip_longest(
            questions, replies, references[: len(questions)]
        )
    ]
    if turns and (prompt := text_of(record.get("system_prompt"))):
        turns[0].history = [{"role": "system", "content": prompt}]
    return turns


IMPORTER = Importer("MT-Bench", ("units", "answers"), _matches, _rows)
