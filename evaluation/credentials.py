"""Finding keys and passwords among a request's parameters, which are published with its answers."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from evaluation.text import quoted

HIDDEN = "[key]"

_SECRET_NAME = re.compile(
    r"apikey|(access|auth|private|subscription)key|secret|passw(or)?d|passphrase|credential|"
    r"authori[sz]ation|authentication|cookie|bearer|connectionstring|비밀번호|인증키|api키"
)
_SECRET_ENDING = re.compile(r"(^| )(auth|jwt|keys?|pass|pat|pwd|sig|signature)$|token$")
#: Words that make a key or a token part of the text, or of a cache.
_ORDINARY = re.compile(
    r"\b(answer|begin|bos|cache|cls|end|eos|eot|first|idempotency|image|last|mask|max|min|pad|"
    r"partition|routing|sep|sort|special|start|stop|think|thinking|unk)\b"
)
#: Their keys are the user's own words: a schema's fields, or tokens.
_VOCABULARIES = ("properties", "$defs", "definitions", "logit_bias")
_SECRET_TEXT = re.compile(
    r"(?<![\w-])(sk-|sk_|gsk_|xai-|hf_|gh[pous]_|nv-|nvapi-|pplx-|up_|nunchi_)"
    r"(?=[\w-]{0,99}[\dA-Z])[\w-]{16}"
    r"|\bAIza[\w-]{30}|\bAKIA[A-Z\d]{16}|\beyJ[\w-]{8,999}\.eyJ|PRIVATE KEY-----"
    r"|^(?i:bearer) +\S+$|\b(Bearer|Basic) +(?=\S{0,99}[\d=])[\w.~+/=-]{12}"
    r"|://[^/\s@?#]{1,999}@|[?&;](?i:key|sig|[a-z_-]{0,20}token)=[^&\s]"
    r"|(?i:(api[ _-]?key|authorization|password|secret)[\"']? ?[:=] ?[\"']?[\w.~+/-]{4})"
)


def looks_secret(text: str) -> bool:
    return bool(_SECRET_TEXT.search(text))


def _is_secret(name: str, value: Any) -> bool:
    """Whether the name announces a credential, and the value could be one."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return any(_is_secret(name, part) for part in parts)
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    if _SECRET_NAME.search(words.replace(" ", "")):
        return bool(value) if isinstance(value, str) else isinstance(value, int) and value > 999
    could_be = isinstance(value, str) and bool(re.match(r"[^\s<\[]", value))
    return could_be and bool(_SECRET_ENDING.search(words)) and not _ORDINARY.search(words)


def _holds_secret(within: str, name: str | int, value: Any) -> bool:
    match value:
        case str() if looks_secret(value):
            return True
        # A header may be a pair.
        case {"name": str(header), "value": held} | {"key": str(header), "value": held}:
            if _is_secret(header, held):
                return True
        case [str(header), held] if "header" in within.lower() and _is_secret(header, held):
            return True
    if isinstance(name, int):
        return False
    return looks_secret(name) or (within not in _VOCABULARIES and _is_secret(name, value))


def _entries(value: Any, within: str) -> Iterator[tuple[Any, Any, bool]]:
    """Each part of a dict or list: its name or place, its value, and whether it is a secret."""
    for name, part in value.items() if isinstance(value, dict) else enumerate(value):
        is_label = name == "key" and "value" in value
        yield name, part, not is_label and _holds_secret(within, name, part)


def without_secrets(value: Any, within: str = "") -> Any:
    if not isinstance(value, dict | list):
        return HIDDEN if isinstance(value, str) and looks_secret(value) else value
    kept = {
        name: without_secrets(part, name if isinstance(name, str) else within)
        for name, part, is_secret in _entries(value, within)
        if not is_secret
    }
    return kept if isinstance(value, dict) else list(kept.values())


def refuse_secrets(parameters: Any) -> None:
    """Raise ValueError with the place of the first secret, and never the secret itself."""
    path, kept = [], without_secrets(parameters)
    if kept == parameters:
        return
    while isinstance(parameters, dict) and isinstance(kept, dict):
        name = next(
            name for name in parameters if name not in kept or kept[name] != parameters[name]
        )
        path.append(HIDDEN if looks_secret(name) else name)
        parameters, kept = parameters[name], kept.get(name)
    cause = _(
        "%s seems to hold a key or a password, and parameters are published with the answers. "
        "Keep the key in the variable that the endpoint names (key_env)"
    )
    raise ValueError(cause % quoted(".".join(path)))


def refuse_secret_address(url: str) -> None:
    parts = urlsplit(url)
    # Azure's older addresses need this one query.
    has_query = not re.fullmatch(r"(api-version=[\w.-]{1,30})?", parts.query, re.ASCII)
    if "@" in parts.netloc or has_query or parts.fragment or looks_secret(url):
        raise ValueError(
            _(
                "must not hold a password, or a query other than api-version. "
                "A key belongs in key_env's variable"
            )
        )
