"""The main table as a paper has it: typeset, or as rows of rounded numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.reports.comparing.rank_groups import has_plain_order
from evaluation.reports.formatting import count_range
from evaluation.reports.layout import Cell, Grid
from evaluation.reports.main_table import Notation, has_points, score_columns
from evaluation.reports.observations import ACCURACY
from evaluation.reports.parts.accuracy import accuracy_cautions
from evaluation.reports.parts.measure import Measure, as_shown, units_header
from evaluation.reports.parts.scores import (
    overall_scores,
    score_cautions,
    scores_grid,
    uneven_sentence,
)
from evaluation.reports.publishing.documents import grid_display, table_remarks
from evaluation.reports.publishing.unscored_table import unscored_displays, unscored_table
from evaluation.reports.results import Results
from evaluation.tables.table import Table
from evaluation.tables.typesetting.display import Display
from evaluation.text import listed, quoted

_BEFORE, _AFTER = ("setup", "measure", "system"), ("units", "scale", "better", "note")
_NAMES = {"overall": "overall", "macro": "category_mean"}


@dataclass(frozen=True)
class PaperTable:
    """The scores of every measure and setup, or of those named."""

    results: Results
    intervals: bool = True
    points: bool = False
    measure: str = ""
    setup: str = ""

    def _measures(self) -> list[Measure]:
        results, seen = self.results, self.results.observations
        every = [
            *(
                Measure(results, s, c.name, rows, as_shown(results, c))
                for s, c, rows in seen.rated()
            ),
            *(Measure(results, setup, ACCURACY, rows) for setup, rows in seen.chosen()),
        ]
        found = [m for m in every if self.measure in ("", m.name) and self.setup in ("", m.setup)]
        if not found and (asked := " · ".join(filter(None, (self.measure, self.setup)))):
            names = listed([f"{m.name} · {m.setup}" for m in every]) or _("none")
            refusal = _("There are no scores for %(asked)s. There are for: %(names)s")
            raise InputError(refusal % {"asked": quoted(asked), "names": names})
        return found

    def _unscored(self) -> Table | None:
        if self.measure or self.results.scores:
            return None
        table = unscored_table(self.results, self.setup, intervals=self.intervals)
        return table if table.rows else None

    def _notation(self, measure: Measure) -> Notation:
        criterion = measure.criterion
        if self.points and criterion and has_points(criterion):
            return Notation(self.intervals, (criterion.points[0], criterion.points[-1]))
        return Notation(self.intervals)

    def table(self) -> Table:
        """All measures in one table, whose figures are numbers."""
        if unscored := self._unscored():
            return unscored
        measures, scores = self._measures(), self.results.scores
        shown = {c for m in measures for c in score_columns(m.own(scores), self._notation(m))}
        every = [("macro", ""), *(("category", c) for c in self.results.observations.categories)]
        columns = [("overall", ""), *(column for column in every if column in shown)]
        endings = ("", "_ci_low", "_ci_high") if self.intervals else ("",)
        headers = list(_BEFORE)
        for scope, category in columns:
            name = _NAMES.get(scope, category)
            while any(name + ending in (*headers, *_AFTER) for ending in endings):
                name += " (category)"
            headers += [name + ending for ending in endings]
        return Table([*headers, *_AFTER], [r for m in measures for r in self._rows(m, columns)])

    def _rows(self, measure: Measure, columns: Sequence[tuple[str, str]]) -> Iterator[list[object]]:
        notation, words = self._notation(measure), measure.words
        scores = {
            (row.system, row.scope, row.category): notation.convert(row)
            for row in measure.own(self.results.scores)
        }
        scale = "from {} to {}".format(*notation.ends or (0, 100)) if words.is_scaled else "penalty"
        better = "" if words.lacks_direction else "lower" if words.is_lower_better else "higher"
        for overall in overall_scores(measure):
            figures: list[float | None] = []
            notes = []
            for scope, category in columns:
                row = scores.get((overall.system, scope, category))
                own = (row.score, row.ci_low, row.ci_high) if row else (None, None, None)
                figures += map(notation.rounded, own if self.intervals else own[:1])
                if row and row.note:
                    notes.append(f"{_NAMES.get(scope, category)}: {row.note}")
            place = (measure.setup, measure.name, overall.system)
            yield [*place, *figures, overall.units, scale, better, " ".join(notes)]

    def displays(self) -> list[Display]:
        """A table for each measure, or one for all if each has only one column."""
        if self._unscored():
            return unscored_displays(self.results, self.setup, intervals=self.intervals)
        measures, results = self._measures(), self.results
        grids = [(self._title(measure), self._grid(measure)) for measure in measures]
        remarks = table_remarks(
            sample=results.study.sample,
            split=results.split,
            has_conversations=self.intervals and results.observations.has_conversations,
        )
        if len(grids) > 1 and all(len(grid.headers) == 2 for _title, grid in grids):
            joined = _side_by_side(grids)
            return [grid_display(joined.caption, joined, remarks)]
        return [grid_display(f"{title}: {g.caption}", g, remarks) for title, g in grids]

    def _title(self, measure: Measure) -> str:
        """Criteria may share a title, and then go by their names."""
        seen, criterion = self.results.observations, measure.criterion
        title = criterion.caption if criterion else _("Multiple choice")
        if criterion and [c.caption for c in seen.criteria].count(title) > 1:
            title = criterion.name
        if seen.answers["setup"].nunique() == 1:
            return title
        return _("%(name)s, in setup %(setup)s") % {"name": title, "setup": measure.setup_caption}

    def _grid(self, measure: Measure) -> Grid:
        """The report's grid, with ranks only where the figures don't give the order."""
        is_plain = has_plain_order(measure.own(self.results.rank_groups))
        grid = scores_grid(measure, self._notation(measure), with_ranks=not is_plain)
        units = count_range([row.units for row in overall_scores(measure)])
        grid.remarks += [f"{units_header(self.results)}: {units}."]
        grid.remarks += [uneven_sentence()] if measure.is_uneven else []
        grid.remarks += score_cautions(measure) if measure.criterion else accuracy_cautions(measure)
        return grid


def _side_by_side(grids: Sequence[tuple[str, Grid]]) -> Grid:
    """The grids of one column each, under their titles. The first one orders the systems."""
    joined = Grid("scores", _("Scores"), [_("System"), *(title for title, _grid in grids)])
    rows: dict[str, list[Cell]] = {}
    titles: dict[str, list[str]] = {}
    for place, (title, grid) in enumerate(grids, start=1):
        for system, cell in grid.rows:
            row = rows.setdefault(system.text, [system, *[Cell("—")] * len(grids)])
            row[place] = replace(cell, note=cell.note and joined.noted(grid.notes[cell.note - 1]))
        for remark in (f"{grid.title}.", *grid.remarks):
            titles.setdefault(remark, []).append(title)
    joined.rows = list(rows.values())
    joined.remarks = [
        remark if len(own) == len(grids) else f"{'; '.join(own)}: {remark}"
        for remark, own in titles.items()
    ]
    return joined
