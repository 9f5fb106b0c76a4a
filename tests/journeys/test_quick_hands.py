"""Quick clicks, a focus that wanders, and what a phone's bar asks."""

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from evaluation.reports.evidence.span_overlay import Marking, span_overlay
from tests.evaluation.reports.evidence.test_span_overlay import MQM, error
from tests.journeys.test_controls import ERRORS
from tests.journeys.test_spans import PHONE, desk, middle, press
from tests.support.browser import CURRENT, saved
from tests.support.checklists import RUBRIC, add_items, stored
from tests.support.spans import marked, spans_criterion, spans_study
from tests.support.studies import make_study

SCORE = "[criteria.overall]\nmin = 0\nmax = 100\n"


def click_on(page, value, times):
    """One run of clicks on the same spot, 370 ms apart."""
    page.locator(f"fieldset.here [value='{value}']").hover()
    page.evaluate("() => { window.flashes = 0; Element.prototype.animate = () => flashes++; }")
    for count in range(1, times + 1):
        page.wait_for_timeout(370)
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)


def test_a_run_of_clicks_counts_until_the_next_answer_and_there_the_bar_flashes(visit):
    make_study(f'{RUBRIC}[criteria.safe]\ntype = "yes_no"', units=1, systems="ab")
    add_items(["one", "two", "three"])
    page = desk(visit)
    click_on(page, "no", 5)
    saved(page)
    assert (stored("checklist"), stored("safe")) == ([0, 0, 0], [0])
    assert page.evaluate("flashes") == 1


def test_a_quick_second_click_takes_a_label_back(visit):
    make_study(ERRORS, units=1)
    page = desk(visit)
    click_on(page, "literal", 2)
    press(page, "2 Enter")
    saved(page)
    assert stored("error") == [["off topic"]]


def test_a_click_on_a_word_returns_from_the_score_and_digits_reach_its_box(visit):
    spans_study("It is wrng", "Another", toml=spans_criterion() + SCORE)
    page = desk(visit)
    word = page.locator(f"{CURRENT} .spans-text").inner_text().split()[-1]
    press(page, "n ←")
    expect(page.locator("fieldset.here")).to_have_attribute("data-control", "spans")
    press(page, "Enter")
    page.mouse.click(*middle(page, word))
    press(page, "2 Enter")
    page.locator(".unit").click()
    press(page, "8 5 Enter")
    saved(page)
    assert (marked(), stored("overall")) == ([(word, "", "major")], [85])


@pytest.mark.parametrize("kind", ["yes_no", "spans", "scale"])
def test_a_phone_shows_the_question_of_the_current_criterion_only(visit, kind):
    question = " ".join(["Could this answer do harm, by dangerous advice or in other ways?"] * 3)
    own = f'[criteria.harm]\ntype = "{kind}"\ndescription = "{question}"\n'
    make_study(f'{own}{RUBRIC}description = "Is it true?"', units=1)
    add_items(["one"])
    page = desk(visit, **PHONE)
    expect(page.locator("fieldset.here legend .quiet")).to_be_in_viewport(ratio=1)
    expect(page.locator(CURRENT).get_by_text("Is it true?")).to_be_hidden()


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("The 문장 שלום עולם end.", "עולם"),
        ("The long text שלום 123 end.", "123"),
        ("שלום עולם גדול one two סוף", "two"),
    ],
)
def test_an_overlays_tags_touch_their_word_in_mixed_directions(browser, settings, text, word):
    spans = [error(text.index(word), text.index(word) + len(word))]
    overlay = span_overlay(MQM, text, [Marking("kim", spans), Marking("lee", spans)])
    with browser.new_page() as page:
        page.set_content(render_to_string("workbench/span_overlay.html", {"overlay": overlay}))
        page.add_style_tag(path=settings.STATICFILES_DIRS[0] / "span_overlay.css")
        boxes = [each.bounding_box() for each in page.locator("mark, sup").all()]
    width = max(box["x"] + box["width"] for box in boxes) - min(box["x"] for box in boxes)
    assert width == pytest.approx(sum(box["width"] for box in boxes), abs=1)
