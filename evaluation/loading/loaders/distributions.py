"""The results of a survey that was run elsewhere."""

from django.utils.translation import gettext as _

from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.loaders.shares import as_shares, read_share
from evaluation.loading.names import UnitIndex
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import update_row
from evaluation.models import Distribution, Opinion, Study
from evaluation.models.survey import POINTS, Weighting
from evaluation.text import quoted

SHARES = tuple(f"share_{point}" for point in POINTS)


def load_distributions(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    units, tally = UnitIndex(study, source), summary.tally("distributions")
    stored = {(d.unit_id, d.weighting): d for d in Distribution.objects.filter(unit__study=study)}
    new: list[Distribution] = []

    def read(row: Row) -> None:
        with ErrorCollector() as check:
            unit = check(units.find, row)
            weighting = check(row.word, "weighting", Weighting.values) or Weighting.NONE
            numbers = [check(read_share, row, column) for column in SHARES]
        if unit.correct is not None:
            cause = _("unit %(unit)s has a correct option, so it is no survey question")
            raise row.error("unit", cause % {"unit": quoted(unit.key)})
        if earlier := source.earlier_place((unit.pk, weighting), row):
            cause = _("%(name)s is in %(place)s too")
            raise row.error("unit", cause % {"name": quoted(unit.key), "place": earlier})
        try:
            shares = as_shares(numbers)
        except ValueError as error:
            raise row.error(None, str(error)) from None
        if found := stored.get((unit.pk, weighting)):
            update_row(found, {"shares": shares}, row=row, tally=tally)
        else:
            new.append(Distribution(unit=unit, weighting=weighting, shares=shares))

    source.each(read)
    tally.added = len(Distribution.objects.bulk_create(new, batch_size=1000))
    if not source.has("weighting"):
        summary.notes.append(_("With no column weighting, they are reported under none."))
    if Opinion.objects.filter(unit__study=study).exists():
        summary.notes.append(_("Where the study’s own opinions give a distribution, that is used."))
