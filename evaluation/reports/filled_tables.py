"""Which tables have rows for a study. Most are told by what was judged, and are not computed."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, Manager, QuerySet

from evaluation.criteria import type_of
from evaluation.models import (
    Answer,
    Draft,
    ErrorTag,
    JudgePreference,
    JudgeRating,
    JudgeVersion,
    Opinion,
    Preference,
    Rating,
    Review,
    RubricItem,
    Settlement,
    Study,
    Unit,
)
from evaluation.reports.comparing.across_setups import setups_by_measure
from evaluation.reports.main_table import MAIN_TABLE
from evaluation.reports.observations import ACCURACY
from evaluation.reports.pairwise.biases import crosschecks
from evaluation.reports.publishing.unscored_table import has_alignment
from evaluation.reports.ratings.gaps import gaps
from evaluation.reports.results import Results
from evaluation.reports.survey.weighted_opinions import groups_of
from evaluation.reports.training.preference_pairs import preference_pairs
from evaluation.reports.wordings import wordings


def has_rows(rows: Iterable[object]) -> bool:
    return any(True for _row in rows)


def filled_tables(results: Results) -> set[str]:
    """The names of the raw, result and training tables that have rows."""
    groups = [_stored(results.study), _of_scores(results), _of_votes(results)]
    groups += (_of_agreement(results), _of_survey(results), _of_judges(results))
    names = {name for group in groups for name, is_filled in group.items() if is_filled}
    has_main = names & {"scores", "ranking"} or has_alignment(results)
    return names | {MAIN_TABLE} if has_main else names


def lacks_answers(study: Study) -> bool:
    """Whether a system without an endpoint has not answered every test unit in every trial."""
    units, systems = study.units.filter(role=Unit.Role.TEST), study.systems.filter(endpoint=None)
    slots = units.count() * systems.count() * sum(study.setups.values_list("trials", flat=True))
    given = Answer.objects.filter(unit__in=units, system__in=systems, trial__lte=F("setup__trials"))
    return given.count() < slots


def _stored(study: Study) -> dict[str, object]:
    ratings = Rating.objects.filter(criterion__study=study)
    rows: dict[str, QuerySet[Any] | Manager[Any]] = {
        "units": study.units,
        "rubrics": RubricItem.objects.filter(criterion__study=study),
        "answers": Answer.objects.filter(unit__study=study),
        "ratings": ratings.exclude(criterion__type="spans"),
        "spans": ratings.filter(criterion__type="spans"),
        "preferences": Preference.objects.filter(assessor__study=study),
        "respondents": study.assessors,
        "error_tags": ErrorTag.objects.filter(answer__unit__study=study),
        "opinions": Opinion.objects.filter(unit__study=study),
        "population": study.population,
        "sources": study.sources,
        "judge_versions": JudgeVersion.objects.filter(judge__study=study),
        "judge_ratings": JudgeRating.objects.filter(version__judge__study=study),
        "judge_preferences": JudgePreference.objects.filter(version__judge__study=study),
        "drafts": Draft.objects.filter(unit__study=study),
        "reviews": Review.objects.filter(unit__study=study),
    }
    return {
        **{name: stored.exists() for name, stored in rows.items()},
        "settlements": Settlement.in_force(study),
        "wordings": has_rows(wordings(study).rows),
    }


def _of_scores(results: Results) -> dict[str, object]:
    seen = results.observations
    rated = [(setup, criterion.name) for setup, criterion, _ratings in seen.rated()]
    chosen = [(setup, ACCURACY) for setup, _choices in seen.chosen()]
    systems = seen.answers.groupby("setup")["system"].nunique()
    is_ranked = any(not results.is_planned(*place) for place in rated) or chosen
    return {
        **dict.fromkeys(("scores", "unit_scores"), rated or chosen),
        **dict.fromkeys(("power", "rated_answers"), rated),
        **dict.fromkeys(("accuracy", "option_kinds", "places"), chosen),
        "choices": len(seen.choices),
        "comparisons": any(systems[setup] > 1 for setup, _measure in (*rated, *chosen)),
        "rank_groups": is_ranked or _has_ranking(results),
        "label_shares": has_rows(seen.given("labels")),
        "rubric_misses": any(type_of(c).has_parts for _setup, c, _ratings in seen.rated()),
        "span_counts": any(rows["data"].any() for *_, rows in seen.given("spans"))
        and results.span_counts,
        "setup_differences": any(len(setups) > 1 for _measure, setups in setups_by_measure(seen)),
        "formats": rated and chosen and results.formats,
        "looks": results.looks,
        "error_counts": results.error_counts,
        # Only the figures tell whether these have rows.
        "gaps": has_rows(gaps(results.study, seen)),
        "sensitivity": results.sensitivity,
        "preference_pairs": has_rows(preference_pairs(results.study, seen).rows),
    }


def _has_ranking(results: Results) -> bool:
    return bool(results.ranking if results.plan else len(results.observations.votes))


def _of_votes(results: Results) -> dict[str, object]:
    seen = results.observations
    if seen.votes.empty:
        return {}
    attributes = dict(results.study.assessors.values_list("id", "attributes"))
    voters = ([attributes[pk] for pk in votes["assessor"].unique()] for _, votes in seen.compared())
    return {
        **dict.fromkeys(("wins", "unit_shares", "biases"), True),
        "ranking": _has_ranking(results),
        "category_wins": results.category_wins if results.plan else seen.categories,
        "crosschecks": has_rows(crosschecks(seen)),
        "group_wins": any(has_rows(groups_of(people)) for people in voters),
    }


def _of_agreement(results: Results) -> dict[str, object]:
    seen = results.observations
    judged = [rows for _setup, _criterion, rows in seen.as_stored()]
    judged += [votes for _setup, votes in seen.compared()]
    items = ((rows, list(rows.columns.intersection(["item", "part"]))) for rows in judged)
    is_shared = any(
        rows.drop_duplicates([*item, "assessor"]).duplicated(item).any() for rows, item in items
    )
    return {"agreement": judged, "assessor_pairs": is_shared, "confusions": is_shared}


def _of_survey(results: Results) -> dict[str, object]:
    survey, seen = results.survey, results.observations
    has_groups = has_rows(groups_of([person.attributes for person in survey.kept]))
    has_category = any(name in r.categories for r in results.replies for name in seen.categories)
    return {
        **dict.fromkeys(("screening", "samples", "consistency"), survey.everyone),
        **dict.fromkeys(("alignment", "stances"), results.replies),
        "weights": results.weights,
        "strata": results.strata,
        "distributions": results.distributions,
        "category_alignment": has_category and survey.shares,
        "group_alignment": results.replies and has_groups and survey.opinion_weights,
    }


def _of_judges(results: Results) -> dict[str, object]:
    judges, seen = results.judges, results.observations
    measures = {row.measure for row in results.judge_verdicts}
    types = [type_of(criterion) for criterion in seen.criteria if criterion.name in measures]
    differences = results.assisted_differences if results.plan else judges.assisted_differences()
    return {
        **dict.fromkeys(("judge_verdicts", "judge_agreement"), measures),
        "judge_scores": any(not its_type.has_parts and its_type.has_score for its_type in types)
        or has_rows(judges.scores()),
        "judge_label_shares": any(not its_type.has_score for its_type in types),
        "judge_wins": seen.vote_measure in measures,
        "judge_biases": has_rows(judges.biases()),
        "assisted_scores": has_rows(judges.assisted_scores()),
        "assisted_differences": has_rows(differences),
    }
