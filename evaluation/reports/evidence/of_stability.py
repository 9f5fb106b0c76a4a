"""The evidence for a system's rank stability: the count of resamples behind it."""

from django.utils.translation import gettext as _

from evaluation.reports.evidence.cell_query import CellQuery
from evaluation.reports.formatting import share_of_resamples
from evaluation.reports.results import Results
from evaluation.stats.bootstrap import RESAMPLES


def stability_finding(results: Results, wanted: CellQuery) -> str:
    rows = results.about(wanted.setup, wanted.measure).rank_groups
    shares = {(row.setup, row.measure, row.system): row.place_survives for row in rows}
    if (share := shares.get((wanted.setup, wanted.measure, wanted.system))) is None:
        return ""
    found = _(
        "Rank stability is %(share)s: %(system)s keeps its place in %(kept)s of %(total)s "
        "resamples, staying above every system that it is above, and below the rest."
    ) % {
        "share": share_of_resamples(share),
        "system": wanted.system,
        "kept": f"{round(share * RESAMPLES):,}",
        "total": f"{RESAMPLES:,}",
    }
    drawn = (
        _("Each resample draws the conversations again, with replacement.")
        if results.observations.has_conversations
        else _("Each resample draws the units again, with replacement.")
    )
    return f"{found} {drawn}"
