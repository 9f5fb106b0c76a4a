"""Reading what a provider sent back. The openai package validates none of it."""

import json
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.utils.translation import gettext as _

from evaluation.text import repair_text


class Remedy(Enum):
    RETRY = auto()
    #: The call would fail again, but the system's other calls may not.
    GIVE_UP = auto()
    STOP_SYSTEM = auto()


class CallError(Exception):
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


_NO_QUOTA = re.compile(
    r"insufficient[_ ](quota|balance|credit)|credit balance|billing_hard_limit|PerDay",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(
    r"API_KEY_INVALID|(invalid|incorrect|valid)[_ ]api[_ ]key|key not valid", re.I
)
_THINKING = re.compile(r"\s*<think>(.*?)(?:</think>\s*|$)", re.DOTALL)
_BAD_PARAMETER = re.compile(r"unsupported[_ ](parameter|value)", re.IGNORECASE)


def read_reply(body: str) -> Reply:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        raise CallError(_("the reply is not JSON: %s") % body, Remedy.RETRY, outage=True) from None
    if _get(reply, "error"):
        # Gateways pass a provider's error on under status 200.
        code = _get(reply, "error", "code")
        raise read_error(code if isinstance(code, int) else 500, body)

    choice = _get(reply, "choices", 0)
    finish_reason = _text(_get(choice, "finish_reason"))
    content = _get(choice, "message", "content")
    if isinstance(content, list) and content:
        content = "".join(_text(_get(p, "text")) for p in content if _get(p, "type") == "text")
    content = content or _get(choice, "message", "refusal") or content
    thinking = _get(choice, "message", "reasoning") or _get(choice, "message", "reasoning_content")
    # Shown to assessors, this would tell them which system is the reasoning model.
    if thought := _THINKING.match(_text(content)):
        thinking, content = thought[1].strip(), _text(content)[thought.end() :]
    if finish_reason == "error":
        raise CallError(_("the provider broke off its reply"), Remedy.RETRY)
    if not _text(content).strip():
        if finish_reason == "length":
            raise CallError(
                _("the token limit ran out before the answer began. Raise it: thinking counts too"),
                Remedy.GIVE_UP,
            )
        if finish_reason == "content_filter":
            raise CallError(_("the provider's content filter withheld the answer"), Remedy.GIVE_UP)
        # An empty text with a regular end is what the model said. Asking again would flatter it.
        if not isinstance(content, str) or finish_reason != "stop":
            raise CallError(_("the reply holds no answer"), Remedy.RETRY)
    return Reply(
        text=_text(content),
        thinking=_text(thinking),
        returned_model=_text(_get(reply, "model")),
        finish_reason=finish_reason,
        prompt_tokens=_count(_get(reply, "usage", "prompt_tokens")),
        completion_tokens=_count(_get(reply, "usage", "completion_tokens")),
    )


def read_error(status: int, body: str, *, wait: float = 0) -> CallError:
    said = f"HTTP {status}: {_message(body)}".removesuffix(": ")
    if status == 402 or _NO_QUOTA.search(body):
        return CallError(_("the quota is used up (%s)") % said, Remedy.STOP_SYSTEM)
    if status in (401, 403) or _BAD_KEY.search(body):
        return CallError(_("the key was refused (%s)") % said, Remedy.STOP_SYSTEM)
    if status in (404, 405) or 300 <= status < 400:
        return CallError(_("check model and base_url (%s)") % said, Remedy.STOP_SYSTEM)
    if _BAD_PARAMETER.search(body):
        return CallError(
            _("the model rejects a parameter; list it under the system's omit (%s)") % said,
            Remedy.STOP_SYSTEM,
        )
    if status in (408, 409, 429) or status >= 500:
        return CallError(said, Remedy.RETRY, wait=wait, outage=True)
    return CallError(said, Remedy.GIVE_UP)


def _message(body: str) -> str:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return body
    # Gemini wraps its error in a list.
    error = _get(parsed, 0) or parsed
    paths = (("error", "message"), ("error",), ("message",), ("detail",))
    return next((text for path in paths if (text := _text(_get(error, *path)))), body)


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
