"""The report's part on multiple choice: how often a system chose the correct option."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from evaluation.models.answers import INVALID, REFRAINED
from evaluation.reports.comparing.withheld_verdicts import UNDECIDED
from evaluation.reports.formatting import figure, percent, short_list
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, number
from evaluation.reports.main_table import Notation
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranks import leader_finding
from evaluation.reports.parts.scores import (
    overall_scores,
    rated_scores,
    score_cautions,
    scores_grid,
)
from evaluation.reports.parts.withheld import highest_scores, undecided_cautions
from evaluation.reports.result_tables.of_choices import Accuracy

#: From this share of the showings on, one place holds the key too often.
_LOPSIDED = 0.8


def accuracy_part(measure: Measure) -> Part:
    values = rated_scores(measure)
    rows = _accuracies(measure)
    overall = [row for row in rows if row.scope == "overall"]
    by_category = _details(
        measure, [row for row in rows if row.scope != "overall"], _("The same for each category")
    )
    return Part(
        _("Accuracy"),
        _finding(measure, values),
        "accuracy",
        cautions=list(accuracy_cautions(measure)),
        lists_gaps=bool(measure.own(measure.results.gaps)),
        has_undecided=any(row.undecided for row in overall),
        remarks=list(_remarks(measure, overall)),
        grids=[
            scores_grid(measure, Notation()),
            _details(measure, overall, _("Accuracy in percent, and replies that chose no option")),
        ],
        folds=[Fold(by_category.title, [by_category])] if by_category.rows else [],
    )


def _accuracies(measure: Measure) -> list[Accuracy]:
    order = list(rated_scores(measure))
    return sorted(measure.own(measure.results.accuracy), key=lambda row: order.index(row.system))


def _finding(measure: Measure, values: dict[str, float]) -> str:
    if len(values) == 1:
        [(system, value)] = values.items()
        words = {"system": system, "value": figure(value)}
        return _("%(system)s has an accuracy of %(value)s.") % words
    return leader_finding(
        measure,
        values,
        alone=_("%(first)s has the highest accuracy, %(value)s."),
        shared=_("The highest accuracy, %(value)s, is shared by %(systems)s."),
    )


def _remarks(measure: Measure, overall: Sequence[Accuracy]) -> Iterator[str]:
    chance = {row.system: row.chance for row in overall}
    levels = dict.fromkeys(figure(level) for level in sorted(chance.values()))
    remark = _("Guessing scores %s.") % " / ".join(levels)
    unproven = [
        row.system
        for row in overall_scores(measure)
        if row.ci_low is not None and row.ci_low <= chance[row.system]
    ]
    highest, unread = highest_scores(measure), {row.system for row in overall if row.undecided}
    in_doubt = [s for s in unproven if s in unread and highest[s, "overall", ""] > chance[s]]
    if settled := [system for system in unproven if system not in in_doubt]:
        remark += " " + _("Not clearly above that: %s.") % short_list(settled)
    if in_doubt:
        remark += " " + _(
            "Whether these systems are above that is withheld until their undecided replies are "
            "read: %s."
        ) % short_list(in_doubt)
    yield remark
    if (mark := overall[0].pass_mark) is not None:
        passing = short_list([row.system for row in overall if row.passes == "yes"])
        withheld = short_list([row.system for row in overall if not row.passes])
        if passing or not withheld:
            yield _("The pass mark is %(mark)s. Systems that reach it: %(systems)s.") % {
                "mark": figure(mark),
                "systems": passing or _("none"),
            }
        if withheld:
            yield _(
                "Whether these systems reach the pass mark of %(mark)s is withheld until a model "
                "or a person reads their undecided replies: %(systems)s."
            ) % {"mark": figure(mark), "systems": withheld}


def accuracy_cautions(measure: Measure) -> Iterator[str]:
    yield from score_cautions(measure)
    yield from undecided_cautions([row for row in _accuracies(measure) if row.scope == "overall"])
    places = measure.judgments["key_place"].value_counts(normalize=True)
    if measure.judgments["unit"].nunique() >= 5 and places.iloc[0] >= _LOPSIDED:
        yield _(
            "The correct option stood in place %(place)s in %(share)s of the prompts, so a liking "
            "for that place looks like knowledge."
        ) % {"place": places.index[0], "share": percent(places.iloc[0], 0)}
    every = measure.results.observations.choices
    if keyless := every.loc[
        (every["setup"] == measure.setup) & every["score"].isna(), "unit"
    ].nunique():
        yield _("Units with no correct option are left out: %s.") % f"{keyless:,}"


def _details(measure: Measure, rows: Sequence[Accuracy], title: str) -> Grid:
    has_mark = any(row.pass_mark is not None for row in rows)
    grid = Grid(
        "accuracy",
        title,
        [
            *(_("System"), _("Accuracy"), _("Among answered"), _("Deviation over trials")),
            _("Chance"),
            *([_("Passes")] if has_mark else []),
            *(_("Refrained"), _("Invalid"), _("Replies")),
        ],
    )
    for row in rows:
        about = measure.evidence(system=row.system, category=row.category)
        grid.rows.append(
            [
                Cell(" · ".join(filter(None, (row.system, measure.category_name(row.category))))),
                replace(number(row.accuracy, **about), strong=True),
                number(row.among_answered, **about, answered="yes"),
                replace(
                    number(row.sd, **about),
                    note=grid.noted(row.note.removeprefix(UNDECIDED).strip()),
                ),
                number(row.chance),
                *([_pass_cell(grid, row)] if has_mark else []),
                count(row.refrained, **about, kind=REFRAINED),
                count(row.invalid, **about, kind=INVALID),
                count(row.answers, **about),
            ]
        )
    return grid


def _pass_cell(grid: Grid, row: Accuracy) -> Cell:
    if not row.passes:
        return Cell("—", note=grid.noted(UNDECIDED))
    return Cell(_("yes") if row.passes == "yes" else _("no"))
