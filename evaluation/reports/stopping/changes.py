"""The findings that their look's units no longer bear out, whatever has changed since."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evaluation.models import Stopping
from evaluation.reports.observations import Observations
from evaluation.reports.stopping.tables import LookRow
from evaluation.reports.stopping.unit_differences import UnitDifferences
from evaluation.stats.estimate import ROUNDING
from evaluation.stats.look_plan import look_sizes
from evaluation.stats.stopping import decide


def changed_findings(
    stopping: Stopping, observations: Observations, findings: Sequence[LookRow]
) -> Iterator[LookRow]:
    """Each of those findings as the same units give it now."""
    systems = {system.name: system for system in stopping.study.systems.all()}
    sizes = look_sizes(len(stopping.units))
    for look in stopping.looks.filter(number__in={row.look for row in findings}):
        due = set(stopping.units[: sizes[look.number - 1]]) - set(look.retired)
        units = UnitDifferences(observations, stopping, due)
        for then in (row for row in findings if row.look == look.number):
            differences = units.between(systems[then.system_a], systems[then.system_b])
            pair = {then.pair: differences}
            [found] = decide(units.rule, pair, level=look.level, is_last=True).values()
            now = replace(
                then,
                difference=found.difference,
                ci_low=found.low,
                ci_high=found.high,
                verdict=found.verdict,
                shared_units=len(differences),
            )
            if _is_material(then, now):
                yield now


def _is_material(then: LookRow, now: LookRow) -> bool:
    """Whether a verdict is no longer reached, or the difference has left the look's interval."""
    if then.is_decided and now.verdict != then.verdict:
        return True
    if then.difference is None or now.difference is None:
        return then.difference is not None
    # Where the differences didn't vary the look has no interval, so the present one is asked.
    for row, other in ((then, now.difference), (now, then.difference)):
        if row.ci_low is not None and row.ci_high is not None:
            return not row.ci_low - ROUNDING < other < row.ci_high + ROUNDING
    return abs(now.difference - then.difference) > ROUNDING
