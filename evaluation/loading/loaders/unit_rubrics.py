"""Rubrics that come in a column of their units, as HealthBench's lists of `{criterion, points}`."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.columns import is_units_export, squeezed
from evaluation.loading.list_columns import RUBRIC_HEADERS, holds_rubric
from evaluation.loading.loaders.rubrics import FileItem, RubricWriter, read_item
from evaluation.loading.messages.parts import as_text
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Study, Unit
from evaluation.tables.nested import parse
from evaluation.text import quoted


def take_rubrics_header(source: SourceFile) -> str:
    """Take the header of the rubrics, if there is one, from those that could be tags or systems."""
    # Version 0.1.0 kept such a column as a tag, and its exports must load as they are.
    if source.in_bundle or is_units_export(source.match):
        return ""
    free = (
        h for h in source.others if squeezed(h) in RUBRIC_HEADERS and h not in source.match.told
    )
    if header := next((h for h in free if any(map(holds_rubric, source.filled(h)))), ""):
        source.others.remove(header)
        source.use([header], HeaderUse.RUBRIC)
    return header


def load_unit_rubrics(
    study: Study,
    source: SourceFile,
    summary: Summary,
    header: str,
    units: Iterable[tuple[Row, Unit]],
) -> None:
    """Store the rubric in each row for its unit, which is stored already."""
    writer = RubricWriter(study, source, summary)
    first_rows: dict[int, Row] = {}
    if writer.criteria.are_several:
        cause = _(
            "the study has several rubrics. Load the items as the table rubrics, and say which"
        )
        raise InputError.at("", header, cause)
    for row, unit in units:
        if (cell := row.cells.get(header, "").strip()) in ("", "[]"):
            continue
        first = first_rows.setdefault(unit.pk, row)
        try:
            if first is row:
                writer.add(unit, writer.criteria.find(row), _items(row, header))
            elif cell != first.cells[header].strip():
                cause = _("differs from what %(place)s has for unit %(unit)s")
                raise row.error(header, cause % {"place": first.place, "unit": quoted(unit.key)})
        except InputError as error:
            source.report(error, row.at)
    writer.finish()


def _items(row: Row, header: str) -> list[FileItem]:
    records = parse(row.cells[header])
    if not (records and isinstance(records, list) and all(isinstance(r, dict) for r in records)):
        cause = _("is no list of a rubric’s items, such as %s")
        raise row.error(header, cause % '[{"criterion": "Names the cause", "points": 5}]')
    items = []
    for at, record in enumerate(records):
        # A problem then names the path to its value.
        paths = {key: f"{header}.{at}.{key}" for key in ("criterion", "points")}
        cells = {path: as_text(record.get(key)) for key, path in paths.items()}
        headers = {"text": paths["criterion"], "points": paths["points"]}
        items.append(read_item(Row(row.sheet, row.at, cells, headers), ""))
    return items
