"""Flagging a unit, and the guidelines on a first visit, with script and without."""

import pytest
from playwright.sync_api import expect

from evaluation.models import Flag
from tests.support.browser import current_texts, saved, values, violations
from tests.support.desk import Visitor, link_for
from tests.support.studies import make_study

GUIDED = 'guidelines = "Be **fair**."'


@pytest.mark.parametrize("script", [True, False])
def test_a_flag_needs_a_reason_and_can_be_read_changed_and_withdrawn(visit, script):
    make_study()
    page = visit(link_for("kim"), java_script_enabled=script)
    dialog, notice = page.locator("#flag"), page.locator(".flagged")

    def send(reason):
        if not dialog.is_visible():
            page.locator(".tools [popovertarget=flag]").click()
        dialog.get_by_role("textbox").fill(reason)
        dialog.get_by_role("button", name="Send").click()

    def stored():
        if script:
            saved(page)
        page.goto(page.url)
        return [flag.reason for flag in Flag.objects.all()]

    send("  ")
    expect(page.get_by_role("alert").get_by_text("A flag needs a reason")).to_be_visible()
    assert not Flag.objects.exists()
    for reason in ("<b>Cut</b> off", "Garbled"):
        send(reason)
        expect(notice).to_contain_text(reason)
        assert stored() == [reason]
        expect(notice).to_contain_text(reason)
    notice.get_by_role("button", name="Change").click()
    expect(dialog.get_by_role("textbox")).to_have_value("Garbled")
    dialog.get_by_role("button", name="Withdraw the flag").click()
    expect(notice).to_be_hidden()
    assert stored() == []


def test_a_page_shows_the_reason_from_another_device_that_its_own_was_joined_to(visit):
    make_study()
    page = visit(link_for("kim"))
    current_texts(page)
    Visitor("kim").save({"flag": "Cut off"})
    page.keyboard.type("fGarbled\n")
    expect(page.locator(".flagged q")).to_have_text("Cut off Garbled")
    page.keyboard.press("f")
    page.get_by_role("button", name="Withdraw the flag").click()
    saved(page)
    assert not Flag.objects.exists()


@pytest.mark.parametrize("scale", ["", "[criteria.fit]\nmax = 100"])
def test_the_guidelines_open_once_and_nothing_is_rated_behind_them(visit, scale):
    make_study(f"{GUIDED}\n{scale}", systems="abc")
    page = visit(link_for("kim"), has_touch=True)
    expect(page.get_by_text("Be fair.")).to_be_in_viewport()
    expect(page.locator("#guide")).to_be_focused()
    assert violations(page) == []
    for key in ("5", "Enter", "x"):
        page.keyboard.press(key)
    page.locator("fieldset.here input:visible").first.tap()
    expect(page.locator("#guide")).to_be_hidden()
    page.reload()
    current_texts(page)
    expect(page.locator("#guide")).to_be_hidden()
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    saved(page)
    assert list(values().values()) == [2]


def test_without_script_the_guidelines_stand_above_the_first_unit(visit):
    make_study(GUIDED)
    page = visit(link_for("kim"), java_script_enabled=False)
    expect(page.get_by_text("Be fair.")).to_be_in_viewport()
    page.locator("input[value='4']").first.check()
    page.get_by_role("button", name="Save and continue").click()
    expect(page.get_by_text("Be fair.")).to_be_hidden()
    assert list(values().values()) == [4]
