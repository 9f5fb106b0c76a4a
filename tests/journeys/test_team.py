from playwright.sync_api import expect

from tests.support.desk import link_for
from tests.support.studies import export, load_ratings, make_study
from tests.support.teams import simulated_ratings


def test_the_team_page_flags_exactly_the_careless_and_the_copying_assessor(visit):
    make_study(units=20, systems="abc")
    styles = {"a": "honest", "b": "strict", "c": "honest", "careless": "random", "copier": "c"}
    load_ratings(simulated_ratings(styles, units=20, systems="abc"))
    page = visit(link_for("lead", role="lead"))
    page.get_by_role("link", name="Team").click()
    expect(page.locator(".doubts dt")).to_have_text(["careless", "copier"])

    page.get_by_role("button", name="Manage careless").click()
    dialog = page.get_by_role("dialog", name="careless")
    dialog.get_by_label("Reason").fill("Rated at random")
    page.keyboard.press("Enter")
    expect(page.locator(".doubts dt")).to_have_text(["copier"])
    assert export("respondents", assessor="careless")[0]["excluded"] == "Rated at random"
