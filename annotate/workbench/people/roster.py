"""The Team page's table: who is listed, with which figures, a page at a time."""

from typing import Any

from django.db.models import Count
from django.http import HttpRequest
from django.utils.translation import gettext as _

from annotate.pages import asked, paginate
from evaluation.assessing.team import Workload, workloads
from evaluation.models import Kind, Study
from evaluation.reports.publishing.pseudonyms import assessor_pseudonyms
from evaluation.reports.team.work_done import active_hours

_ROWS_A_PAGE = 20


def roster(request: HttpRequest, study: Study) -> dict[str, Any]:
    """The team, and those of a crowd who stand out. In a long list all such people come first."""
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.team.assessor_quality import team_quality

    loads, quality = workloads(study), team_quality(study)
    team = set(study.assessors.team().values_list("id", flat=True))
    everyone = list(study.assessors.order_by("id").values_list("id", "name", "excluded"))
    doubted = {pk for pk, _name, excluded in everyone if quality[pk].warnings and not excluded}
    listed = {pk: name for pk, name, _excluded in everyone if pk in team or quality[pk].warnings}
    is_long, sought = len(listed) > _ROWS_A_PAGE, asked(request, "q").casefold()
    ids = [pk for pk, name in listed.items() if sought in name.casefold()]
    if is_long:
        ids.sort(key=lambda pk: pk not in doubted)
    shown, pages = paginate(request, ids, _ROWS_A_PAGE)
    assessors = study.assessors.annotate(link_count=Count("links")).in_bulk(list(shown))
    pseudonyms, hours = (assessor_pseudonyms(study), active_hours(study)) if shown else ({}, {})
    rows = [
        {
            "assessor": assessors[pk],
            "pseudonym": pseudonyms.get(listed[pk]),
            "load": loads.get(pk, Workload()),
            "hours": hours.get(pk, 0),
            "quality": quality[pk],
        }
        for pk in shown
        if pk in assessors
    ]
    work, figures = [loads.get(pk, Workload()) for pk in listed], [quality[pk] for pk in listed]
    dealt = set(study.jobs.filter(seats__gt=0).order_by().values_list("kind", flat=True).distinct())
    columns = {
        "rated": Kind.RATE in dealt or any(load.rated for load in work),
        "compared": Kind.COMPARE in dealt or any(load.compared for load in work),
        "reviewed": Kind.REVIEW in dealt or any(load.reviewed for load in work),
        "seconds": any(each.seconds for each in figures),
        "severity": any(each.severity is not None or each.penalties for each in figures),
        "kappa": any(each.kappa for each in figures),
        "checks": any(e.checks or e.checks_skipped or e.checks_flagged for e in figures),
    }
    has_ratings = any(Kind.RATE in each.seconds | each.kappa for each in figures)
    return pages | {
        "rows": rows,
        "columns": columns,
        "seconds_title": _("Seconds per answer") if has_ratings else _("Seconds per pair"),
        "has_ratings": has_ratings,
        "is_long": is_long,
        "has_worked": any(load.rated or load.compared for load in loads.values())
        or any(each.kappa for each in quality.values()),
        "has_people": bool(everyone),
        "crowd_size": len(everyone) - len(team),
        "doubted_count": len(doubted),
        "doubted": [(listed[pk], quality[pk].warnings) for pk in shown if pk in doubted],
    }
