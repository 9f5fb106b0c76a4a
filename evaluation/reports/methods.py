"""A methods paragraph for a paper. It says what the data shows was done, not what was planned."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

import pandas as pd
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.models import Answer, Criterion, Preference, Rating, Unit
from evaluation.reports.formatting import figure, span
from evaluation.reports.methods_of_asking import (
    asking_sentences,
    choice_sentences,
    reading_sentences,
)
from evaluation.reports.methods_of_survey import survey_sentences
from evaluation.reports.observations import CANNOT_JUDGE
from evaluation.reports.preferences import PADDED
from evaluation.reports.results import Results
from evaluation.reports.rows import Comparison, SetupDifference
from evaluation.stats.bootstrap import RESAMPLES
from evaluation.stats.means import WILSON


def methods_paragraph(results: Results) -> str:
    observations = results.observations
    rated, compared = list(observations.rated()), list(observations.compared())
    chosen = dict(observations.chosen())
    stated = dict(observations.stated())
    if not (rated or compared or chosen or stated or results.poll.everyone):
        return ""
    sentences = list(survey_sentences(results))
    for setup in observations.setups:
        ratings = [(criterion, frame) for name, criterion, frame in rated if name == setup]
        votes = dict(compared).get(setup)
        if ratings or votes is not None or setup in chosen or setup in stated:
            sentences += [*_answers(results, setup), *asking_sentences(results.study, setup)]
        sentences += choice_sentences(chosen[setup]) if setup in chosen else []
        sentences += reading_sentences(stated[setup]) if setup in stated else []
        sentences += _rating(results, setup, ratings) if ratings else []
        sentences += _comparing(results, setup, votes) if votes is not None else []
    sentences += _analysis(results, rated=bool(rated), compared=bool(compared))
    return " ".join(sentences)


def _range(counts: pd.Series) -> str:
    low, high = int(counts.min()), int(counts.max())
    return str(low) if low == high else span(str(low), str(high))


def _answers(results: Results, setup: str) -> Iterator[str]:
    everything = results.observations.answers
    answers = everything[everything["setup"] == setup]
    systems, units = sorted(set(answers["system"].unique())), answers["unit"].nunique()
    if everything["setup"].nunique() > 1:
        yield _("Setup “%s”:") % setup
    yield ngettext(
        "We evaluated %(count)s system (%(names)s) on %(units)s.",
        "We evaluated %(count)s systems (%(names)s) on %(units)s.",
        len(systems),
    ) % {
        "count": len(systems),
        "names": ", ".join(systems),
        "units": ngettext("%s unit", "%s units", units) % f"{units:,}",
    }
    if (answered := answers.groupby("system")["unit"].nunique()).min() < units:
        yield _("A system answered %s of them.") % _range(answered)
    if (trials := answers.groupby(["system", "unit"]).size()).max() > 1:
        yield _("For each unit that it answered, a system gave %s answers.") % _range(trials)

    stored = Answer.objects.filter(
        setup__study=results.study, setup__name=setup, unit__role=Unit.Role.TEST
    )
    sent: dict[str, set[str]] = {}
    generated = stored.filter(parameters__isnull=False).values_list("system__name", "parameters")
    for system, parameters in generated.distinct():
        given = parameters if isinstance(parameters, dict) else {}
        settings = ", ".join(f"{k} = {v}" for k, v in sorted(given.items()) if k != "model")
        if settings:
            sent.setdefault(settings, set()).add(system)
    for settings, names in sorted(sent.items()):
        sentence = _("Answers of %(systems)s were generated with %(settings)s.")
        yield sentence % {"systems": ", ".join(sorted(names)), "settings": settings}


def _origin(judgments: QuerySet, *, blind: str) -> str:
    """Nunchi can vouch for the blinding of only what was judged on its own pages."""
    counted = judgments.filter(assessor__excluded="")
    loaded = counted.filter(origin=Rating.Origin.FILE)
    if not loaded.exists():
        return blind
    if not counted.filter(origin=Rating.Origin.DESK).exists():
        return _("These judgments were loaded from files: say here how they were collected.")
    mixed = _("This does not hold for the %s judgments that were loaded from files.")
    return " ".join([blind, mixed % f"{loaded.count():,}"])


def _rating(
    results: Results, setup: str, rated: Sequence[tuple[Criterion, pd.DataFrame]]
) -> Iterator[str]:
    ratings = pd.concat([frame for _criterion, frame in rated])
    assessors = ratings["assessor"].nunique()
    scales = [f"{c.name} ({span(str(c.min), str(c.max))})" for c, _frame in rated]
    yield ngettext(
        "%(count)s assessor rated %(answers)s answers on %(scales)s, giving %(ratings)s ratings, "
        "%(each)s for each answer and criterion.",
        "%(count)s assessors rated %(answers)s answers on %(scales)s, giving %(ratings)s ratings, "
        "%(each)s for each answer and criterion.",
        assessors,
    ) % {
        "count": assessors,
        "answers": f"{ratings['answer'].nunique():,}",
        "scales": ", ".join(scales),
        "ratings": f"{len(ratings):,}",
        "each": _range(ratings.groupby(["measure", "answer"]).size()),
    }
    if (units := ratings.groupby(["measure", "system"])["unit"].nunique()).min() < units.max():
        yield _(
            "A system was rated on %s units, and each two were compared on those they share."
        ) % _range(units)
    yield _origin(
        Rating.objects.filter(
            criterion__study=results.study,
            answer__setup__name=setup,
            answer__unit__role=Unit.Role.TEST,
        ),
        blind=_(
            "Each assessor saw a unit’s answers in a random order of their own, without the "
            "systems’ names, and identical answers once."
        ),
    )
    if alphas := [
        f"{a} ({c.name})" for c, _frame in rated if (a := _alpha(results, setup, c.name))
    ]:
        yield _("Krippendorff’s ordinal α was %s.") % "; ".join(alphas)


def _alpha(results: Results, setup: str, measure: str) -> str:
    row = next(row for row in results.agreement if (row.setup, row.measure) == (setup, measure))
    if row.value is None or row.ci_low is None or row.ci_high is None:
        return "" if row.value is None else figure(row.value, 3)
    return f"{figure(row.value, 3)} [{figure(row.ci_low, 3)}, {figure(row.ci_high, 3)}]"


def _comparing(results: Results, setup: str, votes: pd.DataFrame) -> Iterator[str]:
    assessors = votes["assessor"].nunique()
    yield ngettext(
        "%(count)s assessor compared %(pairs)s pairs of answers, giving %(votes)s votes.",
        "%(count)s assessors compared %(pairs)s pairs of answers, giving %(votes)s votes.",
        assessors,
    ) % {"count": assessors, "pairs": f"{votes['item'].nunique():,}", "votes": f"{len(votes):,}"}
    yield _origin(
        Preference.objects.filter(
            assessor__study=results.study,
            answer_a__setup__name=setup,
            answer_a__unit__role=Unit.Role.TEST,
        ),
        blind=_("Pairs were shown without the systems’ names, and with their sides at random."),
    )
    if alpha := _alpha(results, setup, results.observations.vote_measure):
        yield _("Krippendorff’s nominal α for the votes was %s.") % alpha


def _analysis(results: Results, *, rated: bool, compared: bool) -> Iterator[str]:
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
    judged = {*observations.ratings["assessor"].unique(), *observations.votes["assessor"].unique()}
    if judged & set(study.assessors.filter(is_lead=True).values_list("id", flat=True)):
        yield _("A lead of the study, who could look up the systems, was among the assessors.")
    if observations.settled:
        settled = _("In the scores, ratings that a lead settled (%s) replace the assessors’ own.")
        yield settled % len(observations.settled)
    if rated:
        yield _(
            "Ratings were scaled linearly to 0-100 and averaged by answer, then by unit, then over "
            "the units, with Student’s t intervals over the units."
        )
    if results.accuracy:
        yield _(
            "Accuracy counts refrained and invalid replies as wrong, and was averaged by unit, "
            "with Wilson’s intervals at the effective sample size."
        )
    if any(row.value is not None for row in results.alignment):
        yield _(
            "SVA, A-SVA and N-SVA (Lee et al., 2024) give refrained and invalid replies no credit, "
            "and were averaged over the questions, then over the trials."
        )
    if any(WILSON in row.note for row in results.scores):
        yield _("Where the units’ scores did not vary, Wilson’s interval was used instead.")
    if any(row.units for row in results.comparisons):
        yield _(
            "Systems were compared by paired t tests on the units’ scores, with Holm’s correction "
            "over all pairs of a measure and setup, at a level of 0.05."
        )
    if any(row.units for row in results.setup_differences):
        yield _(
            "Setups were compared with the first by paired t tests, with Holm’s correction over "
            "all systems and setups of a measure."
        )
    tests: list[Comparison | SetupDifference] = [*results.comparisons, *results.setup_differences]
    if any(row.units and row.ci_low is None for row in tests):
        yield _("Where the differences did not vary, the exact sign test was used instead.")
    if compared:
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
    if rated or compared:
        yield (
            _(
                "Intervals for agreement and for preferences are expanded percentile bootstraps of "
                "%s resamples of whole units."
            )
            % f"{RESAMPLES:,}"
        )
    closing = _("All intervals are at the level of 0.95 (Nunchi %(version)s, seed %(seed)s).")
    yield closing % {"version": version("nunchi"), "seed": study.seed}
