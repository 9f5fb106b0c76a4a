"""Where a study stands in a few words, for the list of studies."""

from django import template
from django.utils.translation import gettext as _

from annotate.accounts.study_titles import distinct_titles
from evaluation.db.sqlite_write_queue import BusyError, patience
from evaluation.models import Crowd, Study
from evaluation.reports.work_counts import invited
from evaluation.studies.progress import State, study_progress

register = template.Library()
register.filter("titled", lambda studies: distinct_titles(studies).items())


@register.filter
def standing(study: Study) -> str:
    if study.closed or study.paused:
        return _("Closed") if study.closed else _("Paused")
    # A list must not wait for the plan of each study that nobody works on.
    is_asked = invited(study).exists() or Crowd.objects.filter(study=study).exists()
    try:
        with patience(0):
            progress = study_progress(study) if is_asked or study.is_answered else []
    except BusyError:
        return _("Being updated")
    states = {work.state for work in progress}
    if states == {State.FINISHED}:
        return _("Finished")
    done, wanted = sum(work.done for work in progress), sum(work.wanted for work in progress)
    counts = {"done": f"{done:,}", "wanted": f"{wanted:,}"}
    if State.STALLED in states:
        return _("Stalled at %(done)s of %(wanted)s tasks") % counts
    return _("%(done)s of %(wanted)s tasks done") % counts if wanted else _("Progress and results")
