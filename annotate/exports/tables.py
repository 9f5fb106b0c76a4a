"""Every table by name: which have rows, and reading one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Unpack

from django.utils.translation import gettext as _

from annotate.exports.table_options import TableOptions, refuse_split
from evaluation.db.snapshot import snapshot
from evaluation.errors import InputError
from evaluation.generation.pasting import prompt_sheet
from evaluation.models import Participant, Study
from evaluation.reports import export, main_table
from evaluation.reports.publishing.pseudonyms import assessor_pseudonyms
from evaluation.reports.team.participants import participants
from evaluation.studies.looks import prepared_snapshot
from evaluation.studies.progress import progress_table
from evaluation.studies.rounds.differences import rounds_table
from evaluation.studies.team_table import team_table
from evaluation.tables.table import Table

if TYPE_CHECKING:
    from evaluation.reports.publishing.paper_table import PaperTable
    from evaluation.reports.results import Results


def _activity(study: Study) -> Table:
    rows = study.activities.order_by("id").iterator()
    return Table(
        ["at", "by", "action", "subject", "details"],
        ([row.at.isoformat(), row.by, row.action, row.subject, row.details] for row in rows),
    )


def _pseudonyms(study: Study) -> Table:
    return Table(["assessor", "pseudonym"], assessor_pseudonyms(study).items())


def _rated_answers(study: Study) -> Table:
    from evaluation.reports.training.rated_answers import rated_answers

    return rated_answers(study)


def _preference_pairs(study: Study) -> Table:
    from evaluation.reports.observing import observe
    from evaluation.reports.training.preference_pairs import preference_pairs

    return preference_pairs(study, observe(study))


MAIN_TABLE, PROMPTS, ROUNDS = main_table.MAIN_TABLE, "prompts", "rounds"
FOR_TRAINING = {"rated_answers": _rated_answers, "preference_pairs": _preference_pairs}
#: The tables that only a lead gets. No bundle, workbook or report holds them.
_FOR_LEADS: dict[str, Callable[..., Table]] = {
    PROMPTS: prompt_sheet,
    "activity": _activity,
    "participants": participants,
    "pseudonyms": _pseudonyms,
    "team": team_table,
    "progress": progress_table,
    ROUNDS: rounds_table,
    **FOR_TRAINING,
}
TABLES = (MAIN_TABLE, *export.TABLES, *_FOR_LEADS)
RESULT_TABLES = {MAIN_TABLE, *export.RESULTS}
#: The tables that rest on inherited ratings or on the looks.
_PREPARED = {*RESULT_TABLES, *FOR_TRAINING, "ratings", "team"}
#: The tables that may plan work or take a look as they are read, which no snapshot can.
_PLANNING = ("progress", ROUNDS)


def table_names(study: Study) -> list[str]:
    """The tables that have rows. Any other of `TABLES` can still be read."""
    from evaluation.reports.filled_tables import filled_tables, has_rows, lacks_answers
    from evaluation.reports.results import Results

    has_progress = has_rows(progress_table(study).rows)
    with prepared_snapshot(study):
        for_leads = {
            PROMPTS: lacks_answers(study) and has_rows(prompt_sheet(study).rows),
            "activity": study.activities.exists(),
            "participants": Participant.objects.filter(crowd__study=study).exists(),
            **dict.fromkeys(("pseudonyms", "team"), study.assessors.exists()),
            "progress": has_progress,
            ROUNDS: bool(study.previous_round_id) or study.next_rounds.exists(),
        }
        filled = filled_tables(Results(study))
    return [name for name in TABLES if name in filled or for_leads.get(name)]


@contextmanager
def reading_table(study: Study, name: str, options: TableOptions) -> Iterator[None]:
    """Refuse the options that the table doesn't take, and open the snapshot to read it in."""
    if name not in RESULT_TABLES:
        refuse_split(options.get("split", ""))
    if options.get("systems") and name != PROMPTS:
        raise InputError(_("Only the table prompts can be narrowed to some systems."))
    is_shaped = any(map(options.get, ("points", "measure", "setup")))
    if name != MAIN_TABLE and (is_shaped or not options.get("intervals", True)):
        raise InputError(
            _("Only the main table has a choice of intervals, scale, measure and setup.")
        )
    reading = prepared_snapshot(study) if name in _PREPARED else snapshot()
    with nullcontext() if name in _PLANNING else reading:
        yield


def read_table(study: Study, name: str, **options: Unpack[TableOptions]) -> Table:
    """Any table by name. A raw table's rows are read only as they are asked for."""
    with reading_table(study, name, options):
        return named_table(study, name, options)


def named_table(study: Study, name: str, options: TableOptions) -> Table:
    split, among = options.get("split", ""), options.get("among")
    if name == MAIN_TABLE:
        from evaluation.reports.results import Results

        return paper_table_of(Results(study, split=split), options).table()
    if name not in _FOR_LEADS:
        return export.export_table(study, name, split=split)
    among = Study.objects.filter(pk=study.pk) if among is None else among
    arguments: dict[str, list[object]] = {PROMPTS: [options.get("systems", ())], ROUNDS: [among]}
    return _FOR_LEADS[name](study, *arguments.get(name, ()))


def paper_table_of(results: "Results", options: TableOptions) -> "PaperTable":
    from evaluation.reports.publishing.paper_table import PaperTable

    return PaperTable(
        results,
        intervals=options.get("intervals", True),
        points=options.get("points", False),
        measure=options.get("measure", ""),
        setup=options.get("setup", ""),
    )
