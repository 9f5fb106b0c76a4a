"""What the methods paragraph says of how the figures were computed."""

from collections.abc import Iterator
from importlib.metadata import version

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.models import Criterion
from evaluation.reports import conversation_notes
from evaluation.reports.comparing.withheld_verdicts import OTHER_SITTINGS, UNDECIDED
from evaluation.reports.observations import ACCURACY
from evaluation.reports.observing import CANNOT_JUDGE, NO_POINTS, UNJUDGED_ITEM
from evaluation.reports.pairwise.preferences import PADDED
from evaluation.reports.publishing.methods_of_criteria import (
    direction_sentences,
    rated_criteria,
    scoring_sentences,
)
from evaluation.reports.result_tables.of_scores import Comparison, SetupDifference
from evaluation.reports.results import Results
from evaluation.reports.stopping.plan import OF_A_LOOK
from evaluation.stats.bootstrap import RESAMPLES
from evaluation.stats.means import WILSON, is_near_an_end


def analysis_sentences(results: Results) -> Iterator[str]:
    for part in (_what_counts, _scores, _direction, _tests, _votes, _resampling):
        yield from part(results)


def _what_counts(results: Results) -> Iterator[str]:
    study, observations = results.study, results.observations
    if excluded := study.assessors.exclude(excluded="").count():
        yield (
            ngettext(
                "%s further assessor was excluded.", "%s further assessors were excluded.", excluded
            )
            % excluded
        )
    if undecided := observations.left_out[CANNOT_JUDGE]:
        yield _("Judgments of “cannot judge” (%s) were left out.") % f"{undecided:,}"
    if unscored := observations.left_out[UNJUDGED_ITEM] + observations.left_out[NO_POINTS]:
        yield (
            _("Answers (%s) got no score if their rubric had an unjudged item or no positive one.")
            % f"{unscored:,}"
        )
    judged = {*observations.stored["assessor"].unique(), *observations.votes["assessor"].unique()}
    if judged & set(study.assessors.filter(is_lead=True).values_list("id", flat=True)):
        yield _("A lead of the study, who could look up the systems, was among the assessors.")
    if observations.settlements:
        settled = _("In the scores, ratings that a lead settled (%s) replace the assessors’ own.")
        yield settled % len(observations.settlements)


def _scores(results: Results) -> Iterator[str]:
    has_conversations = results.observations.has_conversations
    if has_conversations:
        yield _(
            "A conversation’s turns are not independent, so the conversation took the unit’s place "
            "in every interval, test and resampling."
        )
    criteria = rated_criteria(results)
    has_other_types = any(criterion.type != Criterion.USUAL_TYPE for criterion in criteria)
    if has_other_types:
        yield from scoring_sentences(criteria, has_conversations=has_conversations)
    elif criteria:
        yield (
            _(
                "Ratings were scaled linearly to 0-100 and averaged by answer, by turn, by "
                "conversation, and then over the conversations, with Student’s t intervals over "
                "those."
            )
            if has_conversations
            else _(
                "Ratings were scaled linearly to 0-100 and averaged by answer, then by unit, then "
                "over the units, with Student’s t intervals over the units."
            )
        )
    chosen = dict(results.observations.chosen())
    near_an_end = {
        row.setup in chosen and row.measure == ACCURACY
        for row in results.scores
        if row.score is not None and row.ci_low is not None and is_near_an_end(row.score, row.units)
    }
    if any(WILSON in row.note for row in results.scores):
        yield _("Where the units’ scores did not vary, Wilson’s interval was used instead.")
    if any(conversation_notes.WILSON in row.note for row in results.scores):
        yield _("Where the conversations’ scores did not vary, Wilson’s interval was used instead.")
    if False in near_an_end and not has_other_types:
        yield _("Near an end of the scale, beta limits were used instead.")
    if results.accuracy:
        yield (
            _(
                "Accuracy counts refrained and invalid replies as wrong, and was averaged by turn "
                "and by conversation, with Wilson’s intervals at the effective sample size."
            )
            if has_conversations
            else _(
                "Accuracy counts refrained and invalid replies as wrong, and was averaged by unit, "
                "with Wilson’s intervals at the effective sample size."
            )
        )
    if True in near_an_end:
        yield _("Near an end of the scale, these were widened to the beta limits.")
    has_beta_limits = bool(near_an_end) or has_other_types
    if has_beta_limits:
        yield (
            _(
                "Beta limits are quantiles of a beta distribution that is fitted to the "
                "conversations’ scores and half a conversation at the limit’s own end."
            )
            if has_conversations
            else _(
                "Beta limits are quantiles of a beta distribution that is fitted to the units’ "
                "scores and half a unit at the limit’s own end."
            )
        )
    if has_beta_limits and any(r.scope == "macro" and r.ci_low is not None for r in results.scores):
        yield (
            _("With beta limits, a mean of categories combined the categories’ own (MOVER).")
            if has_other_types
            else _("There, a mean of categories combined the categories’ own limits (MOVER).")
        )
    if any(row.value is not None for row in results.alignment):
        yield _(
            "SVA, A-SVA and N-SVA (Lee et al., 2024) give refrained and invalid replies no credit, "
            "and were averaged over the questions, then over the trials."
        )


def _direction(results: Results) -> Iterator[str]:
    return direction_sentences(rated_criteria(results))


def _tests(results: Results) -> Iterator[str]:
    ordinary = [
        row
        for row in results.comparisons
        if row.units
        and not results.is_of_a_look(row.setup, row.measure, row.system_a, row.system_b)
    ]
    if ordinary and results.plan and results.plan.governs:
        yield _(
            "Outside the planned question, systems were compared by paired t tests on the units "
            "that they share, with Holm’s correction over those pairs of a measure and setup, at "
            "a level of 0.05."
        )
    elif ordinary:
        yield (
            _(
                "Systems were compared by paired t tests on each conversation’s mean difference "
                "over the turns that both had, with Holm’s correction over all pairs of a measure "
                "and setup, at a level of 0.05."
            )
            if results.observations.has_conversations
            else _(
                "Systems were compared by paired t tests on the units’ scores, with Holm’s "
                "correction over all pairs of a measure and setup, at a level of 0.05."
            )
        )
    if any(row.units for row in results.setup_differences):
        yield _(
            "Setups were compared with the first by paired t tests, with Holm’s correction over "
            "all systems and setups of a measure."
        )
    tests: list[Comparison | SetupDifference] = [*results.comparisons, *results.setup_differences]
    if any(row.p is not None and row.ci_low is None for row in tests):
        yield _("Where the differences did not vary, the exact sign test was used instead.")
    notes = {row.note for table in (tests, results.accuracy, results.rank_groups) for row in table}
    if any(OTHER_SITTINGS in note for note in notes):
        yield _("Verdicts were withheld between answers that were rated in different sittings.")
    if results.stand_ins:
        yield _(
            "Where two systems were rated in different sittings after a look had decided between "
            "them, we report that look’s interval and verdict."
        )
    if any(UNDECIDED in note for note in notes):
        yield _("Verdicts that the undecided replies could overturn were withheld.")


def _votes(results: Results) -> Iterator[str]:
    if results.ranking:
        yield _(
            "Systems were ranked by Bradley-Terry strength, with a tie or “both are bad” as half a "
            "win for each side."
        )
        yield _(
            "Differences in strength were tested against their bootstrap deviation, with Holm’s "
            "correction."
        )
    if any(PADDED in row.note for row in results.ranking):
        yield _("Some systems never lost to the rest, so one tie was added to each pair that met.")


def _resampling(results: Results) -> Iterator[str]:
    wins = [row for row in results.wins if OF_A_LOOK not in row.note]
    tables = (results.agreement, wins, results.ranking, results.consistency)
    if any(row.ci_low is not None for table in tables for row in table):
        sentence = (
            _(
                "Intervals for agreement and for preferences are expanded percentile bootstraps of "
                "%s resamples of whole conversations."
            )
            if results.observations.has_conversations
            else _(
                "Intervals for agreement and for preferences are expanded percentile bootstraps of "
                "%s resamples of whole units."
            )
        )
        yield sentence % f"{RESAMPLES:,}"
    rates = [(row.win_rate, row.units) for row in wins if row.ci_low is not None]
    if any(is_near_an_end(100 * (rate or 0), units) for rate, units in rates):
        yield _("For a win rate near 0 or 1, they were widened to the beta limits.")
    # The seed may have changed since it put options and answers in order.
    closing = _(
        "All intervals are at the level of 0.95 (Nunchi %(version)s, resampling with "
        "seed %(seed)s)."
    )
    if results.looks:
        closing = _(
            "Any interval that is not a look’s is at the level of 0.95 (Nunchi %(version)s, "
            "resampling with seed %(seed)s)."
        )
    yield closing % {"version": version("nunchi"), "seed": results.study.seed}
