"""A hash for each open answer, to find the same ones among a whole study's in one pass."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.identical_answers import what_is_shown

#: A unit's key, a setup's id, and a trial.
Place = tuple[str, int, int]


def answer_hashes(study: Study, normalize: Callable[[str], str]) -> dict[Place, dict[str, int]]:
    """The hashes of the answers to test units, by place and system.

    One is of all that the desk shows of the answer, and of the system's earlier replies.
    `normalize` takes from a text what makes no difference.
    """
    answers = Answer.objects.filter(unit__study=study, setup__format=Setup.Format.OPEN)
    columns = ("unit__key", "setup", "trial", "system__name", "text", "steps", "documents")
    own: dict[Place, dict[str, int]] = defaultdict(dict)
    for row in answers.values_list(*columns, "thinking", named=True).iterator():
        reply: Any = row._replace(text=normalize(row.text))
        own[row.unit__key, row.setup, row.trial][row.system__name] = hash(
            what_is_shown(reply, study)
        )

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
