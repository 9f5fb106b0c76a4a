import fcntl
from pathlib import Path

import pytest
from django.db import connection, transaction

from tests.support.studies import make_study


@pytest.mark.django_db(transaction=True)
def test_another_process_queues_until_the_commit_and_a_callback_may_write_again():
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL has a queue of its own")
    study, seen = make_study(), []

    def look():
        with Path(f"{connection.settings_dict['NAME']}-turn").open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                seen.append("free")
            except BlockingIOError:
                seen.append("taken")

    def write_again():
        with study.locked():
            look()

    with study.locked():
        look()
        transaction.on_commit(write_again)
    look()
    assert seen == ["taken", "taken", "free"]
