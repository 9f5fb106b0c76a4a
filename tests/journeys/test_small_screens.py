"""The desk on phones, on a tablet and zoomed in."""

import pytest
from playwright.sync_api import expect

from annotate.hosting.server import site_address
from tests.support.browser import CURRENT, current_texts, saved, values
from tests.support.crowd import make_survey, public_path
from tests.support.desk import link_for
from tests.support.studies import design, export, load

#: The last three are desktops at 200%, 300% and 400%.
SIZES = [
    (360, 640),
    (320, 568),
    (740, 360),
    (667, 320),
    (768, 1024),
    (683, 384),
    (455, 256),
    (320, 256),
]
SENTENCES = {
    "en": "She only wants him to close the window. ",
    "ko": "창문을 닫아 달라는 뜻으로 한 말입니다. ",
}
LABELS = 'labels = { 1 = "Misses the point entirely", 3 = "Partly right", 5 = "Fully understood" }'
DESIGNS = {
    "rate": f"[criteria.understanding]\n{LABELS}",
    "several": f"[criteria.understanding]\nmax = 10\n{LABELS}\n[criteria.tact]\n[criteria.wit]",
    "typed": "[criteria.fit]\nmax = 100",
    "pairs": "assessors_per_unit = 0\n[pairwise]",
    "practice": "",
}
#: How many rows of pixels of the window show the elements, with nothing over them.
SHOWN = """(elements) => [...Array(innerHeight).keys()].filter((y) => elements.some((element) => {
    const { left, width } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, y));
})).length"""


def long_study(kind, language="en"):
    design(DESIGNS[kind])
    sentence = SENTENCES[language]
    unit = {"unit": 1, "context": sentence * 20, "question": sentence * 3}
    if kind == "practice":
        unit |= {"role": "practice", "expected": 4}
    load("answers", [unit | {"system": s, "text": f"{s} {sentence * 60}"} for s in "abc"])


def phone(visit, link, size=SIZES[0], **options):
    viewport = {"width": size[0], "height": size[1]}
    return visit(link, viewport=viewport, has_touch=True, **options)


def shown(page, selector):
    return page.locator(selector).evaluate_all(SHOWN)


def tap(page, value):
    """Where the button is, without scrolling to it."""
    box = page.locator(f"fieldset.here [value='{value}']").bounding_box()
    # Two quick taps on one spot count as one.
    page.wait_for_timeout(600)
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize(
    ("kind", "language"),
    [("rate", "en"), ("several", "ko"), ("typed", "en"), ("pairs", "ko"), ("practice", "en")],
)
def test_answers_have_room_and_the_controls_stay_in_reach(visit, kind, language):
    long_study(kind, language)
    page = phone(visit, link_for("kim"), locale=language)
    current_texts(page)
    controls = "[data-do=back], .tools [popovertarget], fieldset.here :is(label, button)"
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        text = page.locator(f"{CURRENT} .prose").first
        text.evaluate("(text) => text.scrollIntoView({block: 'center'})")
        assert shown(page, f"{CURRENT} .texts") >= 0.4 * height, (width, height)
        assert text.bounding_box()["width"] >= 230, (width, height)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for control in page.locator(controls).all():
            assert control.evaluate_all(SHOWN) >= 24, (width, height, control.inner_text())


@pytest.mark.parametrize("size", [(360, 640), (667, 320), (320, 256)])
def test_a_tap_brings_back_an_answer_that_is_out_of_sight_and_rates_nothing(visit, size):
    long_study("rate")
    page = phone(visit, link_for("kim"), size)
    current_texts(page)
    page.evaluate("scrollTo(0, 1e6)")
    tap(page, 5)
    assert shown(page, f"{CURRENT} .texts") >= 60
    tap(page, 2)
    saved(page)
    assert list(values().values()) == [2]
    assert shown(page, f"{CURRENT} .texts") >= 60


def test_an_answer_below_a_long_unit_is_not_rated_unseen(visit):
    long_study("typed")
    page = phone(visit, link_for("kim"), (320, 256))
    current_texts(page)
    assert shown(page, ".unit") > shown(page, f"{CURRENT} .texts") == 0
    for key in ("9", "ArrowDown", "4", "Enter"):
        page.keyboard.press(key)
    saved(page)
    assert list(values().values()) == [4]


def test_a_pair_is_not_voted_on_until_both_sides_have_shown(visit):
    long_study("pairs")
    page = phone(visit, link_for("kim"))
    current_texts(page)
    right = f"{CURRENT} .texts > :last-child"
    assert shown(page, right) == 0
    tap(page, "left")
    assert shown(page, right) >= 60
    tap(page, "tie")
    saved(page)
    assert [row["winner"] for row in export("preferences")] == ["tie"]


def test_a_long_survey_question_is_not_answered_before_its_end(visit):
    make_survey(questions=2, checks=False)
    long = {"context": SENTENCES["en"] * 40}
    load("units", [long | {"id": f"q{n}", "question": f"Agreed {n}?"} for n in "01"])
    page = phone(visit, site_address() + public_path(), (667, 320))
    page.get_by_role("button", name="I consent").tap()
    page.get_by_label("old").tap()
    page.get_by_label("Woman").tap()
    page.get_by_role("button", name="Start").tap()
    current_texts(page)
    tap(page, 1)
    expect(page.locator(CURRENT).get_by_text("Agreed")).to_be_in_viewport(ratio=1)
    tap(page, 4)
    saved(page)
    assert [row["value"] for row in export("opinions")] == [4]
