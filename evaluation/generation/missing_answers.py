"""Which answers a study still lacks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.asking.choices import read_by_rules
from evaluation.asking.formats import has_options
from evaluation.asking.prompts import Asker, Prompt, parameters_for
from evaluation.db.prepared import Prepared
from evaluation.errors import InputError
from evaluation.models import Answer, Call, Setup, Study, System, Unit
from evaluation.models.design import Named
from evaluation.text import quoted

N = TypeVar("N", bound=Named)

_SLOT = ("unit", "system", "setup", "trial")
#: What an answer stands under, in a request's unit, system and setup.
_ASKED = {
    Unit: (*Unit.PROMPT, "choice_question", "options"),
    System: ("model",),
    Setup: ("format", *Setup.PROMPT),
}


def _asked_of(model: Any) -> Prepared[Any]:
    return Prepared(lambda pk: model.objects.filter(pk=pk).values_list(*_ASKED[model]))


_stored = {model: _asked_of(model) for model in _ASKED}


@dataclass(frozen=True)
class Request:
    unit: Unit
    system: System
    setup: Setup
    trial: int
    asker: Asker

    @property
    def slot(self) -> dict[str, Any]:
        return {"unit": self.unit, "system": self.system, "setup": self.setup, "trial": self.trial}

    def is_outdated(self) -> bool:
        """Whether its unit, system or setup has been reworded or removed since it was listed."""
        for row in (self.unit, self.system, self.setup):
            stored = _stored[type(row)].first(row.pk) or ()
            if list(stored) != [getattr(row, name) for name in _ASKED[type(row)]]:
                return True
        return False

    @property
    def asked(self) -> Prompt:
        return self.asker.ask(self.unit, self.setup, self.trial)

    @property
    def messages(self) -> list[dict[str, str]]:
        return self.asked.messages

    @property
    def prompt(self) -> str:
        return self.asked.text

    def answer_fields(self, text: str, *, finish_reason: str = "") -> dict[str, Any]:
        """What is stored with a reply to this: the prompt, and for a choice what it chose."""
        asked = self.asked
        fields: dict[str, Any] = {"text": text, "messages": asked.messages}
        if has_options(self.setup):
            order = asked.option_order
            fields |= read_by_rules(
                self.unit, self.setup, text, option_order=order, finish_reason=finish_reason
            )
        return fields

    @property
    def parameters(self) -> dict[str, Any]:
        return parameters_for(system=self.system, setup=self.setup)


@dataclass(frozen=True)
class Missing:
    requests: list[Request]
    #: What is missing too, but can't be generated.
    notes: list[str]


def askable_units(study: Study, format: str) -> QuerySet[Unit]:
    units = study.units.order_by("id")
    if format == Setup.Format.CHOICE:
        # Nobody rates a choice, so practice and checks have no use for one.
        return units.filter(role=Unit.Role.TEST, options__1__isnull=False)
    if format == Setup.Format.AGREE:
        return study.units.survey_questions().order_by("id")
    has_prompt = reduce(or_, (Q(**{f"{field}__regex": r"\S"}) for field in Unit.PROMPT))
    return units.filter(has_prompt, role__in=(Unit.Role.TEST, Unit.Role.PRACTICE, Unit.Role.CHECK))


def asks(system: System, setup: Setup, role: str) -> bool:
    """Practice and checks are only for rating, and nobody should have to paste answers to them."""
    return role == Unit.Role.TEST or bool(system.endpoint_id and setup.rated)


def unanswered(study: Study, systems: Sequence[System], setups: Iterable[Setup]) -> list[Request]:
    """The answers that these systems lack, a unit at a time so that units are whole early."""
    answered = set(Answer.objects.filter(system__in=systems).values_list(*_SLOT))
    asker = Asker(study)
    ready = [setup for setup in setups if not asker.lack(setup)]
    askable = {
        format: set(askable_units(study, format).values_list("id", flat=True))
        for format in {setup.format for setup in ready}
    }
    return [
        Request(unit, system, setup, trial, asker)
        for unit in study.units.order_by("id")
        for setup in ready
        if unit.pk in askable[setup.format]
        for trial in range(1, setup.trials + 1)
        for system in systems
        if asks(system, setup, unit.role) and (unit.pk, system.pk, setup.pk, trial) not in answered
    ]


def find_missing(
    study: Study,
    *,
    systems: Sequence[str] = (),
    setups: Sequence[str] = (),
    limit: int | None = None,
) -> Missing:
    """List the calls to make. Those that failed before come last, so they can't use up a limit."""
    chosen_systems = chosen(study.systems.select_related("endpoint"), systems)
    chosen_setups = chosen(study.setups.all(), setups)
    if not study.units.exclude(role__in=(Unit.Role.EXAMPLE, *Unit.UNRELEASED)).exists():
        raise InputError(_("The study has no units. Load some first."))
    if not chosen_systems:
        raise InputError(_("The study has no systems. Add one to its design first."))

    notes = list(_left_out(study, chosen_setups))
    requests = unanswered(study, chosen_systems, chosen_setups)
    for system in chosen_systems:
        if not system.endpoint and (count := sum(r.system is system for r in requests)):
            note = ngettext(
                "%(name)s lacks %(count)s answer and has no base_url, so it has to be pasted or "
                "loaded from a file.",
                "%(name)s lacks %(count)s answers and has no base_url, so they have to be pasted "
                "or loaded from a file.",
                count,
            )
            note %= {"name": quoted(system.name), "count": f"{count:,}"}
            if systems:
                raise InputError(note)
            notes.append(note)
    failed = set(Call.objects.filter(unit__study=study).exclude(error="").values_list(*_SLOT))
    requests.sort(key=lambda r: (r.unit.pk, r.system.pk, r.setup.pk, r.trial) in failed)
    return Missing([request for request in requests if request.system.endpoint][:limit], notes)


def _left_out(study: Study, setups: Sequence[Setup]) -> Iterator[str]:
    asker, tests = Asker(study), study.units.filter(role=Unit.Role.TEST)
    for setup in setups:
        if lack := asker.lack(setup):
            raise InputError(lack, flag="--setup NAME, for the other setups")
        if count := asker.unexplained(setup):
            note = _(
                "%(setup)s asks for reasoning, but examples with no rationale have none: %(count)s."
            )
            yield note % {"setup": quoted(setup.name), "count": count}
    for format, note in {
        Setup.Format.OPEN: _("Units with no open question, which open setups leave out: %s."),
        Setup.Format.CHOICE: _("Units with no options, which choice setups leave out: %s."),
        Setup.Format.AGREE: _("Units with a correct option, which agree setups leave out: %s."),
    }.items():
        mute = tests.exclude(id__in=askable_units(study, format)).count()
        if mute and any(setup.format == format for setup in setups):
            yield note % f"{mute:,}"


def chosen(rows: QuerySet[N], names: Sequence[str]) -> list[N]:
    """The systems or setups with these names, or all of them if none is named."""
    known = {row.name: row for row in rows}
    for name in names:
        if name not in known:
            refusal = (
                _("The study has no setup %(name)s. It has %(known)s")
                if rows.model is Setup
                else _("The study has no system %(name)s. It has %(known)s")
            )
            has = ", ".join(map(quoted, known)) or _("none")
            raise InputError(refusal % {"name": quoted(name), "known": has})
    return [row for name, row in known.items() if not names or name in names]
