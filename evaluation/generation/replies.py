"""Parsing a provider's replies and errors. The openai package validates none of them."""

import json
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.utils.translation import gettext as _

from evaluation.asking.reasoning import split_reasoning
from evaluation.models.finish_reasons import is_broken_off, is_truncated
from evaluation.text import gettext_noop, quoted, repair_text


class Remedy(Enum):
    """What to do after a call has failed."""

    RETRY = auto()
    #: The call would fail again, but the system's other calls may not.
    GIVE_UP = auto()
    STOP_SYSTEM = auto()


class CallError(Exception):
    #: What the provider counted for a reply that held no answer.
    prompt_tokens: int | None = None
    completion_tokens: int | None = None

    def __init__(
        self, cause: str, remedy: Remedy, *, wait: float = 0, outage: bool = False
    ) -> None:
        super().__init__(cause)
        self.remedy, self.wait, self.outage = remedy, wait, outage


@dataclass(frozen=True)
class Reply:
    text: str
    thinking: str
    returned_model: str
    finish_reason: str
    prompt_tokens: int | None
    completion_tokens: int | None
    seconds: float = 0


_NO_QUOTA = gettext_noop("the quota is used up (%s)")
_BAD_KEY = gettext_noop("the key was refused (%s)")
_BAD_MODEL = gettext_noop("check model and base_url (%s)")
#: Errors that every call to the system would meet, whatever their status, with the remedies.
_PERMANENT = {
    r"insufficient[_ ](quota|balance|credit)|credit balance|billing_hard_limit|PerDay": _NO_QUOTA,
    r"specified (\w+ )?API usage limit": gettext_noop(
        "the account has reached its usage limit; raise that with the provider (%s)"
    ),
    r"API_KEY_INVALID|(invalid|incorrect|valid)[_ ]api[_ ]key|key (not valid|expired)": _BAD_KEY,
    r"location is not supported|unsupported_country": gettext_noop(
        "the provider doesn't serve this country or region; use another endpoint (%s)"
    ),
    r"not a valid model|(invalid|unknown)[_ ]model|model[_ ](not[_ ](found|exist)|decommissioned)"
    r'|"code": ?"?40080\b': _BAD_MODEL,
    r"unsupported[_ ](parameter|value)|unrecognized request argument|unknown parameter"
    r"|\b(temperature|top_[pk]|max_tokens|seed)\W+is (deprecated|not supported)"
    r"|cannot both be specified|JSON payload received\. Unknown name": gettext_noop(
        "the model rejects a parameter; list it under the system's omit (%s)"
    ),
}
#: Reasons to break a reply off that lie with the provider's machines, and not with the prompt.
_TRANSIENT = re.compile(r"error|abort|resource|timeout|cancel", re.IGNORECASE)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d{1,9}(?:\.\d+)?)s"')


def read_reply(body: bytes) -> Reply:
    """Return the answer in a body that came with status 200, or raise CallError."""
    if (reply := _parse(body)) is None:
        cause = _("the reply is not JSON: %s") % body.decode(errors="replace")
        raise CallError(cause, Remedy.RETRY, outage=True)
    if error := _error(reply):
        # Gateways pass a provider's error on under status 200.
        code = _get(error, "code")
        raise read_error(code if isinstance(code, int) else 500, body)
    tokens = [_count(_get(reply, "usage", f"{part}_tokens")) for part in ("prompt", "completion")]
    try:
        return _read_answer(reply, *tokens)
    except CallError as unusable:
        unusable.prompt_tokens, unusable.completion_tokens = tokens
        raise


def _read_answer(reply: Any, prompt_tokens: int | None, completion_tokens: int | None) -> Reply:
    choice = _get(reply, "choices", 0)
    message, finish_reason = _get(choice, "message"), _text(_get(choice, "finish_reason"))
    if _get(message, "tool_calls") or _get(message, "function_call"):
        raise CallError(_("the model called a tool instead of answering"), Remedy.GIVE_UP)
    ending = _text(_get(reply, "promptFeedback", "blockReason")) or finish_reason
    if is_broken_off(ending):
        remedy = Remedy.RETRY if _TRANSIENT.search(ending) else Remedy.GIVE_UP
        raise CallError(_("the provider broke off its reply: %s") % quoted(ending), remedy)

    content = _get(message, "content")
    thinking = _text(_get(message, "reasoning") or _get(message, "reasoning_content"))
    if isinstance(content, list) and content:
        thinking = _join_parts(content, "thinking") or thinking
        content = _join_parts(content, "text")
    content = content or _get(message, "refusal") or content
    parts = split_reasoning(_text(content), thinking)
    if not parts.answer.strip():
        if is_truncated(finish_reason):
            raise out_of_tokens()
        if parts.unfinished:
            raise CallError(_("the reply is reasoning that never ends"), Remedy.GIVE_UP)
        # An empty text with a regular end is what the model said. Asking again would flatter it.
        if not isinstance(content, str) or not finish_reason:
            raise CallError(_("the reply holds no answer"), Remedy.RETRY)
    return Reply(
        text=parts.answer,
        thinking=parts.thinking,
        returned_model=_text(_get(reply, "model")),
        finish_reason=finish_reason,
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
    )


def out_of_tokens() -> CallError:
    cause = _("the token limit ran out before the answer began. Raise it: thinking counts too")
    return CallError(cause, Remedy.GIVE_UP)


def read_error(status: int, body: bytes, *, wait: float = 0) -> CallError:
    """Say what went wrong, and whether to retry, fail this call, or stop the system."""
    text, parsed = body.decode(errors="replace"), _parse(body)
    said = f"HTTP {status}: {_message(parsed) or text}".removesuffix(": ")
    # This goes first, because such a body quotes the prompt, which may hold any words.
    if status == 403 and _get(_error(parsed), "metadata", "reasons") is not None:
        return CallError(_("moderation flagged this prompt (%s)") % said, Remedy.GIVE_UP)
    if permanent := _permanent_fault(status, text):
        return CallError(_(permanent) % said, Remedy.STOP_SYSTEM)
    if status in (408, 409, 429) or status >= 500:
        if delay := _RETRY_DELAY.search(text):
            # Gemini rounds this down to whole seconds.
            wait = max(wait, float(delay[1]) + 1)
        return CallError(said, Remedy.RETRY, wait=wait, outage=True)
    return CallError(said, Remedy.GIVE_UP)


def _permanent_fault(status: int, body: str) -> str:
    for pattern, message in _PERMANENT.items():
        if re.search(pattern, body, re.IGNORECASE):
            return message
    if status in (404, 405) or 300 <= status < 400:
        return _BAD_MODEL
    return {401: _BAD_KEY, 402: _NO_QUOTA, 403: _BAD_KEY}.get(status, "")


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _error(parsed: Any) -> Any:
    # Gemini wraps its error in a list, and OpenRouter puts one beside the text that it broke off.
    return _get(parsed, "error") or _get(parsed, 0, "error") or _get(parsed, "choices", 0, "error")


def _message(parsed: Any) -> str:
    error = _error(parsed)
    places = (_get(error, "message"), error, _get(parsed, "message"), _get(parsed, "detail"))
    return next(filter(None, map(_text, (*places, _get(parsed, "status", "message")))), "")


def _join_parts(parts: list[Any], kind: str) -> str:
    """Join a content list's parts of one kind. Mistral's thinking is a list of text parts."""
    inners = (_get(p, kind) or _get(p, "text") for p in parts if _get(p, "type") == kind)
    nested = (inner if isinstance(inner, list) else [inner] for inner in inners)
    return "".join(_text(_get(piece, "text") or piece) for pieces in nested for piece in pieces)


def _get(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def _text(value: object) -> str:
    return repair_text(value) if isinstance(value, str) else ""


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 2**31 else None
