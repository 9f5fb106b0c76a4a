"""Exporting tables, reports, plots and bundles, for pages, the API and commands. Each is logged.

Each is read from one snapshot, so it holds no write lock and waits for none.

Reports are imported inside functions, because pandas, SciPy and matplotlib would slow every
command's start.
"""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

from django.conf import settings
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from evaluation.db.snapshot import snapshot
from evaluation.db.sqlite_write_queue import patience, write_soon
from evaluation.errors import InputError
from evaluation.generation.pasting import prompt_sheet
from evaluation.models import Activity, Participant, Rating, Study
from evaluation.models.activity import BY_COMMAND, BY_UPGRADE
from evaluation.reports import export, main_table
from evaluation.reports.draft_tables import HISTORY
from evaluation.reports.publishing.pseudonyms import Pseudonyms, assessor_pseudonyms
from evaluation.reports.team.participants import participants
from evaluation.studies.looks import prepared_snapshot
from evaluation.studies.progress import progress_table
from evaluation.studies.rounds.differences import rounds_table
from evaluation.studies.team_table import team_table
from evaluation.table_titles import table_title
from evaluation.tables.table import Table
from evaluation.tables.typesetting.display import Display, plain_display
from evaluation.tables.typesetting.latex import latex_document, latex_tables
from evaluation.tables.typesetting.markdown import markdown_document, markdown_tables
from evaluation.tables.writing import FORMATS, write_file
from evaluation.text import listed, quoted

if TYPE_CHECKING:
    from evaluation.reports.layout import Report
    from evaluation.reports.publishing.paper_table import PaperTable
    from evaluation.reports.results import Results

_Narrow = Callable[[Table], Table]
_Piece = TypeVar("_Piece", str, bytes)

_TABLE_WRITERS = {"tex": latex_tables, "md": markdown_tables}
_DOCUMENT_WRITERS = {"tex": latex_document, "md": markdown_document}
TABLE_FORMATS = (*FORMATS, *_TABLE_WRITERS)
REPORT_FORMATS = ("html", *_DOCUMENT_WRITERS, "xlsx", "zip")
#: In seconds.
_LOG_PATIENCE = 0.2


@dataclass(frozen=True)
class Export:
    #: What the file is called, without the study's name or an ending.
    name: str
    data: bytes
    warnings: Sequence[str] = ()


class MainTableOptions(TypedDict, total=False):
    """The options that only the main table takes."""

    intervals: bool
    #: Whether a scale's scores are on its own points, and not on 0-100.
    points: bool
    #: These narrow it to one criterion, or accuracy, and to one setup.
    measure: str
    setup: str


class TableOptions(MainTableOptions, total=False):
    """The options of `read_table`."""

    #: Narrows the prompts.
    systems: Sequence[str]
    #: A tag to split results by.
    split: str
    #: The studies that the reader may open. Without it, `rounds` shows no other round.
    among: QuerySet[Study] | None


def main_table_options(query: Mapping[str, Any]) -> MainTableOptions:
    """Those that an address gives, as in ?intervals=no&scale=points&measure=quality."""
    options = MainTableOptions()
    for key, allowed in {"intervals": ("yes", "no"), "scale": ("100", "points")}.items():
        if (value := query.get(key)) and value not in allowed:
            refusal = _("%(option)s can’t be %(value)s. It is one of: %(allowed)s")
            words = {"option": key, "value": quoted(value), "allowed": ", ".join(allowed)}
            raise InputError(refusal % words)
    if query.get("intervals") == "no":
        options["intervals"] = False
    if query.get("scale") == "points":
        options["points"] = True
    if measure := query.get("measure"):
        options["measure"] = measure
    if setup := query.get("setup"):
        options["setup"] = setup
    return options


def has_points(study: Study) -> bool:
    """Whether the main table can be had on a scale's own points."""
    criteria = filter(main_table.has_points, study.criteria.all())
    return any(Rating.objects.filter(criterion=criterion).exists() for criterion in criteria)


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
    from evaluation.reports.observations import observe
    from evaluation.reports.training.preference_pairs import preference_pairs

    return preference_pairs(study, observe(study))


MAIN_TABLE, PROMPTS, ROUNDS = main_table.MAIN_TABLE, "prompts", "rounds"
_FOR_TRAINING = {"rated_answers": _rated_answers, "preference_pairs": _preference_pairs}
#: The tables that only a lead gets. No bundle, workbook or report holds them.
_FOR_LEADS: dict[str, Callable[..., Table]] = {
    PROMPTS: prompt_sheet,
    "activity": _activity,
    "participants": participants,
    "pseudonyms": _pseudonyms,
    "team": team_table,
    "progress": progress_table,
    ROUNDS: rounds_table,
    **_FOR_TRAINING,
}
TABLES = (MAIN_TABLE, *export.TABLES, *_FOR_LEADS)
_RESULTS = {MAIN_TABLE, *export.RESULTS}
#: The tables that rest on inherited ratings or on the looks.
_PREPARED = {*_RESULTS, *_FOR_TRAINING, "ratings", "team"}
#: The tables that may plan work or take a look as they are read, which no snapshot can.
_PLANNING = ("progress", ROUNDS)


def table_names(study: Study, results: "Results | None" = None) -> list[str]:
    """The tables that have rows. Any other of `TABLES` can still be read.

    Pass the study's `results` if they are at hand, and its judgments aren't read again.
    """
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
        filled = filled_tables(results or Results(study))
    return [name for name in TABLES if name in filled or for_leads.get(name)]


@contextmanager
def _reading(study: Study, name: str, options: TableOptions) -> Iterator[None]:
    """Refuse the options that the table doesn't take, and open the snapshot to read it in."""
    if name not in _RESULTS:
        _refuse_split(options.get("split", ""))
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
    with _reading(study, name, options):
        return _table(study, name, options)


def _table(study: Study, name: str, options: TableOptions) -> Table:
    split, among = options.get("split", ""), options.get("among")
    if name == MAIN_TABLE:
        from evaluation.reports.results import Results

        return _paper_table(Results(study, split=split), options).table()
    if name not in _FOR_LEADS:
        return export.export_table(study, name, split=split)
    among = Study.objects.filter(pk=study.pk) if among is None else among
    arguments: dict[str, list[object]] = {PROMPTS: [options.get("systems", ())], ROUNDS: [among]}
    return _FOR_LEADS[name](study, *arguments.get(name, ()))


def _paper_table(results: "Results", options: TableOptions) -> "PaperTable":
    from evaluation.reports.publishing.paper_table import PaperTable

    return PaperTable(
        results,
        intervals=options.get("intervals", True),
        points=options.get("points", False),
        measure=options.get("measure", ""),
        setup=options.get("setup", ""),
    )


def _refuse_empty(main: Table) -> Table:
    if not main.rows:
        raise InputError(
            _(
                "There is no main table yet. It needs scores, votes, or systems’ replies to a "
                "survey that people have answered."
            )
        )
    return main


def _refuse_split(split: str) -> None:
    if split:
        raise InputError(_("Only results can be split by a tag, and not raw tables or the bundle."))


def log_export(study: Study, name: str, format: str, *, split: str = "", by: str) -> None:
    _log(study, [f"{name}.{format}"], split=split, by=by)


def _log(study: Study, files: Sequence[str], *, split: str, by: str) -> None:
    """While a load holds SQLite's lock, the files go out first and the lines follow."""
    details = {"split": split} if split else {}
    lines = [
        Activity(study=study, action=Activity.Action.EXPORT, subject=file, by=by, details=details)
        for file in files
    ]
    with patience(_LOG_PATIENCE):
        write_soon(lambda: Activity.objects.bulk_create(lines))


def export_text(
    study: Study, name: str, format: str, *, by: str, **options: Unpack[TableOptions]
) -> Iterator[str]:
    """A table in a format that is text, without the byte-order mark that a file may need."""
    if format in FORMATS:
        pieces = _written(study, name, FORMATS[format].write, options, is_streamed=True)
    else:
        pieces = iter(_typeset(study, name, format, None, options))
    log_export(study, name, format, split=options.get("split", ""), by=by)
    return pieces


def export_file(
    study: Study,
    name: str,
    format: str,
    narrow: _Narrow | None = None,
    *,
    by: str,
    **options: Unpack[TableOptions],
) -> Iterable[bytes]:
    """A table, or the rows that `narrow` leaves. In LaTeX or Markdown those are plain."""

    def write(table: Table) -> Iterator[bytes]:
        return write_file(narrow(table) if narrow else table, format)

    if format in FORMATS:
        pieces = _written(study, name, write, options, is_streamed=not FORMATS[format].binary)
    else:
        pieces = map(str.encode, _typeset(study, name, format, narrow, options))
    log_export(study, name, format, split=options.get("split", ""), by=by)
    return pieces


def _written(
    study: Study,
    name: str,
    write: Callable[[Table], Iterator[_Piece]],
    options: TableOptions,
    *,
    is_streamed: bool,
) -> Iterator[_Piece]:
    """Any refusal comes at once. A stored table is then read anew, while it is being sent."""

    def stream() -> Iterator[_Piece]:
        with _reading(study, name, options):
            yield from write(_table(study, name, options))

    with _reading(study, name, options):
        table = _table(study, name, options)
        pieces = write(_refuse_empty(table) if name == MAIN_TABLE else table)
    return stream() if is_streamed and name in (*export.RAW, *HISTORY) else pieces


def _typeset(
    study: Study, name: str, format: str, narrow: _Narrow | None, options: TableOptions
) -> list[str]:
    """LaTeX or Markdown, which is laid out with every row in memory. Results have pseudonyms."""
    if name in _FOR_TRAINING:
        raise InputError(_("%s is too long for a paper. Export it as JSONL or CSV.") % name)
    with _reading(study, name, options):
        if name in _RESULTS:
            results, _warnings = _pseudonymized_results(study, options.get("split", ""))
            if not narrow and (displays := _displays(results, name, options)):
                return list(_TABLE_WRITERS[format](displays))
            if name == MAIN_TABLE:
                table = _refuse_empty(_paper_table(results, options).table())
            else:
                table = export.result_table(results, name)
        else:
            table = _table(study, name, options)
        plain = plain_display(narrow(table) if narrow else table, table_title(name))
    return list(_TABLE_WRITERS[format]([plain]))


def _displays(results: "Results", name: str, options: TableOptions) -> list[Display]:
    """The table as the report shows it, if it does."""
    from evaluation.reports.publishing.documents import table_displays
    from evaluation.reports.report import lay_out

    if name == MAIN_TABLE:
        return _paper_table(results, options).displays()
    report = lay_out(results)
    return table_displays(_with_each_judge(report, results), name) or table_displays(report, name)


def _with_each_judge(report: "Report", results: "Results") -> "Report":
    """The report with each judge in detail, in place of the sections that sum the judges up."""
    from evaluation.reports.judge_parts.sections import judge_details

    human = [section for section in report.sections if not section.is_of_judges]
    return replace(report, sections=[*human, *(d.section() for d in judge_details(results))])


def read_report(study: Study, split: str) -> "Report":
    """The report for a lead's own eyes, which names the assessors."""
    from evaluation.reports.report import build_report

    with prepared_snapshot(study):
        return build_report(study, split=split)


def _pseudonymized_results(study: Study, split: str) -> tuple["Results", list[str]]:
    """The results under the bundle's pseudonyms, and warnings for the lead alone."""
    from evaluation.reports.publishing.small_groups import weighting_warnings
    from evaluation.reports.results import Results

    results = Results(study, split=split)
    pseudonyms = Pseudonyms(study, _lead_names(study))
    results.use_pseudonyms(pseudonyms, ungrouped=pseudonyms.personal_attributes)
    seen = results.observations
    labels = [*seen.answers["system"].unique(), *seen.setups, *seen.categories, *sorted(seen.units)]
    warning = _(
        "Warning: someone's name seems to be in %s. What was tested is never rewritten, so read "
        "the file before you pass it on."
    )
    labels += [word for c in seen.criteria for word in (c.name, *c.choices, *c.severities)]
    labels += results.judges.versions
    labels += [rule["label"] for c in seen.criteria for rule in c.exceptions]
    named = pseudonyms.named_in([*labels, *dict.fromkeys(seen.rubrics.get("text", ()))])
    warnings = [warning % listed(named)] if named else []
    return results, warnings + weighting_warnings(results.survey)


def _lead_names(study: Study) -> set[str]:
    """The leads' names, with the admins who stepped in and the leads who have left."""
    acted = study.activities.exclude(by__in=(BY_COMMAND, BY_UPGRADE)).values_list("by", flat=True)
    revoked = study.activities.filter(action=Activity.Action.REVOKE)
    accounts = study.leads.filter(user__isnull=False).values_list(
        "user__first_name", "user__last_name", "user__email"
    )
    return {
        *study.leads.values_list("name", flat=True),
        *acted,
        *revoked.values_list("subject", flat=True),
    }.union(*accounts)


def export_report(study: Study, format: str, *, split: str = "", by: str) -> Export:
    """The whole report, or as `xlsx` the workbook, or as `zip` the release bundle."""
    if format == "zip":
        _refuse_split(split)
    with prepared_snapshot(study):
        if format == "zip":
            made = Export("bundle", *_bundle(study))
        else:
            results, warnings = _pseudonymized_results(study, split)
            data = _workbook(results) if format == "xlsx" else _document(results, format).encode()
            made = Export("report", data, warnings)
    log_export(study, made.name, format, split=split, by=by)
    return made


def _document(results: "Results", format: str) -> str:
    from evaluation.reports.publishing.documents import report_blocks
    from evaluation.reports.report import lay_out

    report = lay_out(results)
    if format in _DOCUMENT_WRITERS:
        return "".join(_DOCUMENT_WRITERS[format](report.title, list(report_blocks(report))))
    sheets = (settings.ASSETS / "static" / name for name in ("base.css", "report.css"))
    context = {"report": report, "css": "".join(s.read_text("utf-8") for s in sheets)}
    return render_to_string("workbench/report_file.html", context)


def _workbook(results: "Results") -> bytes:
    from evaluation.reports.publishing.workbook import results_workbook

    return results_workbook(results)


def _bundle(study: Study) -> tuple[bytes, list[str]]:
    from evaluation.studies.bundles.exporting import release_bundle
    from evaluation.studies.design.current_design import write_study_file

    study.refresh_from_db()
    design = tomllib.loads(write_study_file(study).decode())
    return release_bundle(study, design=design, leads=_lead_names(study))


def export_plots(
    study: Study, format: str, *, only: str | None = None, split: str = "", by: str
) -> list[Export]:
    """Every plot, or the one of that name if there is one."""
    from evaluation.reports.plots.drawing import draw_plot
    from evaluation.reports.report import lay_out

    with prepared_snapshot(study):
        results, of_all = _pseudonymized_results(study, split)
        report = lay_out(results)
        plots = list(report.plots())
        if only not in [name for name, _section, _plot in plots]:
            plots = list(_with_each_judge(report, results).plots())
    drawn: list[Export] = []
    for name, section, plot in plots:
        if only in (None, name):
            heading = section.title
            if report.sample:
                heading += " · " + _("This is a sample.")
            if section.cautions and not section.is_of_judges:
                heading += " · " + _("Incomplete or unbalanced: see the report.")
            data, warnings = draw_plot(plot, format, heading=heading)
            drawn.append(Export(name, data, warnings if drawn else of_all + warnings))
    _log(study, [f"{made.name}.{format}" for made in drawn], split=split, by=by)
    return drawn
