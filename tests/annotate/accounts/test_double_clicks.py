"""A form that is sent twice acts once."""

import pytest

from annotate.accounts.models import Link, Submission, Token
from evaluation.models import GenerationRun, Study, Unit, Upload
from tests.support.studies import design
from tests.support.workbench import Browser, make_user, upload


@pytest.fixture
def admin(db):
    design("")
    return Browser(make_user("root", admin=True))


def twice(browser, words, values=dict):
    """Press it twice on one page, and return where each led and what it said."""
    opened, seen = (browser.page, browser.path), []
    for _ in range(2):
        browser.page, browser.path = opened
        browser.press(words, **values())
        secrets = [field["value"] for field in browser.page.select(".link input")]
        seen.append((browser.status, browser.path, browser.all(".notice"), secrets))
    return seen


@pytest.mark.parametrize(
    ("path", "words", "values", "model"),
    [
        ("/new-study/", "Create", lambda: {"title": "Mine"}, Study),
        ("/studies/s/copy/", "Make", dict, Study),
        ("/studies/s/units/new/", "Save", lambda: {"question": "Why?"}, Unit),
        ("/studies/s/team/", "Make their links", lambda: {"name": "kim"}, Link),
        ("/account/", "Make", lambda: {"name": "script"}, Token),
        ("/studies/s/upload/", "Show", lambda: {"file": upload("u.csv", "question\nq")}, Upload),
    ],
)
def test_the_second_click_gets_the_first_ones_reply(admin, path, words, values, model):
    before = model.objects.count()
    first, second = twice(admin.get(path), words, values)
    assert (first, model.objects.count()) == (second, before + 1)
    stored = bytes(Submission.objects.get().outcome)
    assert not any(secret[-30:].encode() in stored for secret in first[-1])


def test_a_new_page_makes_another(admin):
    for _ in range(2):
        admin.get("/new-study/").press("Create", title="Mine")
    assert Study.objects.filter(title="Mine").count() == 2


def test_a_form_that_was_undone_can_be_sent_again(admin):
    opened = admin.get("/studies/s/").page
    admin.press("Pause").press("Resume")
    admin.page = opened
    admin.press("Pause")
    assert Study.objects.get().paused


def test_a_run_that_has_ended_is_not_paid_for_again(admin, twenty_calls):
    opened = admin.get("/studies/s/generate/").page
    for _ in range(2):
        admin.page, admin.path = opened, "/studies/s/generate/"
        admin.press("Start", calls=2)
        GenerationRun.objects.update(last_state=GenerationRun.State.STOPPED)
    assert GenerationRun.objects.count() == 1


def test_an_endpoint_is_tested_once(admin, endpoint, twenty_calls):
    admin.get(f"/endpoints/{Study.objects.get().systems.get().endpoint_id}/")
    first, second = twice(admin, "Make a test call", lambda: {"model": "m"})
    assert (first, len(endpoint.requests)) == (second, 1)
