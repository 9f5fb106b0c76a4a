"""The report's parts on a survey: who was kept, their weights and their consistency."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isclose

from django.utils.translation import gettext as _

from evaluation.reports.code_words import code_words
from evaluation.reports.formatting import figure, percent, short_list, translated
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, number, share
from evaluation.reports.result_tables.of_survey import Consistency, Sample, Stratum, Weight
from evaluation.reports.results import Results
from evaluation.reports.survey.survey_tables import WITHIN_ALL, WITHIN_KEPT
from evaluation.reports.survey.survey_tables import samples as all_samples
from evaluation.reports.survey.weighted_opinions import EMPTY_LEVEL, UNKNOWN_LEVEL, SurveyData
from evaluation.survey.screening import Verdict
from evaluation.survey.strata import NO_ANSWER

#: A weight this many times the mean, or this fraction of it, is extreme.
_EXTREME = 5
_KEPT = {"respondents": Verdict.KEPT.value}


def level_name(level: str) -> str:
    return _("Prefer not to answer") if level == NO_ANSWER else level or _("All")


def verdict_names() -> dict[Verdict, str]:
    return {
        Verdict.KEPT: _("Kept"),
        Verdict.FAILED_ATTENTION: _("Failed an attention check"),
        Verdict.INCONSISTENT: _("Inconsistent on paraphrases"),
        Verdict.TOO_FEW_CHECKS: _("Answered too few checks"),
        Verdict.EXCLUDED: _("Excluded by a lead"),
    }


def screening_grid(verdicts: Counter[Verdict]) -> Grid:
    grid = Grid("screening", _("Screening"), [_("Verdict"), _("Respondents"), _("Share")])
    for verdict, name in verdict_names().items():
        found, about = verdicts[verdict], {"respondents": verdict.value}
        if found or verdict != Verdict.EXCLUDED:
            part = share(found / (verdicts.total() or 1), **about)
            grid.rows.append([Cell(name), count(found, **about), part])
    return grid


def consistency_names() -> dict[str, str]:
    return {
        WITHIN_ALL: _("Within a respondent: paraphrases on the same side"),
        WITHIN_KEPT: _("The same, among those kept"),
        "between_same_side": _("Between two kept respondents: on the same side"),
        "between_alpha_ordinal": _("Between kept respondents: ordinal α"),
    }


def consistency_grid(rows: Sequence[Consistency]) -> Grid:
    grid = Grid("consistency", _("Consistency"), [_("Measure"), _("Value")])
    for row in rows:
        is_share = "alpha" not in row.statistic
        about, places = {"consistency": row.statistic}, 2 if is_share else 3
        cell = grid.estimate(row.value, row, as_percent=is_share, places=places, evidence=about)
        grid.rows.append([Cell(consistency_names()[row.statistic]), cell])
    return grid


def strata_grid(rows: Sequence[Stratum], target: int) -> Grid:
    title = _("Each stratum’s kept opinions, against a target of %s for each question") % target
    headers = [_("Stratum"), _("Filled"), _("Respondents"), _("Opinions")]
    grid = Grid("strata", title, [*headers, _("Questions full"), _("Questions with none")])
    for row in rows:
        about = {**_KEPT, "level": row.stratum}
        quota = {"quota": "filled", "level": row.stratum}
        filled = Cell(share_done(row.filled), row.filled, shade=0.7 * row.filled, evidence=quota)
        people = (count(n, **about) for n in (row.respondents, row.opinions))
        counts = (count(n, **quota) for n in (row.questions_full, row.questions_empty))
        grid.rows.append([Cell(level_name(row.stratum)), filled, *people, *counts])
    return grid


def share_done(done: float) -> str:
    """A share in whole percent, never rounded up to all."""
    return percent(min(done, 0.99) if done < 1 else 1, 0)


def screening_part(results: Results) -> Part:
    survey = results.survey
    finding = _("%(kept)s of %(total)s respondents are kept, with %(opinions)s opinions.")
    counts = {
        "kept": len(survey.kept),
        "total": len(survey.everyone),
        "opinions": len(survey.values),
    }
    strata = strata_grid(results.strata, survey.screen.survey.per_stratum)
    return Part(
        _("Respondents"),
        finding % {name: f"{value:,}" for name, value in counts.items()},
        "screening",
        cautions=list(check_cautions(survey)),
        grids=[
            screening_grid(Counter(survey.verdicts.values())),
            consistency_grid(results.consistency),
        ],
        folds=[Fold(_("The strata"), [strata])] if strata.rows else [],
    )


def check_cautions(survey: SurveyData) -> Iterator[str]:
    screen, checks = survey.screen, survey.screen.checks.values()
    if not checks:
        yield _("The study has no attention checks or paraphrases, so nobody is screened out.")
    attention, paraphrases = (
        sum(bool(getattr(c, n)) for c in checks) for n in ("expected", "group")
    )
    if attention < screen.least_attention or paraphrases < screen.least_paraphrases:
        yield _("The study has fewer checks than screening asks for, so nobody can be kept.")


def weights_part(results: Results) -> Part:
    samples = results.samples
    fullest = next((row for row in reversed(samples) if row.effective), None)
    finding = _("The opinions are not weighted.") + " " + translated(samples[-1].note)
    if fullest and fullest.effective and fullest is not samples[0]:
        finding = _("Weighted, the %(count)s kept respondents are worth %(effective)s.")
        finding %= {"count": f"{fullest.respondents:,}", "effective": f"{fullest.effective:,.0f}"}
    return Part(
        _("Weights"),
        finding,
        "weights",
        cautions=list(weight_cautions(results)),
        grids=[_samples_grid(samples), *([_weights_grid(results)] if results.weights else [])],
    )


def weight_cautions(results: Results) -> Iterator[str]:
    def named(note: str) -> list[str]:
        return [f"{row.attribute}: {row.level}" for row in results.weights if row.note == note]

    if unknown := named(UNKNOWN_LEVEL):
        caution = _("Not weighted, because the population table lacks these levels: %s.")
        yield caution % short_list(unknown)
    if empty := named(EMPTY_LEVEL):
        caution = _("No kept respondent stands for these parts of the population: %s.")
        yield caution % short_list(empty)
    fullest = next((row for row in reversed([*all_samples(results.survey)]) if row.effective), None)
    if fullest is None or fullest.weighting == "none":
        return
    least, most = fullest.least_weight or 0, fullest.most_weight or 0
    is_extreme = most > _EXTREME or least < 1 / _EXTREME
    if is_extreme and fullest not in results.samples:
        yield _("Extreme weights: a few respondents move the results much.")
    elif is_extreme:
        yield _(
            "Extreme weights: they run from %(least)s to %(most)s times the mean, so a few "
            "respondents move the results much. Recruit more of them, or merge levels."
        ) % {"least": figure(least), "most": figure(most)}
    met = (row for row in results.strata if row.respondents and row.stratum != NO_ANSWER)
    if gaps := [
        f"{level_name(r.stratum)} ({r.questions_empty:,})" for r in met if r.questions_empty
    ]:
        caution = _("Questions that nobody in a stratum answered lack that stratum: %s.")
        yield caution % short_list(gaps)


def _samples_grid(samples: Sequence[Sample]) -> Grid:
    headers = [_("Weighting"), _("Effective sample size"), _("Least weight"), _("Greatest weight")]
    grid = Grid("samples", _("The sample under each weighting"), headers)
    for row in samples:
        about = {**_KEPT, "weighting": row.weighting}
        size = replace(number(row.effective, **about), note=grid.noted(row.note))
        ends = (number(weight, **about) for weight in (row.least_weight, row.most_weight))
        grid.rows.append([Cell(code_words(row.weighting)), size, *ends])
    return grid


def _weights_grid(results: Results) -> Grid:
    headers = [_("Level"), _("Population"), _("Sample share"), _("Respondents"), _("Weight")]
    grid = Grid("weights", _("Each level’s weight"), headers)
    for row in results.weights:
        about = {**_KEPT, "attribute": row.attribute, "level": row.level}
        grid.rows.append(
            [
                Cell(f"{row.attribute}: {level_name(row.level)}"),
                share(row.population_share),
                share(row.sample_share, **about),
                count(row.respondents, **about),
                replace(number(row.weight, **about), strong=True, note=grid.noted(row.note)),
            ]
        )
    grid.remarks.append(weight_rule())
    rescaled = _("For %(attribute)s, it is (Population ÷ %(whole)s) ÷ (Respondents ÷ %(sample)s).")
    hidden = {row.attribute for row in results.survey.weights if row not in results.weights}
    for attribute in dict.fromkeys(
        r.attribute for r in results.weights if r.attribute not in hidden
    ):
        whole, sample = weight_bases(results.weights, attribute)
        if whole and not (isclose(whole, 1) and sample == len(results.survey.kept)):
            bases = {"whole": percent(whole), "sample": f"{sample:,}"}
            grid.remarks.append(rescaled % {"attribute": attribute, **bases})
    return grid


def weight_rule() -> str:
    return _(
        "A weight is the population’s share over the sample’s, both taken among the levels that "
        "have a population share and a kept respondent."
    )


def weight_bases(rows: Sequence[Weight], attribute: str) -> tuple[float, int]:
    """The share of the population, and the respondents, that an attribute's weights compare."""
    shared = [
        (row.population_share, row.respondents)
        for row in rows
        if row.attribute == attribute and row.respondents and row.population_share is not None
    ]
    return sum(part for part, _people in shared), sum(people for _part, people in shared)
