"""The desk in Firefox, in a browser that lacks newer features, and before its script starts."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from annotate.hosting.server import site_address
from evaluation.models import Flag, Item
from tests.support.browser import CURRENT, current_answer, saved, values
from tests.support.checklists import RUBRIC, add_items, stored
from tests.support.crowd import make_survey, public_path
from tests.support.desk import link_for
from tests.support.firefox import running_firefox, wait_for
from tests.support.studies import ROOT, export, make_study

AS_IN_FIREFOX_115 = """
delete String.prototype.toWellFormed;
for (const name of ["popover", "showPopover", "hidePopover", "togglePopover"]) {
  delete HTMLElement.prototype[name];
}
for (const name of Object.keys(Element.prototype)) {
  if (name.startsWith("aria")) delete Element.prototype[name];
}
"""


@pytest.fixture
def firefox(site, tmp_path):
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed")
    with running_firefox(program, tmp_path) as running:
        yield running


def test_rating_and_comparing_in_firefox(firefox):
    make_study("[pairwise]", units=2)
    firefox.goto(link_for("kim"))
    given = {}

    def rate(key, number):
        firefox.wait_for(f"{CURRENT} h2", f"{number} OF 2")
        given[tuple(firefox.text(f"{CURRENT} .prose").split()[1:])] = int(key)
        firefox.press(key)

    firefox.wait_for(CURRENT)
    assert not firefox.text("#guide")
    firefox.press("g")
    firefox.wait_for("#guide", "Guidelines")
    firefox.press("1", "Escape", "f", *"2 typos", "Enter", "c", *"좋음 3", "Enter")
    rate("5", 1)
    firefox.press("ArrowLeft")
    rate("4", 1)
    for key, number in (("3", 2), ("2", 1), ("1", 2)):
        rate(key, number)
    firefox.wait_for("h1", "Next: comparing")
    firefox.click("main a.primary")
    firefox.wait_for(f"{CURRENT} h2", "PAIR")
    first = firefox.text(".unit")
    firefox.press("s")
    firefox.click("#skip .primary")
    wait_for(lambda: firefox.text(".unit") not in ("", first))
    firefox.click("fieldset.here [value=tie]")
    firefox.wait_for("h1", "You are finished")
    assert (values(), len(given)) == (given, 4)
    assert [row["winner"] for row in export("preferences")] == ["tie"]
    assert Flag.objects.get().reason == "2 typos"
    assert Item.objects.exclude(comment="").get().comment == "좋음 3"


def test_a_rubric_labels_and_a_decimal_comma_in_firefox(firefox):
    labels = '[criteria.error]\ntype = "labels"\nmultiple = true\nchoices = ["a", "b", "c"]\n'
    make_study(f"{RUBRIC}{labels}[criteria.fit]\nmax = 10\nstep = 0.5", units=1, systems="a")
    add_items(["First", "Second"])
    firefox.goto(link_for("kim"))
    firefox.wait_for(".sheet [aria-current]", "First")
    firefox.press("y", "n", "1")
    firefox.click("fieldset.here [value=c]")
    firefox.press("Enter", *"3,5", "Enter")
    firefox.wait_for("h1", "You are finished")
    assert list(map(stored, ("checklist", "error", "fit"))) == [[0, 1], [["a", "c"]], [3.5]]


def test_the_public_survey_in_firefox(firefox):
    make_survey()
    firefox.goto(f"{site_address()}{public_path()}?PROLIFIC_PID=5f3a")
    firefox.click("main button.primary")
    firefox.wait_for("main button.primary", "Start")
    firefox.evaluate("document.querySelectorAll('[type=radio]').forEach((input) => input.click())")
    firefox.click("main button.primary")
    firefox.wait_for(CURRENT)
    firefox.click("fieldset.here [value='4']")
    firefox.wait_for("#saving", "Saved")
    assert [row["value"] for row in export("opinions")] == [4]


def test_no_script_or_style_names_a_selector_that_firefox_115_cannot_parse():
    files = [*ROOT.glob("static/**/*.js"), *ROOT.glob("static/**/*.css")]
    assert [f.name for f in files if re.search(r":popover-open", f.read_text("utf-8"))] == []


def test_the_desk_works_without_the_popover_api_and_to_well_formed(visit):
    make_study(systems="abc")
    page = visit("about:blank")
    page.add_init_script(AS_IN_FIREFOX_115)
    page.goto(link_for("kim"))
    first = current_answer(page)
    page.get_by_role("button", name="Guidelines").click()
    expect(page.locator("#guide")).to_be_visible()
    for key in ("1", "Escape", "c"):
        page.keyboard.press(key)
    expect(page.locator("#guide")).to_be_hidden()
    page.evaluate(r"document.execCommand('insertText', false, 'half \ud83d')")
    for key in ("Enter", "4"):
        page.keyboard.press(key)
    saved(page)
    assert (values(), export("ratings")[0]["comment"]) == ({first: 4}, "half \ufffd")


@pytest.mark.parametrize("lack", ["script", "feature"])
def test_the_plain_form_stays_on_where_the_script_cannot_start(visit, lack):
    make_study(units=1, systems="a")
    page = visit("about:blank")
    if lack == "script":
        page.route("**/journey.js", lambda route: route.abort())
    else:
        page.add_init_script("delete AbortSignal.timeout")
    page.goto(link_for("kim"))
    page.locator("input[value='5']").check()
    page.get_by_role("button", name="Save and continue").click()
    expect(page.locator("h1")).to_contain_text("You are finished")
    assert values() == {("1", "a"): 5}


def test_a_fault_in_the_script_is_told_and_brings_the_plain_form_back(visit):
    make_study(units=1)
    page = visit(link_for("kim"))
    given = {current_answer(page): 5}
    page.keyboard.press("5")
    saved(page)
    given[current_answer(page)] = 2
    page.evaluate("crypto.getRandomValues = undefined")
    page.keyboard.press("2")
    expect(page.get_by_text("The keys don’t work in this browser")).to_be_visible()
    page.get_by_role("button", name="Save and continue").click()
    expect(page.locator("h1")).to_contain_text("You are finished")
    assert (values(), bool(visit.errors.pop())) == (given, True)


def hold_script(page):
    """Load the page anew without the desk's script, and return what lets that arrive."""
    held = []
    page.route("**/desk.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    expect(page.locator(".item").first).to_be_attached()
    wait_for(lambda: page.evaluate("true") and held)
    return held[0].continue_


@pytest.mark.parametrize("sender", ["this tab", "another tab"])
def test_a_late_script_shows_the_ratings_that_were_sent_meanwhile(visit, sender):
    make_study(systems="abc")
    link = link_for("kim")
    page = visit(link)
    current_answer(page)
    page.route("**/save/", lambda route: route.abort())
    page.keyboard.type("54")
    release = hold_script(page)
    if sender == "this tab":
        page.unroute("**/save/")
        wait_for(lambda: page.evaluate("true") and len(values()) == 2)
        expect(page.locator("#saving")).not_to_contain_text("Waiting")
    else:
        other = page.context.new_page()
        other.goto(link)
        saved(other)
    release()
    expect(page.locator(".marks .given")).to_have_text(["5", "4"])
    expect(page.locator(f"{CURRENT} h2")).to_have_text("Answer 3 of 3")


def test_a_late_script_takes_over_what_was_entered_on_the_plain_form(visit):
    make_study(systems="abc")
    page = visit(link_for("kim"))
    first = current_answer(page)
    release = hold_script(page)
    page.locator("input[value='5']").first.check()
    page.locator("summary").first.click()
    page.locator(".comment textarea").first.fill("It has ")
    release()
    current_answer(page)
    page.keyboard.type("2 faults")
    saved(page)
    assert (values(), export("ratings")[0]["comment"]) == ({first: 5}, "It has 2 faults")
