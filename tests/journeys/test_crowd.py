"""The public link, against a real server."""

import random
from concurrent.futures import ThreadPoolExecutor

from bs4 import BeautifulSoup
from playwright.sync_api import expect

from annotate.hosting.server import site_address
from evaluation.models import Job
from tests.support.browser import violations
from tests.support.crowd import form_values, make_survey, public_path
from tests.support.desk import entries_for, read_items
from tests.support.sites import http_client
from tests.support.studies import export


def test_from_the_link_to_the_completion_code_on_a_phone(visit):
    make_survey(per_person=7)
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    page = visit(f"{site_address()}{public_path()}?PROLIFIC_PID=5f3a", **phone)

    def check():
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    check()
    page.get_by_role("button", name="I consent").tap()
    page.get_by_label("old").tap()
    page.get_by_label("Prefer not to answer").last.tap()
    check()
    page.get_by_role("button", name="Start").tap()
    page.get_by_label("Partly").tap()
    check()
    for _question in range(7):
        task = page.locator("main").get_attribute("data-task")
        button = page.locator("fieldset.here [value='4']")
        expect(button).to_be_in_viewport(ratio=1)
        # Two quick taps on one spot count as a double tap, and answer only one question.
        page.wait_for_timeout(600)
        button.tap()
        expect(page.locator(f"[data-task='{task}']")).to_have_count(0)
    expect(page.locator(".code")).to_have_text("DONE-42")
    check()
    opinions = export("opinions")
    assert [(row["assessor"], row["value"]) for row in opinions] == [("5f3a", 4)] * 7
    assert [row["understood"] for row in opinions] == [2, *[None] * 6]
    assert export("respondents")[0]["gender"] == "prefer not to answer"


def test_a_second_browser_goes_on_and_can_do_no_more(visit):
    make_survey(questions=3, checks=False)
    link = f"{site_address()}{public_path()}?PROLIFIC_PID=5f3a"
    first = visit(link)
    first.get_by_role("button", name="I consent").click()
    first.get_by_label("old").click()
    first.get_by_label("Woman").click()
    first.get_by_role("button", name="Start").click()

    def answer(page, key):
        expect(page.locator("fieldset.here")).to_be_visible()
        task = page.locator("main").get_attribute("data-task")
        with page.expect_response("**/save/"):
            page.keyboard.press(key)
        expect(page.locator(f"[data-task='{task}']")).to_have_count(0)
        return task

    expect(first.locator("fieldset.here")).to_be_visible()
    address = first.url
    answered = answer(first, "2")
    second = visit(link)
    second.goto(address)
    assert answered not in second.content()
    answer(second, "5")
    second.get_by_role("link", name="Withdraw").click()
    expect(second.get_by_role("heading", level=1)).to_contain_text("where you started")
    assert violations(second) == []
    assert [row["value"] for row in export("opinions")] == [2, 5]


def take_part(address, number):
    """A simulated participant, of whom one in ten is careless.

    Returns what was acknowledged, or None if they were asked to come back.
    """
    chance, given = random.Random(number), {}
    levels = (("young", "old")[number % 2], "fm"[number // 2 % 2])
    with http_client(timeout=120) as client:
        page = client.get(f"{address}?PROLIFIC_PID=p{number}")
        while 'name="nonce"' in page.text:
            page = client.post(page.url, data=form_values(page.text, levels))
        while items := read_items(page.raise_for_status().text):
            [([text], [name])] = items
            value = chance.randint(1, 5) if text.startswith("Question") else 5 if number % 10 else 1
            desk = str(page.url).partition("tasks/")[0]
            reply = client.post(
                f"{desk}save/",
                json=entries_for(page.url.path, {name: value}),
                headers={"X-CSRFToken": client.cookies["nunchi_csrf"]},
            )
            assert reply.json()["outcomes"][0]["problem"] == ""
            given[f"p{number}", text] = value
            page = client.get(desk)
    assert bool(BeautifulSoup(page.text, "html.parser").select(".code")) == bool(given)
    return None if "again later" in page.text else given


def test_200_participants_20_at_a_time_fill_the_quotas(nunchi):
    make_survey(questions=8, per_stratum=7, per_person=6, strata="age+gender")
    nunchi.serve()
    address = site_address() + public_path()
    with ThreadPoolExecutor(20) as pool:
        found = list(pool.map(take_part, [address] * 200, range(200)))
    found = [take_part(address, n) if given is None else given for n, given in enumerate(found)]

    texts = {row["id"]: row["question"] for row in export("units")}
    stored = {(row["assessor"], texts[row["unit"]]): row["value"] for row in export("opinions")}
    assert stored == {key: value for given in found for key, value in given.items()}
    assert [(row["filled"], row["opinions"]) for row in export("strata")] == [(1, 56)] * 4
    assert set(Job.objects.filter(seats=7).values_list("taken", flat=True)) == {7}
    assert max(map(len, found)) == 6
    # Someone who began with a check may find the last question gone.
    asked = {person for person, text in stored if text.startswith("Question")}
    verdicts = {row["verdict"] for row in export("screening") if row["assessor"] in asked}
    assert verdicts == {"kept", "failed_attention"}
    assert {} in found
