"""The items of a rubric that each system misses, the costliest first."""

from collections.abc import Iterator

from evaluation.reports.by_type.rubric_values import item_means
from evaluation.reports.by_type.standing import answer_weights
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_scores import RubricMiss
from evaluation.text import plain_number


def rubric_misses(observations: Observations) -> Iterator[RubricMiss]:
    """Over the answers that have a score. A system's `lost` add up to 100 less its uncut score."""
    for setup, criterion, given in observations.given("rubric"):
        rubrics, settled = observations.rubrics_of(criterion), observations.settled_on(criterion)
        items = item_means(given, rubrics, settled)
        answers = answer_weights(observations, items["answer"])
        items = items.join(answers[["system", "conversation", "weight"]], on="answer")
        missed = 100 * items["weight"] * items["met"].where(items["points"] < 0, 1 - items["met"])
        items = items.assign(missed=missed, lost=missed * items["worth"].abs())
        pooled = items.groupby(["system", "text", "points"]).agg(
            missed=("missed", "sum"),
            weight=("weight", "sum"),
            lost=("lost", "sum"),
            units=("conversation", "nunique"),
        )
        pooled = pooled.assign(missed=pooled["missed"] / pooled["weight"]).round(11).reset_index()
        pooled = pooled.sort_values(["system", "lost"], ascending=[True, False], kind="stable")
        columns = (pooled[c].tolist() for c in pooled if c != "weight")
        for system, text, points, *figures in zip(*columns, strict=True):
            yield RubricMiss(setup, criterion.name, system, text, plain_number(points), *figures)
