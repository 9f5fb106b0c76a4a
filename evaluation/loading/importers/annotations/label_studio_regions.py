"""The regions of a Label Studio annotation, as rows of error spans."""

from collections import defaultdict
from collections.abc import Collection

from evaluation.criteria.base import folded
from evaluation.loading.importers.records import Record, listed
from evaluation.loading.messages.parts import as_text

#: So that a severity which the study lacks is refused as one, and doesn't become part of a label.
_SEVERITIES = ("neutral", "minor", "major", "critical", "경미", "중대", "치명적")


def region_rows(annotation: Record, severities: Collection[str]) -> list[dict[str, str]]:
    """A row for each region. Of its labels and choices, one is the severity, the rest its label.

    Each control gives its own result for a region, under the region's id.
    """
    regions: dict[object, list[Record]] = defaultdict(list)
    for at, result in enumerate(listed(annotation.get("result"))):
        if "start" in (value := result.get("value") or {}):
            regions[result.get("id", at)].append(value)
    known = {*_SEVERITIES, *map(folded, severities)}
    return [_row(values, known) for values in regions.values()]


def _row(values: list[Record], severities: set[str]) -> dict[str, str]:
    words = [
        as_text(w) for v in values for key in ("labels", "choices") for w in listed(v.get(key))
    ]
    # A text area's `text` is a list of what was typed, and any other control's is the marked text.
    texts = [value.get("text") for value in values]
    marked = next((text for text in texts if isinstance(text, str)), "")
    start, end = values[0]["start"], values[0]["end"]
    return {
        "start": as_text(start),
        "end": as_text(end),
        # A line break is written as \n.
        "text": marked if len(marked) == end - start else marked.replace("\\n", "\n"),
        "label": "/".join(word for word in words if folded(word) not in severities),
        "severity": ", ".join(word for word in words if folded(word) in severities),
        "comment": "\n".join(as_text(t) for text in texts if isinstance(text, list) for t in text),
    }
