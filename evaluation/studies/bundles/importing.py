"""Loading a release bundle as a study of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from hashlib import sha256

from django.db import transaction
from django.utils.translation import gettext as _

from evaluation.db.rehearsal import rehearsed, undone
from evaluation.errors import InputError
from evaluation.loading.columns import OTHER
from evaluation.loading.load import Load
from evaluation.loading.loaders import LOADERS
from evaluation.loading.summary import Summary
from evaluation.loading.transaction import file_errors, log_file, study_transaction
from evaluation.models import Activity, Study
from evaluation.models.activity import BY_COMMAND
from evaluation.studies.bundles.columns import COLUMNS, tag_headers
from evaluation.studies.bundles.looks import LOOKS, TakenLooks, read_looks, store_looks
from evaluation.studies.bundles.wordings import WORDINGS, WordingLine, read_wordings, store_wordings
from evaluation.studies.design.configure import apply_study_file
from evaluation.studies.design.study_file import StudyFile, drop_secrets, read_study_file
from evaluation.tables.bundle import BUNDLE, STUDY_FILE, format_version, raw_path, read_bundle
from evaluation.text import printable, quoted


@dataclass(frozen=True)
class Bundle:
    """An opened release bundle whose checksums hold."""

    file_name: str
    data: bytes
    version: int
    #: A hash that is the same for every bundle of the same data, whatever its README's language.
    content: str
    study_file: bytes
    design: StudyFile
    wordings: list[WordingLine]
    #: In the order in which they are stored.
    loads: list[Load]
    looks: TakenLooks | None


@contextmanager
def _errors_within(file_name: str) -> Iterator[None]:
    """Have an InputError name the file, and no flag, since a bundle takes none."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{printable(file_name)}: {error}", problems=error.problems) from None


def open_bundle(data: bytes, file_name: str) -> Bundle:
    """Unpack, verify and parse a bundle, without touching the database."""
    with file_errors(file_name):
        files = read_bundle(data)
        files[STUDY_FILE] = drop_secrets(files[STUDY_FILE])
        with _errors_within(STUDY_FILE):
            design = read_study_file(files[STUDY_FILE])
            # A stranger's file must not decide where this server sends its keys.
            callers = filter(
                None,
                (*design.systems.values(), *design.judges.values(), design.reader, design.drafting),
            )
            if any(caller.base_url or caller.key_env for caller in callers):
                raise InputError(_("names an endpoint, which a bundle may not"))
        # Respondents go first, so that the assessors keep their order.
        order = [WORDINGS, *sorted(LOADERS, key=lambda table: table != "respondents")]
        version = format_version(files)
        paths = {raw_path(table, version): table for table in order}
        for name in files:
            if name.startswith("raw/") and name not in (*paths, COLUMNS, LOOKS):
                raise InputError.at(quoted(name), "", _("is a table that this Nunchi can't load"))
        tables = {path: files[path] for path in paths if path in files}
        with _errors_within(raw_path(WORDINGS, version)):
            wordings = read_wordings(tables.get(raw_path(WORDINGS, version), b""))
        with _errors_within(LOOKS):
            looks = read_looks(files[LOOKS]) if LOOKS in files else None
    loads = [
        Load(paths[path], table, path, encoding="utf-8", in_bundle=True)
        for path, table in tables.items()
        if paths[path] != WORDINGS and _has_rows(path, table)
    ]
    with _errors_within(file_name):
        for place, load in enumerate(loads):
            load.read()
            if load.table == "units" and (tags := tag_headers(load.content.headers, files)):
                loads[place] = replace(load, columns=[(OTHER, header) for header in tags])
                loads[place].read()
    parts = (files[STUDY_FILE], *tables.values(), *([files[LOOKS]] if looks else []))
    content = sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()
    return Bundle(
        file_name, data, version, content, files[STUDY_FILE], design, wordings, loads, looks
    )


def _has_rows(path: str, table: bytes) -> bool:
    return bool((table.partition(b"\n")[2] if path.endswith(".csv") else table).strip())


def load_bundle(
    bundle: Bundle, *, slug: str, dry_run: bool = False, by: str = BY_COMMAND
) -> Summary:
    """Load it whole into a study that has no units, or raise InputError and change nothing."""
    work, study = partial(_apply, bundle, slug, by), Study.objects.filter(slug=slug)
    if dry_run:
        with undone(study):
            return work()
    with rehearsed(work, study) as summary:
        return summary


def _apply(bundle: Bundle, slug: str, by: str) -> Summary:
    summary = Summary()
    with transaction.atomic():
        with study_transaction(slug, summary, file_name=bundle.file_name) as study:
            is_loaded = _is_loaded(study, bundle)
        if is_loaded:
            summary.notes.append(_("This bundle is loaded already, so nothing was changed."))
        else:
            with _errors_within(bundle.file_name):
                _store(study, bundle, summary, by=by)
        transaction.set_rollback(is_loaded)
    return summary


def _is_loaded(study: Study, bundle: Bundle) -> bool:
    if not study.units.exists():
        return False
    if study.activities.filter(action=Activity.Action.LOAD, details__content=bundle.content):
        return True
    # In the study that it came from, every judgment would count twice, once under a pseudonym.
    raise InputError(_("the study has units already. Load a bundle into a new study"))


def _store(study: Study, bundle: Bundle, summary: Summary, *, by: str) -> None:
    apply_study_file(
        bundle.design,
        slug=study.slug,
        data=bundle.study_file,
        file_name=STUDY_FILE,
        by=by,
        as_admin=False,
    )
    with file_errors(raw_path(WORDINGS, bundle.version)):
        store_wordings(study, bundle.wordings)
    for load in bundle.loads:
        loaded = load.store(study.slug)
        summary.tallies |= loaded.tallies
        summary.warnings += loaded.warnings
    if bundle.looks:
        with file_errors(LOOKS):
            store_looks(study, bundle.looks)
    log_file(
        study,
        Activity.Action.LOAD,
        bundle.file_name,
        bundle.data,
        by=by,
        table=BUNDLE,
        content=bundle.content,
        tallies={name: asdict(tally) for name, tally in summary.tallies.items()},
        notes=[],
    )
