"""What the report says, and leaves out of bold, where a verdict is withheld."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from django.utils.translation import gettext as _

from evaluation.reports.comparing.withheld_verdicts import (
    OTHER_SITTINGS,
    UNDECIDED,
    challengers,
    highest_accuracies,
    is_withheld,
)
from evaluation.reports.formatting import short_list
from evaluation.reports.layout import Grid
from evaluation.reports.parts.measure import Measure
from evaluation.reports.result_tables.of_choices import Accuracy
from evaluation.reports.result_tables.of_survey import Stances
from evaluation.stats.estimate import ROUNDING


def withheld_pairs(measure: Measure) -> dict[tuple[str, str], str]:
    """The note of each pair of systems whose verdict is withheld."""
    rows = measure.own(measure.results.comparisons)
    return {(row.system_a, row.system_b): row.note for row in rows if is_withheld(row.note)}


def withheld_cautions(notes: Mapping[str, str], *, has_looks: bool = False) -> Iterator[str]:
    """Each reason with its remedy. `notes` has the note of each thing that was compared."""
    messages = {
        OTHER_SITTINGS: _(
            "Withheld: %s. Assessors rated these in different sittings, and may have been stricter "
            "in one. To compare them, have all the answers rated together in a new study."
        ),
        UNDECIDED: _(
            "Withheld: %s. The undecided replies could overturn these. Have a model or a person "
            "read them."
        ),
    }
    if has_looks:
        messages[OTHER_SITTINGS] = _(
            "Withheld: %s. Assessors rated these in different sittings, and may have been stricter "
            "in one. To compare them, have all the answers rated together in a round, which the "
            "page of the study’s question offers."
        )
    for reason, message in messages.items():
        if names := [name for name, note in notes.items() if reason in note]:
            yield message % short_list(names)


def undecided_cautions(rows: Sequence[Accuracy | Stances]) -> Iterator[str]:
    if unread := [f"{row.system} ({row.undecided:,})" for row in rows if row.undecided]:
        yield _(
            "Incomplete: replies that the rules couldn’t read count as invalid until a model or a "
            "person reads them: %s."
        ) % short_list(unread)


def highest_scores(measure: Measure) -> dict[tuple[str, str, str], float]:
    """By system, scope and category, the score if the undecided replies count as right."""
    if measure.is_judged or not measure.judgments["undecided"].any():
        return {}
    by_category = highest_accuracies(measure.judgments, ["system", "category"])
    found = {(s, "category", c): v for s, c, v in by_category.reset_index().itertuples(index=False)}
    for scope, values in (
        ("overall", highest_accuracies(measure.judgments, ["system"])),
        ("macro", by_category.groupby("system").mean()),
    ):
        found |= {(str(system), scope, ""): value for system, value in values.items()}
    return found


def leader_challengers(measure: Measure, values: Mapping[str, float]) -> list[str]:
    """The systems that their undecided replies could take to the highest overall figure."""
    systems, known = list(values), highest_scores(measure)
    highest = np.array([known.get((system, "overall", ""), np.nan) for system in systems])
    return [systems[place] for place in challengers(np.array([*values.values()], float), highest)]


def first_place_withheld(systems: Sequence[str]) -> str:
    return _(
        "First place is withheld until the undecided replies are read, since they could give it "
        "to %s."
    ) % short_list(systems)


def mark_best(
    grid: Grid,
    column: int,
    *,
    highest: Sequence[float],
    in_doubt: Sequence[int] = (),
    sign: int = 1,
) -> None:
    """Mark a column's best, unless its row is among those in doubt or another could reach it."""
    values = sign * np.array([row[column].value for row in grid.rows], dtype=float)
    leaders = np.flatnonzero(values > np.nanmax(values, initial=-np.inf) - ROUNDING)
    if not np.isin(leaders, in_doubt).any() and not len(challengers(values, np.array(highest))):
        grid.mark_best([column], sign=sign)
