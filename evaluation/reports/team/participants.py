"""Who came by the public link, for paying them. It never goes into a release bundle."""

from collections import Counter

from django.db.models import Count

from evaluation.models import Opinion, Participant, Preference, Study
from evaluation.survey.payment import payment
from evaluation.survey.screening import Screener
from evaluation.tables.table import Table

_COLUMNS = "assessor panel_id task consented_at finished_at judgments verdict"


def participants(study: Study) -> Table:
    rows = list(
        Participant.objects.filter(crowd__study=study).select_related("assessor").order_by("id")
    )
    opinions, votes = (
        Counter(dict(found.values_list("assessor").annotate(Count("id"))))
        for found in (m.objects.filter(assessor__study=study) for m in (Opinion, Preference))
    )
    checked = Screener(study).checked()
    return Table(
        _COLUMNS.split(),
        (
            [
                row.assessor.name,
                row.panel_id,
                row.task,
                row.consented_at.isoformat(),
                row.finished_at and row.finished_at.isoformat(),
                opinions[row.assessor_id] + votes[row.assessor_id],
                payment(row, checked[row.assessor_id]).value,
            ]
            for row in rows
        ),
    )
