"""The kinds of value that a study file holds, and their checks."""

import difflib
import re
from typing import Annotated, Any
from urllib.parse import urlsplit

import tomli_w
from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field

from evaluation.credentials import refuse_secret_address, refuse_secrets
from evaluation.criteria import TYPES
from evaluation.loading.cells import check_json
from evaluation.survey.strata import crossed, is_no_answer, split_attribute
from evaluation.text import clean_name, clean_text, plain_number, quoted

#: The headings of the desk that a lead can give other words.
HEADINGS = (
    "context",
    "statement",
    "question",
    "reference",
    "answer",
    "thinking",
    "steps",
    "documents",
)
#: What other tools call the types of criterion.
_OTHER_TYPE_NAMES = {
    **dict.fromkeys(("likert", "rating", "number"), "scale"),
    **dict.fromkeys(("binary", "boolean"), "yes_no"),
    **dict.fromkeys(("choices", "categorical"), "labels"),
    **dict.fromkeys(("mqm", "esa", "errors"), "spans"),
    "checklist": "rubric",
}
MOST_POINTS = MOST_PENALTY = 1000
LEAST_STEP = 0.001


def _name(text: str) -> str:
    if not (name := clean_name(text)):
        raise ValueError(_("is empty"))
    return name


def check_type(name: str) -> str:
    if name not in TYPES:
        cause = _("%(text)s is not one of %(words)s")
        cause %= {"text": quoted(name), "words": ", ".join(TYPES)}
        known = {each: each for each in TYPES} | _OTHER_TYPE_NAMES
        if close := difflib.get_close_matches(name.casefold(), known, n=1):
            cause += ". " + _("Write %s") % f'type = "{known[close[0]]}"'
        raise ValueError(cause)
    return name


def check_base_url(url: str) -> str:
    refuse_secret_address(url)
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0):
        raise ValueError(_("must be an address such as https://api.openai.com/v1"))
    if not url.isprintable() or " " in url:
        raise ValueError(_("holds a space or a control character"))
    return url


def check_key_env(name: str) -> str:
    # The message must not repeat the value, which may be a key.
    if not re.fullmatch(r"([A-Z_][A-Z0-9_]{0,99})?", name):
        raise ValueError(
            _("must name a variable in capitals, such as OPENAI_API_KEY, not hold a key")
        )
    return name


def check_parameters(parameters: dict[str, Any]) -> dict[str, Any]:
    if fixed := sorted(parameters.keys() & {"messages", "model", "n", "stream"}):
        raise ValueError(_("can't set %s") % fixed[0])
    check_json(parameters)
    try:
        tomli_w.dumps(parameters)
    except (TypeError, RecursionError):
        raise ValueError(_("holds a null, which a study file has no form for")) from None
    refuse_secrets(parameters)
    return parameters


def check_strata(text: str) -> str:
    parts = split_attribute(text)
    if not all(parts) or len(set(parts)) < len(parts):
        raise ValueError(_("must name attributes, each once, as in age+gender"))
    return crossed(parts)


def check_levels(levels: list[str]) -> list[str]:
    for level in levels:
        if levels.count(level) > 1:
            raise ValueError(_("has %s twice") % quoted(level))
        if is_no_answer(level):
            raise ValueError(_("needs no %s: every question offers that") % quoted(level))
    return levels


def check_address(url: str) -> str:
    parts = urlsplit(url)
    is_plain = url.isprintable() and " " not in url
    if url and not (is_plain and parts.scheme in ("http", "https") and parts.hostname):
        raise ValueError(_("must be an address that starts with https://"))
    return url


def each_once(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


def check_headings(headings: dict[str, str]) -> dict[str, str]:
    """Those that have words. An empty one is the usual heading."""
    for name in headings:
        if name not in HEADINGS:
            cause = _("%(text)s is not one of %(words)s")
            raise ValueError(cause % {"text": quoted(name), "words": ", ".join(HEADINGS)})
    return {name: words for name, words in headings.items() if words}


Address = Annotated[str, Field(max_length=1000), AfterValidator(check_address)]
Name = Annotated[str, AfterValidator(_name)]
Line = Annotated[str, AfterValidator(clean_name)]
Text = Annotated[str, AfterValidator(clean_text)]
Count = Annotated[int, Field(ge=0, le=1000)]
Point = Annotated[float, Field(ge=-MOST_POINTS, le=MOST_POINTS), AfterValidator(plain_number)]
Step = Annotated[float, Field(ge=LEAST_STEP, le=MOST_POINTS), AfterValidator(plain_number)]
End = Annotated[float, Field(ge=-(10**6), le=10**6), AfterValidator(plain_number)]
Penalty = Annotated[float, Field(ge=0, le=MOST_PENALTY), AfterValidator(plain_number)]
