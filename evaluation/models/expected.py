"""The ratings that a lead intends for an answer: `4`, `4|5`, or `tact=4|5; wit=2`."""

import re

_PART = re.compile(r"(?:(.+)=)?\s*(-?[0-9]{1,4}(?:\.0)?(?:\s*\|\s*-?[0-9]{1,4})*)")


def parse_expected(text: str) -> dict[str, list[int]] | None:
    """Values by criterion, under "" if they hold for any. None if the text has another form."""
    parts = [_PART.fullmatch(part.strip()) for part in text.split(";") if part.strip()]
    if not all(parts):
        return None
    return {
        (part[1] or "").strip(): sorted({int(float(value)) for value in part[2].split("|")})
        for part in parts
        if part
    }


def expected_values(text: str, criterion: str) -> list[int]:
    values = parse_expected(text) or {}
    return values.get(criterion) or values.get("", [])
