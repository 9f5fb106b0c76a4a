"""The answers of a study that name their own model or maker."""

from django.db.models import Q, QuerySet

from evaluation.asking.own_names import OwnNameFinder
from evaluation.models import Answer, Setup, Study, Unit


def find_own_names(study: Study) -> None:
    """Search the answers that haven't been searched. Must be called under the study's lock."""
    unsearched = Answer.objects.filter(unit__study=study, own_names__isnull=True)
    finders = {system.pk: OwnNameFinder(system) for system in study.systems.all()}
    columns = ("id", "system", "text", *(f"unit__{name}" for name in Unit.PROMPT))
    found = [
        Answer(pk=pk, own_names=names)
        for pk, system, text, *prompt in unsearched.values_list(*columns).iterator()
        if (names := finders[system].find(text, prompt=" ".join(prompt)))
    ]
    Answer.objects.bulk_update(found, ["own_names"], batch_size=200)
    unsearched.update(own_names=[])


def naming_answers(study: Study) -> QuerySet[Answer]:
    """The answers that name their own model or maker."""
    answers = Answer.objects.filter(unit__study=study)
    if answers.filter(own_names__isnull=True).exists():
        with study.locked():
            find_own_names(study)
    return answers.filter(own_names__0__isnull=False)


def undecided_answers(study: Study) -> int:
    """Count the naming answers that assessors see unmasked, though the lead hasn't chosen so."""
    if study.mask_names:
        return 0
    shown = Q(setup__format=Setup.Format.OPEN) | Q(setup__pairwise__assessors_per_pair__gt=0)
    return (
        naming_answers(study)
        .filter(shown, masked=None)
        .exclude(unit__role=Unit.Role.RETIRED)
        .count()
    )
