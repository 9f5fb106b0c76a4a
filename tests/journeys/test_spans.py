"""Marking errors in a real browser."""

import os
import signal
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from annotate.accounts.passwords import password_link
from evaluation.models import Rating, Study
from tests.journeys.test_browsers import firefox  # noqa: F401
from tests.support.browser import CURRENT, saved, violations
from tests.support.conversations import add_conversations
from tests.support.desk import link_for
from tests.support.firefox import wait_for
from tests.support.spans import MQM, marked, spans_criterion, spans_study
from tests.support.studies import design, load
from tests.support.workbench import PASSWORD, make_user

FAMILY, CAFE = "👩‍👩‍👧", "cafe\u0301"
MIXED = (
    f"\r\n I am Claude 3.5 Sonnet, {FAMILY} at a **{CAFE}**.\r\n"
    "학교에서 공부했다 我喜欢你\r\n\r\nمرحبا بالعالم الجميل 2024 جدا\n"
)
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
_BOX = """(text, words) => {
    text.scrollIntoView({block: "nearest"});
    const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (!nodes.nextNode().data.includes(words));
    const [range, at] = [new Range(), nodes.currentNode.data.indexOf(words)];
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + words.length);
    return range.getBoundingClientRect().toJSON();
}"""


def box_of(page, words):
    return page.locator(f"{CURRENT} .spans-text").evaluate(_BOX, words)


def middle(page, words):
    box = box_of(page, words)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, words, *, leftwards=False):
    box = box_of(page, words)
    start, end = sorted((box["left"] + 1, box["right"] - 1), reverse=leftwards)
    page.mouse.move(start, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(end, y, steps=2)
    page.mouse.up()


def press(page, keys):
    for key in keys.replace("→", "ArrowRight").replace("←", "ArrowLeft").split():
        page.keyboard.press(key)


def button(page, name):
    return page.locator("fieldset.here").get_by_role("button", name=name)


def desk(visit, name="kim", **options):
    page = visit(link_for(name), **options)
    page.wait_for_selector(CURRENT)
    return page


def by_keyboard(page):
    press(page, "m → → 1 3 2")
    expect(page.locator("#spoken")).to_contain_text("Marked: “[…]”, major, Accuracy/Mistranslation")
    press(page, "m → Shift+→ Shift+→ Shift+→ Shift+→ Shift+→ 4 1")
    press(page, "m ArrowDown Home ArrowDown l a Shift+→ Shift+→ l 2 3 1")
    # In a paragraph that runs right to left, the left arrow goes onwards.
    press(page, "m End → → → Shift+← 6 2 o 1 2 2")


def by_mouse(page):
    page.mouse.dblclick(*middle(page, "[…]"))
    press(page, "1 3 2")
    page.mouse.click(*middle(page, FAMILY))
    page.keyboard.down("Shift")
    page.mouse.click(*middle(page, CAFE))
    page.keyboard.up("Shift")
    press(page, "4 1")
    drag(page, "에서 ")
    for name in ("Fluency", "Grammar", "minor"):
        button(page, name).click()
    drag(page, "بالعالم الجميل", leftwards=True)
    press(page, "6 2")
    for name in ("Omission", "Accuracy", "Omission", "major"):
        button(page, name).click()


def by_touch(page):
    def tap(words, *names):
        for word in words:
            page.touchscreen.tap(*middle(page, word))
        for name in names:
            button(page, name).tap()

    tap(["[…]"], "Accuracy", "Mistranslation", "major")
    tap([CAFE, FAMILY], "Style/Awkward", "minor")
    tap(["학교에서"], *["Start one character later"] * 2)
    assert violations(page) == []
    tap([], "Fluency", "Grammar", "minor")
    tap(["بالعالم", "الجميل"], "Other", "major")
    tap([], "Omission", "Accuracy", "Omission", "major")


def test_keyboard_mouse_and_touch_mark_the_same_through_a_dead_server(visit, server, nunchi):
    spans_study(MIXED, toml="assessors_per_unit = 3\n" + spans_criterion(choices=MQM))
    ways = {by_keyboard: {}, by_mouse: {"color_scheme": "dark"}, by_touch: PHONE}
    pages = {way: desk(visit, way.__name__, **options) for way, options in ways.items()}
    os.killpg(server.pid, signal.SIGKILL)
    server.wait()
    for way, page in pages.items():
        way(page)
        expect(page.locator("#saving")).to_have_text("Waiting: 5")
        assert violations(page) == []
        assert "Sonnet" not in page.content()

    nunchi.serve(urlsplit(page.url).port)
    for way, page in pages.items():
        saved(page)
        assert marked(assessor__name=way.__name__) == [
            ("Claude 3.5 Sonnet", "Accuracy/Mistranslation", "major"),
            (f"{FAMILY} at a **{CAFE}", "Style/Awkward", "minor"),
            ("에서", "Fluency/Grammar", "minor"),
            ("بالعالم الجميل", "Other", "major"),
            (None, "Accuracy/Omission", "major"),
        ], way.__name__


def test_marking_in_firefox(firefox):  # noqa: F811
    spans_study(MIXED)
    firefox.goto(link_for("kim"))
    firefox.wait_for(CURRENT)
    right, down = "\ue014", "\ue015"
    firefox.press("m", *[right] * 4, "1", "m", down, down, "ArrowUp", down, "2")
    firefox.wait_for("#saving", "Saved")
    firefox.click(".spans-entry")
    firefox.press("2")
    wait_for(lambda: marked()[0] == (FAMILY, "", "major"))
    assert marked()[1:] == [("جدا", "", "major")]
    assert firefox.evaluate("document.querySelectorAll('.spans-line').length") == 2


def test_characters_are_those_of_unicode(visit):
    spans_study("t")
    page = desk(visit)
    scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    jamo = "\u1112\u1161\u11ab\u1100\u1173가\u11a8"
    text = MIXED.replace("\r", "") + f"🇰🇷🇯🇵👍🏽1️⃣{scotland}{jamo} क्षि น้ำ ｶﾞ مُحَمَّد don't 3.14."
    ours, theirs, words = page.evaluate(
        """async text => {
            const {segment} = await import("/static/controls/spans/segments.js");
            const {characters, words} = segment(text);
            const cut = ({start, end}) => [...text].slice(start, end).join("");
            const theirs = [...new Intl.Segmenter().segment(text)].map(({segment}) => segment);
            return [characters.map(cut), theirs, words.map(cut)];
        }""",
        text,
    )
    assert ours == theirs
    assert {"학교에서", "我", CAFE, FAMILY, "مُحَمَّد", "don't", "3.14"} <= set(words)


def test_errors_overlap_change_and_go_and_nothing_is_lost_unasked(visit):
    spans_study("one two three four", toml=spans_criterion(choices="AB") + "[criteria.overall]")
    page = desk(visit)
    warning = page.locator("fieldset.here .warning")
    press(page, "Enter")
    expect(warning).to_contain_text("Mark an error, or choose")
    press(page, "m Shift+→ 1")
    for leave in (lambda: press(page, "Enter"), lambda: press(page, "n x")):
        leave()
        expect(warning).to_contain_text("isn’t saved yet")
    page.get_by_role("button", name="Forward").click()
    expect(warning).to_contain_text("isn’t saved yet")
    assert not Rating.objects.exists()
    press(page, "1 m ← Shift+→ 2 2 n n x")
    expect(warning).to_contain_text("That would remove")
    saved(page)
    assert marked() == [("one two", "A", "minor"), ("two three", "B", "major")]

    press(page, "Enter")
    expect(page.locator("fieldset.here")).to_contain_text("Overall")
    lines = page.locator(".spans-line").evaluate_all(
        "lines => lines.map(l => [getComputedStyle(l).borderBottomStyle, l.offsetHeight])"
    )
    assert lines == [["dotted", lines[0][1]], ["solid", lines[0][1] + 4]]
    press(page, "r")
    # The lines are drawn anew in the frame after the text has moved.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    drawn, words = page.locator(".spans-line").last.bounding_box(), box_of(page, "two three")
    assert (drawn["x"], drawn["width"]) == pytest.approx((words["x"], words["width"]), abs=1)
    page.locator(".spans-entry").last.click()
    press(page, "Shift+→ Enter v b 2 v 2")
    saved(page)
    assert marked() == [("one two", "B", "major"), ("two three four", "B", "major")]
    press(page, "v Delete")
    saved(page)
    assert marked() == [("two three four", "B", "major")]
    press(page, "n y")
    expect(page.locator("fieldset.here")).to_contain_text("Overall")
    saved(page)
    assert marked() == []


def test_waiting_errors_outlast_a_reload_and_another_tab_is_not_overwritten(visit):
    spans_study("one two three")
    page, other = desk(visit), desk(visit)
    page.route("**/save/", lambda route: route.abort())
    press(page, "m 1")
    page.reload()
    expect(page.locator(".spans-entry")).to_have_text(["1 one minor"])
    press(page, "m → 2")
    page.unroute("**/save/")
    saved(page)
    press(other, "m End 1")
    expect(other.locator("#notices")).to_contain_text("Marked: “three”, minor")
    expect(other.locator(".spans-entry")).to_have_text(["1 one minor", "2 two major"])
    press(other, "m End 1")
    saved(other)
    assert marked() == [("one", "", "minor"), ("two", "", "major"), ("three", "", "minor")]

    Study.objects.update(closed=True)
    other.reload()
    expect(other.locator(".spans-line")).to_have_count(3)
    press(other, "v Delete m 1 n y")
    drag(other, "one")
    expect(other.locator(".spans-entry")).to_have_count(3)
    expect(other.locator(".spans-selected")).to_have_count(0)


def test_a_drag_goes_to_its_own_answer_and_an_empty_one_takes_an_omission(visit):
    spans_study("")
    load("answers", [{"unit": 0, "system": "b", "text": "one two"}])
    page = desk(visit)
    empty = page.get_by_text("This answer is empty.")
    empty.click()
    press(page, "m o 2")
    words = page.locator(".spans-text").evaluate(_BOX, "two")
    page.mouse.move(words["left"] + 1, y := words["y"] + 8)
    page.mouse.down()
    page.mouse.move(words["right"] + 50, y, steps=2)
    page.mouse.up()
    empty.click()
    press(page, "1")
    saved(page)
    assert marked(answer__text="") == [(None, "", "major")]
    assert marked(answer__text="one two") == [("two", "", "minor")]


def test_two_criteria_share_the_reply_of_a_chat(visit):
    design(spans_criterion("facts") + spans_criterion("tone"))
    add_conversations()
    page = desk(visit)
    press(page, "n n")
    expect(page.locator(f"{CURRENT} .spans-text")).to_have_text("a on c2")
    press(page, "e e m End 2 Enter m Shift+→ Shift+→ 1 c")
    page.keyboard.type("no more")
    press(page, "Enter")
    expect(page.locator(".spans-line")).to_have_count(2)
    assert violations(page) == []
    saved(page)
    later = {"answer__unit__key": "c-2"}
    assert marked(criterion__name="facts", **later) == [("c2", "", "major")]
    assert marked(criterion__name="tone", **later) == [("a on c2", "", "minor")]
    assert Rating.objects.filter(data=[]).count() == 2


def test_practice_keeps_its_feedback_until_the_marking_is_done_in_a_preview_too(visit):
    spans_study("one two", role="practice", expected="4-7")
    load("answers", [{"unit": "real", "question": "q", "system": "a", "text": "real"}])
    lead = visit(password_link(make_user("mina", "s")))
    for field in lead.locator("[type=password]").all():
        field.fill(PASSWORD)
    with lead.expect_navigation():
        press(lead, "Enter")
    lead.goto(urljoin(lead.url, "/studies/s/preview/"))
    for page in (lead, desk(visit)):
        page.wait_for_selector(CURRENT)
        press(page, "m → 1")
        expect(page.locator(".verdict")).to_contain_text("As intended")
        expect(page.locator(".verdict")).to_be_hidden()
        press(page, "Enter")
        expect(page.locator(".verdict")).to_be_visible()
    assert marked() == [("two", "", "minor")]


def test_a_long_answer_with_a_hundred_errors(visit):
    words = [f"w{n:04}😀" for n in range(2900)]
    spans_study(" ".join(words))
    rows = (
        {"unit": 0, "system": "a", "assessor": "kim", "start": n * 140, "end": n * 140 + 200}
        for n in range(100)
    )
    page = desk(visit)
    load("spans", [row | {"severity": "minor"} for row in rows])
    page.reload()
    expect(page.locator(".spans-entry")).to_have_count(100)
    press(page, "m End ← Shift+→")
    expect(page.locator(".spans-selected")).to_be_in_viewport()
    press(page, "2")
    saved(page)
    assert marked()[100:] == [(words[-1], "", "major")]
