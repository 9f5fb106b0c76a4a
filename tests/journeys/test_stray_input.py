"""No key or gesture stores a value that the assessor didn't mean."""

from playwright.sync_api import expect

from evaluation.models import Revision
from tests.support.browser import CURRENT, current_answer, saved, values
from tests.support.desk import link_for
from tests.support.firefox import wait_for
from tests.support.studies import design, export, load, make_study


def open_long_answers(visit, settings=""):
    design(settings)
    texts = {system: f"answer 1 {system}" + "\n." * 60 for system in "abc"}
    load("answers", [{"question": "q", "system": s, "text": text} for s, text in texts.items()])
    page = visit(link_for("kim"))
    page.wait_for_selector(CURRENT)
    return page


def scrolls(page, act):
    before = page.evaluate("scrollY")
    act()
    wait_for(lambda: page.evaluate("scrollY") != before)


def test_keys_that_only_share_a_place_with_a_rating_key_rate_nothing(visit):
    make_study(systems="abc")
    page = visit(link_for("kim"))
    keyboard = page.context.new_cdp_session(page)
    first = current_answer(page)
    for code, key in (
        *(("Numpad1", "End"), ("Numpad5", "Clear"), ("Numpad3", "PageDown")),
        *(("Numpad2", "ArrowDown"), ("Numpad4", "ArrowLeft")),
        *(("KeyX", "ö"), ("KeyX", ";"), ("Digit2", "Dead")),
        # This one is meant, on AZERTY.
        ("Digit3", '"'),
    ):
        for kind in ("rawKeyDown", "keyUp"):
            keyboard.send("Input.dispatchKeyEvent", {"type": kind, "code": code, "key": key})
    saved(page)
    assert values() == {first: 3}


def test_a_typed_number_changes_only_by_typing(visit):
    page = open_long_answers(visit, "[criteria.fit]\nmax = 100")
    box = page.locator("fieldset.here [type=number]")
    for key in ("8", "0", "Enter", "ArrowUp"):
        page.keyboard.press(key)
    saved(page)
    box.hover()
    scrolls(page, lambda: page.mouse.wheel(0, 100))
    scrolls(page, lambda: page.keyboard.press("Space"))
    scrolls(page, lambda: page.keyboard.press("PageUp"))
    for key in ("Control+ArrowUp", "Alt+ArrowDown", "Control+ArrowUp"):
        page.keyboard.press(key)
    expect(box).to_have_value("80")

    page.keyboard.press("7")
    expect(page.locator("#saving")).to_have_text("Unsaved")
    page.keyboard.press("Escape")
    saved(page)
    page.evaluate("scrollBy(0, 3000)")
    for key in ("6", "ArrowDown", "5", "Enter"):
        page.keyboard.press(key)
    saved(page)
    assert (sorted(values().values()), Revision.objects.count()) == ([5, 80], 0)


def test_a_held_key_does_not_go_on_in_the_box_that_it_leads_to(visit):
    make_study("[criteria.tact]\n[criteria.fit]\nmax = 100")
    page = visit(link_for("kim"))
    current_answer(page)
    for key in "3c":
        for _ in range(3):
            page.keyboard.down(key)
        page.keyboard.up(key)
    saved(page)
    assert [(row["value"], row["comment"]) for row in export("ratings")] == [(3, "")]


def test_space_scrolls_after_a_click_and_a_click_that_closes_a_dialog_rates_nothing(visit):
    page = open_long_answers(visit)
    page.locator("fieldset.here input[value='4']").dblclick()
    expect(page.locator(CURRENT)).to_be_focused()
    scrolls(page, lambda: page.keyboard.press("Space"))
    page.keyboard.press("s")
    page.locator("fieldset.here input[value='1']").click(force=True)
    expect(page.locator("#skip")).to_be_hidden()
    saved(page)
    assert list(values().values()) == [4]
