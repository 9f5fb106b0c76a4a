"""promptfoo's output: one JSON document, in its versions 1 to 3, or a result on each line."""

import re
from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import WRONG_SHAPE
from evaluation.loading.importers.records import (
    Record,
    first_value,
    has,
    is_document,
    listed,
    opening,
    read_document,
    records,
)
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import (
    Reply,
    Transcript,
    prompt_messages,
    reply_of,
    split_turns,
)
from evaluation.loading.importers.unit_tags import unit_tags
from evaluation.loading.messages import as_text, parse_messages
from evaluation.tables.table import Sheet
from evaluation.text import excerpt

_DOCUMENT = re.compile(
    rb'\{\s*(?:"evalId"\s*:[^,]*,\s*)?(?:"results"\s*:\s*\{\s*)?"version"\s*:\s*\d\s*,'
    rb'\s*(?:"timestamp"\s*:[^,]*,\s*)?"(?:results|prompts)"\s*:\s*\['
)
_KEYS = "evalId|results|config|shareableUrl|metadata|vars|runtimeOptions"


def _is_document(file: InputFile) -> bool:
    if _DOCUMENT.match(start := opening(file)) and b'"raw"' in start:
        return True
    # Its keys may have been put in another order.
    return is_document(file, first=_KEYS, holding=("shareableUrl", "results", "raw"))


def _is_lines(file: InputFile) -> bool:
    sheet = file.sheet()
    prompt = first_value(sheet, "prompt") if has(sheet, "provider", "success") else None
    return isinstance(prompt, dict) and "raw" in prompt


def _read_document(file: InputFile) -> Sheet:
    try:
        results = read_document(file.data)["results"]
        results = listed(results["results"] if isinstance(results, dict) else results)
    except WRONG_SHAPE:
        raise InputError(_("this output of promptfoo’s has no list of results")) from None
    places = (_("result %s") % number for number in range(1, len(results) + 1))
    return _rows(file, Sheet(format="json"), list(zip(places, results, strict=True)))


def _read_lines(file: InputFile) -> Sheet:
    source = file.sheet()
    return _rows(file, source, list(records(source, "prompt", "provider", "response", "testCase")))


def _rows(file: InputFile, source: Sheet, results: list[tuple[str, Any]]) -> Sheet:
    """Each prompt as it was sent is a unit, so a repeat is a trial."""
    sheet = TranscriptSheet(file, source)
    read = []
    #: For a provider's name and a template, the table's columns that have both.
    columns: dict[tuple[str, str], set[int]] = defaultdict(set)
    for place, result in results:
        with sheet.reading(place):
            test, column = (int(result.get(name) or 0) for name in ("testIdx", "promptIdx"))
            provider, template = _names(result)
            columns[provider, as_text(result.get("promptId")) or template].add(column)
            read.append((test, column, place, provider, template, result))
    has_templates = len({template for _test, _column, _place, _name, template, _r in read}) > 1
    # Results are listed as they were finished.
    for _test, column, place, provider, template, result in sorted(read, key=lambda r: r[:2]):
        with sheet.reading(place):
            turn = split_turns([], prompt=prompt_messages(result["prompt"]["raw"]))[0]
            turn.reply = _reply(result.get("response") or {})
            # One provider with two configurations, and no labels, is two systems.
            alike = sorted(columns[provider, as_text(result.get("promptId")) or template])
            system = f"{provider} #{alike.index(column) + 1}" if alike[1:] else provider
            tags = unit_tags((result.get("testCase") or {}).get("metadata"))
            tags |= {"template": excerpt(template)} if has_templates else {}
            sheet.add(place, Transcript([turn], system=system, tags=tags))
    return sheet.finish()


def _names(result: Record) -> tuple[str, str]:
    """The provider and the template. Version 1 has the one in brackets before the other."""
    prompt, provider = result["prompt"], result.get("provider")
    template = as_text(prompt.get("label") or prompt.get("display"))
    if isinstance(provider, dict):
        provider = provider.get("label") or provider["id"]
    found = re.match(r"(?s)\[(\S+)\] (.*)", template)
    if found and (found[1] == provider or (not provider and ":" in found[1])):
        return found[1], found[2]
    return as_text(provider), template


def _reply(response: Record) -> Reply:
    """A result's own `error` may be a failed assertion, so only its response tells of the call."""
    output = response.get("output")
    if output is None or response.get("error"):
        return Reply(None)
    if isinstance(output, dict) and "tool_calls" in output:
        message = output
    elif isinstance(output, list) and output and all(map(_is_call, output)):
        message = {"tool_calls": output}
    else:
        # promptfoo parses a reply that was asked to be JSON.
        message = {"content": as_text(output)}
    reply = reply_of(parse_messages([message | {"role": "assistant"}]))
    usage, reason = response.get("tokenUsage") or {}, response.get("finishReason")
    reply.columns |= {
        "finish_reason": None if reason == "tool_calls" else reason,
        "prompt_tokens": usage.get("prompt"),
        "completion_tokens": usage.get("completion"),
    }
    return reply


def _is_call(value: object) -> bool:
    return isinstance(value, dict) and value.get("type") == "function" and "function" in value


DOCUMENT = Importer("promptfoo", ("units", "answers"), _is_document, _read_document)
LINES = Importer("promptfoo", ("units", "answers"), _is_lines, _read_lines)
