"""Loading assessors and survey respondents, with their attributes."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row, fixed_word
from evaluation.loading.headers import RESPONDENTS
from evaluation.loading.loaders.background_levels import BackgroundLevels
from evaluation.loading.loaders.population import check_respondent_levels
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.tags import Tags
from evaluation.loading.updates.stored_rows import update_row
from evaluation.models import Assessor, Study
from evaluation.survey.population import read_population
from evaluation.text import listed, quoted

_NO = ("no", "n", "false", "0")
# In Korea, X is the mark for no. A dash leaves nothing of itself as a word.
_NO_REASON = (*_NO, "x", "n_a", "na", "none", "")


def is_reason(text: str) -> bool:
    """Whether a cell under `excluded` gives a reason, and doesn't just say no."""
    return fixed_word(text) not in _NO_REASON


def load_respondents(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.ATTRIBUTE)
    stored = {assessor.name: assessor for assessor in study.assessors.all()}
    names, tags = IdReader(source, "assessor", stored), Tags(source.others, RESPONDENTS)
    tally = summary.tally("respondents")
    excluded: list[str] = []
    population, new = read_population(study), []
    background = BackgroundLevels(study, (person.attributes for person in stored.values()))

    def read(row: Row) -> None:
        name = names.read(row)
        if earlier := source.earlier_place(name, row):
            raise row.error(
                "assessor",
                _("%(name)s is in %(place)s too") % {"name": quoted(name), "place": earlier},
            )
        attributes = tags.read(row, stored[name].attributes if name in stored else {})
        fields: dict[str, Any] = {
            "attributes": attributes if source.in_bundle else background.of_person(attributes)
        }
        if source.has("excluded"):
            reason = row.text("excluded").strip()
            fields["excluded"] = reason if is_reason(reason) else ""
            excluded.extend([name] if fields["excluded"] else [])
        if source.has("lead"):
            fields["is_lead"] = row.word("lead", ("yes", "y", "true", "1", *_NO)) not in ("", *_NO)
        if not fields.get("excluded", name in stored and stored[name].excluded):
            check_respondent_levels(row, fields["attributes"], population)
        if name in stored:
            update_row(stored[name], fields, row=row, tally=tally)
        else:
            new.append(Assessor(study=study, name=name, **fields))
            summary.created.setdefault("assessors", []).append(name)
            tally.added += 1

    source.each(read)
    Assessor.objects.bulk_create(new, batch_size=1000)
    if excluded:
        note = _("Left out of the results, because a reason is given: %(names)s")
        summary.warnings.append(note % {"names": listed(excluded)})
