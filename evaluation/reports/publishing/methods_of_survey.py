"""What the methods paragraph says of a survey."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.models.survey import Weighting
from evaluation.reports.results import Results
from evaluation.survey.screening import Verdict
from evaluation.survey.strata import NO_ANSWER


def survey_sentences(results: Results) -> Iterator[str]:
    survey = results.survey
    if any(row.opinions is None for row in results.distributions):
        yield _(
            "Distributions of opinion were loaded from a file: say here how they were collected."
        )
    if not survey.everyone:
        return
    verdicts, answered = Counter(survey.verdicts.values()), survey.counts.any(axis=1).sum()
    counts = {
        "total": len(survey.everyone),
        "opinions": len(survey.values),
        "questions": answered,
        **{verdict.value: verdicts[verdict] for verdict in Verdict},
    }
    sentence = (
        _(
            "Of %(total)s respondents, %(failed_attention)s failed an attention check, "
            "%(inconsistent)s answered paraphrases inconsistently and %(too_few_checks)s answered "
            "too few checks. The %(kept)s who were kept gave %(opinions)s opinions on "
            "%(questions)s questions, on five points of agreement."
        )
        if survey.screen.checks
        else _(
            "No checks are on record, so nobody was screened out. %(kept)s respondents gave "
            "%(opinions)s opinions on %(questions)s questions, on five points of agreement."
        )
    )
    yield sentence % {name: f"{count:,}" for name, count in counts.items()}
    if survey.screen.checks and (failed_from := survey.screen.survey.failed_from) > 1:
        yield (
            _("Only %s or more wrong answers counted as failing the attention checks.")
            % failed_from
        )
    if Weighting.STRATA in survey.opinion_weights:
        yield (
            _(
                "Under “strata”, opinions were weighted to the population by %s, and by how many "
                "of the stratum answered the question."
            )
            % survey.strata
        )
    others = [attribute for attribute in survey.population if attribute != survey.strata]
    if Weighting.FULL in survey.opinion_weights and others:
        yield _("Under “full”, they were also weighted by %s.") % ", ".join(others)
    if any(row.level == NO_ANSWER and row.population_share is None for row in survey.weights):
        yield _("An attribute that a respondent withheld has the weight 1.")
