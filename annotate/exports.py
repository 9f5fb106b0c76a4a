"""Exporting tables, reports, plots and bundles, for pages, the API and commands. Each is logged.

Reports are imported inside functions, because pandas, SciPy and matplotlib would slow every
command's start.
"""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypedDict, Unpack

from django.conf import settings
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.generation.pasting import prompt_sheet
from evaluation.models import Activity, Preference, Rating, Study
from evaluation.models.activity import BY_COMMAND, BY_UPGRADE
from evaluation.reports import export
from evaluation.reports.publishing.pseudonyms import Pseudonyms, assessor_pseudonyms
from evaluation.reports.raw_tables import raw_names
from evaluation.reports.team.participants import participants
from evaluation.studies.looks import prepare_results
from evaluation.studies.progress import progress_table
from evaluation.studies.rounds.differences import rounds_table
from evaluation.studies.team_table import team_table
from evaluation.tables.table import Table
from evaluation.tables.typesetting.display import Display, plain_display
from evaluation.tables.typesetting.latex import latex_document, latex_tables
from evaluation.tables.typesetting.markdown import markdown_document, markdown_tables
from evaluation.tables.writing import FORMATS, write_file
from evaluation.text import listed

if TYPE_CHECKING:
    from evaluation.reports.layout import Report
    from evaluation.reports.results import Results

_TABLE_WRITERS = {"tex": latex_tables, "md": markdown_tables}
_DOCUMENT_WRITERS = {"tex": latex_document, "md": markdown_document}
TABLE_FORMATS = (*FORMATS, *_TABLE_WRITERS)
REPORT_FORMATS = ("html", *_DOCUMENT_WRITERS, "xlsx", "zip")


@dataclass(frozen=True)
class Export:
    #: What the file is called, without the study's name or an ending.
    name: str
    data: bytes
    warnings: Sequence[str] = ()


class TableOptions(TypedDict, total=False):
    """The options of `read_table`."""

    systems: Sequence[str]
    split: str
    among: QuerySet[Study] | None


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
    from evaluation.reports.training.preference_pairs import preference_pairs

    return preference_pairs(study)


PROMPTS, ROUNDS = "prompts", "rounds"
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
TABLES = (*export.TABLES, *_FOR_LEADS)
#: The tables that rest on inherited ratings or on the looks.
_PREPARED = {*export.RESULTS, *_FOR_TRAINING, "ratings", "team"}


def table_names(study: Study) -> list[str]:
    """The tables to list for a study. Any other of `TABLES` can still be read."""
    scored = [criterion for criterion in study.criteria.all() if type_of(criterion).has_score]
    is_rated = Rating.objects.filter(criterion__in=scored).exists()
    applies = {
        **dict.fromkeys((*export.RESULTS, *export.RAW), False),
        **dict.fromkeys((*export.result_names(study), *raw_names(study)), True),
        "team": study.assessors.exists(),
        ROUNDS: bool(study.previous_round_id) or study.next_rounds.exists(),
        "rated_answers": is_rated,
        "preference_pairs": is_rated or Preference.objects.filter(assessor__study=study).exists(),
    }
    return [name for name in TABLES if applies.get(name, True)]


def read_table(
    study: Study,
    name: str,
    *,
    systems: Sequence[str] = (),
    split: str = "",
    among: QuerySet[Study] | None = None,
) -> Table:
    """Any table by name. `systems` narrows the prompts, and `split` is a tag to split by.

    `among` are the studies that the reader may open. Without it, `rounds` shows no other round.
    """
    if name not in export.RESULTS:
        _refuse_split(split)
    if systems and name != PROMPTS:
        raise InputError(_("Only the table prompts can be narrowed to some systems."))
    if name in _PREPARED:
        prepare_results(study)
    if name not in _FOR_LEADS:
        return export.export_table(study, name, split=split)
    among = Study.objects.filter(pk=study.pk) if among is None else among
    arguments: dict[str, list[object]] = {PROMPTS: [systems], ROUNDS: [among]}
    return _FOR_LEADS[name](study, *arguments.get(name, ()))


def _refuse_split(split: str) -> None:
    if split:
        raise InputError(_("Only results can be split by a tag, and not raw tables or the bundle."))


def _refuse_for_paper(name: str) -> None:
    """LaTeX and Markdown are laid out with every row in memory."""
    if name in _FOR_TRAINING:
        raise InputError(_("%s is too long for a paper. Export it as JSONL or CSV.") % name)


def log_export(study: Study, name: str, format: str, *, split: str = "", by: str) -> None:
    details = {"split": split} if split else {}
    Activity.log(study, Activity.Action.EXPORT, f"{name}.{format}", by=by, **details)


def export_text(
    study: Study, name: str, format: str, *, by: str, **options: Unpack[TableOptions]
) -> Iterator[str]:
    """A table in a format that is text, without the byte-order mark that a file may need."""
    split = options.get("split", "")
    if format in FORMATS:
        pieces = FORMATS[format].write(read_table(study, name, **options))
    else:
        _refuse_for_paper(name)
        if name in export.RESULTS and not options.get("systems"):
            displays = _paper_tables(study, name, split)
        else:
            displays = [plain_display(read_table(study, name, **options), name)]
        pieces = iter(list(_TABLE_WRITERS[format](displays)))
    log_export(study, name, format, split=split, by=by)
    return pieces


def _paper_tables(study: Study, name: str, split: str) -> list[Display]:
    from evaluation.reports.publishing.documents import table_displays
    from evaluation.reports.report import lay_out

    results, _warnings = _pseudonymized_results(study, split)
    report = lay_out(results)
    shown = table_displays(_with_each_judge(report, results), name) or table_displays(report, name)
    return shown or [plain_display(export.result_table(results, name), name)]


def _with_each_judge(report: "Report", results: "Results") -> "Report":
    """The report with each judge in detail, in place of the sections that sum the judges up."""
    from evaluation.reports.judge_parts.sections import judge_details

    human = [section for section in report.sections if not section.is_of_judges]
    return replace(report, sections=[*human, *(d.section() for d in judge_details(results))])


def export_file(
    study: Study, name: str, format: str, *, by: str, **options: Unpack[TableOptions]
) -> Iterable[bytes]:
    if format not in FORMATS:
        return map(str.encode, export_text(study, name, format, by=by, **options))
    pieces = write_file(read_table(study, name, **options), format)
    log_export(study, name, format, split=options.get("split", ""), by=by)
    return pieces


def export_narrowed(
    study: Study,
    name: str,
    format: str,
    narrow: Callable[[Table], Table],
    *,
    by: str,
    **options: Unpack[TableOptions],
) -> Iterable[bytes]:
    """Some of a table's rows. As LaTeX or Markdown, a result's are plain and have pseudonyms."""
    split = options.get("split", "")
    if format in FORMATS:
        pieces = write_file(narrow(read_table(study, name, **options)), format)
    else:
        _refuse_for_paper(name)
        if name in export.RESULTS and not options.get("systems"):
            table = export.result_table(_pseudonymized_results(study, split)[0], name)
        else:
            table = read_table(study, name, **options)
        pieces = map(str.encode, list(_TABLE_WRITERS[format]([plain_display(narrow(table), name)])))
    log_export(study, name, format, split=split, by=by)
    return pieces


def read_report(study: Study, split: str) -> "Report":
    """The report for a lead's own eyes, which names the assessors."""
    from evaluation.reports.report import build_report

    prepare_results(study)
    return build_report(study, split=split)


def _pseudonymized_results(study: Study, split: str) -> tuple["Results", list[str]]:
    """The results under the bundle's pseudonyms, and warnings for the lead alone."""
    from evaluation.reports.publishing.small_groups import weighting_warnings
    from evaluation.reports.results import Results

    prepare_results(study)
    results = Results(study, split=split)
    # Read second, so that whoever is in the results has a pseudonym.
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
    from evaluation.studies.bundle_export import release_bundle
    from evaluation.studies.current_design import write_study_file

    prepare_results(study)
    design = tomllib.loads(write_study_file(study).decode())
    return release_bundle(study, design=design, leads=_lead_names(study))


def export_plots(
    study: Study, format: str, *, only: str | None = None, split: str = "", by: str
) -> list[Export]:
    """Every plot, or the one of that name if there is one."""
    from evaluation.reports.plots.drawing import draw_plot
    from evaluation.reports.report import lay_out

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
            log_export(study, name, format, split=split, by=by)
    return drawn
