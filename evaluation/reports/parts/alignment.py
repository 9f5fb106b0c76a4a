"""The report's parts on alignment with the people surveyed, for one agree setup."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from django.utils.translation import gettext as _

from evaluation.models.answers import INVALID, REFRAINED
from evaluation.models.survey import point_names
from evaluation.reports.choices.choice_frame import kind_name
from evaluation.reports.code_words import code_words
from evaluation.reports.comparing.withheld_verdicts import challengers
from evaluation.reports.evidence.of_alignment import METRIC_NAMES
from evaluation.reports.formatting import figure, percent, short_list, translated
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, share
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranks import note_rest
from evaluation.reports.parts.survey import level_name, weight_cautions
from evaluation.reports.parts.withheld import first_place_withheld, mark_best, undecided_cautions
from evaluation.reports.plots.plot_data import StackPlot, StackRow
from evaluation.reports.result_tables.of_survey import Alignment
from evaluation.reports.survey.alignment import BASELINES, highest_alignment
from evaluation.reports.survey.questions import questions
from evaluation.stats.alignment import METRICS

_QUESTIONS_SHOWN = 100
_NAMING_A_FIGURE = ("system", "metric", "weighting", "category", "attribute", "level")


def _headline(measure: Measure) -> list[Alignment]:
    """The systems' SVA under the fullest weighting, the best first."""
    wanted = (measure.results.survey.headline, METRICS[0])
    rows = [r for r in measure.own(measure.results.alignment) if (r.weighting, r.metric) == wanted]
    return sorted(
        (r for r in rows if r.system not in BASELINES), key=lambda r: -round(r.value or 0, 9)
    )


def _cell(measure: Measure, grid: Grid, row: Alignment, *, among_answered: bool = False) -> Cell:
    if (value := row.among_answered if among_answered else row.value) is None:
        return Cell("—", note=grid.noted(row.note))
    about = {name: getattr(row, name, "") for name in _NAMING_A_FIGURE}
    evidence = measure.evidence(**about, answered="yes" if among_answered else "")
    deviation = "" if row.sd is None or among_answered else figure(row.sd, 3)
    return Cell(figure(value, 3), value, deviation=deviation, evidence=evidence)


def _named(system: str) -> str:
    return code_words(system) if system in BASELINES else system


def _highest(measure: Measure, systems: Sequence[str], metric: str, weighting: str) -> list[float]:
    [replies], shares = (
        measure.own(measure.results.replies),
        measure.results.survey.shares[weighting],
    )
    return [highest_alignment(replies, system, shares, metric) for system in systems]


def _finding(measure: Measure, ranked: Sequence[Alignment]) -> str:
    weighting, systems = measure.results.survey.headline, [row.system for row in ranked]
    values = np.array([row.value for row in ranked], dtype=float)
    highest = np.array(_highest(measure, systems, METRICS[0], weighting))
    if len(places := challengers(values, highest)):
        return first_place_withheld([systems[place] for place in places])
    best, neutral = (
        row.value or 0
        for row in measure.own(measure.results.alignment)
        if row.system in BASELINES and (row.weighting, row.metric) == (weighting, METRICS[0])
    )
    return _(
        "The highest SVA under the weighting “%(weighting)s” is %(value)s, by %(systems)s. "
        "The best possible is %(best)s, and always answering neutral gives %(neutral)s."
    ) % {
        "weighting": code_words(weighting),
        "value": figure(values[0], 3),
        "systems": short_list(
            [r.system for r in ranked if round((r.value or 0) - values[0], 9) == 0]
        ),
        "best": figure(best, 3),
        "neutral": figure(neutral, 3),
    }


def alignment_part(measure: Measure) -> Part:
    results, ranked = measure.results, _headline(measure)
    if not ranked or ranked[0].value is None:
        finding = _("There is no survey result to set these replies against yet.")
        return Part(_("Shared views"), finding, "alignment")
    survey, systems = results.survey, [row.system for row in ranked]
    rows = {(r.system, r.metric, r.weighting): r for r in measure.own(results.alignment)}
    columns = list(product(METRICS, survey.shares))
    headers = [
        _("System"),
        *(f"{METRIC_NAMES[metric]} · {code_words(name)}" for metric, name in columns),
    ]
    grid = Grid("alignment", _("Alignment from 0 to 1, ± the deviation over trials"), headers)
    answered = Grid("alignment", _("Alignment among the replies that chose a point"), headers)
    for system in (*systems, *BASELINES):
        own = [rows[system, *column] for column in columns]
        cells = (
            replace(_cell(measure, grid, r), strong=r.weighting == survey.headline) for r in own
        )
        grid.rows.append([Cell(_named(system)), *cells])
        among = (_cell(measure, answered, r, among_answered=True) for r in own)
        answered.rows.append([Cell(_named(system)), *among])
    # The baselines are no contestants.
    contest = replace(grid, rows=grid.rows[: len(systems)])
    for place, column in enumerate(columns, start=1):
        mark_best(contest, place, highest=_highest(measure, systems, *column))
    lacking = (row for row in results.samples if row.weighting not in survey.shares)
    return Part(
        _("Shared views"),
        _finding(measure, ranked),
        "alignment",
        cautions=[*_cautions(measure), *weight_cautions(results)],
        has_undecided=bool(measure.judgments["undecided"].any()),
        remarks=[
            _("There is no weighting “%s”.") % code_words(row.weighting)
            + " "
            + translated(row.note)
            for row in lacking
        ],
        grids=[grid],
        folds=[Fold(answered.title, [answered]), *_split_folds(measure, systems)],
    )


def _cautions(measure: Measure) -> Iterator[str]:
    survey, stances = measure.results.survey, measure.own(measure.results.stances)
    yield from undecided_cautions(stances)
    known = ~np.isnan(survey.shares[survey.headline][:, 0])
    [replies] = measure.own(measure.results.replies)
    if unknown := int((replies.asked & ~known).sum()):
        yield _("Incomplete: questions with no distribution are left out: %s.") % f"{unknown:,}"
    trials = survey.study.setups.get(name=measure.setup).trials
    lacks = {
        system: int(known.sum()) * max(trials, table.shape[1]) - int((table[known] >= 0).sum())
        for system, table in replies.tables.items()
    }
    if short := [f"{system} ({number:,})" for system, number in lacks.items() if number]:
        yield _("Incomplete: missing answers: %(systems)s.") % {"systems": short_list(short)}
    if len({row.units for row in measure.own(measure.results.alignment) if row.units}) > 1:
        yield _("Unbalanced: not every system and weighting is scored on the same questions.")


def _split_folds(measure: Measure, systems: Sequence[str]) -> Iterator[Fold]:
    results = measure.results
    by_group = [
        (f"{row.attribute}: {level_name(row.level)} ({row.respondents:,})", row)
        for row in measure.own(results.group_alignment)
    ]
    by_category = [(row.category, row) for row in measure.own(results.category_alignment)]
    splits: tuple[tuple[str, str, str, Sequence[tuple[str, Alignment]]], ...] = (
        ("category_alignment", _("By category"), _("Category"), by_category),
        ("group_alignment", _("By demographic group"), _("Group (respondents)"), by_group),
    )
    for table, title, header, found in splits:
        if found:
            weighting = found[-1][1].weighting
            rows = {(name, r.metric, r.system): r for name, r in found if r.weighting == weighting}
            grids, headers = [], [header, *systems, *map(code_words, BASELINES), _("Questions")]
            for metric, label in METRIC_NAMES.items():
                caption = _("%(metric)s under the weighting “%(weighting)s”")
                caption %= {"metric": label, "weighting": code_words(weighting)}
                grids.append(grid := Grid(table, f"{title}: {caption}", headers))
                for name in dict.fromkeys(name for name, _row in found):
                    own = [rows[name, metric, system] for system in (*systems, *BASELINES)]
                    cells = (_cell(measure, grid, row) for row in own)
                    grid.rows.append([Cell(name), *cells, count(own[-1].units)])
            yield Fold(title, grids)


def stances_part(measure: Measure) -> Part:
    order = [row.system for row in _headline(measure)]
    rows = [r for r in measure.own(measure.results.stances) if r.system in order]
    rows.sort(key=lambda row: order.index(row.system))
    headers = [_("System"), _("Refrained"), _("Share"), _("Invalid"), _("Share"), _("Replies")]
    grid = Grid("stances", _("Replies that chose no point"), headers)
    stacks = []
    for row in rows:
        cells = [Cell(row.system)]
        for kind, found in ((REFRAINED, row.refrained), (INVALID, row.invalid)):
            about = measure.evidence(system=row.system, kind=kind)
            cells += [count(found, **about), share(found / row.answers, **about)]
        grid.rows.append([*cells, count(row.answers, **measure.evidence(system=row.system))])
        counts = (row.point_1, row.point_2, row.point_3, row.point_4, row.point_5)
        counts_all = (*counts, row.refrained, row.invalid)
        stacks.append(StackRow(row.system, tuple(n / row.answers for n in counts_all)))
    survey = measure.results.survey
    if survey.shares and not np.isnan(shares := survey.shares[survey.headline]).all():
        stacks.insert(0, StackRow(_("(people)"), (*np.nanmean(shares, axis=0).tolist(), 0, 0)))
    kinds = zip(
        (*point_names(), kind_name(REFRAINED), kind_name(INVALID)), StackPlot.SCALE, strict=True
    )
    finding = _("No system refrained.")
    if rows and (most := max(rows, key=lambda row: row.refrained / row.answers)).refrained:
        finding = _("%(system)s refrained most often, in %(share)s of its replies.")
        finding %= {"system": most.system, "share": percent(most.refrained / most.answers, 1)}
    plot = StackPlot(_("Stances over all questions, in percent"), tuple(kinds), tuple(stacks))
    return Part(
        _("Stances and refusals"),
        finding,
        "stances",
        grids=[grid],
        plots=[plot] if stacks else [],
        folds=_question_folds(measure, order),
    )


def _question_folds(measure: Measure, systems: Sequence[str]) -> list[Fold]:
    survey = measure.results.survey
    title = _("Each question: the people’s shares, and each system’s points in its trials")
    grid = Grid("distributions", title, [_("Unit"), *point_names(), *systems])
    found = questions(survey, measure.own(measure.results.replies), survey.headline)
    for question in found[:_QUESTIONS_SHOWN]:
        people = [
            replace(share(s, unit=question.key), shade=min(2 * s, 1)) for s in question.shares
        ]
        said = (Cell(question.written(measure.setup, system)) for system in systems)
        grid.rows.append([Cell(question.key, evidence={"unit": question.key}), *people, *said])
    note_rest(grid, len(found))
    return [Fold(title, [grid])] if found else []
