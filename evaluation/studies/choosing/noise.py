"""How much a unit's difference between two systems varies: measured where it can be, or guessed."""

from dataclasses import dataclass

from evaluation.criteria.spans import Spans
from evaluation.models import Answer, Preference, Rating, Study
from evaluation.models.identical_answers import identical_units
from evaluation.reports.observing import observe
from evaluation.reports.ratings.planner import Guess, guess_for
from evaluation.reports.ratings.power import STEADY_FROM, power_basis
from evaluation.stats.variance import Variance
from evaluation.studies.choosing.measures import Measure

#: The better system wins 60 votes to 40, and one vote in five is a tie.
_OF_VOTES = Guess(20, 90, 70)


@dataclass(frozen=True)
class Noise:
    #: On the units where the answers differ.
    variance: Variance
    #: The study whose judgments it is from. None if it is a guess.
    source: Study | None


def guess_of(measure: Measure) -> Guess:
    return guess_for(measure.criterion) if measure.criterion else _OF_VOTES


def widest_difference(measure: Measure) -> float:
    """The least that a look allows for. Very bad answers, or negative points, can widen it."""
    criterion = measure.criterion
    return Spans(criterion).bad_answer if criterion and criterion.type == "spans" else 100


def noise_of(study: Study, measure: Measure) -> Noise:
    """From the study's own judgments, or else those of the round before it."""
    guess = guess_of(measure)
    for source in filter(None, (study, study.previous_round)):
        if variance := _measured(source, measure, guess.share / 100):
            return Noise(variance, source)
    return Noise(Variance.assumed(guess.deviation**2, share=guess.share / 100), None)


def _measured(study: Study, measure: Measure, share: float) -> Variance | None:
    setup = measure.setup.name
    criterion = study.criteria.filter(name=measure.name).first()
    judgments = (
        Rating.objects.filter(criterion=criterion)
        if measure.criterion
        else Preference.objects.filter(assessor__study=study)
    )
    if not judgments.exists():
        return None
    observations = observe(study)
    alike = identical_units(study, Answer.objects.filter(unit__study=study, setup__name=setup))
    rows = observations.ratings if measure.criterion else observations.votes
    rows = rows[(rows["setup"] == setup) & ~rows["key"].isin(alike)]
    if criterion:
        rows = rows[rows["measure"] == criterion.name]
    if rows["conversation"].nunique() < STEADY_FROM:
        return None
    if criterion:
        basis = power_basis(observations, criterion, rows)
        if basis.variance or not basis.spread:
            return basis.variance
        return Variance.assumed(basis.spread.pooled, share=share, dilution=basis.dilution)
    pair = ["system_a", "system_b"]
    cells = rows.groupby([*pair, "conversation"], observed=True)["share"].agg(["mean", "size"])
    total = float((200 * cells["mean"]).groupby(pair, observed=True).var().mean())
    dilution = float((1 / cells["size"]).mean())
    return Variance.assumed(total, share=share, dilution=dilution) if total > 0 else None
