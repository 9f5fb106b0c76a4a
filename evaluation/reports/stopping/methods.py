"""What the methods paragraph says of a budget, and of a plan for stopping."""

from collections.abc import Iterator

from evaluation.i18n import gettext as _
from evaluation.reports.formatting import points_figure
from evaluation.reports.results import Results
from evaluation.reports.stopping.plan import Plan
from evaluation.reports.stopping.verdict_section import (
    cut_short_sentences,
    identical_sentences,
    retired_sentences,
    savings_sentences,
)
from evaluation.stats.look_plan import LEAST_SHARED, look_levels, look_sizes


def stopping_sentences(results: Results) -> Iterator[str]:
    observations, plan = results.observations, results.plan
    budget, total = results.study.units_to_rate, observations.conversation_count
    judged = {*observations.stored["conversation"].unique(), *observations.votes["conversation"]}
    # Loaded judgments may go beyond it.
    if budget and len(judged) <= budget < total:
        sentence = (
            _(
                "A budget limited the judging to %(count)s of the %(all)s conversations, "
                "in a seeded random order."
            )
            if observations.has_conversations
            else _(
                "A budget limited the judging to %(count)s of the %(all)s units, "
                "in a seeded random order."
            )
        )
        yield sentence % {"count": f"{budget:,}", "all": f"{total:,}"}
    if plan and plan.verdict.looks_planned:
        yield from filter(None, (*_rule(results, plan), *_outcome(results, plan)))
    if plan:
        yield from identical_sentences(results, plan)


def _rule(results: Results, plan: Plan) -> Iterator[str]:
    verdict = plan.verdict
    words = {"measure": verdict.caption, "baseline": verdict.baseline}
    words |= {"margin": points_figure(verdict.margin)}
    if verdict.baseline:
        question = _(
            "The study was planned to stop once it showed whether each system was no worse than "
            "%(baseline)s on %(measure)s, with a margin of %(margin)s."
        )
    else:
        question = _("The study was planned to stop once it showed the best system on %(measure)s.")
    yield question % words
    sizes, systems = look_sizes(verdict.planned_units), len(verdict.systems)
    pairs = len(verdict.pairs) or (
        systems - 1 if verdict.baseline else systems * (systems - 1) // 2
    )
    yield _(
        "Looks were planned at the first %(sizes)s units of a seeded random order, with two-sided "
        "levels of %(levels)s in turn, each divided by the number of pairs (%(pairs)s)."
    ) % {
        "sizes": ", ".join(map(str, sizes)),
        "levels": ", ".join(f"{level:.3g}" for level in look_levels(verdict.planned_units, 1)),
        "pairs": pairs,
    }
    if any(row.shared_units < LEAST_SHARED for row in verdict.rows):
        yield _("A pair got no verdict on fewer than %s shared units.") % LEAST_SHARED
    if results.observations.has_conversations:
        yield _("A whole conversation counts as one unit.")
    if verdict.on_votes:
        yield _("A unit’s difference was the percentage of its votes won less that lost.")
    if verdict.baseline:
        yield _(
            "A system was no worse if the guarded limits of its difference from the baseline ruled "
            "out a loss of the margin, and worse if they showed a greater loss."
        )
    else:
        yield _(
            "A system was beaten when a paired t interval against another excluded 0 (or by the "
            "exact sign test, where the differences did not vary), which closed all its pairs."
        )
        if verdict.margin:
            sentence = _("Two were equivalent if their guarded limits lay within ±%(margin)s.")
            yield sentence % words
    if verdict.margin:
        yield _(
            "Guarded limits are quantiles of a beta distribution that is fitted to the units’ "
            "differences and one more unit with the widest difference at the limit’s own end. "
            "A loose exact bound on the rate of outright failures had to clear the margin too."
        )
    if not verdict.rate_everything:
        yield _("A system with no open pair was given to the assessors no more.")


def _outcome(results: Results, plan: Plan) -> Iterator[str]:
    verdict = plan.verdict
    yield verdict.looks_sentence
    yield verdict.sentence
    yield from verdict.caveats
    if numbers := sorted(set().union(*plan.looks_of_excluded().values())):
        sentence = _("Judgments by assessors who were excluded later had counted in look %s.")
        yield sentence % ", ".join(map(str, numbers))
    yield from retired_sentences(results, plan)
    yield from cut_short_sentences(plan)
    if verdict.rate_everything:
        yield _("We went on to have everything judged, and kept the looks’ verdicts.")
    yield from savings_sentences(results, plan)
    if plan.governs:
        yield _(
            "For the planned question we report the looks’ intervals and verdicts alone. Other "
            "figures are not adjusted for the stopping, and a score tends to be extreme at the "
            "look that stops its system."
        )
