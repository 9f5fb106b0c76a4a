"""A template tag for a report table's rows. A template would take ten times as long."""

from html import escape
from typing import TYPE_CHECKING

from django import template
from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from evaluation.reports.layout import Cell, Grid

register = template.Library()


@register.simple_tag
def grid_rows(grid: "Grid", evidence_at: str | None) -> SafeString:
    return SafeString("\n".join(_row(row, evidence_at) for row in grid.rows))


def _row(row: list["Cell"], evidence_at: str | None) -> str:
    cells = [f'<th scope="row">{_content(row[0], evidence_at)}</th>']
    for cell in row[1:]:
        classes = f"{'strong' if cell.strong else ''} {cell.shading}".strip()
        attribute = f' class="{classes}"' if classes else ""
        cells.append(f"<td{attribute}>{_content(cell, evidence_at)}</td>")
    return f"<tr>{''.join(cells)}</tr>"


def _content(cell: "Cell", evidence_at: str | None) -> str:
    html = f"<bdi>{escape(cell.text)}</bdi>"
    if evidence_at and cell.evidence:
        address = escape(f"{evidence_at}?{cell.query}")
        html = f'<a href="{address}" dir="auto">{escape(cell.text)}</a>'
    if cell.note:
        html += f"<sup>[{cell.note}]</sup>"
    if interval := cell.interval:
        html += f" <small>{escape(interval)}</small>"
    return html
