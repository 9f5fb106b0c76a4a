"""A hash for each open answer, to find the same ones among a whole study's in one pass."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from django.db.models import TextField
from django.db.models.functions import Cast

from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.conversations import Conversations

#: A unit's key, a setup's id, and a trial.
Place = tuple[str, int, int]


def answer_hashes(
    study: Study, normalize: Callable[[str], Hashable]
) -> dict[Place, dict[str, int]]:
    """The hashes of the answers to test units, by place and system.

    One is of the text, steps and documents, and of those of the system's earlier replies.
    `normalize` takes from a text what makes no difference.
    """
    answers = Answer.objects.filter(unit__study=study, setup__format=Setup.Format.OPEN)
    as_stored = (Cast(name, TextField()) for name in ("steps", "documents"))
    rows = answers.values_list("unit__key", "setup", "trial", "system__name", "text", *as_stored)
    own: dict[Place, dict[str, int]] = defaultdict(dict)
    for unit, setup, trial, system, text, steps, documents in rows.iterator():
        own[unit, setup, trial][system] = hash((normalize(text), steps, documents))

    conversations, found = Conversations.of(study.pk), {}
    tested = set(study.units.filter(role=Unit.Role.TEST).values_list("key", flat=True))
    for (unit, setup, trial), hashes in own.items():
        if unit in tested:
            for turn in conversations.earlier(unit):
                replies = own.get((turn, setup, trial), {})
                hashes = {
                    name: hash((so_far, replies.get(name))) for name, so_far in hashes.items()
                }
            found[unit, setup, trial] = hashes
    return found
