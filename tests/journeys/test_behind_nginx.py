"""The recipe of docs/deploying.md: gunicorn behind nginx, with HTTPS."""

import re
import sys
from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from annotate.accounts.passwords import password_link
from annotate.accounts.tokens import issue_token
from annotate.sample import sample_study
from evaluation.models import Assessor
from tests.support.browser import current_answer, saved, values
from tests.support.crowd import form_values, make_survey, public_path
from tests.support.desk import link_for
from tests.support.nginx import Nginx
from tests.support.sites import set_password
from tests.support.studies import design, export, make_study
from tests.support.workbench import PASSWORD, make_user

ANSWERS = "unit,question,system,text\n" + "".join(
    f"{unit},question {unit},{system},answer {unit} {system}\n" for unit in "123" for system in "ab"
)


@pytest.fixture
def path():
    return "/lab/nunchi"


@pytest.fixture
def nginx(tmp_path, path):
    with Nginx(tmp_path / "nginx", path=path) as running:
        yield running


@pytest.fixture
def server(nunchi, nginx, settings):
    nunchi.env["NUNCHI_URL"] = settings.NUNCHI_URL = nginx.url
    return nunchi.serve(nginx.upstream)


@pytest.fixture
def open_page(visit, nginx):
    """Nothing that these pages ask for may fail, leave the sub-path or tell where it came from."""
    pages, requests, failures = [], [], []

    def open_link(link):
        pages.append(page := visit("about:blank", ignore_https_errors=True))
        page.on("request", lambda request: requests.append(request))
        page.on("response", lambda reply: reply.status >= 400 and failures.append(reply.url))
        page.goto(link)
        return page

    yield open_link
    assert failures == []
    assert [r.url for r in requests if not r.url.startswith(f"{nginx.url}/")] == []
    assert {r.headers.get("referer", "") for r in requests} - {""} == {f"{nginx.origin}/"}
    cookies = [cookie for page in pages for cookie in page.context.cookies()]
    assert {(c["path"], c["secure"]) for c in cookies} == {(urlsplit(f"{nginx.url}/").path, True)}


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def logs_after_stopping(server, nginx):
    server.terminate()
    return server.communicate(timeout=60)[1] + nginx.logs()


@pytest.mark.parametrize("path", ["", "/lab/nunchi"])
def test_from_the_first_admin_to_a_report(open_page, server, nginx):
    welcome = server.stdout.readline().strip()
    page = open_page(welcome)
    page.get_by_label("User name").fill("mina")
    for label in ("Password", "Password again"):
        page.get_by_label(label, exact=True).fill(PASSWORD)
    press(page, "Save and sign in")
    press(page, "Sign out")
    follow(page, "Sign in as a lead")
    page.get_by_label("User name").fill("mina")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")

    follow(page, "Start without a file")
    page.get_by_label("Title").fill("S")
    press(page, "Create the study")
    follow(page, "Upload units")
    file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": ANSWERS.encode()}
    page.wait_for_load_state()
    page.locator("#file").set_input_files(file)
    press(page, "Load the file")
    follow(page, "Team")
    page.get_by_label("Names").fill("kim")
    press(page, "Make their links")
    link = page.locator(".link input").input_value()

    desk, given = open_page(link), {}
    for number, key in enumerate("1234", 1):
        given[current_answer(desk)] = int(key)
        task = desk.locator("main").get_attribute("data-task")
        desk.keyboard.press(key)
        if number % 2 == 0:
            desk.wait_for_url(lambda url, task=task: task not in url)
    saved(desk)
    assert values() == given
    third_unit = desk.url
    press(desk, "한국어")
    expect(desk.locator("html")).to_have_attribute("lang", "ko")
    assert desk.url == third_unit

    follow(page, "Results")
    expect(page.locator("main svg").first).to_be_visible()
    with page.expect_download() as download:
        page.evaluate("address => location.assign(address)", f"{nginx.url}/studies/s/report.html")
    assert "<svg" in download.value.path().read_text("utf-8")

    follow(page, "Account")
    page.get_by_label("What it is for").fill("a script")
    page.keyboard.press("Enter")
    token = page.locator(".link input").input_value()
    with nginx.client(headers={"Authorization": f"Bearer {token}"}) as api:
        first = api.get("/api/v1/studies/s/tables/ratings/?limit=3").json()
        assert first["next"].startswith(f"{nginx.url}/api/v1/")
        assert len(api.get(first["next"]).json()["results"]) == 1
    page.goto(f"{nginx.url}/api/v1/")
    press(page, "Authorize")
    page.locator(".modal-ux input").fill(token)
    press(page, "Apply credentials")
    press(page, "Close")
    page.locator(".opblock-get [data-path='/api/v1/studies/']").click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text('"slug": "s"')

    page.goto(f"{nginx.url}/admin")
    follow(page, "Units")
    page.locator("#result_list tbody a").first.click()
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    follow(page, "View site")
    assert page.url == f"{nginx.url}/"

    logs = logs_after_stopping(server, nginx)
    secrets = [token, Assessor.objects.get().token, welcome.split("/")[-2], link.split("/")[-2]]
    assert ([secret for secret in secrets if secret in logs], "/desk/" in logs) == ([], True)


def test_a_participant_joins_and_no_log_tells_who(open_page, server, nginx):
    make_survey(questions=1, checks=False)
    page = open_page(f"{nginx.url}{public_path()}?PROLIFIC_PID=panel-5f3a")
    press(page, "한국어")
    press(page, "English")
    press(page, "I consent")
    page.get_by_label("old").check()
    page.get_by_label("Woman").check()
    press(page, "Start")
    page.locator("fieldset.here [value='4']").click()
    expect(page.locator(".code")).to_have_text("DONE-42")
    assert [(row["assessor"], row["value"]) for row in export("opinions")] == [("panel-5f3a", 4)]

    logs = logs_after_stopping(server, nginx)
    # With Nunchi down, nginx has errors of its own to log.
    with nginx.client(follow_redirects=False) as client:
        address = f"{public_path()}?PROLIFIC_PID=panel-5f3a"
        assert client.get(address).status_code == 502
        plain = client.get(f"http://localhost:{nginx.plain_port}/lab/nunchi{address}")
        assert plain.headers["Location"] == f"https://localhost/lab/nunchi{address}"
    logs += nginx.logs()
    assert '/join/[hidden]" 502' in logs
    assert ("panel-5f3a" in logs, public_path().split("/")[2] in logs) == (False, False)


def test_no_address_on_any_page_leaves_the_sub_path(server, nginx):
    study = sample_study()
    root = make_user("root", admin=True)
    design("", slug="empty")
    with nginx.client(follow_redirects=False) as client:
        set_password(client, password_link(root))
        client.headers["Authorization"] = f"Bearer {issue_token(root, 'crawl')}"
        waiting = [nginx.url, f"{nginx.url}/admin/", link_for("kim", slug=study.slug)]
        shapes = set()
        while waiting:
            address = waiting.pop()
            # One page of each kind. Downloads hold no addresses, and take long to make.
            shape = re.sub(r"\d+|\w{20,}", "#", urlsplit(address).path)
            if shape in shapes or ("." in shape and "/static/" not in shape):
                continue
            shapes.add(shape)
            reply = client.get(address)
            assert reply.status_code < 400, address
            found = [reply.headers["Location"]] if reply.is_redirect else []
            if reply.headers.get("Content-Type", "").startswith("text/html"):
                page = BeautifulSoup(reply.text, "html.parser")
                assert not page.select("style, [style], script:not([src])"), address
                found += [tag.get("href") or tag["src"] for tag in page.select("[href], [src]")]
                posted = [
                    value
                    for tag in page.find_all()
                    for name, value in tag.attrs.items()
                    if name.startswith(("action", "formaction", "data-")) and value.startswith("/")
                ]
                assert all(value.startswith("/lab/nunchi/") for value in posted), address
            found = [urljoin(address, other) for other in found]
            assert [other for other in found if not other.startswith(f"{nginx.url}/")] == []
            waiting += found
    assert len(shapes) > 60


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_joins_are_counted_for_the_real_client_whatever_it_claims(server, nginx):
    make_survey(crowd="joins_per_address = 1")

    def join(source, claim):
        headers = {"X-Forwarded-For": claim, "Origin": nginx.origin}
        with nginx.client(source=source, headers=headers) as client:
            page = client.get(public_path())
            for _step in range(2):
                page = client.post(page.url, data=form_values(page.text, ("old", "f")))
            return page.status_code

    tries = [("127.0.0.1", "10.0.0.1"), ("127.0.0.1", "10.0.0.2"), ("127.0.0.2", "10.0.0.1")]
    assert [join(*client) for client in tries] == [200, 429, 200]


def test_an_upload_may_be_larger_than_nginx_allows_by_default(server, nginx):
    make_study()
    headers = {"Authorization": f"Bearer {issue_token(make_user('mina', 's'), 'upload')}"}
    file = {"file": ("units.csv", "id,question\n9," + "long " * 400_000)}
    with nginx.client(headers=headers) as api:
        api.post("/api/v1/studies/s/tables/units/", files=file).raise_for_status()
    assert len(export("units")) == 3
