"""The samples that lm-evaluation-harness writes with --log_samples."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.chat_templates import is_templated, untemplate
from evaluation.loading.importers.records import Record, has, listed, meaning, records
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import (
    Reply,
    Transcript,
    Turn,
    prompt_messages,
    split_turns,
    text_of,
    without_system_prompt,
)
from evaluation.loading.importers.unit_tags import unit_tags
from evaluation.loading.messages.parts import first_of
from evaluation.tables.table import Sheet

_DOC_QUESTIONS = ("question", "Question", "prompt", "problem", "instruction", "query", "input")
_DOC_TAGS = ("category", "subject", "topic", "domain", "level", "difficulty", "language")


def _matches(file: InputFile) -> bool:
    sheet = file.sheet()
    has_replies = has(sheet, "resps") or has(sheet, "filtered_resps")
    return has(sheet, "doc_id", "arguments") and has_replies and not meaning(sheet, "question")


def _rows(file: InputFile) -> Sheet:
    sheet = TranscriptSheet(file, source := file.sheet())
    seen = set()
    for place, sample in records(source, "doc", "arguments", "resps", "filtered_resps"):
        with sheet.reading(place):
            prompt, *settings = _arguments(sample["arguments"])
            replies = listed(sample.get("resps") or [sample["filtered_resps"]])[0]
            if _is_likelihood(settings, sample, listed(replies)):
                raise InputError(
                    _(
                        "this task scores the likelihood of given texts, so the model wrote "
                        "nothing to assess. Run a task whose output type is generate_until"
                    )
                )
            # A document has a line for each filter, all with the same replies.
            if (key := (sample["doc_id"], repr(prompt), repr(replies))) in seen:
                continue
            seen.add(key)
            doc = sample["doc"] if isinstance(sample.get("doc"), dict) else {}
            tags = unit_tags({name: doc.get(name) for name in _DOC_TAGS})
            for reply in replies or [None]:
                turn = _turn(prompt, doc, Reply(text_of(reply)))
                turn.columns["reference"] = sample.get("target", "").strip()
                sheet.add(place, Transcript([turn], sample["doc_id"], tags=tags))
    return sheet.finish()


def _arguments(arguments: Any) -> list[Any]:
    """The first request's prompt and what came with it. Older versions list them."""
    first = arguments["gen_args_0"] if isinstance(arguments, dict) else listed(arguments)[0]
    if isinstance(first, dict):
        return [first["arg_0"], first.get("arg_1")]
    return listed(first) or [None] if isinstance(first, list) else arguments


def _is_likelihood(settings: list[Any], sample: Record, replies: list[Any]) -> bool:
    """Generating has settings where a likelihood has the text to score, or nothing."""
    has_text = any(isinstance(setting, str) for setting in settings[:1])
    return has_text or "word_perplexity" in sample or any(isinstance(r, list) for r in replies)


def _turn(prompt: Any, doc: Record, reply: Reply) -> Turn:
    # A chat for an API is JSON in a list of its own.
    if isinstance(prompt, list) and isinstance(prompt[0], str):
        prompt = prompt[0]
    if not (isinstance(prompt, str) and is_templated(prompt)):
        turn = split_turns([], prompt=prompt_messages(prompt))[0]
        turn.reply = reply
        return turn
    turns = split_turns([], prompt=untemplate(prompt))
    question = first_of(doc, *_DOC_QUESTIONS)
    if not turns and not (isinstance(question, str) and question.strip() in prompt):
        raise ValueError(_("its prompt is in an unknown chat template, which would show the model"))
    turn = turns[0] if turns else Turn(text_of(question))
    turn.reply = reply
    # Templates add their own, such as "You are Qwen".
    without_system_prompt(turn)
    return turn


IMPORTER = Importer("lm-evaluation-harness", ("units", "answers"), _matches, _rows)
