"""Every table that can be exported, by name."""

from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING

from evaluation.models import Study
from evaluation.reports import rows
from evaluation.reports.drafts import HISTORY
from evaluation.reports.raw import RAW
from evaluation.tables.table import Table

if TYPE_CHECKING:
    from evaluation.reports.results import Results

RESULTS = {
    "scores": rows.Score,
    "unit_scores": rows.UnitScore,
    "comparisons": rows.Comparison,
    "rank_groups": rows.RankGroup,
    "sensitivity": rows.Sensitivity,
    "gaps": rows.Gap,
    "agreement": rows.Agreement,
    "assessor_pairs": rows.AssessorPair,
    "confusions": rows.Confusion,
    "wins": rows.Wins,
    "ranking": rows.Rank,
    "category_wins": rows.CategoryWins,
    "unit_shares": rows.UnitShare,
    "biases": rows.Bias,
    "crosschecks": rows.Crosscheck,
    "choices": rows.Choice,
    "accuracy": rows.Accuracy,
    "option_kinds": rows.OptionKind,
    "places": rows.Place,
    "setup_differences": rows.SetupDifference,
    "formats": rows.FormatRank,
    "group_wins": rows.GroupWins,
    "screening": rows.Screening,
    "weights": rows.Weight,
    "samples": rows.Sample,
    "strata": rows.Stratum,
    "consistency": rows.Consistency,
    "distributions": rows.Distribution,
    "alignment": rows.Alignment,
    "category_alignment": rows.CategoryAlignment,
    "group_alignment": rows.GroupAlignment,
    "stances": rows.Stances,
    "error_counts": rows.ErrorCount,
    "power": rows.Power,
}
__all__ = ["RAW", "RESULTS", "TABLES", "export_table", "result_table"]
TABLES = (*RESULTS, *RAW, *HISTORY)


def export_table(study: Study, name: str, *, split: str = "") -> Table:
    if read := (RAW | HISTORY).get(name):
        return read(study)
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.results import Results

    return result_table(Results(study, split=split), name)


def result_table(results: "Results", name: str) -> Table:
    columns = [field.name for field in fields(RESULTS[name])]
    return Table(columns, map(attrgetter(*columns), getattr(results, name)))
