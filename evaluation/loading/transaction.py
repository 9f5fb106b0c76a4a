"""The transaction in which a file changes a study, and the line that it leaves in the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import PurePath

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.summary import Summary
from evaluation.models import Activity, Study
from evaluation.models.guards.judge_values import telling_of_dropped
from evaluation.text import printable, quoted, repair_text

#: The study's columns that dealing and runs keep changing, and that no loader looks at.
PLAN_COLUMNS = ("edition", "plan_is_stale", "has_inherited", "look_rank", "is_answered")


def check_slug(slug: str) -> None:
    try:
        Study._meta.get_field("slug").clean(slug, None)
    except ValidationError:
        cause = _("%(slug)s can't name a study. Use up to 100 letters, digits, - and _")
        raise InputError(cause % {"slug": quoted(slug)}) from None


@contextmanager
def file_errors(file_name: str) -> Iterator[None]:
    """Have an InputError name the file, and say that nothing was changed."""
    try:
        yield
    except InputError as error:
        error.args = (f"{printable(file_name)}: {error}\n" + _("Nothing was changed."),)
        raise


@contextmanager
def study_transaction(slug: str, summary: Summary, *, file_name: str) -> Iterator[Study]:
    """Lock a study to change it from a file, all or nothing. A new study is created."""
    check_slug(slug)
    with file_errors(file_name), transaction.atomic():
        study, created = Study.objects.get_or_create(slug=slug)
        if created:
            summary.created["study"] = [slug]
        with study.locked(), telling_of_dropped(summary.warnings.append, study):
            study.ensure_defaults()
            yield study
            study.ensure_defaults()
            study.invalidate_plan()


def log_file(
    study: Study, action: Activity.Action, path: str, data: bytes, *, by: str, **details: object
) -> None:
    name = repair_text(PurePath(path).name)
    Activity.log(study, action, name, by=by, sha256=sha256(data).hexdigest(), **details)
