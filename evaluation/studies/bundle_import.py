"""Loading a release bundle as a study of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from hashlib import sha256

from django.db import transaction
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.load import Load
from evaluation.loading.loaders import LOADERS
from evaluation.loading.summary import Summary
from evaluation.loading.transaction import changing, log_file
from evaluation.models import Activity, Study
from evaluation.models.activity import BY_COMMAND
from evaluation.studies.bundle_wordings import WORDINGS, load_wordings
from evaluation.studies.configure import configure
from evaluation.studies.study_file import drop_secrets, read_study_file
from evaluation.tables.bundle import BUNDLE, STUDY_FILE, format_version, raw_path, read_bundle
from evaluation.text import printable, quoted


@dataclass(frozen=True)
class Bundle:
    """One whose checksums hold."""

    file_name: str
    data: bytes
    version: int
    title: str
    study_file: bytes
    #: In the order in which they load.
    tables: dict[str, bytes]

    @property
    def content(self) -> str:
        """The same for every bundle of the same data, whatever its README's language."""
        parts = (self.study_file, *self.tables.values())
        return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()


@contextmanager
def _naming(file_name: str, *, then: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = f"{printable(file_name)}: {error}\n{then}".rstrip()
        raise InputError(message, problems=error.problems) from None


def open_bundle(data: bytes, file_name: str) -> Bundle:
    with _naming(file_name, then=_("Nothing was changed.")):
        files = read_bundle(data)
        files[STUDY_FILE] = drop_secrets(files[STUDY_FILE])
        with _naming(STUDY_FILE):
            design = read_study_file(files[STUDY_FILE])
            # A stranger's file must not decide where this server sends its keys.
            callers = filter(None, (*design.systems.values(), design.reader, design.drafting))
            if any(caller.base_url or caller.key_env for caller in callers):
                raise InputError(_("names an endpoint, which a bundle may not"))
        # Respondents go first, so that the assessors keep their order.
        order = [WORDINGS, *sorted(LOADERS, key=lambda table: table != "respondents")]
        version = format_version(files)
        paths = {raw_path(table, version): table for table in order}
        for name in files:
            if name.startswith("raw/") and name not in paths:
                raise InputError.at(quoted(name), "", _("is a table that this Nunchi can't load"))
    tables = {table: files[path] for path, table in paths.items() if path in files}
    return Bundle(file_name, data, version, design.title, files[STUDY_FILE], tables)


def load_bundle(
    bundle: Bundle, *, slug: str, dry_run: bool = False, by: str = BY_COMMAND
) -> Summary:
    """Load it whole into a study that has no units, or raise InputError and change nothing."""
    summary = Summary()
    with transaction.atomic():
        with changing(slug, summary, file_name=bundle.file_name) as study:
            is_loaded = _is_loaded(study, bundle)
        if is_loaded:
            summary.notes.append(_("This bundle is loaded already, so nothing was changed."))
        else:
            with _naming(bundle.file_name):
                _store(study, bundle, summary, by=by)
        transaction.set_rollback(dry_run or is_loaded)
    return summary


def _is_loaded(study: Study, bundle: Bundle) -> bool:
    if not study.units.exists():
        return False
    if study.activities.filter(action=Activity.Action.LOAD, details__content=bundle.content):
        return True
    # In the study that it came from, every judgment would count twice, once under a pseudonym.
    raise InputError(_("the study has units already. Load a bundle into a new study"))


def _store(study: Study, bundle: Bundle, summary: Summary, *, by: str) -> None:
    configure(slug=study.slug, data=bundle.study_file, file_name=STUDY_FILE, by=by, as_admin=False)
    for table, data in bundle.tables.items():
        path = raw_path(table, bundle.version)
        rows = data.partition(b"\n")[2] if path.endswith(".csv") else data
        if table == WORDINGS:
            with _naming(path, then=_("Nothing was changed.")):
                load_wordings(study, data)
        elif rows.strip():
            load = Load(table, data, path, encoding="utf-8", in_bundle=True)
            loaded = load.run(study.slug, dry_run=False)
            summary.tallies |= loaded.tallies
            summary.warnings += loaded.warnings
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
