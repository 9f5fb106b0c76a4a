"""A run's page, left open while the server restarts."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from evaluation.generation.background import start_run
from evaluation.models import Study
from tests.support.desk import link_for
from tests.support.endpoint import hold_calls_after


def test_it_follows_the_run_to_its_end(nunchi, twenty_calls, endpoint, server, visit):
    held, release = hold_calls_after(endpoint, answered=5, in_flight=1)
    run = start_run(Study.objects.get(), concurrency=1, by="mina")
    link = urlsplit(link_for("mina", role="lead"))
    page = visit(link.geturl())
    page.goto(link._replace(path=f"/studies/s/runs/{run.pk}/").geturl())
    assert held.wait(60)

    server.terminate()
    server.communicate(timeout=60)
    expect(page.locator("#unreachable")).to_be_visible()
    release.set()
    nunchi.serve(link.port)

    expect(page.locator("#controls")).to_have_attribute("data-state", "done", timeout=90_000)
    expect(page.locator("#figures tbody td").first).to_have_text("20")
    expect(page.locator("#unreachable")).to_be_hidden()
