"""A lead goes through two rounds, and an assessor rates both with one link."""

from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

from annotate.accounts.rounds import start_round_with_team
from evaluation.models import Rating
from tests.support.browser import CURRENT, current_texts, violations
from tests.support.desk import link_for
from tests.support.studies import add_answers, design, make_study
from tests.support.workbench import PASSWORD, make_user

NEW = b"unit,system,text\n1,c,answer 1 c\n2,c,answer 2 c\n"


def rate(desk, values):
    """Rate each answer as `values` has it for the answer's unit and system."""
    for _ in values:
        text = current_texts(desk)[0]
        desk.keyboard.press(values[text.removeprefix("answer ")])
        expect(desk.locator(f"{CURRENT} .prose", has_text=text)).to_have_count(0)
    expect(desk.locator("h1")).to_have_text("You are finished. Thank you!")


def test_two_rounds_with_one_link(visit):
    make_study('title = "Jokes"\nassessors_per_unit = 1')
    make_user("mina", "s")
    link = link_for("kim")
    desk = visit(link)
    rate(desk, {"1 a": "2", "2 a": "2", "1 b": "4", "2 b": "4"})

    page = visit(urljoin(link, "/sign-in/?next=/studies/s/"))
    page.locator("[name=username]").fill("mina")
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Next round").first.click()
    page.get_by_label("a", exact=True).uncheck()
    page.get_by_role("button", name="Start the round").click()
    expect(page.locator("h1")).to_have_text("Jokes, round 2")
    desk.goto(link)
    expect(desk.locator("h1")).to_have_text("There is nothing for you to do yet")

    page.goto(f"{page.url}upload/?table=answers")
    page.locator("#file").set_input_files({"name": "c.csv", "mimeType": "text/csv", "buffer": NEW})
    page.get_by_role("button", name="Load the file").click()
    expect(page.locator("main")).to_contain_text("Answers: 2 added")
    desk.goto(link)
    rate(desk, {"1 b": "3", "2 b": "3", "1 c": "5", "2 c": "4"})

    page.get_by_role("link", name="Rounds", exact=True).click()
    cells = page.locator("tbody tr").first.locator("td")
    expect(cells).to_contain_text(["No clear difference", "c", "b", "37.5", "ordinary 95%", "2"])
    expect(page.locator(".plot circle")).to_have_count(1)
    assert violations(page) == []


def test_what_was_left_unsent_is_saved_from_the_next_round(visit):
    study = make_study(units=1)
    desk = visit(link := link_for("kim"))
    old = urlsplit(desk.url).path.split("/")[2]
    desk.route("**/save/", lambda route: route.abort())
    current_texts(desk)
    desk.keyboard.press("4")
    expect(desk.locator("#trouble")).to_be_visible()
    desk.goto("about:blank")
    desk.unroute("**/save/")

    start_round_with_team(study, "t", keep=["a"], by="mina")
    add_answers(1, "c", "t")
    design("paused = true")
    with desk.expect_response(f"**/desk/{old}/save/"):
        desk.goto(link)
    assert old not in desk.url
    assert list(Rating.objects.values_list("criterion__study__slug", "value")) == [("s", 4)]
