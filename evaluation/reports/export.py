"""Every table that can be exported, by name."""

from dataclasses import astuple, fields

from evaluation.models import Study
from evaluation.reports import raw, rows
from evaluation.tables.table import Table

RAW = {
    "units": raw.units,
    "answers": raw.answers,
    "ratings": raw.ratings,
    "preferences": raw.preferences,
    "respondents": raw.respondents,
    "settlements": raw.settlements,
}
RESULTS = {
    "scores": rows.Score,
    "unit_scores": rows.UnitScore,
    "agreement": rows.Agreement,
    "wins": rows.Wins,
    "ranking": rows.Rank,
}
TABLES = (*RESULTS, *RAW)


def export_table(study: Study, name: str) -> Table:
    if name in RAW:
        return RAW[name](study)
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.results import Results

    columns = [field.name for field in fields(RESULTS[name])]
    return Table(columns, map(astuple, getattr(Results(study), name)))
