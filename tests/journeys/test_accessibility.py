"""Every page, as axe sees it: on a laptop and a phone, light and dark, in both languages."""

from itertools import product

import pytest
from playwright.sync_api import expect

from annotate.accounts.passwords import password_link
from annotate.sample import SURVEY, sample_study
from evaluation.loading.uploads import keep_upload
from evaluation.models import Answer, Study
from tests.support.browser import violations
from tests.support.choices import add_choice_units
from tests.support.desk import link_for
from tests.support.studies import design, load
from tests.support.workbench import PASSWORD, address, make_user, routes

TALLY = {"system": "c", "answers": 1, "elsewhere": 0, "failures": [{"cause": "No", "count": 1}]}
RICH = "# I am ChatGPT\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```\ncode\n```\n\n$$x^2$$\n\n- שלום"


@pytest.fixture
def study():
    design('guidelines = "# Be fair"\n[pairwise]\n[criteria.tact]\n[criteria.fit]\nmax = 50')
    unit = {"unit": 1, "context": "A long context. " * 200, "statement": "s", "question": "q"}
    practice = {"unit": 2, "role": "practice", "question": "q", "expected": 4, "explanation": "So."}
    answers = [unit | {"system": "a", "text": RICH}, unit | {"system": "b", "text": ""}]
    load("answers", [*answers, practice | {"system": "a", "text": "t"}])
    load("ratings", "unit,system,assessor,tact,comment\n1,a,x,1,No\n1,a,y,5,\n1,b,x,2,\n")
    design("assessors_per_unit = 5")


@pytest.mark.parametrize(
    ("width", "scheme", "language"), [(1366, "light", "en"), (390, "dark", "ko")]
)
def test_no_page_has_a_violation_or_scrolls_sideways(visit, study, width, scheme, language):
    page = visit(link_for("kim"), color_scheme=scheme, locale=language)
    page.set_viewport_size({"width": width, "height": 768})

    def check():
        assert violations(page) == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("html").get_attribute("lang") == language

    def press(*keys, then):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(then).first).to_be_visible()
        check()

    press(then="#guide.open")
    press("Escape", then="[aria-current]")
    press("2", "9", "Enter", then=".missed")
    press("Enter", then="main.message")
    press("Enter", then=".rate [aria-current]")
    press("g", then="#guide")
    press("Escape", "s", then="#skip")
    press("Escape", "f", then="#flag")
    press("Enter", then="#flag .warning")
    press("a", "Enter", then=".flagged")
    press("3", "x", "c", then=".comment textarea:focus")
    press("Enter", "u", then=".listing li")
    page.locator("[data-kind=compare]").click()
    press(then=".compare [aria-current]")

    site = "/".join(page.url.split("/")[:3])
    for path in ("/", "/link/x/", "/welcome/x/", "/sign-in/", "/nowhere/"):
        page.goto(site + path)
        check()

    design('[systems.c]\nbase_url = "http://127.0.0.1:9/v1"\n[judges.j]')
    design('[setups.open]\n[setups.mc]\nformat = "choice"\n[setups.cot]\nformat = "choice"')
    add_choice_units(2, first=90)
    replies = product((90, 91), "ab", ("mc", "cot"))
    texts = {90: "2", 91: "Hard to say."}
    load("answers", [{"unit": u, "system": s, "setup": m, "text": texts[u]} for u, s, m in replies])
    Answer.objects.filter(unit__key="1").update(documents=[{"title": "Atlas", "text": "Maps"}])
    found = Study.objects.get()
    found.runs.create(total=2, concurrency=1, last_state="failed", tallies=[TALLY])
    keep_upload(found, table="units", name="units.csv", data=b"id,question,note\n1,q,a\n1,q,b")
    page.goto(password_link(make_user("mina", admin=True)))
    check()
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    check()
    pages = ("account/", "people/", "endpoints/", "new-study/", "studies/<str:slug>/")
    for route in routes():
        if route.startswith(pages) and route.endswith("/"):
            assert page.goto(site + address(route, found)).status == 200, route
            check()
    sample_study(SURVEY)
    for path in ("survey/", "results/", "results/of/alignment/", "results/questions/"):
        page.goto(f"{site}/studies/{SURVEY}/{path}")
        check()
    page.goto(f"{site}/studies/s/team/")
    page.locator("[popovertarget^=manage]").first.click()
    check()


def test_the_language_can_be_switched_and_stays(visit, study):
    page = visit(link_for("kim"), locale="en")
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="한국어").click()
    expect(page.get_by_role("link", name="내 문항")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="English")).to_be_visible()
