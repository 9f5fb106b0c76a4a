"""The rules by which units and answers make conversations.

They are about several rows, so a file is checked when all of it is in, and not at each save.
"""

from collections.abc import Iterator
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from evaluation.models.answers import Answer
from evaluation.models.conversations import MOST_TURNS, Conversations, later_units
from evaluation.models.units import Unit
from evaluation.text import quoted


class TurnFault(NamedTuple):
    key: str
    field: str
    cause: str


def turn_faults(study: int, edited: Unit | None = None) -> Iterator[TurnFault]:
    """What is wrong with the study's conversations, or would be once this unit is saved."""
    if not (Conversations.of(study) or (edited and edited.follows)):
        return
    stored = Unit.objects.filter(study=study).only("key", "follows", "role", "retired_from")
    units = {unit.key: unit for unit in stored.order_by("id")}
    follows = {key: unit.follows for key, unit in units.items() if unit.follows}
    if edited:
        # Its later turns go with it to a new id.
        old = next((key for key, unit in units.items() if unit.pk == edited.pk), edited.key)
        follows = {k: edited.key if before == old else before for k, before in follows.items()}
        follows.pop(old, None)
        follows |= {edited.key: edited.follows} if edited.follows else {}
        units[edited.key] = _as_saved(edited, units.pop(old, edited))
    conversations = Conversations(follows)
    #: For each first turn, a unit of its conversation whose role is known.
    witnesses: dict[str, Unit] = {}
    for key, before in follows.items():
        earlier = conversations.earlier(key)
        if before not in units:
            yield TurnFault(key, "follows", _("the study has no unit %s") % quoted(before))
        elif len(set(earlier)) < len(earlier):
            yield TurnFault(key, "follows", _("leads round in a circle, and to no first turn"))
        elif len(earlier) >= MOST_TURNS:
            cause = _("a conversation can have at most %s turns") % MOST_TURNS
            yield TurnFault(key, "follows", cause)
        else:
            for unit in filter(_has_known_role, (units[before], units[key])):
                yield from _role_faults(unit, witnesses.setdefault(earlier[0], unit))


def _as_saved(edited: Unit, stored: Unit) -> Unit:
    is_retiring = edited.role == Unit.Role.RETIRED != stored.role
    before = stored.role if is_retiring else stored.retired_from
    return Unit(key=edited.key, role=edited.role, retired_from=before)


def _has_known_role(unit: Unit) -> bool:
    return unit.role != Unit.Role.RETIRED or bool(unit.retired_from)


def _role_faults(unit: Unit, other: Unit) -> Iterator[TurnFault]:
    if unit.role in Unit.UNRELEASED:
        cause = _("review takes single units, so a turn of a conversation can’t be a draft")
        yield TurnFault(unit.key, "role", cause)
    elif unit.working_role != other.working_role:
        cause = _("the turns of a conversation have one role, and %(a)s and %(b)s would differ")
        cause %= {"a": quoted(other.key), "b": quoted(unit.key)}
        yield from (TurnFault(key, "role", cause) for key in (unit.key, other.key))


def check_turn(unit: Unit) -> None:
    """Raise ValidationError if saving the unit would break a conversation."""
    stored = Unit.objects.filter(pk=unit.pk).first()
    if unit.follows or (stored and later_units(stored)):
        for fault in turn_faults(unit.study_id, unit):
            raise ValidationError({fault.field: fault.cause})


def without_reply_before(answers: QuerySet[Answer], follows: object) -> QuerySet[Answer]:
    """Those of the answers whose system has none to the unit with this key."""
    same = {name: OuterRef(name) for name in ("system", "setup", "trial", "unit__study")}
    return answers.filter(~Exists(Answer.objects.filter(unit__key=follows, **same)))


def no_reply_before(follows: str) -> str:
    return _(
        "this turn follows unit %s, to which the system has no answer in the same setup and trial"
    ) % quoted(follows)


def check_conversations(study: int) -> None:
    """Raise ValidationError for the first stored unit or answer that breaks a conversation."""
    for key, field, cause in turn_faults(study):
        place = _("unit %(unit)s, field %(field)s") % {"unit": quoted(key), "field": quoted(field)}
        raise ValidationError(f"{place}: {cause}")
    later = Answer.objects.filter(unit__study=study, unit__follows__gt="")
    if answer := without_reply_before(later, OuterRef("unit__follows")).first():
        place = _("answer %s") % answer.caption
        raise ValidationError(f"{place}: {no_reply_before(answer.unit.follows)}")
