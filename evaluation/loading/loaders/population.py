"""The population's shares, and whether they cover the respondents' levels."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from django.utils.translation import gettext as _

from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.loaders.background_levels import BackgroundLevels
from evaluation.loading.loaders.shares import as_shares, read_share
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import update_row
from evaluation.models import Study, Survey
from evaluation.survey.population import read_population
from evaluation.survey.public_link import crowd_warnings
from evaluation.survey.strata import (
    NO_ANSWER,
    crossed,
    level_of,
    normalize_level,
    same_attribute,
    split_attribute,
)
from evaluation.text import listed, quoted

_Levels = dict[str, tuple[float, Row]]


def load_population(study: Study, source: SourceFile, summary: Summary) -> None:
    """Load the shares. An attribute in the file replaces the stored one, with all its levels."""
    source.use(source.others, HeaderUse.IGNORED)
    attributes: dict[str, _Levels] = defaultdict(dict)
    people = list(study.assessors.filter(excluded="").values_list("attributes", flat=True))
    background = BackgroundLevels(study, people)

    def read(row: Row) -> None:
        with ErrorCollector() as check:
            attribute, share = check(_attribute, row), check(read_share, row, "share")
            level = normalize_level(check(row.name, "level", required=True) or "")
        if not source.in_bundle:
            level = background.of_population(attribute, level)
        if level != NO_ANSWER and level.count("+") < attribute.count("+"):
            cause = _("needs a part for each of %s, with + between them")
            raise row.error("level", cause % quoted(attribute))
        if twin := next(
            (a for a in attributes if a != attribute and same_attribute(a, attribute)), ""
        ):
            raise row.error("attribute", _("is %s in another order") % quoted(twin))
        if earlier := source.earlier_place((attribute, level), row):
            raise row.error(
                "level",
                _("%(name)s is in %(place)s too") % {"name": quoted(level), "place": earlier},
            )
        attributes[attribute][level] = (share, row)

    source.each(read)
    for attribute, levels in attributes.items():
        first = next(iter(levels.values()))[1]
        try:
            shares = as_shares([share for share, _row in levels.values()])
            _check_cover(attribute, levels, people)
        except ValueError as error:
            source.report(first.error(None, f"{quoted(attribute)}: {error}"), first.at)
        else:
            _store(study, attribute, dict(zip(levels, shares, strict=True)), levels, summary)
    source.check()
    summary.warnings += [*_warnings(study, people), *crowd_warnings(study)]


def _attribute(row: Row) -> str:
    parts = split_attribute(row.name("attribute", required=True))
    if not all(parts) or len(set(parts)) < len(parts):
        raise row.error("attribute", _("must name attributes, each once, as in age+gender"))
    return crossed(parts)


def _check_cover(attribute: str, levels: _Levels, people: list[dict[str, str]]) -> None:
    found = Counter(level_of(attributes, attribute) for attributes in people)
    if lacking := [level for level in found if level not in (*levels, NO_ANSWER)]:
        cause = _("there is no row for %(levels)s, which respondents have (%(count)s)")
        count = sum(found[level] for level in lacking)
        raise ValueError(cause % {"levels": listed(lacking), "count": f"{count:,}"})


def _store(
    study: Study, attribute: str, shares: dict[str, float], levels: _Levels, summary: Summary
) -> None:
    tally, stored = summary.tally("population"), {}
    for share in study.population.all():
        if share.attribute == attribute and share.level in shares:
            stored[share.level] = share
        elif same_attribute(share.attribute, attribute):
            share.delete()
            summary.notes.append(
                _("Dropped the level %s") % quoted(f"{share.attribute}: {share.level}")
            )
    for level, value in shares.items():
        if level in stored:
            update_row(stored[level], {"share": value}, row=levels[level][1], tally=tally)
        else:
            study.population.create(attribute=attribute, level=level, share=value)
            tally.added += 1


def _warnings(study: Study, people: list[dict[str, str]]) -> list[str]:
    population, strata = read_population(study), Survey.of(study).strata
    known = {name for attributes in people for name in attributes}
    parts = Counter(part for attribute in population for part in split_attribute(attribute))
    warnings = []
    if known and (unknown := [part for part in parts if part not in known]):
        warnings.append(_("Warning: no respondent has the attribute %s.") % listed(unknown))
    if twice := [part for part, count in parts.items() if count > 1]:
        warning = _("Warning: %s is in the population table twice, so it is weighted twice.")
        warnings.append(warning % listed(twice))
    if strata and not any(same_attribute(strata, attribute) for attribute in population):
        warning = _("Warning: the population table lacks the strata, %s, so nothing is weighted.")
        warnings.append(warning % quoted(strata))
    return warnings


def check_respondent_levels(
    row: Row, attributes: Mapping[str, str], population: Mapping[str, Mapping[str, float]]
) -> None:
    """Refuse a respondent who couldn't be weighted."""
    for attribute, levels in population.items():
        if (level := level_of(attributes, attribute)) not in (*levels, NO_ANSWER):
            cause = _("the population table has no level %(level)s. It has %(known)s")
            raise row.error(attribute, cause % {"level": quoted(level), "known": listed(levels)})
