"""Reviewing a draft on a phone, and the lead's view of it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.desk import link_for
from tests.support.studies import export, load


def check(page):
    violations = Axe().run(page).response["violations"]
    assert [(v["id"], [n["html"] for n in v["nodes"]]) for v in violations] == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_draft_is_edited_on_a_phone_and_the_lead_sees_how(visit):
    load("sources", "id,keyword,text,origin\n1,pets,Cats and dogs.,A paper\n2,rain,It rains.,\n")
    load("units", "question,role,source_id\nCats are best.,draft,1\n")
    page = visit(link_for("kim"))
    page.set_viewport_size({"width": 390, "height": 768})
    expect(page.get_by_text("Cats and dogs.")).to_be_visible()
    check(page)
    page.get_by_role("textbox", name="Question").fill("Cats are good.")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("heading", name="You are finished")).to_be_visible()

    page.goto(link_for("mina", role="lead"))
    page.get_by_role("link", name="Draft and review").click()
    check(page)
    page.get_by_role("link", name="In round 2").click()
    page.get_by_role("link", name="Cats are good.").click()
    expect(page.locator(".history del")).to_have_text("Cats are best.")
    check(page)


def test_enter_in_a_field_decides_nothing(visit):
    load("units", "question,option_1,option_2,correct,role\nWhich?,a,b,2,draft\n")
    page = visit(link_for("kim"))
    page.get_by_label("Number of the correct option").press("Enter")
    page.get_by_label("Reason for rejecting").fill("Leading")
    with page.expect_navigation():
        page.get_by_role("button", name="Reject").click()
    assert [row["verdict"] for row in export("reviews")] == ["rejected"]
