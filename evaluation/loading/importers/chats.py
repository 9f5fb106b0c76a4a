"""Finished chats: OpenAI's messages, ShareGPT's conversations, and TRL's prompt and completion."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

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
from evaluation.loading.importers.transcripts import (
    Reply,
    Transcript,
    Turn,
    split_turns,
    without_system_prompt,
)
from evaluation.loading.importers.unit_tags import unit_tags
from evaluation.loading.list_columns import RUBRIC_HEADERS, holds_rubric
from evaluation.loading.messages.marks import not_shown
from evaluation.loading.messages.parts import first_of
from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet
from evaluation.text import whole_number

_CHATS = ("messages", "conversations", "conversation")
_COMPLETIONS = ("completion", "response")
_IDS = ("unit", "question_id", "id", "uid", "conversation_id", "prompt_id")
_REFERENCES = ("reference", "ideal")
_LISTS = (*_CHATS, "documents")
_READ = (
    *_LISTS,
    *_COMPLETIONS,
    *_IDS,
    *_REFERENCES,
    *("prompt", "system", "system_prompt", "trial", "finish_reason"),
    *("image", "images", "video", "videos", "audio", "audios"),
)
_REPLIES = re.compile(r"""["'](?:role|from)["']: ?["'](?:assistant|gpt|model|ai)["']""")
#: A system's name, as against a system prompt.
_NAME = re.compile(r"[^\s,!?。，]{1,60}(?: [^\s,!?。，]{1,30}){0,2}(?<!\.)")


def _is_chat(value: object) -> bool:
    return isinstance(value, list) and any(
        isinstance(message, dict) and ("role" in message or "from" in message) for message in value
    )


def _chat_header(sheet: Sheet, headers: tuple[str, ...]) -> str | None:
    return next((header for header in headers if _is_chat(first_value(sheet, header))), None)


def _is_transcript(headers: tuple[str, ...], file: InputFile) -> bool:
    """Whether it has chats, and lacks what would make it a plain table with a chat beside it."""
    sheet = file.sheet()
    if not (header := _chat_header(sheet, headers)):
        return False
    questions, texts = meaning(sheet, "question"), meaning(sheet, "text")
    if file.table == "units":
        return not questions
    if not (questions or meaning(sheet, "unit")):
        return set(texts) <= set(_COMPLETIONS)
    # A table with a column for each system may have the chat that leads up to its question.
    chats = (str(cells.get(header)) for _number, cells in sheet.rows)
    asked = [sheet.rows[0][1].get(question) for question in questions]
    contents = [m.get("content") for m in first_value(sheet, header) if isinstance(m, dict)]
    return not texts and any(map(_REPLIES.search, chats)) and all(q in contents for q in asked)


def _is_prompt(file: InputFile) -> bool:
    sheet = file.sheet()
    return (
        meaning(sheet, "question") == ["prompt"]
        and (file.table == "units" or any(header in sheet.headers for header in _COMPLETIONS))
        and _is_chat(first_value(sheet, "prompt"))
    )


def _rows(headers: tuple[str, ...], file: InputFile) -> Sheet:
    source, models = file.sheet(), system_headers(file)
    header = _chat_header(source, headers) or ""
    is_prompt = header == "prompt" or any(name in source.headers for name in _COMPLETIONS)
    names = {cells.get("system", "") for _number, cells in source.rows} - {""}
    if "system" not in file.chosen and (models[1:] or not all(map(_NAME.fullmatch, names))):
        models = [name for name in models if name != "system"]
    sheet, read = TranscriptSheet(file, source, system_headers=models), (*_READ, *models)
    rubrics = _rubrics_headers(source)
    read += (*rubrics, "example_tags") if rubrics else ()
    prompts = [name for name in ("system_prompt", "system") if name not in models]
    for place, record in records(source, header, "documents"):
        with sheet.reading(place):
            messages = listed(record.get(header))
            if prompt := first_of(record, *prompts):
                messages = [{"role": "system", "content": _blocks(prompt)}, *messages]
            turns = _completed(messages, record) if is_prompt else split_turns(messages)
            if turns:
                _add_fields(turns, record)
            if turns and rubrics:
                turns[-1].columns |= {
                    rubrics[0]: record.get(rubrics[0]),
                    "category": _theme(record),
                }
            transcript = Transcript(turns, first_of(record, *_IDS), first_of(record, *models))
            transcript.trial = whole_number(record.get("trial", ""))
            transcript.tags = unit_tags(record, read=read, beside_answers=True)
            sheet.add(place, transcript)
    sheet.note_unread(source, read)
    return sheet.finish()


def _rubrics_headers(sheet: Sheet) -> list[str]:
    headers = (header for header in RUBRIC_HEADERS if header in sheet.headers)
    return [h for h in headers if any(holds_rubric(row.get(h, "")) for _at, row in sheet.rows)]


def _theme(record: Record) -> str:
    """What HealthBench breaks its results down by."""
    found = re.search(r"""["']theme:([\w -]+)["']""", record.get("example_tags", ""))
    return found[1] if found else ""


def _blocks(prompt: str) -> object:
    """Anthropic's system prompt may be a list of parts."""
    return parse(prompt) or prompt if prompt.startswith("[{") else prompt


def _completed(prompt: list[Any], record: Record) -> list[Turn]:
    completion = first_of(record, *_COMPLETIONS)
    if completion is None:
        turns = split_turns([], prompt=prompt)
        for turn in turns:
            turn.reply = Reply(None)
        return turns
    parsed = parse(completion)
    messages: Any = [parsed] if isinstance(parsed, dict) else parsed
    if not _is_chat(messages):
        messages = [{"role": "assistant", "content": completion}]
    # Some files repeat the prompt before the reply.
    is_repeated = messages[: len(prompt)] == prompt
    return split_turns(messages[len(prompt) :] if is_repeated else messages, prompt=prompt)


def _add_fields(turns: list[Turn], record: Record) -> None:
    first, last = turns[0], turns[-1]
    last.columns["reference"] = first_of(record, *_REFERENCES)
    if last.reply:
        last.reply.columns |= {name: record.get(name) for name in ("documents", "finish_reason")}
        if record.get("finish_reason") == "tool_calls":
            del last.reply.columns["finish_reason"]
    for kind in ("image", "video", "audio"):
        # Data sets for LLaVA and TRL list these beside the messages.
        if (media := first_of(record, kind, f"{kind}s")) not in (None, "", "[]"):
            first.question = f"{not_shown(kind, media)}\n{first.question}"
    if "ans_id" in record:
        # In Arena-Hard, each model has a system prompt of its own.
        without_system_prompt(first)


def _importer(title: str, *headers: str) -> Importer:
    matches = _is_prompt if headers == ("prompt",) else partial(_is_transcript, headers)
    return Importer(title, ("units", "answers"), matches, partial(_rows, headers))


TRL = _importer("TRL", "prompt")
HEALTHBENCH = replace(
    TRL,
    title="HealthBench",
    matches=lambda file: _is_prompt(file) and bool(_rubrics_headers(file.sheet())),
)
OPENAI = _importer("OpenAI messages", "messages", "conversation")
SHAREGPT = _importer("ShareGPT", "conversations")
