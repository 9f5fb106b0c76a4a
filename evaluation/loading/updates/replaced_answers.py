"""What becomes of a generated, pasted or kept answer when another text comes for its place."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.questions import Offer, QuestionError
from evaluation.models import Answer, Setup, Unit
from evaluation.models.answers import ATTACHED, MOST_TRIALS, PROVENANCE
from evaluation.text import listed

#: Every answer has a time, so that one says nothing of where it came from.
_RECORDED = [name for name in PROVENANCE if name != "created_at"]
#: Where these differ, even an equal text is the reply to another call.
_OF_THE_CALL = ("messages", "returned_model", *ATTACHED)

#: The ids of an answer's unit, system and setup, and its trial.
Slot = tuple[int, int, int, int]


@dataclass(frozen=True)
class IncomingAnswer:
    """A file's answer for the slot of a stored one, or for a later turn."""

    #: Unsaved, if the slot is free.
    stored: Answer
    fields: dict[str, Any]
    row: Row
    unit: Unit
    setup: Setup


def blank_provenance() -> dict[str, Any]:
    """Empty values for all that belongs to a text, and goes when another takes its place."""
    blank = Answer()
    return {name: getattr(blank, name) for name in (*PROVENANCE, *ATTACHED, "kept_for")}


def provenance_of(answer: Answer) -> dict[str, Any]:
    return {name: value for name in _RECORDED if (value := getattr(answer, name))}


def is_another_answer(stored: Answer, fields: Mapping[str, Any]) -> bool:
    return fields["text"] != stored.text or any(
        (recorded := getattr(stored, name)) and fields.get(name, recorded) != recorded
        for name in _OF_THE_CALL
    )


def would_replace(stored: Answer, fields: Mapping[str, Any]) -> bool:
    """Whether the fields would take the place of a kept answer, or of one with a provenance."""
    return is_another_answer(stored, fields) and (bool(provenance_of(stored)) or stored.is_kept)


def replacing_question(answers: Collection[Answer]) -> QuestionError:
    replace = Offer(_("Replace"), "replace")
    if kept := [answer for answer in answers if answer.is_kept]:
        cause = _(
            "This would replace answers of %(systems)s that were kept from the previous round "
            "(%(count)s), to compare the new ones with. Give the new system a name of its own, "
            "such as one with the date, or replace them"
        ) % _systems_and_count(kept)
        return QuestionError(cause, flag="another name, or --replace", offers=[replace])
    cause = _(
        "This would replace answers of %(systems)s that were generated or pasted (%(count)s), and "
        "the record of how they came about. Replace them, or add the new ones as the next trial"
    ) % _systems_and_count(answers)
    offers = [Offer(_("Add as the next trial"), "next_trial"), replace]
    return QuestionError(cause, flag="--replace, or --next-trial", offers=offers)


def _systems_and_count(answers: Collection[Answer]) -> dict[str, str]:
    systems = dict.fromkeys(answer.system.name for answer in answers)
    return {"systems": listed(systems, most=5), "count": f"{len(answers):,}"}


def trial_after(last: int) -> int:
    if last >= MOST_TRIALS:
        raise InputError(_("There can be no trial after %s.") % f"{MOST_TRIALS:,}")
    return last + 1


def next_trial_slots(
    incoming: Sequence[IncomingAnswer], stored: Iterable[Answer], new: Iterable[Mapping[str, Any]]
) -> list[Slot | None]:
    """The slot for each, or None if a later trial has it already, as after the same load.

    A system's answers in a setup are one run, and move together. Were those that happen to equal
    the stored text left behind, the new trial would hold only the answers that differ.
    """
    trials: dict[tuple[int, ...], list[Answer]] = defaultdict(list)
    last: dict[tuple[int, ...], int] = defaultdict(int)
    for answer in stored:
        trials[answer.slot[:3]].append(answer)
        last[answer.slot[:3]] = max(last[answer.slot[:3]], answer.trial)
    for fields in new:
        place = (fields["unit"], fields["system"], fields["setup"])
        last[place] = max(last[place], fields["trial"])
    runs = {it.stored.slot[1:3] for it in incoming if is_another_answer(it.stored, it.fields)}
    moving = [it for it in incoming if it.stored.slot[1:3] in runs and not _is_export_of_stored(it)]
    unknown = {
        it.stored.slot[1:3]
        for it in moving
        if all(
            is_another_answer(other, it.fields)
            for other in trials[it.stored.slot[:3]]
            if other.trial > it.stored.trial
        )
    }
    slots: dict[int, Slot | None] = {}
    for it in sorted(moving, key=lambda it: it.stored.trial):
        place = it.stored.slot[:3]
        if place[1:] in unknown:
            last[place] = trial_after(last[place])
            slots[it.stored.pk] = (*place, last[place])
        else:
            slots[it.stored.pk] = None
    return [slots.get(it.stored.pk, it.stored.slot) for it in incoming]


def _is_export_of_stored(answer: IncomingAnswer) -> bool:
    stored, fields = answer.stored, answer.fields
    return fields.get("created_at") == stored.created_at and not is_another_answer(stored, fields)
