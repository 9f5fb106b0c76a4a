"""Offering a round, where answers come to a study that has been rated, or looked at."""

from collections import Counter

from django.utils.translation import gettext as _

from evaluation.loading.summary import Summary
from evaluation.models import Answer, Preference, Rating, Stopping, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.text import listed


def is_rated(study: Study) -> bool:
    ratings = Rating.objects.filter(criterion__study=study, answer__unit__role=Unit.Role.TEST)
    return ratings.exists() or Preference.objects.filter(assessor__study=study).exists()


def answering_systems(study: Study) -> set[str]:
    """The names of those that have answered a test unit."""
    answers = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST)
    return set(study.systems.filter(id__in=answers.values("system")).values_list("name", flat=True))


def answers_outside_plan(study: Study) -> Counter[str]:
    """By system, the answers to a fixed plan's question that none of its looks will use."""
    if (stopping := Stopping.of(study)) is None or not stopping.is_fixed:
        return Counter()
    units, first = set(stopping.units), Conversations.of(study.pk).first
    systems = {system.name for system in stopping.planned_systems()}
    rows = stopping.answers().values_list("system__name", "unit__key")
    return Counter(name for name, key in rows if name not in systems or first(key) not in units)


def warn_outside_plan(study: Study, summary: Summary, *, earlier: Counter[str]) -> None:
    """Warn if a load has brought more such answers than the `earlier` ones."""
    if late := answers_outside_plan(study) - earlier:
        warning = _(
            "Warning: the first look fixed the plan’s systems and units, so the verdict leaves out "
            "these answers of %(names)s: %(count)s. Start a new round to have them compared."
        )
        summary.warnings.append(
            warning % {"names": listed(sorted(late), most=5), "count": f"{late.total():,}"}
        )


def offer_round(study: Study, summary: Summary, *, earlier: set[str]) -> None:
    """Say so in the summary, if a load has brought other systems than the `earlier` ones."""
    if late := sorted(answering_systems(study) - earlier):
        note = _(
            "The study was rated before the answers of %(names)s came. A new round has old and new "
            "answers rated side by side: nunchi round %(study)s NEW --keep SYSTEM"
        )
        summary.round_note = note % {"names": listed(late), "study": study.slug}
        summary.notes.append(summary.round_note)
