"""A study's report, ready to be shown."""

from collections.abc import Iterator
from itertools import count

from django.utils.text import slugify
from django.utils.translation import gettext as _

from evaluation.models import Study
from evaluation.reports.formatting import span
from evaluation.reports.layout import Part, Report, Section
from evaluation.reports.methods import methods_paragraph
from evaluation.reports.parts.agreement import agreement_part
from evaluation.reports.parts.biases import biases_part
from evaluation.reports.parts.differences import differences_part
from evaluation.reports.parts.errors import errors_part
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranking import head_to_head_part, ranking_part
from evaluation.reports.parts.scores import scores_part
from evaluation.reports.results import Results
from evaluation.reports.statements import statements

#: The setup, a name, a title, the basis and the parts.
_Draft = tuple[str, str, str, str, list[Part]]


def build_report(study: Study, *, split: str = "") -> Report:
    return lay_out(Results(study, split=split))


def lay_out(results: Results) -> Report:
    study, observations = results.study, results.observations
    several_setups = observations.answers["setup"].nunique() > 1
    sections: dict[str, Section] = {}
    for setup, name, title, basis, parts in _drafts(results):
        if several_setups:
            title = _("%(name)s, in setup %(setup)s") % {"name": title, "setup": setup}
        stem = slugify(f"{name} {setup * several_setups}", allow_unicode=True)[:60] or "results"
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        name = next(name for name in names if name not in sections)
        sections[name] = Section(name, title, basis, parts)
    return Report(
        title=study.title or study.slug,
        sample=study.sample,
        split=results.split,
        sections=list(sections.values()),
        statements=list(statements(study, observations)),
        methods=methods_paragraph(results),
    )


def _drafts(results: Results) -> Iterator[_Draft]:
    for setup, criterion, ratings in results.observations.rated():
        measure = Measure(results, setup, criterion.name, ratings)
        scale = (_("Scale"), span(str(criterion.min), str(criterion.max)))
        basis = _basis(measure, scale, (_("Ratings"), f"{len(ratings):,}"))
        parts = [part(measure) for part in (scores_part, differences_part, agreement_part)]
        yield setup, criterion.name, criterion.name, basis, parts
    for setup, votes in results.observations.compared():
        measure = Measure(results, setup, results.observations.vote_measure, votes)
        pairs = (_("Pairs"), f"{votes['item'].nunique():,}")
        basis = _basis(measure, (_("Votes"), f"{len(votes):,}"), pairs)
        parts = [p(measure) for p in (ranking_part, head_to_head_part, biases_part, agreement_part)]
        yield setup, "preferences", _("Preferences"), basis, parts
    for setup in dict.fromkeys(row.setup for row in results.error_counts):
        rows = [row for row in results.error_counts if row.setup == setup]
        basis = _("Tagged by a lead, who could see the systems’ names.")
        yield setup, "errors", _("Error types"), basis, [errors_part(rows)]


def _basis(measure: Measure, *facts: tuple[str, str]) -> str:
    names = {"assessor": _("Assessors"), "unit": _("Units")}
    counts = ((name, f"{measure.judgments[c].nunique():,}") for c, name in names.items())
    return " · ".join(f"{name}: {value}" for name, value in (*facts, *counts))
