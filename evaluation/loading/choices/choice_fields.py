"""What a row says of a choice: the order that was shown, and how the reply was read."""

import re
from typing import Any

from django.utils.translation import gettext as _

from evaluation.asking.choices import may_be_lettered, read_by_rules
from evaluation.asking.formats import is_agree, option_numbers
from evaluation.asking.shuffling import format_order
from evaluation.loading.cells import Row
from evaluation.models import Answer, Setup, Unit
from evaluation.models.answers import INVALID, REFRAINED
from evaluation.text import quoted, whole_number

_DECIDED = (Answer.Method.PERSON, Answer.Method.FILE)
_RULES = Answer.Method.RULES


def option_order(row: Row, unit: Unit, setup: Setup) -> str:
    if not (text := row.text("option_order").strip()):
        return ""
    numbers = tuple(map(int, re.findall(r"\d{1,4}", text)))
    own, garbled = option_numbers(unit, setup), re.search(r"[^\d\s|,;\[\]()>-]", text)
    if is_agree(setup):
        if numbers != own or garbled:
            cause = _("%(text)s must be 1|2|3|4|5 or empty, as an agree setup is never shuffled")
            raise row.error("option_order", cause % {"text": quoted(text)})
        return ""
    if tuple(sorted(numbers)) != own or garbled:
        cause = _(
            "%(text)s must list each of the unit's options, 1 to %(count)s, once, as in 2|1|3"
        )
        raise row.error("option_order", cause % {"text": quoted(text), "count": len(unit.options)})
    return format_order(numbers)


def choice_fields(
    row: Row,
    unit: Unit,
    setup: Setup,
    fields: dict[str, Any],
    stored: Answer | None,
    *,
    from_zero: bool,
    is_stray: bool,
) -> dict[str, Any]:
    """The file's reading, or else the stored one of the same reply, unless the rules made it.

    `from_zero` says that the reply is an index into the options as they were shown, and
    `is_stray` that it is a letter which names no place.
    """
    if is_agree(setup) and unit.correct is not None:
        cause = _(
            "unit %(unit)s has a correct option, so it can't have an answer in an agree setup"
        )
        raise row.error("unit", cause % {"unit": quoted(unit.key)})
    if setup.is_choice and len(unit.options) < 2:
        cause = _("unit %(unit)s has no options, so it can't have an answer in a choice setup")
        raise row.error("unit", cause % {"unit": quoted(unit.key)})
    text = fields["text"]
    order = fields.get("option_order") or (
        stored.option_order
        if stored and "option_order" not in row.headers
        else option_order(row, unit, setup)
    )
    is_same = stored and (stored.text.split(), stored.option_order) == (text.split(), order)
    same = stored if is_same else None
    numbers = [str(number) for number in option_numbers(unit, setup)]
    outcome = row.word("outcome", [*numbers, REFRAINED, INVALID])
    if from_zero:
        shown = dict(enumerate(re.findall(r"\d+", order) or numbers))
        index = whole_number(text)
        outcome = INVALID if index is None else shown.get(index, INVALID)
    method = row.word("method", Answer.Method.values) or Answer.Method.FILE if outcome else ""
    if same and same.method == Answer.Method.PERSON and method not in _DECIDED:
        return {}
    is_rules = same and same.method == _RULES and method in ("", _RULES)
    if same and same.outcome and outcome in ("", same.outcome) and not is_rules:
        return {}
    if outcome and method != _RULES:
        return {"option_order": order, "outcome": outcome, "method": method, "undecided": False}
    # A new text loses the stored provenance.
    kept = stored if stored and stored.text == text else Answer()
    messages = fields.get("messages", kept.messages)
    return read_by_rules(
        unit,
        setup,
        text,
        option_order=order,
        finish_reason=fields.get("finish_reason", kept.finish_reason),
        lettered=not is_stray and may_be_lettered(unit, order, messages),
    )
