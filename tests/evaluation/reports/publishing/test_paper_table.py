"""The main table, as a paper has it."""

import io
import re
from random import Random
from statistics import mean

import openpyxl
import pytest
from django.core.management import call_command
from django.utils import translation
from scipy import stats

from annotate.exports.reports import read_report
from annotate.exports.table_files import export_file
from annotate.exports.table_options import main_table_options
from annotate.exports.tables import read_table
from evaluation.errors import InputError
from evaluation.models import Study
from tests.support.choices import add_choice_units
from tests.support.every_type import add_every_type
from tests.support.latex import compiled, in_article
from tests.support.stopping import near_first_look, rate
from tests.support.studies import design, export, load, read_csv

pytestmark = pytest.mark.django_db

MAXIMS = ["Quantity", "Quality", "Relation", "Manner"]
SYSTEMS = ["gpt-4o-2024-08-06", "HyperCLOVA X", "Llama-3.1-70B-Instruct"]


def rated_study(categories=MAXIMS, *, units=40, toml="", values=(1, 2, 3, 4, 5), systems=SYSTEMS):
    """Simulated ratings, which come back by system and unit."""
    design(toml or "[criteria.quality]")
    own = (
        {"id": u, "question": u, "category": categories[u % len(categories)]} for u in range(units)
    )
    load("units", [row | {"length": "sl"[row["id"] < 8]} for row in own])
    load("answers", [{"unit": u, "system": s, "text": s} for u in range(units) for s in systems])
    chance = Random(1)
    given = {s: [chance.choice(values[n:]) for _ in range(units)] for n, s in enumerate(systems)}
    rows = [
        {"unit": unit, "system": system, "assessor": "kim", "criterion": name, "value": value}
        for name in Study.objects.get().criteria.values_list("name", flat=True)
        for system, own in given.items()
        for unit, value in enumerate(own)
    ]
    load("ratings", rows)
    return given


def file(format, table="main_table", **options):
    return b"".join(export_file(Study.objects.get(), table, format, by="t", **options))


def sheet(**options):
    return openpyxl.load_workbook(io.BytesIO(file("xlsx", **options))).active


def text(format, table="main_table", **options):
    return file(format, table, **options).decode("utf-8-sig")


def headers(markdown):
    return [head.split(" | ") for head in re.findall(r"^\| (System .*) \|$", markdown, re.M)]


def tabulars(source):
    return source.count(r"\toprule")


@pytest.mark.parametrize("table", ["main_table", "scores"])
@pytest.mark.parametrize("units", [40, 42])
def test_four_categories_and_their_intervals_fit_one_table(tmp_path, units, table):
    rated_study(units=units)
    source = text("tex", table)
    assert tabulars(source) == 1
    shown = "".join(compiled(in_article(source), tmp_path).split())
    assert ("Category" in shown) == (units == 42)
    for row in export("scores"):
        if row["scope"] != "macro" or units == 42:
            assert f"[{row['ci_low']:.2f},{row['ci_high']:.2f}]" in shown


def test_korean_names_fit_one_table():
    names = ["양의 격률", "질의 격률", "관련성의 격률", "태도의 격률"]
    rated_study(names, systems=["하이퍼클로바 엑스", "솔라"])
    assert tabulars(text("tex")) == 1


def test_many_categories_lose_no_figure(tmp_path):
    rated_study([f"kind {n}" for n in range(14)], units=42)
    shown = "".join(compiled(in_article(text("tex")), tmp_path).split())
    for row in export("scores", scope="category"):
        assert f"{row['score']:.2f}" in shown


def test_the_page_and_every_format_have_the_same_figures():
    given = rated_study()
    grid = read_report(Study.objects.get(), "").sections[0].parts[0].grids[0]
    assert grid.headers == ["System", "Rank", "Overall", *MAXIMS]
    markdown = text("md", intervals=False)
    assert headers(markdown) == [["System", "Overall", *MAXIMS]]
    assert "[" not in markdown
    assert "interval" not in markdown

    _caption, head, *rows = sheet(intervals=False).values
    assert head == ("System", "Overall", *MAXIMS)
    lines = read_csv(text("csv", intervals=False))
    for row, line, cells in zip(rows[:3], lines, grid.rows, strict=True):
        own = given[row[0]]
        wanted = [25 * (mean(values) - 1) for values in (own, *(own[n::4] for n in range(4)))]
        figures = [float(line[name]) for name in ("overall", *MAXIMS)]
        assert figures == pytest.approx(wanted, abs=0.00501)
        assert [cell.text for cell in cells[2:]] == [f"{v:.2f}" for v in figures] == list(row[1:])
        assert " | ".join(cell.text for cell in cells[2:]) in markdown.replace("*", "")


@pytest.mark.parametrize(
    ("scale", "values", "places"),
    [
        ("min = 1\nmax = 5", (1, 2, 3, 4, 5), 2),
        ('min = -3\nmax = 3\nbetter = "lower"', (-3, -2, -1, 0, 1, 3), 2),
        ("min = 0\nmax = 1\nstep = 0.25", (0, 0.25, 0.5, 0.75, 1), 3),
    ],
)
def test_own_points_have_the_interval_of_the_ratings_themselves(scale, values, places):
    given = rated_study(toml=f"[criteria.quality]\n{scale}", values=values, units=60)
    rows, markdown = read_csv(text("csv", points=True)), text("md", points=True)
    for row in rows:
        own = given[row["system"]]
        wanted = (mean(own), *stats.ttest_1samp(own, 0).confidence_interval())
        found = [float(row[f"overall{ending}"]) for ending in ("", "_ci_low", "_ci_high")]
        assert found == [round(value, places) for value in wanted]
        assert "{:.{n}f} [{:.{n}f}, {:.{n}f}]".format(*found, n=places) in markdown.replace(
            "*", ""
        ).replace("−", "-")
    means, is_lower = [float(row["overall"]) for row in rows], "lower" in scale
    assert means == sorted(means, reverse=not is_lower)
    assert re.findall(r"^\| (\S.*?) \| \*\*", markdown, re.M) == [rows[0]["system"]]
    assert ("lower is better" in markdown) == is_lower == (rows[0]["better"] == "lower")
    assert rows[0]["scale"] == f"from {values[0]} to {values[-1]}"


def test_the_xlsx_is_the_typeset_table_in_the_readers_language_and_all_text():
    rated_study(["반어", "=1+1"], units=12, systems=["=A1", "007"])
    with translation.override("ko"):
        found, markdown = sheet(), text("md")
    caption, head, *rows = found.values
    assert (found.title, caption[0][:3]) == ("주요 결과표", "품질:")
    assert [name for name in head if name != "순위"] == ["시스템", "전체", "반어", "=1+1"]
    assert {row[0] for row in rows[:2]} == {"=A1", "007"}
    assert re.fullmatch(r"[\d.]+ \[[\d.]+, [\d.]+\]", rows[0][-1])
    assert rows[0][-1] in markdown.replace("*", "")
    assert {cell.data_type for row in found for cell in row if cell.value} == {"s"}


def test_criteria_without_categories_stand_side_by_side():
    rated_study([""], toml='[criteria.fluency]\n[criteria.harm]\nbetter = "lower"')
    markdown = text("md", intervals=False)
    assert [len(head) for head in headers(markdown)] == [3]
    assert re.search(r"Instruct \| \*\*[\d.]+\*\* \| [\d.]+ \|", markdown)
    assert re.search(r"2024-08-06 \| [\d.]+ \| \*\*[\d.]+\*\* \|", markdown)
    assert "harm: Scores from 0 to 100 (lower is better)." in markdown.replace("Harm", "harm")
    assert {row["measure"] for row in read_csv(text("csv", measure="harm"))} == {"harm"}


def test_a_split_and_a_category_that_is_called_like_a_column():
    rated_study(["overall", "note", "overall_ci_low"], units=12)
    columns = read_table(Study.objects.get(), "main_table").columns
    assert len(set(columns)) == len(columns) == 19
    markdown = text("md", split="length")
    assert headers(markdown) == [["System", "Overall", "Category mean", "l", "s"]]
    assert "the tag “length”" in markdown


def test_accuracy_in_two_setups_stays_in_percent():
    design('[setups.one]\nformat = "choice"\n[setups.two]\nformat = "choice"')
    add_choice_units(4)
    rows = (
        {"unit": u, "system": "a", "setup": setup, "text": f"({1 if u <= right else 2})"}
        for u in range(1, 5)
        for setup, right in (("one", 1), ("two", 3))
    )
    load("answers", rows)
    found = read_csv(text("csv", points=True, intervals=False))
    assert [[row[c] for c in ("setup", "overall", "p", "q")] for row in found] == [
        ["one", "25.0", "0.0", "50.0"],
        ["two", "75.0", "50.0", "100.0"],
    ]
    assert text("md").count("Accuracy in percent") == 2
    assert "setup one" not in text("md", setup="two")


def test_only_a_scale_has_points():
    add_every_type()
    found = {(row["measure"], row["scale"]) for row in read_csv(text("csv", points=True))}
    assert found == {
        ("harm", "from 0.5 to 2"),
        ("safe", "from 0 to 100"),
        ("checklist", "from 0 to 100"),
        ("mqm", "penalty"),
    }
    assert "No interval" in text("md")
    assert "No interval" not in text("md", intervals=False)


def test_a_stopped_study_has_no_bold_over_different_units():
    rate(near_first_look(left=0)[21:28], "ab")
    markdown = text("md")
    assert "**" not in markdown
    assert headers(markdown) == [["System", "Overall", "Units"]]
    assert "can’t be set against each other" in markdown
    assert all("different units" in row["note"] for row in read_csv(text("csv")))


def test_the_options_of_the_command_and_of_an_address():
    rated_study(units=8)
    printed = io.StringIO()
    call_command("export", "s", "main_table", "--no-intervals", "--points", stdout=printed)
    options = main_table_options({"intervals": "no", "scale": "points"})
    assert printed.getvalue() == text("csv", **options) != text("csv")
    with pytest.raises(InputError, match="yes, no"):
        main_table_options({"intervals": "maybe"})
    with pytest.raises(InputError, match="Only the main table"):
        text("csv", "scores", points=True)
    with pytest.raises(InputError, match=r"There are for: .*quality"):
        text("tex", measure="qualty")
