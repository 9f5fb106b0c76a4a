"""A criterion that is rated in steps from `min` to `max`."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.criteria.base import DIGITS, LETTERS, ControlChoice, CriterionType
from evaluation.models.design import MOST_SCALE_STEPS
from evaluation.models.usual_texts import criterion_caption
from evaluation.text import decimal_number, plain_number, quoted

_MOST_BUTTONS = 10


class Scale(CriterionType):
    title = gettext_lazy("Scale")
    settings = ("min", "max", "step", "labels")
    level = "ordinal"

    @property
    def values(self) -> tuple[float, ...]:
        return self.criterion.points

    @property
    def summary(self) -> str:
        if self.criterion.step == 1:
            return _("%(low)s to %(high)s") % self._ends()
        return _("%(low)s to %(high)s in steps of %(step)s") % self._ends()

    @property
    def signature(self) -> str:
        ends, step = f"{self.criterion.min}-{self.criterion.max}", self.criterion.step
        return ends if step == 1 else f"{ends}-by{step}"

    @property
    def control(self) -> str:
        return "buttons" if len(self.values) <= _MOST_BUTTONS else "number"

    def choices(self) -> list[ControlChoice]:
        points, labels = [str(point) for point in self.values], self.criterion.labels
        if self.control == "number":
            keys = [""] * len(points)
        elif all(0 <= point < 10 for point in self.values):
            # A digit never stands for another number, so what lies between two gets a letter.
            letters = iter(LETTERS)
            keys = [point if len(point) == 1 else next(letters) for point in points]
        else:
            # Keys count the points from the left.
            keys = list(DIGITS[: len(points)])
        return [
            ControlChoice(point, labels.get(point, ""), key, point)
            for point, key in zip(points, keys, strict=True)
        ]

    def read(self, text: str) -> float | None:
        return number if (number := decimal_number(text)) in self.values else None

    def write(self, value: float) -> float:
        return plain_number(value)

    def refusal(self, text: str) -> str:
        if self.criterion.step == 1 and self.criterion.min % 1 == 0:
            cause = _(
                "%(text)s is not a whole number from %(low)s to %(high)s, the scale of "
                "%(criterion)s. The study's settings can give it another"
            )
        else:
            cause = _(
                "%(text)s is not a number from %(low)s to %(high)s in steps of %(step)s, the scale "
                "of %(criterion)s. The study's settings can give it another"
            )
        return cause % self._ends(
            text=quoted(text), criterion=quoted(criterion_caption(self.criterion.name))
        )

    def clean_settings(self) -> None:
        criterion = self.criterion
        steps = plain_number((criterion.max - criterion.min) / criterion.step)
        if not 0 < steps <= MOST_SCALE_STEPS:
            cause = _("must be above min (%(low)s) by %(step)s to %(most)s, and is %(high)s")
            most = plain_number(MOST_SCALE_STEPS * criterion.step)
            raise ValidationError({"max": cause % self._ends(most=most)})
        if steps % 1:
            cause = _("%(step)s doesn’t lead from %(low)s to %(high)s in whole steps")
            raise ValidationError({"step": cause % self._ends()})
        for point in criterion.labels:
            if self.read(point) is None:
                cause = _("%(point)s is not on the scale %(values)s")
                words = {"point": quoted(point), "values": self.summary}
                raise ValidationError({"labels": cause % words})
        criterion.labels = {str(self.read(p)): label for p, label in criterion.labels.items()}

    def _ends(self, **more: object) -> dict[str, object]:
        criterion = self.criterion
        return {"low": criterion.min, "high": criterion.max, "step": criterion.step, **more}
