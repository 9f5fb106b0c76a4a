"""The one object from which every result table is read."""

from collections.abc import Callable, Collection, Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from evaluation.models import Study
from evaluation.reports.by_type.label_shares import label_shares
from evaluation.reports.by_type.rubric_misses import rubric_misses
from evaluation.reports.by_type.span_counts import span_counts
from evaluation.reports.choices import choice_tables
from evaluation.reports.comparing import across_setups
from evaluation.reports.comparing.withheld_verdicts import BY_A_LOOK
from evaluation.reports.conversation_notes import of_conversations
from evaluation.reports.error_counts import error_counts
from evaluation.reports.judges import tables as judge_tables
from evaluation.reports.judges.figures import Judges
from evaluation.reports.observing import observe
from evaluation.reports.pairwise import biases
from evaluation.reports.pairwise.preferences import Preferences
from evaluation.reports.publishing.pseudonyms import Pseudonyms
from evaluation.reports.publishing.small_groups import (
    LEAST_RESPONDENTS,
    LEAST_VOTERS,
    Group,
    Row,
    without_small_groups,
)
from evaluation.reports.ratings import agreement, scores
from evaluation.reports.ratings.assessor_pairs import AssessorPairs, PairMatrix
from evaluation.reports.ratings.differences import Differences
from evaluation.reports.ratings.gaps import gaps
from evaluation.reports.ratings.judged_items import JudgedItems, compared_items, rated_items
from evaluation.reports.ratings.power import power_rows
from evaluation.reports.result_tables import (
    of_agreement,
    of_choices,
    of_scores,
    of_survey,
    of_votes,
)
from evaluation.reports.stopping.plan import OWN_UNITS, Plan
from evaluation.reports.stopping.tables import LookRow
from evaluation.reports.survey import alignment, survey_tables
from evaluation.reports.survey.alignment import Replies
from evaluation.reports.survey.weighted_opinions import SurveyData


class Results:
    """A study's result tables, each computed when first asked for, from one reading of its data."""

    def __init__(self, study: Study, *, split: str = "") -> None:
        self.study, self.split = study, split
        self.observations = observe(study, split=split)
        self._pseudonyms: Pseudonyms | None = None
        #: The attributes that make no groups.
        self._ungrouped: Collection[str] = ()
        #: Whether a small group was left out of a table that has been computed.
        self.has_hidden_groups = False

    def use_pseudonyms(self, pseudonyms: Pseudonyms, *, ungrouped: Collection[str]) -> None:
        """Name nobody in the tables that are computed from now on."""
        self._pseudonyms, self._ungrouped = pseudonyms, ungrouped
        self.observations = replace(self.observations, assessors=pseudonyms.by_id)
        if self.split:
            self.split = pseudonyms.mask(self.split)
            self.observations = self.observations.with_categories(
                pseudonyms.mask_apart(self.observations.categories)
            )

    def about(self, setup: str, measure: str) -> "Results":
        """The same results for one measure's page. Its tables may lack the other measures' rows."""
        own, place = copy(self), (setup, measure)
        kept = [n for n, scored in enumerate(self._scored) if scored[:2] == place]
        own._scored = [self._scored[n] for n in kept]
        own._differences = [self._differences[n] for n in kept]
        own._preferences = [found for found in self._preferences if found.place == place]
        own._judged = [found for found in self._judged if (found.setup, found.measure) == place]
        own.judges = self.judges.about(place)
        return own

    def mask(self, value: Any, *, in_wording: bool = False) -> Any:
        """What somebody wrote, as these results may quote it."""
        return self._pseudonyms.mask(value, in_wording=in_wording) if self._pseudonyms else value

    def _noted(self, rows: Iterable[Any]) -> list[Any]:
        """The rows, with notes that say what this study's intervals count."""
        if not self.observations.has_conversations:
            return list(rows)
        return [replace(row, note=of_conversations(row.note)) for row in rows]

    def _shown(
        self, found: list[Row], group: Callable[[Row], Group], least: int = LEAST_RESPONDENTS
    ) -> list[Row]:
        """A table by background, without its small groups if these results are passed on."""
        if self._pseudonyms is None or self.study.release_background:
            return found
        shown = without_small_groups(found, group, least=least)
        self.has_hidden_groups |= len(shown) < len(found)
        return shown

    @cached_property
    def plan(self) -> Plan | None:
        """None for a study that doesn't stop early."""
        if plan := Plan.of(self.study, self.observations):
            caption = self.mask(plan.verdict.caption, in_wording=True)
            plan.verdict = replace(plan.verdict, caption=caption)
        return plan

    def is_planned(self, setup: str, measure: str, *pair: str) -> bool:
        return self.plan is not None and self.plan.decides(setup, measure, *pair)

    def is_of_a_look(self, setup: str, measure: str, a: str, b: str) -> bool:
        """Whether the pair's difference is a look's, by the plan or for a withheld test."""
        return (
            self.is_planned(setup, measure, a, b)
            or (setup, measure, *sorted((a, b))) in self.stand_ins
        )

    @cached_property
    def stand_ins(self) -> set[tuple[str, str, str, str]]:
        """The setups, measures and pairs where a look's verdict stands in for a withheld test."""
        rows = self.comparisons if self.plan else ()
        return {(r.setup, r.measure, r.system_a, r.system_b) for r in rows if BY_A_LOOK in r.note}

    def is_uneven(self, setup: str, measure: str) -> bool:
        return self.plan is not None and self.plan.is_uneven(setup, measure)

    @property
    def looks(self) -> list[LookRow]:
        return self.plan.verdict.rows if self.plan else []

    @cached_property
    def _scored(self) -> list[tuple[str, str, pd.DataFrame]]:
        return list(scores.scored(self.observations))

    @cached_property
    def _differences(self) -> list[Differences]:
        return [Differences(self.observations, *found, self.plan) for found in self._scored]

    @cached_property
    def _preferences(self) -> list[Preferences]:
        return [
            Preferences(self.observations, *votes, self.plan)
            for votes in self.observations.compared()
        ]

    @cached_property
    def _judged(self) -> list[JudgedItems]:
        return [*rated_items(self.observations), *compared_items(self.observations)]

    @cached_property
    def unit_scores(self) -> list[of_scores.UnitScore]:
        return list(scores.unit_scores(self.observations, self._scored))

    @cached_property
    def scores(self) -> list[of_scores.Score]:
        rows = self._noted(scores.scores(self.observations, self._scored, self.unit_scores))
        if self.plan is None:
            return rows
        short = {(*place[:2], system) for place in self._level_pairs for system in place[2:]}
        return [
            self.plan.score(row, lacks_identical=(row.setup, row.measure, row.system) in short)
            for row in rows
        ]

    @cached_property
    def _level_pairs(self) -> set[tuple[str, str, str, str]]:
        """The setups, measures and pairs in whose differences some unrated units count as 0."""
        found = zip(self._scored, self._differences, strict=True) if self.plan else ()
        return {(setup, name, *pair) for (setup, name, _), own in found for pair in own.level}

    @cached_property
    def label_shares(self) -> list[of_scores.LabelShare]:
        return list(label_shares(self.observations))

    @cached_property
    def rubric_misses(self) -> list[of_scores.RubricMiss]:
        return list(rubric_misses(self.observations))

    @cached_property
    def span_counts(self) -> list[of_scores.SpanCount]:
        return list(span_counts(self.observations))

    @cached_property
    def comparisons(self) -> list[of_scores.Comparison]:
        return [row for found in self._differences for row in found.comparisons()]

    @cached_property
    def rank_groups(self) -> list[of_scores.RankGroup]:
        return self._noted(row for found in self._contests for row in found.rank_groups())

    @cached_property
    def sensitivity(self) -> list[of_scores.Sensitivity]:
        return [row for found in self._contests for row in found.sensitivity()]

    @property
    def _contests(self) -> list[Differences | Preferences]:
        return [*self._differences, *self._preferences]

    @cached_property
    def gaps(self) -> list[of_scores.Gap]:
        return list(gaps(self.study, self.observations))

    @cached_property
    def agreement(self) -> list[of_agreement.Agreement]:
        return self._noted(
            row
            for judged in self._judged
            for row in agreement.agreement_rows(self.observations, judged)
        )

    @cached_property
    def pair_matrices(self) -> list[PairMatrix]:
        pairs = (AssessorPairs(self.observations, judged) for judged in self._judged)
        return [matrix for found in pairs for matrix in found.matrices()]

    @cached_property
    def _label_matrices(self) -> list[PairMatrix]:
        pairs = (AssessorPairs(self.observations, each) for each in self._judged if each.labels)
        return [matrix for found in pairs for matrix in found.label_matrices()]

    @property
    def assessor_pairs(self) -> list[of_agreement.AssessorPair]:
        return [pair.row for pair in self.pair_matrices + self._label_matrices]

    @property
    def confusions(self) -> list[of_agreement.Confusion]:
        return [cell for pair in self.pair_matrices + self._label_matrices for cell in pair.cells()]

    @cached_property
    def wins(self) -> list[of_votes.Wins]:
        return self._noted(row for found in self._preferences for row in found.wins())

    @cached_property
    def ranking(self) -> list[of_votes.Rank]:
        return self._noted(row for found in self._preferences for row in found.ranking())

    @cached_property
    def category_wins(self) -> list[of_votes.CategoryWins]:
        return self._noted(row for found in self._preferences for row in found.category_wins())

    @cached_property
    def unit_shares(self) -> list[of_votes.UnitShare]:
        return [row for found in self._preferences for row in found.unit_shares()]

    @cached_property
    def biases(self) -> list[of_votes.Bias]:
        return self._noted(biases.biases(self.study, self.observations))

    @cached_property
    def crosschecks(self) -> list[of_votes.Crosscheck]:
        return list(biases.crosschecks(self.observations))

    @cached_property
    def error_counts(self) -> list[of_scores.ErrorCount]:
        return list(error_counts(self.study, self.observations))

    @cached_property
    def power(self) -> list[of_scores.Power]:
        return self._noted(power_rows(self.study, self.observations))

    @cached_property
    def choices(self) -> list[of_choices.Choice]:
        return list(choice_tables.choices(self.observations))

    @cached_property
    def accuracy(self) -> list[of_choices.Accuracy]:
        return list(choice_tables.accuracies(self.study, self.observations))

    @cached_property
    def option_kinds(self) -> list[of_choices.OptionKind]:
        return list(choice_tables.option_kinds(self.observations))

    @cached_property
    def places(self) -> list[of_choices.PlaceShare]:
        return list(choice_tables.places(self.observations))

    @cached_property
    def setup_differences(self) -> list[of_scores.SetupDifference]:
        return list(across_setups.setup_differences(self.observations, self._scored))

    @cached_property
    def formats(self) -> list[of_choices.FormatRank]:
        if self.observations.choices.empty:
            return []
        rows = across_setups.format_ranks(self.observations, self.scores, self.comparisons)
        # Its ranks are those of the plain scores.
        unranked = (self.is_planned, self.is_uneven)
        return [r for r in rows if not any(test(r.open_setup, r.measure) for test in unranked)]

    @cached_property
    def group_wins(self) -> list[of_votes.GroupWins]:
        attributes = dict(self.study.assessors.values_list("id", "attributes"))
        wins = (row for found in self._preferences for row in found.group_wins(attributes))
        grouped = self._noted(row for row in wins if row.attribute not in self._ungrouped)
        return self._shown(
            grouped, lambda r: ((r.setup, r.attribute), r.level, r.assessors), LEAST_VOTERS
        )

    @cached_property
    def survey(self) -> SurveyData:
        return SurveyData(self.study)

    @cached_property
    def screening(self) -> list[of_survey.Screening]:
        return list(survey_tables.screening(self.survey, self.observations.assessors))

    @property
    def weights(self) -> list[of_survey.Weight]:
        return self._shown(self.survey.weights, lambda r: (r.attribute, r.level, r.respondents))

    @cached_property
    def samples(self) -> list[of_survey.Sample]:
        found = list(survey_tables.samples(self.survey))
        if len(self.weights) < len(self.survey.weights):
            return [replace(row, least_weight=None, most_weight=None) for row in found]
        return found

    @cached_property
    def strata(self) -> list[of_survey.Stratum]:
        found = (
            list(survey_tables.strata(self.survey)) if self.survey.knows(self.survey.strata) else []
        )
        return self._shown(found, lambda r: ("", r.stratum, r.respondents))

    @cached_property
    def consistency(self) -> list[of_survey.Consistency]:
        return self._noted(survey_tables.consistency(self.survey))

    @cached_property
    def distributions(self) -> list[of_survey.DistributionRow]:
        return list(survey_tables.distributions(self.survey))

    @cached_property
    def replies(self) -> list[Replies]:
        return list(alignment.read_replies(self.survey, self.observations))

    @cached_property
    def alignment(self) -> list[of_survey.Alignment]:
        return [row for found in self.replies for row in alignment.alignment(self.survey, found)]

    @cached_property
    def category_alignment(self) -> list[of_survey.CategoryAlignment]:
        names = self.observations.categories
        return [row for r in self.replies for row in alignment.by_category(self.survey, r, names)]

    @cached_property
    def group_alignment(self) -> list[of_survey.GroupAlignment]:
        found = alignment.by_group(self.survey, self.replies)
        grouped = [row for row in found if row.attribute not in self._ungrouped]
        return self._shown(grouped, lambda r: (r.attribute, r.level, r.respondents))

    @cached_property
    def stances(self) -> list[of_survey.Stances]:
        return list(alignment.stances(self.observations))

    @cached_property
    def judges(self) -> Judges:
        return Judges(self.study, self.observations)

    @cached_property
    def judge_scores(self) -> list[judge_tables.JudgeScore]:
        return self._noted(self.judges.scores())

    @cached_property
    def judge_label_shares(self) -> list[judge_tables.JudgeLabelShare]:
        return self._noted(self.judges.label_shares())

    @cached_property
    def judge_wins(self) -> list[judge_tables.JudgeWins]:
        return self._noted(self.judges.wins())

    @cached_property
    def judge_verdicts(self) -> list[judge_tables.JudgeVerdict]:
        return self._noted(self.judges.verdicts())

    @cached_property
    def judge_agreement(self) -> list[judge_tables.JudgeAgreement]:
        return [
            replace(row, value=None, ci_low=None, ci_high=None, note=OWN_UNITS)
            if row.statistic == "system_kendall" and self.is_uneven(row.setup, row.measure)
            else row
            for row in self._noted(self.judges.agreement())
        ]

    @cached_property
    def judge_biases(self) -> list[judge_tables.JudgeBias]:
        return self._noted(self.judges.biases())

    @cached_property
    def assisted_scores(self) -> list[judge_tables.AssistedScore]:
        return self._noted(self.judges.assisted_scores())

    @cached_property
    def assisted_differences(self) -> list[judge_tables.AssistedDifference]:
        """None for a pair that the looks decide, or whose rated units are those that differ."""
        return [
            row
            for row in self._noted(self.judges.assisted_differences())
            if not self.is_of_a_look(
                *(place := (row.setup, row.measure, row.system_a, row.system_b))
            )
            and place not in self._level_pairs
        ]
