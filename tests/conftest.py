import gc
import os
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.utils import translation
from hypothesis import HealthCheck, settings

from tests.support.endpoint import Endpoint
from tests.support.studies import ROOT, design, load
from tests.support.workbench import Browser, make_user

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would every command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark each test's tier by the fixtures that it uses."""
    for item in items:
        fixtures = set(item.fixturenames)
        if item.get_closest_marker("django_db") or fixtures & {"db", "transactional_db"}:
            item.add_marker("database")
        if "nunchi" in fixtures:
            item.add_marker("processes")
        if fixtures & {"browser", "firefox"}:
            item.add_marker("browser")


def pytest_collection_finish():
    # The collector would otherwise scan every imported module and test again and again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


@pytest.fixture(scope="session")
def django_db_modify_db_settings_xdist_suffix(worker_id):
    """Each process of a parallel run has its own NUNCHI_HOME, but they share one PostgreSQL."""
    if connection.vendor == "postgresql":
        connection.settings_dict["TEST"]["NAME"] = f"test_nunchi_{worker_id}"


@pytest.fixture
def endpoint():
    with Endpoint() as running:
        yield running


@pytest.fixture
def lead(db):
    """A browser in which the lead of the bare study `s` is signed in."""
    design("")
    return Browser(make_user("mina", "s"))


@pytest.fixture
def twenty_calls(endpoint):
    design(f'[systems.a]\nbase_url = "{endpoint.url}"')
    load("units", [{"question": f"q{n}"} for n in range(20)])


class Commands:
    """Runs `nunchi` as a user would, in a process of its own."""

    def __init__(self, env):
        self.env = env
        self.started = []

    def start(self, *arguments, under=(), **env):
        process = subprocess.Popen(
            [*under, sys.executable, ROOT / "manage.py", *map(str, arguments)],
            env=self.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        self.started.append(process)
        return process

    def __call__(self, *arguments, status=0, **env):
        process = self.start(*arguments, **env)
        out, err = process.communicate(timeout=120)
        assert (process.returncode, "Traceback" in err) == (status, False), err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def serve(self, port=0, **env):
        process = self.start("serve", "--port", port, **env)
        assert "Serving at" in process.stderr.readline()
        return process


@pytest.fixture
def nunchi(transactional_db):
    """Commands on the test's own database."""
    # A browser test that ran earlier in this process has set the second.
    of_the_tests = ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE")
    env = {name: value for name, value in os.environ.items() if name not in of_the_tests}
    if connection.vendor == "postgresql":
        url = urlsplit(env["DATABASE_URL"])
        env["DATABASE_URL"] = url._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    commands = Commands(env)
    yield commands
    for process in commands.started:
        if process.poll() is None:
            process.terminate()
        if not process.stderr.closed:
            assert "Traceback" not in process.communicate(timeout=30)[1]


@pytest.fixture(autouse=True)
def in_english():
    """A request leaves its language active in the thread, where the next test would find it."""
    translation.deactivate()
