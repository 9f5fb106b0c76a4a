"""The answers that a look has counted as identical. Nobody rated them, yet a verdict needs them."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from django.utils.translation import gettext as _

from evaluation.models.answers import Answer
from evaluation.models.conversations import Conversations, later_units
from evaluation.models.identical_answers import identical_units, what_is_shown
from evaluation.models.stopping import Stopping
from evaluation.models.units import Unit
from evaluation.stats.look_plan import look_sizes

#: The ids of a unit, a system and a setup, whichever the trial.
Place = tuple[int, int, int]


def counted_answers(study: int, unit: Unit | None = None) -> dict[Place, Hashable]:
    """What is shown of each such answer: in the study, or in one unit and its later turns."""
    stopping = Stopping.objects.filter(study=study, baseline__isnull=False).first()
    if stopping is None or not stopping.is_fixed:
        return {}
    sizes, looked_at = look_sizes(len(stopping.units)), defaultdict[int, set[str]](set)
    for look in stopping.looks.prefetch_related("findings"):
        used = set(stopping.units[: sizes[look.number - 1]]).difference(look.retired)
        for finding in look.findings.all():
            looked_at[finding.system_a_id] |= used
    answers = Answer.objects.filter(setup=stopping.setup_in_use()).defer("messages", "parameters")
    if unit:
        answers = answers.filter(unit__in=[unit, *later_units(unit)])
    first, counted = Conversations.of(study).first, {}
    for system, firsts in looked_at.items():
        pair = answers.filter(system__in=(system, stopping.baseline_id))
        keys = {key for key in identical_units(stopping.study, pair) if first(key) in firsts}
        for answer in pair.select_related("unit").iterator() if keys else ():
            if answer.unit.key in keys:
                counted[answer.slot[:3]] = what_is_shown(answer, stopping.study)
    return counted


def is_counted(row: Unit | Answer) -> bool:
    """Whether a look has counted it, or a later turn that was compared with it."""
    if isinstance(row, Unit):
        return bool(counted_answers(row.study_id, row))
    places = counted_answers(row.unit.study_id, row.unit)
    return any(place[1:] == row.slot[1:3] for place in places)


def would_differ(new: Answer, counted: Mapping[Place, Hashable]) -> bool:
    """Whether the new answer is a further trial of a counted one, and unlike it."""
    place = new.slot[:3]
    return place in counted and counted[place] != what_is_shown(new, new.unit.study)


def why_counted() -> str:
    return _(
        "a look has counted the unit’s answers as identical. "
        "Start a new round to have other answers compared"
    )


def no_other_trial() -> str:
    return _("Another trial can’t be added, because %s") % why_counted()
