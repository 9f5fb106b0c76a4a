"""The data frame of the options that replies chose, for `observe`."""

from functools import cache

import pandas as pd
from django.utils.translation import gettext as _

from evaluation.asking.shuffling import Order, parse_order
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.answers import INVALID, REFRAINED

CORRECT, WRONG = "correct", "wrong"
_FIGURES = ("outcome", "score", "chance", "kind", "order", "place", "key_place")


def kind_name(kind: str) -> str:
    """A unit's own type of option stays as it is written."""
    names = {
        CORRECT: _("correct"),
        WRONG: _("wrong"),
        REFRAINED: _("refrained"),
        INVALID: _("invalid"),
    }
    return names.get(kind, kind)


def read_choices(study: Study, answers: pd.DataFrame) -> pd.DataFrame:
    """The answers that are choices. Places are as shown, from 1, or 0 where there is none.

    `score` is 100 or 0, or NaN if the unit has no correct option. `kind` is the option's type, or
    else correct or wrong, or else refrained or invalid. A stance has no `order`, and its `place` is
    its point on the scale. An option with the key's text has the key's `outcome` and `kind`.
    """
    formats = dict(study.setups.exclude(format=Setup.Format.OPEN).values_list("id", "format"))
    stored = Answer.objects.filter(setup__in=list(formats)).exclude(outcome="").order_by()
    fields = ("id", "unit", "setup", "option_order", "outcome", "method", "undecided")
    rows = list(stored.values_list(*fields))
    needed = Unit.objects.filter(study=study).only("options", "option_types", "correct")
    units = {unit.pk: unit for unit in needed} if rows else {}
    figures = cache(lambda unit, *reply: _figures(units[unit], *reply))
    found = {
        pk: (method, undecided, *figures(unit, formats[setup], order, outcome))
        for pk, unit, setup, order, outcome, method, undecided in rows
        if unit in units
    }
    frame = pd.DataFrame.from_dict(
        found, orient="index", columns=["method", "undecided", *_FIGURES]
    )
    chosen: pd.DataFrame = answers.join(
        frame.astype({"score": float, "undecided": bool}), how="inner"
    )
    return chosen.rename_axis("answer").sort_values(["setup", "system", "unit", "trial"])


def _figures(
    unit: Unit, format: str, option_order: str, outcome: str
) -> tuple[str, float | None, float, str, Order, int, int]:
    number = int(outcome) if outcome.isdecimal() else None
    if format == Setup.Format.AGREE:
        return outcome, None, 0, outcome, (), number or 0, 0
    order, right = parse_order(option_order, unit), unit.correct_options
    place, key_place = (order.index(n) + 1 if n else 0 for n in (number, unit.correct))
    if number in right:
        number, outcome = unit.correct, str(unit.correct)
    score = (100.0 if number in right else 0.0) if right else None
    kind = outcome
    if number:
        kind = unit.option_types[number - 1] if unit.option_types else CORRECT if score else WRONG
    return outcome, score, 100 * len(right) / len(order), kind, order, place, key_place
