"""Offering a round, where a system comes to a study that has been rated."""

from django.utils.translation import gettext as _

from evaluation.loading.summary import Summary
from evaluation.models import Answer, Preference, Rating, Study, Unit
from evaluation.text import listed


def is_rated(study: Study) -> bool:
    ratings = Rating.objects.filter(criterion__study=study, answer__unit__role=Unit.Role.TEST)
    return ratings.exists() or Preference.objects.filter(assessor__study=study).exists()


def answering_systems(study: Study) -> set[str]:
    """The names of those that have answered a test unit."""
    answers = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST)
    return set(study.systems.filter(id__in=answers.values("system")).values_list("name", flat=True))


def offer_round(study: Study, summary: Summary, *, earlier: set[str]) -> None:
    """Say so in the summary, if a load has brought other systems than the `earlier` ones."""
    if late := sorted(answering_systems(study) - earlier):
        note = _(
            "The study was rated before the answers of %(names)s came. A new round has old and new "
            "answers rated side by side: nunchi round %(study)s NEW --keep SYSTEM"
        )
        summary.round_note = note % {"names": listed(late), "study": study.slug}
        summary.notes.append(summary.round_note)
