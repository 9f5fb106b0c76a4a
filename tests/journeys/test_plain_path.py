"""From an empty server to assessors' links, counting the lead's clicks and pages."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from evaluation.models import Answer, Endpoint
from tests.support.browser import CURRENT
from tests.support.workbench import PASSWORD

UNITS = "번호,맥락,질문\n1,비가 쏟아진다.,무슨 뜻인가?\n"
ANSWERS = "번호,맥락,질문,gpt-4o,hyperclova\n1,비가 쏟아진다.,무슨 뜻인가?,불평이다.,칭찬이다.\n"
_FILE = """text => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], "gpt-4o_answers.csv"));
  return transfer;
}"""


class Lead:
    """Counts a click for each field that must be entered, each file, and each button or link."""

    def __init__(self, page):
        self.page, self.clicks, self.pages = page, 0, set()

    def use(self, target):
        expect(target).to_be_visible()
        self.page.wait_for_load_state()
        self.clicks += 1
        self.pages.add(urlsplit(self.page.url).path)
        return target

    def fill(self, label, text):
        self.use(self.page.get_by_label(label, exact=True)).fill(text)

    def press(self, name, role="button"):
        self.use(self.page.get_by_role(role, name=name).first).click()

    def start(self, sheet):
        expect(self.page.get_by_label("User name")).to_be_focused()
        self.page.keyboard.type("mina")
        self.fill("Password", PASSWORD)
        self.fill("Password again", PASSWORD)
        self.press("Save and sign in")
        zone = self.use(self.page.locator(".drop"))
        zone.dispatch_event("drop", {"dataTransfer": self.page.evaluate_handle(_FILE, sheet)})
        self.press("Load the file")

    def invite(self):
        self.fill("Names, one on each line", "김\n이\n박")
        self.press("Make their links")
        expect(links := self.page.locator(".link input")).to_have_count(3)
        self.pages.add(urlsplit(self.page.url).path)
        return links.first.input_value()


def test_a_file_of_units_and_answers_leads_to_links_in_seven_clicks(visit, server):
    lead = Lead(visit(server.stdout.readline().strip()))
    lead.start(ANSWERS)
    desk = visit(lead.invite())
    assert (lead.clicks, len(lead.pages)) == (7, 4)
    expect(desk.locator(f"{CURRENT} .prose").first).to_contain_text("이다.")
    assert "gpt" not in desk.content()


@pytest.mark.parametrize(("is_registered", "clicks"), [(True, 9), (False, 10)])
def test_a_file_of_units_leads_through_three_trials_to_links(
    visit, server, endpoint, is_registered, clicks
):
    if is_registered:
        Endpoint.objects.create(name="Ours", base_url=endpoint.url)
    lead = Lead(page := visit(server.stdout.readline().strip()))
    lead.start(UNITS)
    lead.fill("Models, one on each line", "xs\nsmall\nmedium\nlarge\nxl")
    if is_registered:
        expect(page.get_by_label("Address")).to_be_hidden()
    else:
        lead.fill("Address", endpoint.url)
    expect(page.locator("#cost-3")).to_contain_text("This makes 15 calls.")
    assert endpoint.requests == []
    lead.press("Generate 3 trials")
    expect(page.locator("#state")).to_have_text("Done")
    desk = visit(lead.invite())
    assert (lead.clicks, len(lead.pages)) == (clicks, 5)
    assert len(endpoint.requests) == Answer.objects.count() == 15
    expect(desk.locator(f"{CURRENT} .prose").first).to_be_visible()
