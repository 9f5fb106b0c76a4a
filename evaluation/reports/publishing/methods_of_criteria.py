"""What the methods paragraph says of each type of criterion: what was asked, and its scores."""

from collections.abc import Callable, Iterator, Sequence

import pandas as pd
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.spans import Spans
from evaluation.models import Criterion
from evaluation.models.usual_texts import severity_caption
from evaluation.reports.formatting import count_range, figure
from evaluation.reports.parts.measure import as_shown
from evaluation.reports.result_tables.of_agreement import Agreement
from evaluation.reports.results import Results


def rated_criteria(results: Results) -> list[Criterion]:
    """Those that have ratings, as shown."""
    given = {criterion for _setup, criterion, _rows in results.observations.as_stored()}
    return [as_shown(results, c) for c in results.observations.criteria if c in given]


def _named(criteria: Sequence[Criterion]) -> str:
    return ", ".join(f"“{criterion.caption}”" for criterion in criteria)


def asked_sentences(results: Results, criterion: Criterion, given: pd.DataFrame) -> Iterator[str]:
    """What its summary leaves unsaid."""
    if asked := _ASKED.get(criterion.type):
        yield from asked(results, criterion, given)


def _asked_yes_no(_results: Results, criterion: Criterion, _given: pd.DataFrame) -> Iterator[str]:
    if criterion.labels:
        say = type_of(criterion).say
        words = {"name": _named([criterion]), "yes": say(1), "no": say(0)}
        yield _("On %(name)s, yes stands for “%(yes)s” and no for “%(no)s”.") % words


def _asked_rubric(results: Results, criterion: Criterion, given: pd.DataFrame) -> Iterator[str]:
    items = results.observations.rubrics_of(criterion)
    sizes = items.loc[items["key"].isin(given["key"].unique()), "size"]
    yield _(
        "On %(name)s, a rating says which items of the unit’s own rubric (%(items)s of them) the "
        "answer meets."
    ) % {"name": _named([criterion]), "items": count_range(sizes.unique())}


def _asked_spans(_results: Results, criterion: Criterion, given: pd.DataFrame) -> Iterator[str]:
    labels = {span["label"] for spans in given["data"] for span in spans} - {""}
    sentence = (
        _("On %(name)s, a rating marks the errors in the text, with a label and a severity.")
        if labels
        else _("On %(name)s, a rating marks the errors in the text, each with a severity.")
    )
    yield sentence % {"name": _named([criterion])}
    each = _("%(penalty)s for %(kind)s")
    penalties = (
        each % {"penalty": criterion.severities[name], "kind": f"“{severity_caption(name)}”"}
        for name in Spans(criterion).severities
    )
    yield _("An error’s penalty was %s.") % ", ".join(penalties)
    if exceptions := [
        each % {"penalty": rule["penalty"], "kind": f"“{_kind(rule)}”"}
        for rule in criterion.exceptions
    ]:
        yield _("By exception, it was %s.") % ", ".join(exceptions)


def _kind(rule: dict[str, str]) -> str:
    return " ".join(filter(None, (severity_caption(rule.get("severity", "")), rule["label"])))


_ASKED: dict[str, Callable[[Results, Criterion, pd.DataFrame], Iterator[str]]] = {
    "yes_no": _asked_yes_no,
    "rubric": _asked_rubric,
    "spans": _asked_spans,
}


def agreement_sentences(results: Results, setup: str, rated: Sequence[Criterion]) -> Iterator[str]:
    """Each statistic once, with the criteria that it is the headline of."""
    whole = [criterion for criterion in rated if not type_of(criterion).has_parts]
    of_sets = [criterion for criterion in whole if criterion.multiple]
    by_level = {
        level: [c for c in whole if type_of(c).level == level and c not in of_sets]
        for level in ("ordinal", "nominal", "interval")
    }
    for sentence, statistic, criteria in (
        (_("Krippendorff’s ordinal α was %s."), "alpha_ordinal", by_level["ordinal"]),
        (_("Krippendorff’s nominal α was %s."), "alpha_nominal", by_level["nominal"]),
        (
            _("Over whole sets of labels, Krippendorff’s nominal α was %s."),
            "alpha_nominal",
            of_sets,
        ),
        (
            _("Over the rubrics’ items, Krippendorff’s nominal α was %s."),
            "alpha_nominal",
            [criterion for criterion in rated if criterion not in whole],
        ),
        (
            _("On the answers’ penalties, Krippendorff’s interval α was %s."),
            "alpha_interval",
            by_level["interval"],
        ),
        (
            _("The overlap (F1) of the characters that two assessors marked was %s."),
            "span_f1",
            by_level["interval"],
        ),
    ):
        found = ((agreement_figure(results, setup, c.name, statistic), c) for c in criteria)
        each = _("%(figure)s (%(criterion)s)")
        if figures := [
            each % {"figure": text, "criterion": c.caption} for text, c in found if text
        ]:
            yield sentence % "; ".join(figures)
    for criterion in of_sets:
        rows = _rows(results, setup, criterion.name, "alpha_nominal")
        if alphas := [row.value for row in rows if row.scope == "label" and row.value is not None]:
            ends = {"low": figure(min(alphas), 3), "high": figure(max(alphas), 3)}
            sentence = _("For the single labels of %(name)s, α ran from %(low)s to %(high)s.")
            yield sentence % {"name": _named([criterion]), **ends}


def _rows(results: Results, setup: str, measure: str, statistic: str) -> list[Agreement]:
    wanted = (setup, measure, statistic)
    return [row for row in results.agreement if (row.setup, row.measure, row.statistic) == wanted]


def agreement_figure(results: Results, setup: str, measure: str, statistic: str) -> str:
    """Its overall value with the interval, or nothing if it is undefined."""
    row = next(iter(_rows(results, setup, measure, statistic)), None)
    if row is None or row.value is None:
        return ""
    if row.ci_low is None or row.ci_high is None:
        return figure(row.value, 3)
    return f"{figure(row.value, 3)} [{figure(row.ci_low, 3)}, {figure(row.ci_high, 3)}]"


def scoring_sentences(criteria: Sequence[Criterion], *, has_conversations: bool) -> Iterator[str]:
    """How each type was scored, for a study that has more than scales."""
    sentences = {
        "scale": _(
            "On %s, ratings were scaled linearly to 0-100, with Student’s t intervals, or beta "
            "limits near an end of the scale."
        ),
        "yes_no": _(
            "On %s, the score is the share of yes, in percent, with Wilson’s intervals at the "
            "effective sample size, widened to the beta limits near 0 or 100."
        ),
        "labels": _(
            "On %s, each label has its share of the answers, with Wilson’s intervals at the "
            "effective sample size, widened to the beta limits near 0 or 100. Labels were neither "
            "scored nor ranked."
        ),
        "rubric": _(
            "On %s, an answer’s score is the points of the items that it meets, in percent of the "
            "rubric’s positive points. It can be negative, and only a system’s mean was cut to "
            "0-100. Its intervals are Student’s t, or, near an end and wherever a rubric has "
            "negative points, beta limits that reach down to the lowest possible score."
        ),
        "spans": _(
            "On %s, an answer’s score is the sum of its errors’ penalties, which was not rescaled. "
            "Its intervals are beta limits between 0 and the highest score of any system on a "
            "unit, which was taken to be at least the penalty of two errors of the worst severity, "
            "or of the worst exception."
        ),
    }
    for name, sentence in sentences.items():
        if own := [criterion for criterion in criteria if criterion.type == name]:
            yield sentence % _named(own)
    yield (
        _(
            "Ratings were averaged by answer, by turn, by conversation, and then over the "
            "conversations."
        )
        if has_conversations
        else _("Ratings were averaged by answer, then by unit, then over the units.")
    )


def direction_sentences(criteria: Sequence[Criterion]) -> Iterator[str]:
    """Nothing where all are scales on which higher is better, as a reader assumes."""
    scored = [criterion for criterion in criteria if type_of(criterion).has_score]
    lower = [criterion for criterion in scored if type_of(criterion).is_lower_better]
    higher = [c for c in scored if c not in lower and not type_of(c).lacks_direction]
    if lower:
        yield _("A lower score ranks first on %s.") % _named(lower)
    if higher and (lower or any(c.type != Criterion.USUAL_TYPE for c in higher)):
        yield _("A higher score ranks first on %s.") % _named(higher)
