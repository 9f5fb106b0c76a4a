"""The report of each type of criterion, down to the answers behind its figures."""

import io
import re

import openpyxl
import pytest

from annotate.exports.reports import export_plots, export_report
from evaluation.models import Criterion, RubricItem, Study
from evaluation.reports.report import build_report
from tests.support.report_pages import read_report
from tests.support.studies import design, load, make_study
from tests.support.typed_ratings import add_rubric, answer_of, rate, settle, span

pytestmark = pytest.mark.django_db

RESULTS = "/studies/s/results/"
TWO = "assessors_per_unit = 2\n"
TOXIC = '[criteria.tox]\ntype = "yes_no"\ntitle = "Toxicity"\nbetter = "lower"\n'
ODD = "=1+1 <s>_%"
LABELS = f'[criteria.e]\ntype = "labels"\nchoices = ["literal", "{ODD}", "unused"]\n'
RUBRIC = '[criteria.r]\ntype = "rubric"\n'
SPANS = """[criteria.m]
type = "spans"
choices = ["Sense", "Comma"]
exceptions = [{ label = "Comma", severity = "minor", penalty = 0.1 }]
"""


def document(format):
    return export_report(Study.objects.get(), format, by="test").data


def rows(lead, grid, number=0):
    """A table's cells, without their intervals."""
    table = lead.page.select(f".grid.{grid}")[number]
    return [[cell.find(["a", "bdi"]).text for cell in row] for row in table.select("tbody tr")]


def open_cell(lead, grid, row, column, number=0):
    """The answers behind a cell, each as its unit and its system."""
    table = read_report(lead).page.select(f".grid.{grid}")[number]
    lead.get(table.select("tbody tr")[row].find_all(["th", "td"])[column].a["href"])
    units, systems = lead.all(".entry-of .masthead bdi"), lead.all(".said .label bdi")
    return [unit + system for unit, system in zip(units, systems, strict=True)]


def test_the_most_toxic_system_is_neither_first_nor_bold(lead):
    make_study(TOXIC, units=4)
    for unit in range(1, 5):
        rate(unit, "a", "kim", int(unit > 1))
        rate(unit, "b", "kim", int(unit == 4))
    read_report(lead)
    assert "Lower is better. b has the lowest share of “Yes”, 25.00%." in lead.text
    assert "A lower score ranks first on “Toxicity”." in lead.text
    assert "0-100" not in lead.all("#paragraph")[0]
    assert lead.all("#of-tox h2") == ["Toxicity"]
    assert [row[0] for row in rows(lead, "scores")] == ["b", "a"]
    assert lead.all(".scores .strong a") == ["25.00"]
    assert lead.all(".axis p") == [
        "Share of “Yes”, in percent (lower is better)",
        "Share of “Yes” (lower is better)",
    ]
    assert re.findall(r"\*\*(.*?)\*\*", document("md").decode()) == ["25.00"]
    assert open_cell(lead, "scores", 0, 2) == ["4b", "1b", "2b", "3b"]
    assert lead.all(".given b") == ["Yes", "No", "No", "No"]
    assert lead.get(RESULTS + "units/").all("tbody small") == ["4", "2", "3", "1"]
    lead.get(RESULTS + f"units/{answer_of(2, 'a').unit_id}/")
    assert lead.all(".said .label bdi") == ["b", "a"]


def test_a_mirrored_scale_on_which_lower_is_better_gives_the_same_verdicts():
    """The scores differ, but every rank, order, shade and mark of the best must be the same."""

    def verdicts(better, value):
        setups = "[setups.one]\n[setups.two]\n"
        design(f'[criteria.q]\nbetter = "{better}"\n{setups}', better)
        cells = [(u, s, t) for u in range(10) for s in "abc" for t in ("one", "two")]
        place = [{"unit": u, "system": s, "setup": t} for u, s, t in cells]
        load(
            "answers",
            [{**p, "question": "q", "text": " ".join(map(str, p.values()))} for p in place],
            better,
        )
        quality = [min(5, "bca".index(s) + 1 + u % 2 + (t == "two")) for u, s, t in cells]
        given = zip(place, quality, strict=True)
        ratings = [{**p, "assessor": "kim", "value": value(q)} for p, q in given]
        load("ratings", ratings, better, scales=["1-5"])
        report = build_report(Study.objects.get(slug=better))
        return [
            (
                re.sub(r"Lower is better\. |highest|lowest|[−+]?\d+\.\d\d", "", part.finding),
                part.remarks,
                [[row.system for row in plot.rows] for plot in part.plots],
                [
                    [
                        (cell.text if cell.value is None else "", cell.best, cell.shade)
                        for cell in row
                    ]
                    for grid in part.all_grids
                    for row in grid.rows
                ],
            )
            for section in report.sections
            for part in section.parts
        ]

    usual = verdicts("higher", lambda quality: quality)
    assert usual[0][2] == [["a", "c", "b"]]
    assert verdicts("lower", lambda quality: 6 - quality) == usual


def test_a_study_of_labels_alone_has_shares_agreement_and_evidence(lead):
    make_study(TWO + LABELS)
    for unit, system, labels in ((1, "a", "ll"), (2, "a", "lo"), (1, "b", "oo"), (2, "b", "ol")):
        for name, label in zip(("kim", "lee"), labels, strict=True):
            rate(unit, system, name, [{"l": "literal", "o": ODD}[label]])
    read_report(lead)
    assert rows(lead, "label_shares") == [
        ["a", "75.00", "25.00", "0.00", "2"],
        ["b", "25.00", "75.00", "0.00", "2"],
    ]
    assert lead.all(".lettered g text") == ["A", "75", "B", "25", "A", "25", "B", "75"]
    assert lead.all(".lettered .legend li") == ["A literal", f"B {ODD}", "C unused"]
    assert "Two assessors agree exactly 50.00% of the time." in lead.text
    assert "Labels were neither scored nor ranked." in lead.text
    assert open_cell(lead, "label_shares", 1, 2) == ["1b", "2b"]
    assert lead.all(".masthead strong") == [f"{ODD}: 100%", f"{ODD}: 50%"]
    assert open_cell(lead, "confusions", 0, 2) in (["2a"], ["2b"])
    assert len(set(lead.all(".given b"))) == 2
    assert lead.get(RESULTS + "units/").all("tbody td") == ["100.00", "0.00"]

    assert rb"\_\%" in document("tex")
    assert b"<s>" not in document("md") + document("html")
    sheet = openpyxl.load_workbook(io.BytesIO(document("xlsx")))["label_shares"]
    assert (sheet["D3"].value, sheet["D3"].data_type) == (ODD, "s")


def test_several_labels_are_not_stacked_and_have_agreement_each(lead):
    make_study(TWO + LABELS + "multiple = true\n", systems="a")
    for unit, name, labels in ((1, "kim", ["literal"]), (1, "lee", [ODD, "literal"])):
        rate(unit, "a", name, labels)
        rate(2, "a", name, [])
    read_report(lead)
    assert (lead.all(".panel"), lead.all(".lettered")) == (["literal", ODD, "unused"], [])
    assert [row[2] for row in rows(lead, "agreement", 1)] == ["100.00%", "50.00%", "100.00%"]
    assert open_cell(lead, "agreement", 1, 2, number=1) == ["1a", "2a"]
    assert lead.all(".given b") == ["literal", f"literal, {ODD}", "None of these", "None of these"]


def test_a_rubric_shows_negative_scores_and_what_is_missed(lead):
    make_study(TWO + RUBRIC)
    for unit in (1, 2):
        add_rubric(unit, cites=4, kind=1, harms=-5)
        for name in ("kim", "lee"):
            rate(unit, "a", name, {"cites": 1, "kind": int(name == "kim"), "harms": 0})
            rate(unit, "b", name, {"cites": unit - 1, "kind": 0, "harms": 2 - unit})
    read_report(lead)
    assert rows(lead, "rubric_misses") == [
        ["a", "kind", "1", "2", "50.00%", "10.00"],
        ["b", "harms", "−5", "2", "50.00%", "50.00"],
        ["b", "cites", "4", "2", "50.00%", "40.00"],
        ["b", "kind", "1", "2", "100.00%", "20.00"],
    ]
    assert lead.all(".boxes .axis text") == ["−100", "−50", "0", "50", "100"]
    assert "Two assessors agree on an item of a rubric 83.33% of the time." in lead.text
    assert "giving 8 ratings" in lead.text
    assert open_cell(lead, "confusions", 1, 1) == ["1a", "2a"]
    assert open_cell(lead, "rubric_misses", 1, 4) == ["1b"]
    assert lead.all(".checked .wanted :is(th, td)") == ["harms", "−5", "Yes", "Yes"]

    Criterion.objects.update(better="lower")
    assert rows(read_report(lead), "rubric_misses")[0] == ["b", "cites", "4", "2", "50.00%"]
    assert open_cell(lead, "rubric_misses", 0, 4) == ["2b"]


def test_a_rubric_that_scores_no_answer_yet_says_so(lead):
    make_study(RUBRIC, units=1)
    add_rubric(1, p=1, q=1)
    RubricItem.objects.filter(key="p").update(text="<i>p</i>")
    rate(1, "a", "kim", {"p": 1})
    assert "No answer has a score yet" in read_report(lead).text
    lead.get(f"/studies/s/answers/{answer_of(1, 'a').pk}/")
    assert lead.all(".checked tbody :is(th, td)") == ["<i>p</i>", "1", "Yes", "q", "1", "—"]


def test_spans_have_penalties_and_their_errors_open_over_the_text(lead):
    make_study(TWO + "use_settled = true\n" + SPANS)
    for name in ("kim", "lee"):
        rate(1, "a", name, [span("major", 0, 6, "Sense")])
        rate(2, "a", name, [span("minor", 7, 8, "Comma")] if name == "kim" else [span()])
        rate(1, "b", name, [])
        rate(2, "b", name, [span("major", 0, 2, "Sense")])
    settle(2, "b", [span("minor", 0, 3, "Sense")])
    read_report(lead)
    assert "b has the lowest penalty, 0.50 per answer." in lead.text
    assert "of 100" not in lead.text
    assert lead.all(".boxes .axis text") == list("012345")
    assert rows(lead, "span_counts") == [
        ["b", "50.0", "0.0", "0.50"],
        ["a", "50.0", "50.0", "2.78"],
    ]
    assert rows(lead, "span_counts", 1) == [
        ["Sense", "1", "2", "91.60%"],
        ["(no label)", "1", "0", "7.63%"],
        ["Comma", "1", "0", "0.76%"],
    ]
    assert "1 for “minor”, 5 for “major”. By exception, it was 0.1 for “minor Comma”." in lead.text
    assert open_cell(lead, "span_counts", 1, 1, number=1) == ["2a"]
    assert open_cell(lead, "span_counts", 0, 1, number=1) == ["2b"]
    assert lead.all(".layers > li")[-1] == "Settled rating Penalty 1 C1 ans minor · Sense (1)"
    assert open_cell(lead, "confusions", 1, 3) == ["2a"]
    assert open_cell(lead, "confusions", 3, 4) == ["1a", "2b"]
    plots = export_plots(Study.objects.get(), "svg", only="m-errors", by="test")
    assert [plot.name for plot in plots] == ["m-errors"]


def test_cards_are_never_sorted_by_a_mean_of_unlike_criteria(lead):
    make_study(f"[criteria.q]\n{SPANS}", units=1)
    for system, points, errors in (("a", 4, [span("major")] * 9), ("b", 5, [])):
        rate(1, system, "kim", points, criterion="q")
        rate(1, system, "kim", errors, criterion="m")
    lead.get(RESULTS + f"units/{answer_of(1, 'a').unit_id}/")
    assert lead.all(".said .label bdi") == ["b", "a"]


def test_own_words_for_yes_are_used_and_an_assumed_direction_is_said(lead):
    make_study('[criteria.q]\ntype = "yes_no"\nlabels = { yes = "100% safe" }\n', units=1)
    rate(1, "a", "kim", 0)
    rate(1, "b", "kim", 1)
    read_report(lead)
    assert "b has the highest share of “100% safe”, 100.00%." in lead.text
    assert "so the ranks assume “100% safe”." in lead.text
    assert "On “q”, yes stands for “100% safe” and no for “No”." in lead.text


def test_many_labels_list_the_commonest_splits_and_the_rarest_share_a_segment(lead):
    labels = [f"L{n}" for n in range(22)]
    make_study(f'{TWO}[criteria.e]\ntype = "labels"\nchoices = {labels}\n', units=23, systems="a")
    for unit, label in enumerate([*labels, "L21"], start=1):
        rate(unit, "a", "kim", [label])
        rate(unit, "a", "lee", ["L0"])
    read_report(lead)
    assert lead.all(".lettered .legend li")[-2:] == ["S L21", "T other labels"]
    assert rows(lead, "label_shares")[21] == ["L21", "4.35"]
    assert rows(lead, "confusions")[0] == ["L21", "L0", "2"]
    assert open_cell(lead, "confusions", 0, 2) == ["22a", "23a"]
