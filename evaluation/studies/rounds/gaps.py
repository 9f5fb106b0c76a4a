"""Warning of the systems that would bring too few answers into the next round."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.generation.missing_answers import askable_units
from evaluation.loading.checks.round_offer import answering_systems
from evaluation.models import Study, Unit
from evaluation.text import quoted


def answer_gaps(study: Study) -> Iterator[str]:
    """A warning for each system that lacks a test unit, wholly or in a setup that it answers."""
    tests = study.units.filter(role=Unit.Role.TEST)
    warning = _(
        "%(system)s lacks answers on %(count)s of %(units)s units. In a round that keeps it, "
        "nothing can be compared with it there until you add them."
    )
    for system in study.systems.filter(name__in=answering_systems(study)).order_by("name"):
        answers = system.answers.filter(unit__role=Unit.Role.TEST)
        lacking = tests.exclude(pk__in=answers.values("unit"))
        for setup in study.setups.filter(pk__in=answers.values("setup")):
            asked = tests.filter(pk__in=askable_units(study, setup.format))
            lacking |= asked.exclude(pk__in=answers.filter(setup=setup).values("unit"))
        if count := lacking.count():
            counts = {"count": f"{count:,}", "units": f"{tests.count():,}"}
            yield warning % (counts | {"system": quoted(system.name)})
