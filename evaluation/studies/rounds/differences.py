"""Each round's differences from its baseline. Scores of different rounds are never compared."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

from evaluation.loading.checks.round_offer import is_rated
from evaluation.models import LookFinding, Stopping, Study
from evaluation.stats.look_plan import Verdict, look_sizes
from evaluation.studies.design.stopping_settings import votes_name
from evaluation.studies.looks import prepare_results
from evaluation.studies.rounds.series import rounds_of
from evaluation.tables.table import Table

if TYPE_CHECKING:
    from evaluation.reports.results import Results

#: The kinds of interval: a look's, which allows for the other looks, and the ordinary 95%.
LOOK, PAIRED = "look", "paired"
#: The verdicts besides those of a look. `WORSE` alone is by more than a margin.
BETTER, BEHIND, NO_DIFFERENCE = "better", "behind", "no_clear_difference"
_SIDES = {Verdict.A.value: BETTER, Verdict.B.value: BEHIND}
_MIRRORED = {BETTER: BEHIND, BEHIND: BETTER}


@dataclass(frozen=True)
class RoundDifference:
    """A system less a baseline. A round with nothing to show yet has one row, without figures."""

    round: str
    title: str
    setup: str = ""
    measure: str = ""
    system: str = ""
    baseline: str = ""
    difference: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    interval: str = ""
    units: int | None = None
    verdict: str = ""

    def mirrored(self) -> "RoundDifference":
        figures = (self.difference, self.ci_high, self.ci_low)
        difference, low, high = (figure and -figure for figure in figures)
        turned = replace(self, system=self.baseline, baseline=self.system)
        verdict = _MIRRORED.get(self.verdict, self.verdict)
        return replace(turned, difference=difference, ci_low=low, ci_high=high, verdict=verdict)


def rounds_table(study: Study, among: QuerySet[Study] | None = None) -> Table:
    """`among` are the studies that the reader may lead, unless that is all of them."""
    rounds = rounds_of(study) if among is None else rounds_of(study).filter(pk__in=among)
    rows = [astuple(row) for each in rounds for row in round_differences(each)]
    return Table([field.name for field in fields(RoundDifference)], rows)


def round_differences(study: Study) -> list[RoundDifference]:
    """Those of the new systems from the plan's baseline, or else from each kept system."""
    prepare_results(study)
    stopping = Stopping.of(study)
    blank = RoundDifference(study.slug, study.title)
    if stopping and stopping.baseline:
        baselines = {stopping.baseline.name}
    else:
        baselines = {system.name for system in study.systems.filter(is_kept=True)}

    if stopping and (look_sizes(len(stopping.units)) or not stopping.units):
        rows = _of_looks(stopping, blank)
    elif stopping and stopping.baseline:
        rows = _of_short_plan(stopping, blank)
    else:
        rows = _of_results(study, blank) if baselines and is_rated(study) else iter(())
    found = [
        row.mirrored() if row.system in baselines else row
        for row in rows
        if (row.system in baselines) != (row.baseline in baselines)
    ]
    return found or [replace(blank, baseline=", ".join(sorted(baselines)))]


def _planned(stopping: Stopping, blank: RoundDifference) -> RoundDifference:
    measure = stopping.criterion_in_use() or votes_name(stopping.study)
    return replace(blank, setup=str(stopping.setup_in_use()), measure=str(measure))


def _of_looks(stopping: Stopping, blank: RoundDifference) -> Iterator[RoundDifference]:
    """Each pair's last finding."""
    findings = LookFinding.objects.filter(look__stopping=stopping).order_by("look__number", "id")
    last = {
        (f.system_a.name, f.system_b.name): f
        for f in findings.select_related("system_a", "system_b")
    }
    planned = _planned(stopping, blank)
    for (a, b), found in last.items():
        figures = (found.difference, found.low, found.high, LOOK, found.shared_units)
        yield _row(planned, a, b, *figures, _SIDES.get(found.verdict, found.verdict))


def _of_short_plan(stopping: Stopping, blank: RoundDifference) -> Iterator[RoundDifference]:
    """With too few units for a look. Identical answers are not rated, and count as 0 here too."""
    # Imported here, because pandas would slow every command's start.
    import numpy as np

    from evaluation.reports.observing import observe
    from evaluation.reports.stopping.unit_differences import UnitDifferences
    from evaluation.stats.comparisons import compare
    from evaluation.stats.estimate import defined

    assert stopping.baseline
    study, planned = stopping.study, _planned(stopping, blank)
    differences = UnitDifferences(observe(study), stopping, set(stopping.units))
    systems = study.systems.filter(id__in=stopping.answers().values("system"))
    for system in systems.exclude(pk=stopping.baseline.pk):
        if len(units := differences.between(system, stopping.baseline)):
            test = compare(np.c_[units, np.zeros(len(units))])
            mean, margin = test.difference[0], test.margin[0]
            figures = (defined(mean), defined(mean - margin), defined(mean + margin))
            verdict = _verdict(test.verdicts[0], is_lower_better=differences.rule.is_lower_better)
            pair = (system.name, stopping.baseline.name)
            yield _row(planned, *pair, *figures, PAIRED, len(units), verdict)


def _of_results(study: Study, blank: RoundDifference) -> Iterator[RoundDifference]:
    # Imported here, because pandas would slow every command's start.
    from evaluation.reports.results import Results
    from evaluation.stats.comparisons import SIGNIFICANCE

    results = Results(study)
    for row in results.comparisons:
        if row.difference is not None:
            differs = row.p_holm is not None and row.p_holm < SIGNIFICANCE
            is_lower_better = results.observations.is_lower_better(row.setup, row.measure)
            verdict = _verdict(row.difference if differs else 0, is_lower_better=is_lower_better)
            figures = (row.difference, row.ci_low, row.ci_high, PAIRED, row.units)
            measured = replace(blank, setup=row.setup, measure=row.measure)
            yield _row(measured, row.system_a, row.system_b, *figures, verdict)
    yield from _of_votes(results, replace(blank, measure=votes_name(study)))


def _of_votes(results: "Results", blank: RoundDifference) -> Iterator[RoundDifference]:
    """The share of the votes that were won, less the share that were lost."""
    for row in results.wins:
        shares = (row.win_rate, row.ci_low, row.ci_high)
        mean, low, high = (None if share is None else 200 * share - 100 for share in shares)
        lead = 0 if low is None or high is None else (low > 0) - (high < 0)
        figures = (mean, low, high, PAIRED, row.units, _verdict(lead, is_lower_better=False))
        yield _row(replace(blank, setup=row.setup), row.system_a, row.system_b, *figures)


def _verdict(lead: float, *, is_lower_better: bool) -> str:
    if not lead:
        return NO_DIFFERENCE
    return BETTER if (lead > 0) != is_lower_better else BEHIND


def _row(measured: RoundDifference, *rest: Any) -> RoundDifference:
    """The round, setup and measure of a row, and the columns that follow them."""
    return RoundDifference(measured.round, measured.title, measured.setup, measured.measure, *rest)
