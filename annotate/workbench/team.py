from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotate.accounts.access import study_or_404
from annotate.accounts.invitations import invite, revoke
from annotate.workbench.page import posted, posted_id, render_page, set_option
from evaluation.errors import InputError
from evaluation.judging.team import Workload, exclude, release, workloads
from evaluation.models import Study


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def team(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.conduct import team_conduct

    study = study_or_404(request, slug)
    if request.method == "POST":
        try:
            for name, link in _act(request, study, posted(request, "action")).items():
                # By way of a cookie: the database holds no link, and a reload must not renew again.
                messages.info(request, name, extra_tags=link)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("team", slug=slug)

    loads, conduct = workloads(study), team_conduct(study)
    rows = [
        {"assessor": a, "load": loads.get(a.pk, Workload()), "conduct": conduct[a.pk]}
        for a in study.assessors.annotate(link_count=Count("links")).order_by("id")
    ]
    doubted = [a for a in study.assessors.filter(excluded="") if conduct[a.pk].warnings]
    context = {"rows": rows, "doubted": [(a.name, conduct[a.pk].warnings) for a in doubted]}
    return render_page(request, study, "team", context)


def _act(request: HttpRequest, study: Study, action: str) -> dict[str, str]:
    """Do what a button says, and return any new links by name."""
    if action in ("close", "reopen"):
        set_option(study, "closed", action == "close")
        return {}
    if action == "invite":
        name = posted(request, "name")
        if study.assessors.filter(name=name).exists():
            raise InputError(
                _("%s is on the team already. Renew their link, or choose another name.") % name
            )
        return invite(study, [name], role="assessor")

    assessor = get_object_or_404(study.assessors, pk=posted_id(request, "assessor"))
    if action == "renew":
        with transaction.atomic():
            revoke(assessor)
            return invite(study, [assessor.name], role="assessor")
    if action == "revoke":
        revoke(assessor)
        done = _("The links of %s no longer work. Their work is kept.")
    elif action == "release":
        release(assessor)
        done = _("The unfinished units of %s now go to the others.")
    elif action == "exclude":
        if not (reason := posted(request, "reason")):
            raise InputError(_("Give a reason for the exclusion. The report states it."))
        exclude(assessor, reason=reason)
        done = _("%s is left out of the results, and their units go to the others.")
    elif action == "include":
        exclude(assessor, reason="")
        done = _("%s counts in the results again.")
    else:
        raise Http404
    messages.success(request, done % assessor.name)
    return {}
