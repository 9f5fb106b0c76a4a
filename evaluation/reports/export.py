"""Every table that can be exported, by name."""

from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING

from evaluation.models import Stopping, Study
from evaluation.reports.draft_tables import HISTORY
from evaluation.reports.judges import tables as judge_tables
from evaluation.reports.raw_tables import RAW
from evaluation.reports.result_tables import (
    of_agreement,
    of_choices,
    of_scores,
    of_survey,
    of_votes,
)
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
    "scores": of_scores.Score,
    "unit_scores": of_scores.UnitScore,
    "label_shares": of_scores.LabelShare,
    "rubric_misses": of_scores.RubricMiss,
    "span_counts": of_scores.SpanCount,
    "comparisons": of_scores.Comparison,
    "rank_groups": of_scores.RankGroup,
    "sensitivity": of_scores.Sensitivity,
    "gaps": of_scores.Gap,
    "agreement": of_agreement.Agreement,
    "assessor_pairs": of_agreement.AssessorPair,
    "confusions": of_agreement.Confusion,
    "wins": of_votes.Wins,
    "ranking": of_votes.Rank,
    "category_wins": of_votes.CategoryWins,
    "unit_shares": of_votes.UnitShare,
    "biases": of_votes.Bias,
    "crosschecks": of_votes.Crosscheck,
    "choices": of_choices.Choice,
    "accuracy": of_choices.Accuracy,
    "option_kinds": of_choices.OptionKind,
    "places": of_choices.PlaceShare,
    "setup_differences": of_scores.SetupDifference,
    "formats": of_choices.FormatRank,
    "group_wins": of_votes.GroupWins,
    "screening": of_survey.Screening,
    "weights": of_survey.Weight,
    "samples": of_survey.Sample,
    "strata": of_survey.Stratum,
    "consistency": of_survey.Consistency,
    "distributions": of_survey.DistributionRow,
    "alignment": of_survey.Alignment,
    "category_alignment": of_survey.CategoryAlignment,
    "group_alignment": of_survey.GroupAlignment,
    "stances": of_survey.Stances,
    "error_counts": of_scores.ErrorCount,
    "power": of_scores.Power,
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
