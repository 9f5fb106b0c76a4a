"""Tables on their way out, by page, API or command. Each export leaves a line in the log."""

from collections.abc import Iterator, Sequence

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.generation.pasting import prompt_sheet
from evaluation.judging.planning import ensure_plan
from evaluation.models import Activity, Study
from evaluation.reports import export
from evaluation.tables.table import Table
from evaluation.tables.writing import write_file

PROMPTS, ACTIVITY = "prompts", "activity"
TABLES = (*export.TABLES, PROMPTS, ACTIVITY)


def read_table(study: Study, name: str, *, systems: Sequence[str] = ()) -> Table:
    """`systems` narrows the prompt sheet."""
    if name == PROMPTS:
        return prompt_sheet(study, systems)
    if systems:
        raise InputError(_("Only the table prompts can be narrowed to some systems."))
    if name == ACTIVITY:
        rows = study.activities.order_by("id").iterator()
        return Table(
            ["at", "by", "action", "subject", "details"],
            ([row.at.isoformat(), row.by, row.action, row.subject, row.details] for row in rows),
        )
    return export.export_table(study, name)


def log_export(study: Study, name: str, format: str, *, by: str) -> None:
    Activity.log(study, Activity.Action.EXPORT, f"{name}.{format}", by=by)


def export_file(
    study: Study, name: str, format: str, *, systems: Sequence[str] = (), by: str
) -> Iterator[bytes]:
    pieces = write_file(read_table(study, name, systems=systems), format)
    log_export(study, name, format, by=by)
    return pieces


def export_report(study: Study, *, by: str) -> bytes:
    """The report as one self-contained page."""
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.report import build_report

    ensure_plan(study)
    sheets = (settings.ASSETS / "static" / name for name in ("base.css", "report.css"))
    context = {"report": build_report(study), "css": "".join(s.read_text("utf-8") for s in sheets)}
    log_export(study, "report", "html", by=by)
    return render_to_string("workbench/report_file.html", context).encode()
