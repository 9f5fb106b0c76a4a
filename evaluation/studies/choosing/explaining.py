"""What a plan for stopping assumes, gives up and lacks, in sentences."""

import math
from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.models import Pairwise
from evaluation.reports.formatting import figure, percent
from evaluation.stats.look_plan import LEAST_UNITS, look_sizes
from evaluation.studies.choosing.estimate import Estimate
from evaluation.studies.choosing.noise import guess_of
from evaluation.studies.choosing.typical_looks import MOST_UNITS
from evaluation.text import quoted


def obstacles(estimate: Estimate) -> Iterator[str]:
    """Why the plan can't answer its question, or is unlikely to."""
    stopping, units = estimate.stopping, len(estimate.units)
    if stopping.baseline and stopping.baseline not in estimate.systems:
        yield _(
            "The baseline, %s, has no answers yet, so there is nothing to compare with."
        ) % quoted(stopping.baseline.name)
    elif len(estimate.systems) < 2:
        yield _(
            "This question takes the answers of two systems or more, and the study has those of %s."
        ) % len(estimate.systems)
    elif units < LEAST_UNITS:
        yield _(
            "Stopping early takes at least %(least)s units on which two systems can be compared, "
            "and the study has %(count)s. With fewer, all are rated and there is no verdict."
        ) % {"least": LEAST_UNITS, "count": units}
    if stopping.baseline and units:
        yield from _of_the_margin(estimate)


def _of_the_margin(estimate: Estimate) -> Iterator[str]:
    units, least = len(estimate.units), estimate.units_for_identical()
    if least is None or units < least:
        sentence = _(
            "With %(count)s units, not even a system with the baseline’s own answers could be "
            "found no worse by this margin. That takes %(least)s units, and about %(enough)s for "
            "one that is as good but answers differently. Rate more units, or widen the margin."
        )
    elif estimate.is_typically_undecided:
        sentence = _(
            "With %(count)s units, a system that is as good as the baseline will more often than "
            "not end undecided. Finding it no worse four times in five takes about %(enough)s "
            "units. Rate more units, or widen the margin."
        )
    else:
        return
    enough = estimate.units_for_equal()
    yield sentence % {"count": f"{units:,}", "least": _count(least), "enough": _count(enough)}


def _count(units: int | None) -> str:
    return f"{units:,}" if units else f"> {MOST_UNITS:,}"


def assumptions(estimate: Estimate) -> Iterator[str]:
    stopping, measure, noise = estimate.stopping, estimate.measure, estimate.noise
    if not (sizes := look_sizes(len(estimate.units))):
        return
    yield _(
        "Nunchi looks at the results when these numbers of units are complete: %s. The least is "
        "for an answer at the first look, and the most for none before the last."
    ) % ", ".join(f"{size:,}" for size in sizes)
    if stopping.baseline:
        yield _("The typical figure is for new systems that are truly as good as the baseline.")
    else:
        yield _(
            "The typical figure is for systems that each trail the one before by %s. Wider gaps "
            "end the work sooner."
        ) % measure.in_words(guess_of(measure).difference)
        if estimate.is_typically_undecided:
            yield _("With so small a gap, the best two would more often than not stay undecided.")
    if estimate.unrated_units:
        yield _("Units that need no rating, because their answers are identical: %s.") % (
            f"{estimate.unrated_units:,}"
        )
    if noise.source is None:
        sentence = _(
            "It assumes that one assessor’s difference between two systems has a standard "
            "deviation of %s. That is a guess, until 20 units have been judged."
        )
    elif noise.source == stopping.study:
        sentence = _(
            "One assessor’s difference between two systems has a standard deviation of %s, as "
            "measured in this study so far."
        )
    else:
        sentence = _(
            "One assessor’s difference between two systems has a standard deviation of %s, as "
            "measured in the round before."
        )
    yield sentence % figure(math.sqrt(noise.variance.at(1)), 1)


def given_up(estimate: Estimate) -> Iterator[str]:
    stopping, study = estimate.stopping, estimate.stopping.study
    if stopping.baseline:
        yield _("No ranking: each system is compared with the baseline alone.")
        yield _("A system is dealt no more once it has its verdict, so scores rest on fewer units.")
        yield _("A loss that is smaller than the margin passes, and one near it stays undecided.")
    else:
        yield _("No whole ranking: the beaten systems are not put in order.")
        yield _("A beaten system is dealt no more, so its score rests on fewer units.")
        yield _("Small differences are missed more often.")
    is_thinned = study.assessors_per_unit > 1 and estimate.overlap < 1
    if estimate.measure.criterion and is_thinned:
        yield _(
            "Agreement is measured on only %(share)s of the units, which is %(count)s at most. "
            "The others get one assessor."
        ) % {"share": percent(estimate.overlap, 0), "count": f"{estimate.shared_units:,}"}
    asks_votes = Pairwise.objects.filter(study=study, assessors_per_pair__gt=0).exists()
    if estimate.measure.criterion and asks_votes:
        yield _(
            "Comparing in pairs comes after rating and ends with it, so expect few votes or none."
        )
    if not estimate.measure.criterion and study.assessors_per_unit:
        yield _("Rating comes after comparing and ends with it, so expect few ratings or none.")
    if estimate.measure.criterion and not stopping.baseline:
        yield _(
            "In replays of the public SummEval and HANNA ratings, stopping lost 1 to 6 in 100 of "
            "the findings of three assessors on every unit. With three on only a fifth of the "
            "units, it lost 3 to 27."
        )
