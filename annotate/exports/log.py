"""The line that each export leaves in the study's log."""

from collections.abc import Sequence

from evaluation.db.sqlite_write_queue import patience, write_soon
from evaluation.models import Activity, Study

#: In seconds.
_LOG_PATIENCE = 0.2


def log_export(study: Study, name: str, format: str, *, split: str = "", by: str) -> None:
    log_files(study, [f"{name}.{format}"], split=split, by=by)


def log_files(study: Study, files: Sequence[str], *, split: str, by: str) -> None:
    """While a load holds SQLite's lock, the files go out first and the lines follow."""
    details = {"split": split} if split else {}
    lines = [
        Activity(study=study, action=Activity.Action.EXPORT, subject=file, by=by, details=details)
        for file in files
    ]
    with patience(_LOG_PATIENCE):
        write_soon(lambda: Activity.objects.bulk_create(lines))
