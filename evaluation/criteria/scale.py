"""A criterion that is rated in whole numbers from `min` to `max`."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.criteria.base import ControlChoice, CriterionType
from evaluation.models.design import MOST_SCALE_STEPS
from evaluation.text import quoted, whole_number

_MOST_BUTTONS = 10


class Scale(CriterionType):
    title = gettext_lazy("Scale")
    settings = ("min", "max", "labels")
    level = "ordinal"

    @property
    def values(self) -> range:
        return self.criterion.points

    @property
    def summary(self) -> str:
        return _("%(low)s to %(high)s") % self._ends()

    @property
    def signature(self) -> str:
        return f"{self.criterion.min}-{self.criterion.max}"

    @property
    def control(self) -> str:
        return "buttons" if len(self.values) <= _MOST_BUTTONS else "number"

    def choices(self) -> list[ControlChoice]:
        points, labels = [str(point) for point in self.values], self.criterion.labels
        if self.control == "number":
            keys = [""] * len(points)
        elif all(len(point) == 1 for point in points):
            keys = points
        else:
            # Keys count the points from the left.
            keys = list("1234567890"[: len(points)])
        return [
            ControlChoice(point, labels.get(point, ""), key, point)
            for point, key in zip(points, keys, strict=True)
        ]

    def read(self, text: str) -> int | None:
        return whole_number(text)

    def write(self, value: int) -> int:
        return value

    def parse(self, text: str) -> int:
        value = whole_number(text)
        if value is not None and self.criterion.min <= value <= self.criterion.max:
            return value
        cause = _(
            "%(text)s is not a whole number from %(low)s to %(high)s, the scale of "
            "%(criterion)s. The study's settings can give it another"
        )
        raise ValueError(
            cause % self._ends(text=quoted(text), criterion=quoted(self.criterion.name))
        )

    def clean_settings(self) -> None:
        criterion = self.criterion
        if not 0 < criterion.max - criterion.min <= MOST_SCALE_STEPS:
            cause = _("must be above min (%(low)s) by 1 to %(most)s, and is %(high)s")
            raise ValidationError({"max": cause % self._ends(most=MOST_SCALE_STEPS)})
        for point in criterion.labels:
            if self.read(point) not in self.values:
                cause = _("%(point)s is not on the scale %(low)s to %(high)s")
                raise ValidationError({"labels": cause % self._ends(point=quoted(point))})
        criterion.labels = {str(self.read(p)): label for p, label in criterion.labels.items()}

    def _ends(self, **more: object) -> dict[str, object]:
        return {"low": self.criterion.min, "high": self.criterion.max, **more}
