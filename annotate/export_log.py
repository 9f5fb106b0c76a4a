"""Logging exports without keeping them waiting for another writer, such as a long load."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.db import connection

from evaluation.models import Activity, Study

_PATIENCE_SECONDS = 0.5
# Python joins this thread before it exits, so a command's line is never lost.
_writer = ThreadPoolExecutor(1, thread_name_prefix="export-log")


def log_exports(study: Study, names: list[str], format: str, *, split: str = "", by: str) -> None:
    """Write a line for each. If the database is busy, they are written once it is free."""
    shared = {"action": Activity.Action.EXPORT, "details": {"split": split} if split else {}}
    lines = [Activity(study=study, subject=f"{n}.{format}", by=by, **shared) for n in names]
    if connection.in_atomic_block:
        Activity.objects.bulk_create(lines)
    elif wait([written := _writer.submit(_write, lines)], _PATIENCE_SECONDS).done:
        written.result()
    else:
        written.add_done_callback(_report_failure)


def _write(lines: list[Activity]) -> None:
    try:
        Activity.objects.bulk_create(lines)
    finally:
        connection.close()


def _report_failure(written: Future[None]) -> None:
    if error := written.exception():
        logging.getLogger(__name__).error("An export was not logged: %s", error)
