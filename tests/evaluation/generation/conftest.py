import pytest

from evaluation.generation import client
from tests.support.generating import KEY


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    monkeypatch.setenv("TEST_KEY", KEY)
