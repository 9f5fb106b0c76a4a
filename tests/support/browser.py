"""Reading the desk in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.studies import export

CURRENT = "[aria-current=true]"


def current_texts(page):
    page.wait_for_selector(CURRENT)
    return page.locator(f"{CURRENT} .texts .prose").all_inner_texts()


def current_answer(page):
    """The unit and the system of the marked answer."""
    return tuple(current_texts(page)[0].split()[1:])


def press_and_leave(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def values():
    return {(row["unit"], row["system"]): row["value"] for row in export("ratings")}


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    # Only these come back, since the whole result takes Playwright long to copy.
    return page.evaluate(
        "axe.run({resultTypes: ['violations']})"
        ".then(({violations}) => violations.map(v => [v.id, v.nodes.map(node => node.html)]))"
    )
