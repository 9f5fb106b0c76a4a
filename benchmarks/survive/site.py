"""A throwaway Nunchi and a throwaway PostgreSQL, made to be killed."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmarks.measuring import installation, nunchi

_PATIENCE = 600


def require(holds: object, failure: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {failure}")


def until(holds: Callable[[], object], what: str, *, every: float = 0.01) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not holds():
        require(time.monotonic() < deadline, f"waited {_PATIENCE} s for {what}")
        time.sleep(every)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


class Postgres:
    def __init__(self, folder: Path) -> None:
        self._folder, self._port = folder, _free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self._port}/postgres"
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
        found = shutil.which("pg_ctl", path=os.pathsep.join([os.environ["PATH"], *debian]))
        require(found, "PostgreSQL's pg_ctl is not installed. Try --database sqlite")
        # PostgreSQL refuses to run as root.
        self._program, self._user = str(found), "postgres" if os.geteuid() == 0 else None
        folder.mkdir()
        if self._user:
            shutil.chown(folder, self._user)
        self._control("initdb", "-o", "-U postgres -A trust -E UTF8 --no-locale")
        self.restart()

    def _control(self, *arguments: str, check: bool = True) -> None:
        command = [self._program, "-D", self._folder, "-s", *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=check, capture_output=True)

    def restart(self) -> None:
        """With no checkpoint, so that it has to recover as after a crash."""
        self.stop()
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._control("start", "-t", str(_PATIENCE), "-l", os.devnull, "-o", options)

    def stop(self) -> None:
        self._control("stop", "-m", "immediate", check=False)


class Site:
    """A Nunchi installation. Its data is in `disk`, and its input files and log in `folder`."""

    def __init__(self, folder: Path, disk: Path, postgres: Postgres | None) -> None:
        self.folder, self.postgres, self._port = folder, postgres, _free_port()
        self.address = f"http://127.0.0.1:{self._port}"
        self.env = installation(disk / "home") | {"NUNCHI_URL": self.address}
        self.env |= {"DATABASE_URL": postgres.url} if postgres else {}
        self._process: subprocess.Popen[bytes] | None = None

    def attempt(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        command = list(map(str, nunchi(*arguments)))
        return subprocess.run(command, env=self.env, capture_output=True, text=True)

    def run(self, *arguments: object) -> str:
        finished = self.attempt(*arguments)
        require(not finished.returncode, f"{arguments}: {finished.stderr}")
        return finished.stdout

    def configure(self, study: str, design: str) -> None:
        (self.folder / "study.toml").write_text(design)
        self.run("configure", study, self.folder / "study.toml")

    def export(self, study: str, table: str) -> list[dict[str, Any]]:
        return list(json.loads(self.run("export", study, table, "--format", "json")))

    def python(self, code: str) -> str:
        """For what no command does or shows. The models are imported."""
        return self.run("shell", "--verbosity", "0", "--command", code)

    def start(self, *arguments: object) -> None:
        with (self.folder / "log").open("a") as log:
            command = list(map(str, nunchi(*arguments)))
            self._process = subprocess.Popen(
                command, env=self.env, stdout=log, stderr=log, start_new_session=True
            )

    def serve(self) -> None:
        self.start("serve", "--port", self._port)

    def kill(self) -> None:
        """SIGKILL for the process that was started, and for all that it has started."""
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
            until(self._is_port_free, "the server to die")

    def _is_port_free(self) -> bool:
        with socket.socket() as probe:
            return bool(probe.connect_ex(("127.0.0.1", self._port)))


@contextmanager
def throwaway(folder: Path, database: str, *, disk: Path | None = None) -> Iterator[Site]:
    disk = disk or folder
    with ExitStack() as stack:
        if postgres := Postgres(disk / "postgres") if database == "postgresql" else None:
            stack.callback(postgres.stop)
        site = Site(folder, disk, postgres)
        stack.callback(site.kill)
        yield site
