from collections.abc import Sequence

from django.db import transaction

from evaluation.errors import InputError
from evaluation.loading import answers, preferences, ratings, respondents, settlements, units
from evaluation.loading.changing import changing
from evaluation.loading.columns import UNITS, plain
from evaluation.loading.source import Source
from evaluation.loading.summary import Summary
from evaluation.tables.reading import read_sheet
from evaluation.text import quoted

LOADERS = {
    "units": (UNITS, units.load_units),
    "answers": (answers.COLUMNS, answers.load_answers),
    "ratings": (ratings.COLUMNS, ratings.load_ratings),
    "preferences": (preferences.COLUMNS, preferences.load_preferences),
    "respondents": (respondents.COLUMNS, respondents.load_respondents),
    "settlements": (settlements.COLUMNS, settlements.load_settlements),
}


def load_table(
    *,
    slug: str,
    table: str,
    data: bytes,
    file_name: str,
    columns: Sequence[tuple[str, str]] = (),
    encoding: str | None = None,
    key_base: int | None = None,
    dry_run: bool = False,
) -> Summary:
    """Load a file whole, or raise InputError and change nothing."""
    table_columns, load = LOADERS[table]
    summary = Summary()
    with transaction.atomic():
        with changing(slug, summary, file_name=file_name) as study:
            sheet = read_sheet(data, name=file_name, encoding=encoding)
            if not sheet.rows:
                raise InputError("the file has no rows of data")
            criteria = study.criteria.all() if table == "ratings" else []
            source = Source(
                sheet,
                table_columns,
                chosen=columns,
                reserved={plain(criterion.name) for criterion in criteria},
                key_base=key_base,
            )
            renamed = [f"{quoted(h)} as {n}" for n, h in source.headers.items() if plain(h) != n]
            if renamed:
                summary.notes.append(f"Read {', '.join(renamed)}")
            load(study, source, summary)
        transaction.set_rollback(dry_run)
    return summary
