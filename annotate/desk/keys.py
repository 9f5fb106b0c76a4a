"""The buttons of a decision, and the key that presses each."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from evaluation.assessing.blinding import Scale
from evaluation.assessing.kinds.compare import OUTCOMES

_MOST_BUTTONS = 10


@dataclass(frozen=True)
class Button:
    value: str
    key: str
    label: str
    #: The point, where it isn't the key itself.
    point: str = ""


def buttons(scale: Scale | None) -> list[Button]:
    """A pair's buttons, or a scale's. A scale with more points than keys has none, and is typed."""
    if scale is None:
        labels = (_("Left is better"), _("Right is better"), _("Tie"), _("Both are bad"))
        outcomes = enumerate(zip(OUTCOMES, labels, strict=True), start=1)
        return [Button(value, str(key), label) for key, (value, label) in outcomes]
    if len(scale.points) > _MOST_BUTTONS:
        return []
    if all(0 <= point <= 9 for point, _ in scale.points):
        return [Button(str(point), str(point), label) for point, label in scale.points]
    # Keys count the points from the left.
    return [
        Button(str(point), str(place % 10), label, "" if point == place < 10 else str(point))
        for place, (point, label) in enumerate(scale.points, start=1)
    ]
