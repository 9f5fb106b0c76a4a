"""A page that is open while the lead rewords what it asks."""

from playwright.sync_api import expect

from evaluation.studies.design.configure import change_design
from tests.journeys.test_never_lost import open_with_next_unit_ready
from tests.support.browser import saved
from tests.support.desk import link_for
from tests.support.studies import export, make_study


def test_a_rating_under_the_older_words_is_not_saved_and_the_next_page_has_the_new_ones(visit):
    study = make_study('guidelines = "Be fair."\n[criteria.tact]\ndescription = "Polite?"', units=3)
    page = open_with_next_unit_ready(visit, link_for("kim"))
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    saved(page)
    change = {"guidelines": "Be just.", "criteria": {"tact": {"description": "Courteous?"}}}
    change_design(study, change, by="mina", reword=True)

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("2")
    expect(page.locator("#notices")).to_contain_text("Not saved")
    expect(page.locator("#notices")).to_contain_text("The question was reworded")
    with page.expect_navigation():
        page.keyboard.press("3")
    expect(page.locator("#guide")).to_contain_text("Be just.")
    expect(page.locator("fieldset.here")).to_contain_text("Courteous?")
    assert [(row["value"], row["wording_number"]) for row in export("ratings")] == [(1, 1)]
