"""Error spans laid over an answer's text."""

from bs4 import BeautifulSoup
from django.template.loader import render_to_string

from evaluation.models import Criterion
from evaluation.reports.evidence.span_overlay import Marking, span_overlay

MQM = Criterion(type="spans", severities={"minor": 1, "major": 5})


def error(start, end, label="", severity="minor"):
    return {"start": start, "end": end, "label": label, "severity": severity}


def shown(text, **spans):
    overlay = span_overlay(MQM, text, [Marking(name, own) for name, own in spans.items()])
    html = render_to_string("workbench/span_overlay.html", {"overlay": overlay})
    return BeautifulSoup(html, "html.parser")


def texts(page, selector):
    return [" ".join(found.get_text().split()) for found in page.select(selector)]


def test_overlaps_and_omissions_are_told_apart_by_assessor():
    page = shown(
        "one two three",
        kim=[error(0, 7, "Style"), error(None, None, "Omission", "major")],
        lee=[error(4, 13)],
        park=[],
        choi=None,
    )
    assert texts(page, "mark") == ["one", "two", "three"]
    assert texts(page, "mark.overlap") == ["two"]
    assert texts(page, "mark .line-0") == ["one", "two"]
    assert texts(page, "mark .line-1") == ["two", "three"]
    assert [tag["data-tag"] for tag in page.select("sup")] == ["A1", "B1", "A2"]
    assert texts(page, ".layers > li") == [
        "kim Penalty 6 A1 one two minor · Style (1) A2 No place in the text major · Omission (5)",
        "lee Penalty 1 B1 two three minor (1)",
        "park No errors",
        "choi Cannot judge",
    ]


def test_offsets_count_code_points_and_text_stays_text():
    text = " 👩‍👩‍👧 e\u0301.\r\n<b>*שלום*</b> עולם ומלואו"
    page = shown(text, kim=[error(1, 6), error(7, 9, "<i>"), error(12, 20)])
    assert [mark.get_text() for mark in page.select("mark")] == ["👩‍👩‍👧", "e\u0301", "<b>*שלום"]
    assert page.select_one(".overlaid").get_text() == text
    assert page.select_one(".overlaid")["dir"] == "rtl"
    assert page.select(".overlaid b, .layers i") == []


def test_a_span_that_ends_inside_a_crlf_breaks_the_line_once():
    assert shown("a\r\nb", kim=[error(0, 2)]).select_one(".overlaid").get_text() == "a\nb"
