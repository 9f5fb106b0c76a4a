"""Template tags for a report's tables: their rows, and the names of their files' formats."""

from html import escape
from typing import TYPE_CHECKING

from django import template
from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from evaluation.reports.layout import Cell, Grid

register = template.Library()


@register.filter
def format_name(format: str) -> str:
    return {"tex": "LaTeX", "md": "Markdown"}.get(format, format.upper())


@register.simple_tag
def grid_rows(grid: "Grid", evidence_at: str | None) -> SafeString:
    """A template would take ten times as long."""
    labels = [f' data-label="{escape(h)}"' if grid.stacks else "" for h in grid.headers]
    return SafeString("\n".join(_row(row, labels, evidence_at) for row in grid.rows))


def _row(row: list["Cell"], labels: list[str], evidence_at: str | None) -> str:
    cells = [f'<th scope="row">{_content(row[0], evidence_at)}</th>']
    for cell, label in zip(row[1:], labels[1:], strict=True):
        classes = f"{'strong' if cell.strong else ''} {cell.shading}".strip()
        attribute = f' class="{classes}"' if classes else ""
        cells.append(f"<td{attribute}{label}>{_content(cell, evidence_at)}</td>")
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
