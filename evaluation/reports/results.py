from functools import cached_property

from evaluation.models import Study
from evaluation.reports import agreement, preferences, scores
from evaluation.reports.observations import observe
from evaluation.reports.rows import Agreement, Rank, Score, UnitScore, Wins


class Results:
    """A study's result tables, each computed when first asked for, from one reading of its data."""

    def __init__(self, study: Study) -> None:
        self.observations = observe(study)

    @cached_property
    def unit_scores(self) -> list[UnitScore]:
        return list(scores.unit_scores(self.observations))

    @cached_property
    def scores(self) -> list[Score]:
        return list(scores.scores(self.observations, self.unit_scores))

    @cached_property
    def rating_agreement(self) -> list[Agreement]:
        return list(agreement.rating_agreement(self.observations))

    @cached_property
    def preference_agreement(self) -> list[Agreement]:
        return list(agreement.preference_agreement(self.observations))

    @property
    def agreement(self) -> list[Agreement]:
        return self.rating_agreement + self.preference_agreement

    @cached_property
    def wins(self) -> list[Wins]:
        return list(preferences.wins(self.observations))

    @cached_property
    def ranking(self) -> list[Rank]:
        return list(preferences.ranking(self.observations))
