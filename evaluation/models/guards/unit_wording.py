"""A unit's wording in each format, and the answers that an edit of it outdates."""

import json
from collections.abc import Iterable
from hashlib import sha256

from django.db.models import Q, QuerySet

from evaluation.models.answers import Answer
from evaluation.models.conversations import later_units
from evaluation.models.design import Setup
from evaluation.models.units import Unit


def question_in(unit: Unit, format: str) -> str:
    if format == Setup.Format.CHOICE:
        return (unit.choice_question or unit.question).strip()
    if format == Setup.Format.AGREE:
        return unit.question.strip() or unit.choice_question.strip()
    return unit.question.strip()


def wording(unit: Unit, format: str) -> list[str]:
    """The context, the statement, the question and the options, as a setup's format asks them."""
    options = unit.options if format == Setup.Format.CHOICE else []
    texts = (unit.context, unit.statement, question_in(unit, format), *options)
    return [text.strip() for text in texts]


def wording_digest(unit: Unit, format: str) -> str:
    # Digests are stored, so what came later counts only where it isn't empty.
    earlier = [{name: value} for name in Unit.EARLIER if (value := getattr(unit, name))]
    words = json.dumps([*wording(unit, format), *earlier], sort_keys=True)
    return sha256(words.encode()).hexdigest()[:16]


def reworded_formats(unit: Unit, stored: Unit) -> list[str]:
    """The formats in which the two would be asked differently."""
    is_moved = any(getattr(unit, name) != getattr(stored, name) for name in Unit.EARLIER)
    return [f for f in Setup.Format.values if is_moved or wording(unit, f) != wording(stored, f)]


def example_wording(unit: Unit, setup: Setup) -> list[str]:
    """The wording, with the reasoning and the answer that a worked example shows."""
    key = unit.options[unit.correct - 1] if unit.correct else ""
    shown = (unit.rationale if setup.reasoning else "", key if setup.is_choice else unit.reference)
    return wording(unit, setup.format) + [text.strip() for text in shown]


def prompt_text(messages: object) -> str:
    """Stored messages as one text. A file may have given them in any shape."""
    listed = messages if isinstance(messages, list) else ()
    contents = [message.get("content") for message in listed if isinstance(message, dict)]
    return "\n\n".join(content for content in contents if isinstance(content, str)).strip()


def contains_all(prompt: str, parts: Iterable[str]) -> bool:
    """Whether the prompt has each of these texts, however it is spaced."""
    spaced = " ".join(prompt.split())
    return all(" ".join(part.split()) in spaced for part in parts)


def is_reworded(unit: Unit, stored: Unit) -> bool:
    """Whether a prompt could differ by it."""
    names = (*Unit.CONTENT, "rationale") if stored.working_role == Unit.Role.EXAMPLE else ()
    is_edited = any(getattr(unit, name) != getattr(stored, name) for name in names)
    return is_edited or bool(reworded_formats(unit, stored))


def outdated_by(unit: Unit, stored: Unit) -> QuerySet[Answer]:
    """The answers that were asked for with words of `stored` that `unit` no longer has.

    The answers to its later turns are among them.
    """
    if not is_reworded(unit, stored):
        return Answer.objects.none()
    turns = Q(unit__in=[stored, *later_units(stored)])
    asked_with = turns & Q(setup__format__in=reworded_formats(unit, stored))
    shown_in = _shown_as_example(unit, stored) if stored.working_role == Unit.Role.EXAMPLE else []
    return Answer.objects.filter(asked_with | Q(pk__in=shown_in))


def _shown_as_example(unit: Unit, stored: Unit) -> list[int]:
    return [
        pk
        for setup in Setup.objects.filter(study=stored.study_id, shots__gt=0)
        if (shown := example_wording(stored, setup)) != example_wording(unit, setup)
        for pk, messages in setup.answers.values_list("id", "messages").iterator()
        if contains_all(prompt_text(messages), shown)
    ]
