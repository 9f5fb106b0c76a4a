"""The table `team`: each assessor's work and hours. It names people, so it is only for leads."""

from evaluation.assessing.team import Workload, workloads
from evaluation.models import Assessor, Kind, Preference, Study, Unit
from evaluation.reports.publishing.pseudonyms import assessor_pseudonyms
from evaluation.reports.team.work_done import active_hours, units_and_judgments
from evaluation.tables.table import Table

_COLUMNS = (
    "assessor units judgments hours pseudonym excluded last_judged rated in_progress skipped "
    "cannot_judge seconds_per_answer severity kappa warnings"
)
_OF_VOTES = "compared seconds_per_pair kappa_of_pairs"
_OF_REVIEWS = "reviewed edited rejected"
_OF_CHECKS = "checks checks_passed checks_skipped checks_flagged"


def team_table(study: Study) -> Table:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.team.assessor_quality import team_quality

    loads, qualities, hours = workloads(study), team_quality(study), active_hours(study)
    (units, judgments), pseudonyms = units_and_judgments(study), assessor_pseudonyms(study)

    def cells(assessor: Assessor) -> dict[str, object]:
        work, quality = loads.get(assessor.pk, Workload()), qualities[assessor.pk]
        return {
            "assessor": assessor.name,
            "units": units[assessor.pk],
            "judgments": judgments[assessor.pk],
            "hours": hours.get(assessor.pk),
            "pseudonym": pseudonyms.get(assessor.name, ""),
            "excluded": assessor.excluded,
            "last_judged": work.last_judged and work.last_judged.isoformat(),
            "rated": work.rated,
            "in_progress": work.held,
            "skipped": work.skipped,
            "cannot_judge": quality.cannot_judge,
            "seconds_per_answer": quality.seconds.get(Kind.RATE),
            "severity": quality.severity,
            "kappa": quality.kappa.get(Kind.RATE),
            "warnings": " ".join(quality.warnings),
            "compared": work.compared,
            "seconds_per_pair": quality.seconds.get(Kind.COMPARE),
            "kappa_of_pairs": quality.kappa.get(Kind.COMPARE),
            **{name: getattr(work, name) for name in _OF_REVIEWS.split()},
            **{name: getattr(quality, name) for name in _OF_CHECKS.split()},
            **{f"penalty_gap ({gap.caption})": gap.points for gap in quality.penalties},
        }

    rows = list(map(cells, study.assessors.order_by("id")))
    columns = _COLUMNS.split()
    if Preference.objects.filter(assessor__study=study).exists():
        columns += _OF_VOTES.split()
    if study.units.filter(role=Unit.Role.CHECK).exists():
        columns += _OF_CHECKS.split()
    columns += sorted({name for row in rows for name in row if name.startswith("penalty_gap")})
    if any(work.reviewed for work in loads.values()):
        columns += _OF_REVIEWS.split()
    return Table(columns, ([_rounded(row.get(name)) for name in columns] for row in rows))


def _rounded(cell: object) -> object:
    """Later places would depend on the order in which the database gives its rows."""
    return round(cell, 6) if isinstance(cell, float) else cell
