"""The client for OpenAI-compatible endpoints, with retries."""

import ipaddress
import os
import random
import re
import threading
import time
from contextlib import closing
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai
from django.utils.translation import gettext as _

from evaluation.generation.replies import CallError, Remedy, Reply, read_error, read_reply
from evaluation.models import Endpoint
from evaluation.text import printable

ATTEMPTS = 6
FIRST_WAIT = 0.5
LONGEST_WAIT = 120
TIMEOUT = 600
SHORT_TIMEOUT = 45

# Left alone, the package sends these to whatever address it is given.
_AMBIENT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")
_SHORTEST_KEY = 8


class Client:
    """A connection that threads can share. Nothing that it returns or raises holds the key."""

    def __init__(self, endpoint: Endpoint, *, retry: bool = True) -> None:
        """Without `retry` it tries once, for as long as somebody would wait at a page."""
        self._attempts = ATTEMPTS if retry else 1
        self._key = _read_key(endpoint.key_env)
        ambient = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        unsent = [*_AMBIENT_HEADERS, *(line.partition(":")[0].strip() for line in ambient)]
        self._headers: dict[str, Any] = {name: openai.omit for name in unsent if name}
        self._headers["Authorization"] = f"Bearer {self._key}" if self._key else openai.omit
        self._address, url = endpoint.base_url, urlsplit(endpoint.base_url)
        if url.query and self._key:
            # Azure's addresses with an api-version take the key under this name.
            self._headers["api-key"] = self._key
        # Azure's portal gives the address of the call itself.
        path = url.path.removesuffix("/chat/completions")
        self._openai = openai.OpenAI(
            base_url=url._replace(path=path, query="").geturl(),
            default_query=dict(parse_qsl(url.query)),
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(TIMEOUT if retry else SHORT_TIMEOUT, connect=10),
            http_client=_http_client(url.hostname or ""),
        )
        # The package imports this on first use, which shouldn't happen in many threads at once.
        self._create = self._openai.chat.completions.with_raw_response.create
        #: Set to end every retry. It doesn't end a request that is on its way.
        self.stopped = threading.Event()

    def close(self) -> None:
        self._openai.close()

    def ask(self, *, messages: Any, parameters: dict[str, Any]) -> Reply:
        """Return the reply, or raise CallError once retrying is of no use."""
        attempt = 0
        while True:
            started = time.monotonic()
            try:
                reply = self._ask_once(messages, parameters)
                text, thinking = self._hide_key(reply.text), self._hide_key(reply.thinking)
                seconds = round(time.monotonic() - started, 3)
                return replace(reply, text=text, thinking=thinking, seconds=seconds)
            except CallError as error:
                attempt += 1
                backoff = FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(1, 1.5)
                if error.remedy is Remedy.STOP_SYSTEM:
                    self.stopped.set()
                if (
                    error.remedy is not Remedy.RETRY
                    or attempt == self._attempts
                    or time.monotonic() - started >= TIMEOUT
                    or self.stopped.wait(min(max(backoff, error.wait), LONGEST_WAIT))
                ):
                    # Providers also quote a key with its middle starred out.
                    cause = re.sub(r"[\w-]*\*{3,}[\w-]*", "[key]", self._hide_key(str(error)))
                    error.args = (printable(" ".join(cause.split())[:400]),)
                    raise error from None

    def _ask_once(self, messages: Any, parameters: dict[str, Any]) -> Reply:
        try:
            response = self._create(
                model=parameters["model"],
                messages=messages,
                extra_body=parameters,
                extra_headers=self._headers,
            )
        except openai.APIStatusError as error:
            wait = error.response.headers.get("Retry-After", "")
            seconds = float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else 0
            raise read_error(error.status_code, error.response.content, wait=seconds) from None
        # The package decodes an error's body by its declared charset, which may be wrong.
        except (openai.APIError, UnicodeError) as error:
            cause = _("no reply from %(address)s (%(cause)s)")
            cause %= {"address": self._address, "cause": error.__cause__ or error}
            raise CallError(cause, Remedy.RETRY, outage=True) from None
        return read_reply(response.content)

    def _hide_key(self, text: str) -> str:
        # Local servers are given placeholders such as "x", which must not be cut out of answers.
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_KEY else text


def try_endpoint(endpoint: Endpoint, model: str) -> Reply:
    """Make one small call, and return the reply. Raises CallError."""
    with closing(Client(endpoint, retry=False)) as client:
        messages = [{"role": "user", "content": "Reply with one word: OK"}]
        return client.ask(messages=messages, parameters={"model": model})


def _http_client(host: str) -> openai.DefaultHttpxClient:
    """Make a client that obeys the environment's proxy, unless the host is this machine."""
    try:
        return openai.DefaultHttpxClient(follow_redirects=False, trust_env=not _is_loopback(host))
    except (ImportError, ValueError):
        # The library's own message may hold the proxy's password.
        cause = _(
            "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY is a SOCKS one, or no address. "
            "Name an HTTP proxy there, or unset the variable"
        )
        raise CallError(cause, Remedy.STOP_SYSTEM) from None


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    # A server that listens on every interface prints 0.0.0.0 as its address.
    return address.is_loopback or address.is_unspecified


def _read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not key:
        raise CallError(_("the variable %s is not set, or is empty") % variable, Remedy.STOP_SYSTEM)
    if not re.fullmatch(r"[!-~]*", key):
        raise CallError(
            _("the variable %s holds a space or a character that no key has") % variable,
            Remedy.STOP_SYSTEM,
        )
    return key
