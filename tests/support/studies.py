"""Short ways to build a study and read it back."""

import csv
import io
import json
from pathlib import Path

import pytest

from evaluation.loading.load import load_table
from evaluation.models import Study
from evaluation.reports.export import export_table
from evaluation.studies.design.configure import configure
from evaluation.tables.writing import write_file

ROOT = Path(__file__).resolve().parents[2]
PUBLIC_DATA = ROOT.parent / "shared" / "data"

needs_public_data = pytest.mark.skipif(
    not PUBLIC_DATA.is_dir(), reason="the public data sets are not beside the checkout"
)


def design(toml, slug="s", **options):
    return configure(slug=slug, data=toml.encode(), file_name="study.toml", **options)


def load(table, content, slug="s", **options):
    """Load a path, CSV text or a list of rows."""
    if isinstance(content, Path):
        data, name = content.read_bytes(), content.name
    elif isinstance(content, str):
        data, name = content.encode(), f"{table}.csv"
    else:
        data, name = json.dumps(list(content)).encode(), f"{table}.json"
    return load_table(slug=slug, table=table, data=data, file_name=name, **options)


def load_ratings(content, slug="s", **options):
    """Load ratings that are on the scale 1 to 5, though none of them may be a 5."""
    return load("ratings", content, slug, scales=["1-5"], **options)


def exported(table, format, slug="s"):
    return b"".join(write_file(export_table(Study.objects.get(slug=slug), table), format))


def export(table, slug="s", **wanted):
    rows = json.loads(exported(table, "json", slug))
    return [row for row in rows if all(row[name] == value for name, value in wanted.items())]


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def answer_text(unit, system):
    return f"answer {unit} {system}"


def add_answers(units, systems, slug="s"):
    rows = (
        {"unit": unit, "question": f"question {unit}", "system": s, "text": answer_text(unit, s)}
        for unit in range(1, units + 1)
        for s in systems
    )
    return load("answers", rows, slug)


def make_study(toml="", *, units=2, systems="ab", slug="s"):
    design(toml, slug)
    add_answers(units, systems, slug)
    return Study.objects.get(slug=slug)
