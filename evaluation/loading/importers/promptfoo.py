"""promptfoo's output: one JSON document, in its versions 1 to 3, or a result on each line."""

import re
from collections import defaultdict
from itertools import groupby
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
from evaluation.loading.messages.lists import parse_messages
from evaluation.loading.messages.parts import as_text
from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet
from evaluation.text import excerpt

_DOCUMENT = re.compile(
    rb'\{\s*(?:"evalId"\s*:[^,]*,\s*)?(?:"results"\s*:\s*\{\s*)?"version"\s*:\s*\d\s*,'
    rb'\s*(?:"timestamp"\s*:[^,]*,\s*)?"(?:results|prompts)"\s*:\s*\['
)
_KEYS = "evalId|results|config|shareableUrl|metadata|vars|runtimeOptions"
_SIGNATURE = re.compile(r"\nSignature: \S*(?:\n\n|\Z)")
#: How it writes Claude's reasoning into the output, from Anthropic and from Bedrock.
_SIGNED = re.compile(
    rf"(?:Thinking: |<thinking>\n)(.*?)(?:\n</thinking>\n)?{_SIGNATURE.pattern}"
    r"|Redacted Thinking: \S+(?:\n\n|\Z)",
    re.DOTALL,
)
_TOOL_TYPE = re.compile(r"\w*tool_(?:use|result)|function_call")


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
            turn.reply = _reply(result.get("response") or {}, as_text(result["prompt"]["raw"]))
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


def _reply(response: Record, prompt: str) -> Reply:
    """A result's own `error` may be a failed assertion, so only its response tells of the call."""
    output = response.get("output")
    if output is None or response.get("error"):
        return Reply(None)
    raw = response.get("raw")
    items = raw.get("output") if isinstance(raw, dict) else None
    if isinstance(items, list) and any(map(_is_work, items)):
        # The Responses API's own items, which the output has run together.
        messages = [item for item in items if _is_work(item) or item["type"] == "message"]
    else:
        messages = [_message(output, prompt) | {"role": "assistant"}]
    reply = reply_of(parse_messages(messages))
    usage, reason = response.get("tokenUsage") or {}, response.get("finishReason")
    reply.columns |= {
        "finish_reason": None if reason == "tool_calls" else reason,
        "prompt_tokens": usage.get("prompt"),
        "completion_tokens": usage.get("completion"),
    }
    return reply


def _is_work(item: object) -> bool:
    return isinstance(item, dict) and str(item.get("type")).endswith(("reasoning", "_call"))


def _message(output: object, prompt: str) -> Record:
    if isinstance(output, str):
        return {"content": _parts(output, prompt)}
    if isinstance(output, dict) and "tool_calls" in output:
        return output
    if isinstance(output, dict) and isinstance(output.get("arguments"), str) and "name" in output:
        return {"function_call": output}
    parts = output if isinstance(output, list) else [output]
    # promptfoo parses a reply that was asked to be JSON.
    return {"content": parts if any(map(_is_part, parts)) else as_text(output)}


def _is_part(value: object) -> bool:
    """Whether it is a piece of a provider's message, and not data that the model wrote."""
    return isinstance(value, dict) and bool(
        value.keys() & {"functionCall", "thoughtSignature", "inlineData"}
        or (value.get("type") == "function" and "function" in value)
        or _TOOL_TYPE.fullmatch(str(value.get("type")))
    )


def _parts(output: str, prompt: str) -> list[Any]:
    """The reasoning, texts and tool calls that promptfoo has joined with empty lines."""
    parts: list[Any] = []
    at, last_signature = 0, max((it.start() for it in _SIGNATURE.finditer(output)), default=0)
    while at <= len(output):
        may_be_signed = at < last_signature or output.startswith("Redacted", at)
        if may_be_signed and (found := _SIGNED.match(output, at)):
            parts.append({"type": "thinking", "thinking": found[1]})
            at = found.end()
            continue
        end = found_at if (found_at := output.find("\n\n", at)) >= 0 else len(output)
        block = parse(output[at:end])
        is_tool = isinstance(block, dict) and _TOOL_TYPE.fullmatch(str(block.get("type")))
        parts.append(block if is_tool else output[at:end])
        at = end + 2
    # A prompt may ask the model itself to write this.
    if isinstance(parts[0], str) and output.startswith("Thinking: ") and "Thinking:" not in prompt:
        if len(parts) != 2:
            raise ValueError(
                _(
                    "its output opens with reasoning, and nothing marks where that ends. Run "
                    "promptfoo with showThinking: false in the provider’s config, or take the "
                    "reasoning out"
                )
            )
        parts[0] = {"type": "thinking", "thinking": parts[0].removeprefix("Thinking: ")}
    runs = groupby(parts, key=lambda part: isinstance(part, str))
    return [part for is_text, run in runs for part in (["\n\n".join(run)] if is_text else run)]


DOCUMENT = Importer("promptfoo", ("units", "answers"), _is_document, _read_document)
LINES = Importer("promptfoo", ("units", "answers"), _is_lines, _read_lines)
