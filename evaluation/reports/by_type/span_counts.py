"""Each system's errors by label and severity, and what they add to its score."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import fsum

from evaluation.criteria.spans import Span, Spans
from evaluation.reports.by_type.standing import answer_weights, standing_lists
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_scores import SpanCount


def span_counts(observations: Observations) -> Iterator[SpanCount]:
    """Every rated system has a row for each kind of error that any of them made."""
    for setup, criterion, given in observations.given("spans"):
        spans = Spans(criterion)
        lists = standing_lists(observations, criterion, given)
        lists = lists.join(answer_weights(observations, lists["answer"]), on="answer")
        weights: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        for system, own, weight in zip(
            lists["system"], lists["data"], lists["weight"] * lists["share"], strict=True
        ):
            for span in own:
                weights[system, span["label"], span["severity"]].append(weight)
        made = {kind[1:] for kind in weights}
        kinds = [k for k in product([*criterion.choices, ""], spans.severities) if k in made]
        for system, (label, severity) in product(sorted(lists["system"].unique()), kinds):
            errors = weights[system, label, severity]
            each = spans.penalty(Span(start=None, end=None, label=label, severity=severity))
            figures = (len(errors), fsum(errors), each * fsum(errors))
            yield SpanCount(setup, criterion.name, system, label, severity, *figures)
