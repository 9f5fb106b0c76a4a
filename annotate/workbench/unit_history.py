"""A unit's origin and reviews, for its page."""

from typing import Any

from annotate.unit_labels import LABELS, as_text
from evaluation.loading.submitting import retractable, sendable
from evaluation.models import Draft, Drafting, Review, SourceText, Unit


def unit_history(unit: Unit) -> dict[str, Any]:
    draft = Draft.objects.filter(unit=unit).first()
    reviews = list(unit.reviews.select_related("assessor"))
    written = draft.written if draft else {}
    return {
        "draft": draft,
        "source": SourceText.of(unit),
        "written": as_text(written.get("question")),
        "reviews": [(review, _edits(review)) for review in reviews],
        "round": len(reviews) + 1,
        "rounds": Drafting.of(unit.study).rounds,
        "changed_since": bool(reviews) and reviews[-1].after != unit.content,
        "can_send": sendable(unit.study).filter(pk=unit.pk).exists(),
        "can_take_back": retractable(unit.study).filter(pk=unit.pk).exists(),
    }


def _edits(review: Review) -> list[tuple[object, str, str]]:
    edits = review.edits.items()
    return [(LABELS[name], as_text(review.before[name]), as_text(new)) for name, new in edits]
