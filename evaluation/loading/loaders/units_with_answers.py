"""Units whose columns stand beside their answers, in one file."""

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row
from evaluation.loading.choices.choice_columns import match_choice_columns
from evaluation.loading.choices.key_balance import key_balance_warnings
from evaluation.loading.headers import ANSWERS, UNIT_CONTENT
from evaluation.loading.loaders.units import UnitReader, insert_units
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.tags import Tags
from evaluation.models import Study, Unit
from evaluation.text import quoted


def create_units(
    study: Study, source: SourceFile, units: dict[str, Unit], others: list[str], summary: Summary
) -> dict[int, str]:
    """Add the new units to `units`, with tags from `others`. Return each row's unit key."""
    others = match_choice_columns(source, others, summary, beside_answers=True)
    reader = UnitReader(source, id_column="unit", known=units)
    keys: dict[int, str] = {}
    first_rows: dict[str, Row] = {}
    varying: set[str] = set()

    of_answer = {source.headers.get(name) for name in ANSWERS.keys() - {"unit", *UNIT_CONTENT}}
    of_unit = [header for header in source.all_headers if header not in of_answer]
    known: dict[tuple[str | None, ...], str] = {}

    def read(row: Row) -> None:
        # Most rows repeat the unit of an earlier one.
        cells = tuple(map(row.cells.get, of_unit))
        if cells not in known:
            known[cells] = read_unit(row)
        keys[row.at] = known[cells]

    def read_unit(row: Row) -> str:
        key, fields = reader.read(row)
        if key not in units:
            unit = Unit(study=study, key=key, **fields)
            unit.clean()
            units[key] = unit
        first = first_rows.setdefault(key, row)
        varying.update(h for h in others if row.cells.get(h) != first.cells.get(h))
        _check_same(row, fields, units[key], first)
        return key

    source.scan(read)
    # A column that differs between a unit's answers is about the answers, and can't be a tag.
    constant = [header for header in others if header not in varying]
    new = {first_rows[key].at: unit for key, unit in units.items() if unit.pk is None}
    source.use(others, HeaderUse.IGNORED)
    source.use(constant if new else [], HeaderUse.TAG)
    tags = Tags(constant)

    def tag(row: Row) -> None:
        if row.at in new:
            new[row.at].tags = tags.read(row, {})

    if constant:
        source.scan(tag)
    tally = summary.tally("units")
    insert_units(study, new.values())
    tally.added = len(new)
    tally.unchanged = len(first_rows) - tally.added
    summary.choice_warnings = list(key_balance_warnings(new.values()))
    summary.warnings += summary.choice_warnings
    return keys


def _check_same(row: Row, fields: dict[str, object], unit: Unit, first: Row) -> None:
    for name, value in fields.items():
        if value and value != getattr(unit, name):
            cause = (
                _("differs from what the study has for unit %(unit)s")
                if unit.pk
                else _("differs from what %(place)s has for unit %(unit)s")
            )
            raise row.error(name, cause % {"place": first.place, "unit": quoted(unit.key)})
