"""Inspect's logs: a .json file, or an .eval archive with a member for each sample and epoch."""

import re
from collections.abc import Iterable
from functools import partial
from string import ascii_uppercase
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.checks.reply_filter import with_places
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import WRONG_SHAPE
from evaluation.loading.importers.inspect_logs.scaffolding import Scaffolding
from evaluation.loading.importers.records import Record, is_document, listed, opening, read_document
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import Reply, Transcript, Turn, split_turns
from evaluation.loading.importers.unit_tags import unit_tags
from evaluation.loading.messages.parts import as_text
from evaluation.tables.packed import Archive, check_unpacked
from evaluation.tables.table import Sheet
from evaluation.text import excerpt, quoted, repair_text

_ZIP = b"PK\x03\x04"
_FIRST_MEMBER = re.compile(rb"(?s).{30}(?:_journal/|header\.json|samples/|summaries\.json)")
_JSON_LOG = re.compile(rb'\{(?:\s*"(?:version|status)"\s*:\s*"?\w+"?\s*,)*\s*"eval"\s*:\s*\{')
_KEYS = "version|status|eval|plan|results|stats|samples|reductions"
#: What is kept of a sample. Its events are most of its size.
_FIELDS = ("id", "epoch", "input", "choices", "target", "messages", "output", "metadata", "error")
_ATTACHMENT = "attachment://"


def _matches(file: InputFile) -> bool:
    if file.data.startswith(_ZIP):
        return file.name.lower().endswith(".eval") or bool(_FIRST_MEMBER.match(file.data))
    if _JSON_LOG.match(start := opening(file)) and b'"run_id"' in start:
        return True
    # Its keys may have been put in another order.
    return is_document(file, first=_KEYS, holding=("eval", "run_id", "plan", "samples", "epoch"))


def _rows(file: InputFile) -> Sheet:
    is_packed = file.data.startswith(_ZIP)
    sheet = TranscriptSheet(file, Sheet(format="eval" if is_packed else "json"))
    try:
        log, written = _read_archive(file.data) if is_packed else _read_json(file.data)
        model, attachments = log["eval"]["model"], _Attachments(len(file.data))
        samples = sorted(map(attachments.resolve, written), key=_order)
    except (*WRONG_SHAPE, RecursionError):
        raise InputError(_("this log of Inspect’s is damaged. Get a new copy")) from None
    if not samples:
        raise InputError(_("the log has no samples. Run the task again, and let it log them"))
    if log.get("status") != "success":
        warning = _("Warning: the run did not finish, so the log may lack some samples.")
        sheet.sheet.warnings.append(warning)
    read: list[tuple[str, Record, list[Turn]]] = []
    prompted: list[str] = []
    for sample in samples:
        values = {name: excerpt(str(sample[name]), 60) for name in ("id", "epoch")}
        with sheet.reading(place := _("sample %(id)s, epoch %(epoch)s") % values):
            turns, was_prompted = _turns(sample)
            read.append((place, sample, turns))
            prompted += [place] * was_prompted
    are_choices = all(_is_choice(sample) and not turns[1:] for _place, sample, turns in read)
    for place, sample, turns in read:
        with sheet.reading(place):
            if are_choices and turns:
                turns[0] = _choice(sample, turns[0].reply)
            elif turns:
                target = sample["target"]
                targets = target if isinstance(target, list) else [target]
                turns[-1].columns["reference"] = "\n".join(map(as_text, targets)).strip()
            system = None if model == "none/none" else model
            tags = unit_tags(sample["metadata"])
            sheet.add(place, Transcript(turns, sample["id"], system, sample["epoch"], tags))
    if prompted and file.table == "answers":
        warning = _(
            "Warning: what Inspect’s own agents and critiques told the model is left out, as it "
            "may tell the score. A turn’s last reply is its answer, and the others are steps: "
            "%(count)s (%(places)s)."
        )
        sheet.sheet.warnings.append(with_places(warning, prompted))
    return sheet.finish()


def _read_json(data: bytes) -> tuple[Record, Iterable[Record]]:
    log = read_document(data)
    return log, listed(log.get("samples"))


def _read_archive(data: bytes) -> tuple[Record, Iterable[Record]]:
    archive = Archive(data)
    # A run that is under way, or was killed, has only its journal.
    header = "header.json" if "header.json" in archive.members else "_journal/start.json"
    names = [name for name in archive.members if re.fullmatch(r"samples/.*\.json", name)]
    if any(re.search(r"_epoch_\d+/sample\.json", name) for name in names):
        raise InputError(_("the log’s samples are stored in chunks. Load the unconverted log"))
    samples = (read_document(archive.read(name), quoted(name)) for name in names)
    return read_document(archive.read(header), header), samples


class _Attachments:
    """Puts long texts back where a sample only refers to them, within the limit on unpacking."""

    def __init__(self, packed: int) -> None:
        self._packed, self._size = packed, 0

    def resolve(self, sample: Record) -> Record:
        texts = sample.get("attachments") or {}
        resolve = partial(self._within, texts=texts)
        fields = {name: resolve(sample.get(name)) for name in _FIELDS}
        return fields | {"scaffolding": Scaffolding(sample, resolve)}

    def _within(self, value: Any, texts: dict[str, str]) -> Any:
        if isinstance(value, list):
            return [self._within(part, texts) for part in value]
        if isinstance(value, dict) and value.get("type") not in ("image", "audio", "video"):
            return {key: self._within(part, texts) for key, part in value.items()}
        if isinstance(value, str) and value.startswith(_ATTACHMENT):
            value = texts.get(value.removeprefix(_ATTACHMENT), value)
            self._size += len(value)
            check_unpacked(self._size, packed=self._packed)
        return value


def _order(sample: Record) -> tuple[int, str, int]:
    """As in the data set, since an archive has its samples as they were finished."""
    id, epoch = sample["id"], sample["epoch"]
    if id is None or not isinstance(epoch, int):
        raise TypeError(id)
    return (id, "", epoch) if isinstance(id, int) else (0, str(id), epoch)


def _turns(sample: Record) -> tuple[list[Turn], bool]:
    """Its turns, and whether messages of Inspect's scaffolding were left out of them."""
    given = sample["input"]
    given = [{"role": "user", "content": given}] if isinstance(given, str) else listed(given)
    output = sample["output"] or {}
    [choice] = listed(output.get("choices"))[:1] or [{}]
    written = list(map(_message, listed(sample["messages"]) or given))
    own = _first_own(written, given)
    is_inspects = sample["scaffolding"].said
    later = [m for m in written[own:] if not is_inspects(m, is_last=m is written[-1])]
    messages = written[:own] + later
    was_prompted = len(messages) < len(written)
    if own == len(messages) and choice:
        # A solver may set the output and add no message.
        messages.append(choice["message"])
    turns = split_turns(messages[own:], prompt=messages[:own])
    if turns and (sample["error"] or output.get("error")):
        turns[0].reply = Reply(None)
    elif turns and (reply := turns[-1].reply):
        if messages[-1].get("function") == "submit":
            reply.text = repair_text(as_text(output.get("completion") or messages[-1]["content"]))
        usage, reason = output.get("usage") or {}, choice.get("stop_reason")
        reply.columns |= {
            "returned_model": output.get("model"),
            "finish_reason": None if reason == "tool_calls" else reason,
            "prompt_tokens": usage.get("input_tokens"),
            "completion_tokens": usage.get("output_tokens"),
        }
    return turns, was_prompted


def _message(message: Record) -> Record:
    """Inspect hands some models a tool's images as a user's message."""
    if message["role"] == "user" and message.get("tool_call_id"):
        return {"role": "tool", "content": message["content"]}
    return message


def _first_own(messages: list[Record], given: list[Record]) -> int:
    """Where the system's own messages begin. An assistant's before that were given to it."""
    replies = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    examples = sum(message["role"] == "assistant" for message in given)
    generated = [at for at in replies if messages[at].get("source") == "generate"]
    # Running an agent on a conversation marks its earlier replies as input, but keeps their model.
    generated += [at for at in replies[examples:] if messages[at].get("model")]
    return min(generated or replies[examples:] or [len(messages)])


def _is_choice(sample: Record) -> bool:
    options = sample["choices"]
    return (
        isinstance(sample["input"], str)
        and isinstance(options, list)
        and sample["target"] in list(ascii_uppercase[: len(options)])
    )


def _choice(sample: Record, reply: Reply | None) -> Turn:
    failed = Reply(None) if sample["error"] else reply
    columns = {"options": sample["choices"], "correct": sample["target"]}
    return Turn(repair_text(sample["input"]), failed, columns=columns)


IMPORTER = Importer("Inspect", ("units", "answers"), _matches, _rows)
