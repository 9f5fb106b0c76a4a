"""Starting a study from a file: a table, a release bundle, a study file or a fixture."""

from contextlib import ExitStack
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib import messages
from django.core.management import CommandError, call_command
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from annotate.accounts.invitations import add_lead
from annotate.accounts.models import User
from annotate.pages import posted, show_errors
from annotate.workbench.data.dropped_files import keep_table, posted_file, whole_study_kind
from annotate.workbench.data.load_preview import PendingLoad
from annotate.workbench.page import show_success
from evaluation.errors import InputError
from evaluation.loading.transaction import file_errors
from evaluation.models import Study, Upload
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.design.configure import change_design, configure
from evaluation.studies.design.study_file import read_study_file
from evaluation.studies.lifecycle import create_study, free_slug

_TOKENS, _MOST_TOKENS = "first_files", 20


@transaction.atomic
def start_study(user: User, *, title: str, language: str = "") -> Study:
    """Create a study that the user leads. No file's name is its title: that may be a system's."""
    if not title:
        with translation.override(language or translation.get_language()):
            title = _("Study of %s") % timezone.localdate().isoformat()
    study = create_study(free_slug(title), title=title, by=user.username)
    add_lead(study, user, by=user.username)
    if language:
        change_design(study, {"language": language}, by=user.username)
    return study


def posted_language(request: HttpRequest) -> str:
    return "ko" if posted(request, "language") == "ko" else ""


def take_file(request: HttpRequest, user: User) -> HttpResponseBase:
    name, data = posted_file(request)
    if kind := whole_study_kind(name, data):
        start = {"bundle": _from_bundle, "study_file": _from_study_file, "fixture": _from_fixture}
        study, lines = start[kind](user, name, data)
        show_success(request, lines)
        return redirect("study", slug=study.slug)
    token = keep_table(request, None, name, data).token
    request.session[_TOKENS] = [token, *request.session.get(_TOKENS, [])][:_MOST_TOKENS]
    return redirect(reverse("new_study", query={"upload": token}))


def preview(request: HttpRequest, user: User, token: str) -> HttpResponseBase:
    """The study is created only with the load, so an abandoned preview leaves none."""
    own = Upload.objects.filter(study=None, token__in=request.session.get(_TOKENS, []))
    if (kept := own.filter(token=token).first()) is None:
        messages.warning(request, _("That upload has been loaded already, or has expired."))
        return redirect("home")
    pending = PendingLoad(request, kept)
    if pending.action == "load":
        with show_errors(request), ExitStack() as undo:
            load = pending.read(None, by=user.username)
            title, language = posted(request, "title"), posted_language(request)
            study = start_study(user, title=title, language=language)
            undo.callback(study.delete)
            response = pending.store(load, study)
            undo.pop_all()
            return response
    return pending.show()


def _from_bundle(user: User, name: str, data: bytes) -> tuple[Study, list[str]]:
    bundle = open_bundle(data, name)
    with ExitStack() as undo:
        study = start_study(user, title=bundle.design.title)
        undo.callback(study.delete)
        summary = load_bundle(bundle, slug=study.slug, by=user.username)
        undo.pop_all()
    return study, [_("The bundle is loaded."), *summary.lines()]


def _from_study_file(user: User, name: str, data: bytes) -> tuple[Study, list[str]]:
    with file_errors(name):
        title = read_study_file(data).title
    with transaction.atomic():
        study = start_study(user, title=title)
        summary = configure(
            slug=study.slug, data=data, file_name=name, by=user.username, as_admin=user.is_superuser
        )
    return study, [_("The study file is applied."), *summary.lines()]


def _from_fixture(user: User, name: str, data: bytes) -> tuple[Study, list[str]]:
    if not user.is_superuser:
        raise InputError(_("A fixture can change any study, so only an admin may load one."))
    with TemporaryDirectory() as folder, transaction.atomic():
        (path := Path(folder, "fixture.json")).write_bytes(data)
        before = list(Study.objects.values_list("id", flat=True))
        try:
            call_command("loaddata", str(path), verbosity=0, stdout=StringIO())
        except CommandError as error:
            raise InputError(str(error).replace(str(path), name)) from None
        if not (new := list(Study.objects.exclude(id__in=before).order_by("id"))):
            cause = _("The fixture starts no new study. To change one, load it with %s.")
            raise InputError(cause % "nunchi loaddata")
        for study in new:
            add_lead(study, user, by=user.username)
    return new[0], [_("The fixture is loaded.")]
