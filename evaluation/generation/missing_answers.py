"""Listing the answers that a study lacks, for generating, pasting and counting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from evaluation.asking.choices import read_by_rules
from evaluation.asking.formats import has_options
from evaluation.asking.prompts import Prompt, PromptBuilder, parameters_for
from evaluation.errors import InputError
from evaluation.models import Answer, Setup, Study, System, Unit
from evaluation.models.design import NamedModel
from evaluation.text import quoted

N = TypeVar("N", bound=NamedModel)

SLOT = ("unit", "system", "setup", "trial")


@dataclass(frozen=True)
class AnswerRequest:
    """An answer to ask a system for, by a call or by pasting."""

    unit: Unit
    system: System
    setup: Setup
    trial: int
    builder: PromptBuilder

    @property
    def slot(self) -> dict[str, Any]:
        return {"unit": self.unit, "system": self.system, "setup": self.setup, "trial": self.trial}

    @property
    def slot_ids(self) -> tuple[int, int, int, int]:
        return self.unit.pk, self.system.pk, self.setup.pk, self.trial

    @property
    def asked(self) -> Prompt:
        return self.builder.ask(self.unit, self.setup, self.trial)

    @property
    def messages(self) -> list[dict[str, str]]:
        return self.asked.messages

    @property
    def prompt(self) -> str:
        return self.asked.text

    def answer_fields(self, text: str, *, finish_reason: str = "") -> dict[str, Any]:
        """Return what is stored with a reply: the prompt, and for a choice what it chose."""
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


def askable_units(study: Study, format: str) -> QuerySet[Unit]:
    units = study.units.order_by("id")
    if format == Setup.Format.CHOICE:
        # Nobody rates a choice, so practice and checks have no use for one.
        return units.filter(role=Unit.Role.TEST, options__1__isnull=False)
    if format == Setup.Format.AGREE:
        return study.units.survey_questions().order_by("id")
    has_prompt = reduce(or_, (Q(**{f"{field}__regex": r"\S"}) for field in Unit.PROMPT))
    return units.filter(has_prompt, role__in=(Unit.Role.TEST, Unit.Role.PRACTICE, Unit.Role.CHECK))


def is_asked(system: System, setup: Setup, role: str) -> bool:
    """Whether a unit of this role needs its answer. Nobody must paste for practice or checks."""
    return role == Unit.Role.TEST or bool(system.endpoint_id and setup.rated)


def unanswered(
    study: Study, systems: Sequence[System], setups: Iterable[Setup]
) -> list[AnswerRequest]:
    """List the answers that these systems lack, a unit at a time so that units are whole early."""
    answered = set(Answer.objects.filter(system__in=systems).values_list(*SLOT))
    builder = PromptBuilder(study)
    ready = [setup for setup in setups if not builder.obstacle(setup)]
    askable = {
        format: set(askable_units(study, format).values_list("id", flat=True))
        for format in {setup.format for setup in ready}
    }
    return [
        AnswerRequest(unit, system, setup, trial, builder)
        for unit in study.units.order_by("id")
        for setup in ready
        if unit.pk in askable[setup.format]
        for trial in range(1, setup.trials + 1)
        for system in systems
        if is_asked(system, setup, unit.role)
        and (unit.pk, system.pk, setup.pk, trial) not in answered
    ]


def select_by_name(rows: QuerySet[N], names: Sequence[str]) -> list[N]:
    """Return the systems or setups with these names, or all of them if none is named."""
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
