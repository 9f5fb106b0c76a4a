"""Whether a page opens with the guidelines."""

from django.db.models import Q
from django.http import HttpRequest

from evaluation.assessing.blind_tasks import own_tasks
from evaluation.models import Assessor

_GUIDED = "guided"


def opens_guidelines(request: HttpRequest, assessor: Assessor) -> bool:
    """Whether the guidelines are shown open: once in a browser, before any work.

    The session remembers it, so a lead who tries someone's link doesn't use up their first visit.
    """
    guided = request.session.get(_GUIDED, [])
    if assessor.token in guided or not assessor.study.guidelines.strip():
        return False
    request.session[_GUIDED] = [*guided, assessor.token]
    return not own_tasks(assessor.pk).filter(Q(finished=True) | Q(active_seconds__gt=0)).exists()
