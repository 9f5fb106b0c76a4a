import os
import shutil
import threading
import traceback
from urllib.parse import urlsplit

import pytest
from django.core.signals import got_request_exception
from playwright.sync_api import expect, sync_playwright
from waitress import create_server

from annotate.wsgi import application

# These tests judge what happens, never how soon, so a busy machine must not fail them.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = next(
            filter(None, map(shutil.which, (*names, playwright.chromium.executable_path))), None
        )
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def server(nunchi):
    return nunchi.serve()


@pytest.fixture
def site(request, settings, transactional_db):
    """Serve the pages from this process, which is quicker, unless the test asks for a `server`."""
    if "server" in request.fixturenames:
        request.getfixturevalue("server")
    else:
        (settings.NUNCHI_HOME / "address").write_text(request.getfixturevalue("pages_in_threads"))
    crashes = []

    def record(**_):
        crashes.append(traceback.format_exc())

    got_request_exception.connect(record)
    yield
    got_request_exception.disconnect(record)
    assert crashes == []


@pytest.fixture(scope="session")
def pages_in_threads():
    server = create_server(application, host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    return f"http://127.0.0.1:{server.effective_port}"


@pytest.fixture
def visit(browser, site):
    """Open a link in a browser of its own.

    A script error, a breach of the content security policy or a request to another host fails the
    test. `may_reach` names an origin that the page is meant to leave for.
    """
    contexts, errors = [], []

    def open_link(link, *, may_reach=None, **options):
        contexts.append(
            context := browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        )
        origins = []

        def check_origin(request):
            origin = "://".join(urlsplit(request.url)[:2])
            if origin.startswith("http"):
                origins.append(origin)
                if origin not in (origins[0], may_reach):
                    errors.append(request.url)

        def check_message(message):
            if "Content Security Policy" in message.text:
                errors.append(message.text)

        context.on("request", check_origin)
        context.on("console", check_message)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        return page

    open_link.errors = errors
    yield open_link
    for context in contexts:
        context.close()
    assert errors == []
