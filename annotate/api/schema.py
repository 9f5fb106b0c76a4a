"""Adds to the OpenAPI schema what no serializer can say."""

from typing import Any

_TEXT = {"type": "string"}


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


_PROBLEM = _object(place=_TEXT, column=_TEXT, cause=_TEXT)
_OFFER = _object(words=_TEXT, fields={"type": "object", "additionalProperties": True})
_QUESTION = _object(**_PROBLEM["properties"], offers={"type": "array", "items": _OFFER})
_DETAIL = _object(code=_TEXT, message=_TEXT, problems={"type": "array", "items": _PROBLEM})
# Only a refused load has these.
_DETAIL["properties"] |= {"hint": _TEXT, "questions": {"type": "array", "items": _QUESTION}}
_ERROR = _object(error=_DETAIL)


def add_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = _ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {
                "description": "Nothing was changed.",
                "content": content,
            }
    return result


def add_bare_rows(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """A load that has no options may be its `rows` alone."""
    schemas = result["components"]["schemas"]
    whole = schemas["RowsInRequest"]
    schemas["RowsInRequest"] = {"oneOf": [*whole["properties"]["rows"]["oneOf"], whole]}
    return result
