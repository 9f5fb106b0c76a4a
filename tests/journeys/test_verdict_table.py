"""The verdict's table in a browser."""

from urllib.parse import urljoin

from tests.support.desk import link_for
from tests.support.stopping import ONE_EACH, rate
from tests.support.studies import make_study

SYSTEMS = ("claude-3-5-sonnet-20241022", "meta_llama_3_1_70b_instruct_awq_c")


def test_a_phone_shows_the_verdict_without_scrolling_sideways(visit):
    make_study(ONE_EACH + "[stopping]", units=20, systems=SYSTEMS)
    rate(range(1, 21), SYSTEMS)
    page = visit(link_for("mina", role="lead"), viewport={"width": 390, "height": 760})
    page.goto(urljoin(page.url, "/studies/s/results/"))
    box = page.locator(".grid.looks td", has_text=f"{SYSTEMS[0]} is better").bounding_box()
    assert box["x"] + box["width"] <= 390
