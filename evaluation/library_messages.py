"""The complaints of pydantic and of the JSON and TOML parsers, in the reader's language."""

import json
import re
from typing import TYPE_CHECKING

from evaluation.i18n import gettext
from evaluation.text import gettext_noop

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

#: By pydantic's type of error.
_SHAPES = {
    "missing": gettext_noop("is required"),
    "string_type": gettext_noop("should be a valid string"),
    "int_type": gettext_noop("should be a valid integer"),
    "float_type": gettext_noop("should be a valid number"),
    "finite_number": gettext_noop("should be a finite number"),
    "bool_type": gettext_noop("should be true or false"),
    "list_type": gettext_noop("should be a valid list"),
    "dict_type": gettext_noop("should be a table of keys and values"),
    "model_type": gettext_noop("should be a table of keys and values"),
    "literal_error": gettext_noop("should be %(expected)s"),
    "enum": gettext_noop("should be %(expected)s"),
    "greater_than": gettext_noop("should be greater than %(gt)s"),
    "greater_than_equal": gettext_noop("should be greater than or equal to %(ge)s"),
    "less_than": gettext_noop("should be less than %(lt)s"),
    "less_than_equal": gettext_noop("should be less than or equal to %(le)s"),
    "string_too_long": gettext_noop("should have at most %(max_length)s characters"),
    "too_long": gettext_noop("should have at most %(max_length)s items"),
    "value_error": "%(error)s",
}
#: As the parsers word the slips that people make.
_SLIPS = {
    gettext_noop("Expecting value"),
    gettext_noop("Expecting ',' delimiter"),
    gettext_noop("Expecting ':' delimiter"),
    gettext_noop("Expecting property name enclosed in double quotes"),
    gettext_noop("Extra data"),
    gettext_noop("Invalid control character"),
    gettext_noop("Invalid \\escape"),
    gettext_noop("Unterminated string starting"),
    gettext_noop("Invalid statement"),
    gettext_noop("Invalid value"),
    gettext_noop("Invalid initial character for a key part"),
    gettext_noop("Expected '=' after a key in a key/value pair"),
    gettext_noop("Expected ']' at the end of a table declaration"),
    gettext_noop("Expected newline or end of document after a statement"),
    gettext_noop("Cannot overwrite a value"),
    gettext_noop("Illegal character '\\n'"),
    gettext_noop("Unclosed array"),
    gettext_noop("Unclosed inline table"),
    gettext_noop("Unescaped '\\' in a string"),
    gettext_noop("Unterminated string"),
}
_TOML_ERROR = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)


def shape_cause(problem: "ErrorDetails") -> str:
    """What is wrong with a value that pydantic has refused, to follow the value's name."""
    if problem["type"] not in _SHAPES:
        return problem["msg"]
    values = problem.get("ctx", {})
    if "expected" in values:
        values = {"expected": values["expected"].replace(" or ", f" {gettext('or')} ")}
    return gettext(_SHAPES[problem["type"]]) % values


def json_cause(error: json.JSONDecodeError) -> str:
    values = {"at": error.colno, "reason": _slip(error.msg.removesuffix(" at"))}
    return gettext("not valid JSON at character %(at)s (%(reason)s)") % values


def toml_cause(error: Exception) -> str:
    if not (found := _TOML_ERROR.fullmatch(str(error))):
        return str(error)
    values = {"reason": _slip(found[1]), "line": found[2], "column": found[3]}
    if found[2]:
        return gettext("%(reason)s (at line %(line)s, column %(column)s)") % values
    return gettext("%(reason)s (at end of document)") % values


def _slip(reason: str) -> str:
    return gettext(reason) if reason in _SLIPS else reason
