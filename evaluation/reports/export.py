"""Every table that can be exported, by name."""

from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING

from evaluation.models import Stopping, Study
from evaluation.reports import result_tables
from evaluation.reports.draft_tables import HISTORY
from evaluation.reports.judges import tables as judge_tables
from evaluation.reports.raw_tables import RAW
from evaluation.reports.stopping.tables import LookRow
from evaluation.tables.table import Table

if TYPE_CHECKING:
    from evaluation.reports.results import Results

OF_JUDGES = {
    "judge_scores": judge_tables.JudgeScore,
    "judge_label_shares": judge_tables.JudgeLabelShare,
    "judge_wins": judge_tables.JudgeWins,
    "judge_verdicts": judge_tables.JudgeVerdict,
    "judge_agreement": judge_tables.JudgeAgreement,
    "judge_biases": judge_tables.JudgeBias,
    "assisted_scores": judge_tables.AssistedScore,
    "assisted_differences": judge_tables.AssistedDifference,
}
RESULTS = {
    "looks": LookRow,
    "scores": result_tables.Score,
    "unit_scores": result_tables.UnitScore,
    "label_shares": result_tables.LabelShare,
    "rubric_misses": result_tables.RubricMiss,
    "span_counts": result_tables.SpanCount,
    "comparisons": result_tables.Comparison,
    "rank_groups": result_tables.RankGroup,
    "sensitivity": result_tables.Sensitivity,
    "gaps": result_tables.Gap,
    "agreement": result_tables.Agreement,
    "assessor_pairs": result_tables.AssessorPair,
    "confusions": result_tables.Confusion,
    "wins": result_tables.Wins,
    "ranking": result_tables.Rank,
    "category_wins": result_tables.CategoryWins,
    "unit_shares": result_tables.UnitShare,
    "biases": result_tables.Bias,
    "crosschecks": result_tables.Crosscheck,
    "choices": result_tables.Choice,
    "accuracy": result_tables.Accuracy,
    "option_kinds": result_tables.OptionKind,
    "places": result_tables.PlaceShare,
    "setup_differences": result_tables.SetupDifference,
    "formats": result_tables.FormatRank,
    "group_wins": result_tables.GroupWins,
    "screening": result_tables.Screening,
    "weights": result_tables.Weight,
    "samples": result_tables.Sample,
    "strata": result_tables.Stratum,
    "consistency": result_tables.Consistency,
    "distributions": result_tables.DistributionRow,
    "alignment": result_tables.Alignment,
    "category_alignment": result_tables.CategoryAlignment,
    "group_alignment": result_tables.GroupAlignment,
    "stances": result_tables.Stances,
    "error_counts": result_tables.ErrorCount,
    "power": result_tables.Power,
    **OF_JUDGES,
}
__all__ = ["RAW", "RESULTS", "TABLES", "export_table", "result_names", "result_table"]
TABLES = (*RESULTS, *RAW, *HISTORY)
#: The tables that only one type of criterion fills.
_TYPES = {
    "label_shares": "labels",
    "rubric_misses": "rubric",
    "span_counts": "spans",
    "judge_label_shares": "labels",
}


def result_names(study: Study) -> list[str]:
    """The result tables to list for a study: not those of judges, types or a plan it lacks."""
    types = set(study.criteria.values_list("type", flat=True))
    unused = {name for name, its_type in _TYPES.items() if its_type not in types}
    unused.update(() if study.judges.exists() else OF_JUDGES)
    unused.update(() if Stopping.of(study) else ["looks"])
    return [name for name in RESULTS if name not in unused]


def export_table(study: Study, name: str, *, split: str = "") -> Table:
    if read := (RAW | HISTORY).get(name):
        return read(study)
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.results import Results

    return result_table(Results(study, split=split), name)


def result_table(results: "Results", name: str) -> Table:
    rows, observations = getattr(results, name), results.observations
    columns = [field.name for field in fields(RESULTS[name])]
    if name in ("assessor_pairs", "confusions"):
        is_used = {
            "label": any(criterion.multiple for criterion in observations.criteria),
            "f1": any(criterion.type == "spans" for criterion in observations.criteria),
        }
        columns = [column for column in columns if is_used.get(column, True)]
    cells = attrgetter(*columns)
    if name in ("unit_scores", "unit_shares") and observations.has_conversations:
        placed = ((*cells(row), observations.first_turn(row.unit)) for row in rows)
        return Table([*columns, "conversation"], placed)
    return Table(columns, map(cells, rows))
