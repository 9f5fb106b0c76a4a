"""The disk fills up while people rate and a run goes on. Later there is room again."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.speed import studies
from benchmarks.survive.assessors import STUDY, Team
from benchmarks.survive.audit import audit
from benchmarks.survive.runs import GeneratedStudy
from benchmarks.survive.site import Site, require, throwaway, until
from tests.support.endpoint import Endpoint

_MEGABYTES = 200
#: While the disk is full, a run may be queued again this often before it is given up.
_ATTEMPTS = 6


@contextmanager
def _small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    options = f"size={_MEGABYTES}m,mode=755"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        for _ in range(_MEGABYTES + 1):
            ballast.write(bytes(2**20))
    yield
    (disk / "ballast").unlink()


def _refusal(site: Site, *arguments: object) -> str:
    finished = site.attempt(*arguments)
    is_plain = "Error" in finished.stderr and "Traceback" not in finished.stderr
    require(finished.returncode and is_plain, f"{arguments} said: {finished.stderr}")
    said = finished.stderr[finished.stderr.index("Error") :].splitlines()[0]
    return f"{arguments[0]}: {said}"


def full_disk(folder: Path, database: str) -> Iterator[str]:
    with (
        _small_disk(folder / "disk") as disk,
        throwaway(folder, database, disk=disk) as site,
        Endpoint() as for_worker,
        Endpoint() as for_command,
    ):
        team = Team(site)
        background = GeneratedStudy(site, for_worker, "background", answers=1000, seconds=0.3)
        command = GeneratedStudy(site, for_command, "command", answers=200, seconds=0)
        generate = ("generate", command.study, "--limit")
        load = ("load", "loaded", "units", studies.units_file(folder, 3000))
        site.serve()
        with team.rating():
            background.start_run()
            background.await_calls(30)
            with _filled(disk):
                until(lambda: team.troubles.total() >= 30, "saves to fail")
                yield _refusal(site, *load)
                yield _refusal(site, *generate, command.answers)
            # Nunchi is not restarted. PostgreSQL is, since it shuts down if its log can't grow.
            if site.postgres:
                site.postgres.restart()
            team.await_more(200)
        audit(site, team)
        yield f"With room again: {team}"
        require("no study" in site.attempt("export", "loaded", "units").stderr, "a partial load")
        site.run(*load)
        require(len(site.export("loaded", "units")) == 3000, "the load is incomplete")
        site.run(*generate, command.answers - len(site.export(command.study, "answers")))
        yield f"The load went through. generate: {command.audit(failures=1)}"
        background.await_run()
        yield f"The background run finished by itself: {background.audit(failures=_ATTEMPTS)}"
        yield from _exports(site, folder / "other")


def _exports(site: Site, folder: Path) -> Iterator[str]:
    with _small_disk(folder) as disk:
        earlier = disk / "answers.csv"
        earlier.write_text("an earlier export")
        with _filled(disk):
            yield _refusal(site, "export", STUDY, "answers", "--output", earlier)
        left = {file.name: file.read_text() for file in disk.iterdir()}
        require(left == {earlier.name: "an earlier export"}, "the earlier export was damaged")
        site.run("export", STUDY, "answers", "--output", earlier)
        require("answer 0 system-0" in earlier.read_text(), "the export is incomplete")
        yield "The earlier file was left as it was, and replaced once there was room"
