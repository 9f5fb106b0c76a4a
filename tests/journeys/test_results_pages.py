"""The results pages on a laptop and on a phone."""

from urllib.parse import urljoin

from annotate.sample import sample_study
from tests.support.browser import violations
from tests.support.desk import link_for

TOO_WIDE = """[document.documentElement, ...document.querySelectorAll(".grid")]
  .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.className)"""


def test_the_sample_starts_on_the_first_screen_and_reads_whole_on_a_phone(visit):
    sample_study()
    page = visit(link_for("mina", role="lead", slug="sample"))
    for start in (".main-table tbody", ".main-plot svg"):
        assert page.locator(start).first.bounding_box()["y"] < 740

    page.set_viewport_size({"width": 390, "height": 760})
    links = page.locator(".findings li > p > a").all()
    addresses = [urljoin(page.url, link.get_attribute("href")) for link in links]
    for address in (page.url, addresses[0], *addresses[-3:]):
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate(TOO_WIDE) == [], address
    assert violations(page) == []
