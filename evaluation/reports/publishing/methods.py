"""A methods paragraph for a paper. It says what the data shows was done, not what was planned."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

import pandas as pd
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.criteria import type_of
from evaluation.i18n import written_style
from evaluation.models import Criterion, Preference, Rating, Setup, Unit
from evaluation.models.usual_texts import setup_caption
from evaluation.reports.caveats import retired_sentence
from evaluation.reports.formatting import count_range
from evaluation.reports.judge_parts.sections import judged_measures
from evaluation.reports.parts.measure import as_shown
from evaluation.reports.publishing.methods_of_analysis import analysis_sentences
from evaluation.reports.publishing.methods_of_asking import (
    asking_sentences,
    choice_sentences,
    reading_sentences,
)
from evaluation.reports.publishing.methods_of_criteria import (
    agreement_figure,
    agreement_sentences,
    asked_sentences,
)
from evaluation.reports.publishing.methods_of_judges import judge_sentences
from evaluation.reports.publishing.methods_of_survey import survey_sentences
from evaluation.reports.results import Results
from evaluation.reports.stopping.methods import stopping_sentences
from evaluation.reports.wordings import rewording_sentences


@written_style()
def methods_paragraph(results: Results) -> str:
    observations = results.observations
    rated, compared = list(observations.given()), list(observations.compared())
    chosen = dict(observations.chosen())
    stated = dict(observations.stated())
    judged = {measure.setup for measure, _verdicts in judged_measures(results)}
    # Identical answers alone can give a verdict.
    judged |= {results.plan.verdict.setup} if results.plan and results.looks else set()
    if not (rated or compared or chosen or stated or judged or results.survey.everyone):
        return ""
    sentences = list(survey_sentences(results))
    for stored in results.study.setups.all():
        setup = stored.name
        ratings = [(as_shown(results, c), frame) for name, c, frame in rated if name == setup]
        votes = dict(compared).get(setup)
        if ratings or votes is not None or setup in {*chosen, *stated, *judged}:
            sentences += [*_answers(results, setup), *asking_sentences(stored, results.mask)]
        sentences += choice_sentences(stored, chosen[setup]) if setup in chosen else []
        sentences += reading_sentences(stated[setup]) if setup in stated else []
        sentences += _rating(results, setup, ratings) if ratings else []
        sentences += _comparing(results, setup, votes) if votes is not None else []
        sentences += _shown(stored)
    sentences += stopping_sentences(results)
    sentences += retired_sentence(results.study)
    sentences += rewording_sentences(results.study, results.mask)
    sentences += analysis_sentences(results)
    sentences += judge_sentences(results)
    return " ".join(sentences)


def _evaluated(results: Results, setup: str) -> tuple[set[str], set[str]]:
    """The systems, and the keys of the units, that any figure of this setup rests on."""
    own = results.observations
    frames = [rows[rows["setup"] == setup] for rows in (own.stored, own.votes, own.choices)]
    frames += results.judges.given(setup)
    columns = ("system", "system_a", "system_b")
    systems = {name for rows in frames for c in columns if c in rows for name in rows[c].unique()}
    keys = {key for rows in frames for key in rows["key"].unique()}
    if (plan := results.plan) and plan.verdict.setup == setup:
        for row in plan.verdict.pairs:
            if alike := plan.level_at(row):
                systems.update(row.pair)
                keys |= alike
    return systems, keys


def _answers(results: Results, setup: str) -> Iterator[str]:
    everything, (names, keys) = results.observations.answers, _evaluated(results, setup)
    given = everything[everything["setup"] == setup]
    answers = given[given["system"].isin(names) & given["key"].isin(keys)]
    if answers.empty:
        return
    systems, units = sorted(set(answers["system"].unique())), answers["unit"].nunique()
    if everything["setup"].nunique() > 1:
        yield _("Setup “%s”:") % setup_caption(setup)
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
        yield _("A system answered %s of them.") % count_range(answered)
    if results.observations.has_conversations:
        turns = answers.groupby("conversation")["unit"].nunique()
        yield ngettext(
            "The units were the turns of %(count)s conversation (%(turns)s in it).",
            "The units were the turns of %(count)s conversations (%(turns)s in each).",
            len(turns),
        ) % {"count": f"{len(turns):,}", "turns": count_range(turns)}
    if (trials := answers.groupby(["system", "unit"]).size()).max() > 1:
        yield _("For each unit that it answered, a system gave %s answers.") % count_range(
            trials.unique()
        )
    if rest := given["unit"].nunique() - units:
        yield _("Further units (%s) had answers, but no judgment that counts.") % f"{rest:,}"
    if others := sorted(set(given["system"].unique()) - names):
        yield _("Further systems (%s) had answers, but no judgment that counts.") % ", ".join(
            others
        )


def _origin(judgments: QuerySet, *, blind: str) -> str:
    """The sentence on blinding, which Nunchi can vouch for only on its own pages."""
    counted = judgments.filter(assessor__excluded="")
    loaded = counted.filter(origin=Rating.Origin.FILE)
    if not loaded.exists():
        return blind
    if not counted.filter(origin=Rating.Origin.DESK).exists():
        return _("These judgments were loaded from files: say here how they were collected.")
    mixed = _("This does not hold for the %s judgments that were loaded from files.")
    return " ".join([blind, mixed % f"{loaded.count():,}"])


def _shown(setup: Setup) -> Iterator[str]:
    """What the desk showed with the answers that were judged there.

    Masking and reasoning can be switched, and no judgment records them, so the author is asked.
    """
    kinds = [
        (
            Q(unit__follows__gt="") | ~Q(unit__history=[]),
            _("Some answers (%s) were shown with the earlier messages of their conversation."),
        ),
        (~Q(steps=[]), _("Some answers (%s) were shown with their tool calls and the results.")),
        (~Q(documents=[]), _("Some answers (%s) were shown with their retrieved documents.")),
        (
            Q(own_names__0__isnull=False),
            _(
                "Some judged answers (%s) seem to name their own model or maker: say here whether "
                "the name was masked at the time."
            ),
        ),
    ]
    if setup.study.show_thinking:
        asking = _(
            "Some judged answers (%s) have reasoning: say here whether it was shown at the time."
        )
        kinds.append((~Q(thinking=""), asking))
    having = setup.answers.filter(
        reduce(or_, (kind for kind, _words in kinds)), unit__role=Unit.Role.TEST
    )
    if not having.exists():
        return
    at_desk = {"origin": Rating.Origin.DESK, "assessor__excluded": ""}
    rated, compared = Rating.objects.filter(**at_desk), Preference.objects.filter(**at_desk)
    shown = having.filter(
        Q(pk__in=rated.values("answer"))
        | Q(pk__in=compared.values("answer_a"))
        | Q(pk__in=compared.values("answer_b"))
    )
    counts = shown.aggregate(
        **{f"n{n}": Count("id", filter=q) for n, (q, _words) in enumerate(kinds)}
    )
    for number, (_kind, sentence) in enumerate(kinds):
        if count := counts[f"n{number}"]:
            yield sentence % f"{count:,}"


def _rating(
    results: Results, setup: str, rated: Sequence[tuple[Criterion, pd.DataFrame]]
) -> Iterator[str]:
    # An assessor's judgments of a rubric's items are one rating.
    ratings = pd.concat(
        frame.drop_duplicates(["answer", "assessor"]) if type_of(criterion).has_parts else frame
        for criterion, frame in rated
    )
    assessors = ratings["assessor"].nunique()
    scales = [f"{c.caption} ({type_of(c).summary})" for c, _frame in rated]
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
        "each": count_range(ratings.groupby(["measure", "answer"]).size().unique()),
    }
    for criterion, frame in rated:
        yield from asked_sentences(results, criterion, frame)
    if (units := ratings.groupby(["measure", "system"])["unit"].nunique()).min() < units.max():
        sentence = (
            _("A system was rated on %s units, and each two were compared on those they share.")
            if any(type_of(criterion).has_score for criterion, _frame in rated)
            else _("A system was rated on %s units.")
        )
        yield sentence % count_range(units)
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
    if later := int((ratings["sitting"] > 1).sum()):
        yield (
            _(
                "Some ratings (%s) were given in a later sitting, after their assessor had "
                "finished the unit."
            )
            % f"{later:,}"
        )
    yield from agreement_sentences(results, setup, [criterion for criterion, _frame in rated])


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
    if alpha := agreement_figure(
        results, setup, results.observations.vote_measure, "alpha_nominal"
    ):
        yield _("Krippendorff’s nominal α for the votes was %s.") % alpha
        yield _("For agreement, each pair was entered twice, once with its sides exchanged.")
