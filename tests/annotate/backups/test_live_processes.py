"""A restore replaces nothing under a process that is alive."""

import os
import signal

import pytest

from annotate.backups import live_processes
from annotate.backups.restoring import restore
from annotate.backups.writing import back_up
from annotate.models import Heartbeat
from evaluation.errors import InputError
from evaluation.models import Study
from tests.support.backups import SAMPLE
from tests.support.endpoint import hold_calls_after
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db(transaction=True)


def check_refused():
    with pytest.raises(InputError, match="Nunchi is running on"):
        restore(SAMPLE, overwrite=True)
    assert Study.objects.count() == 1


def test_a_server_prevents_it_until_it_is_killed(nunchi, tmp_path, monkeypatch):
    make_study()
    server = nunchi.serve()
    check_refused()
    assert back_up(tmp_path / "backup.zip").rows_of("annotate_heartbeat") == 0
    os.killpg(server.pid, signal.SIGKILL)
    server.communicate(timeout=60)
    monkeypatch.setattr(live_processes, "_SILENT_SECONDS", 1)
    assert restore(SAMPLE, overwrite=True).manifest.studies == Study.objects.count() == 3


def test_a_generating_command_prevents_it_until_it_ends(nunchi, endpoint, twenty_calls):
    held, release = hold_calls_after(endpoint, 0, in_flight=8)
    run = nunchi.start("generate", "s")
    assert held.wait(60)
    check_refused()
    release.set()
    run.communicate(timeout=60)
    assert not Heartbeat.objects.exists()
    assert restore(SAMPLE, overwrite=True).copy


def test_heartbeats_tell_of_a_process_that_starts_meanwhile(monkeypatch):
    monkeypatch.setattr(live_processes, "_locks_folder", lambda: False)
    with (
        live_processes.refuse_live_processes() as refuse_newcomers,
        live_processes.announce_process("worker"),
        pytest.raises(InputError, match=f"worker on .*, process {os.getpid()}"),
    ):
        refuse_newcomers()
