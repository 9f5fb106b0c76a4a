"""Break a throwaway Nunchi while it works, and check that nothing acknowledged is lost."""

import argparse
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.survive.full_disk import full_disk
from benchmarks.survive.held_lock import held_lock
from benchmarks.survive.killed_server import killed_server
from benchmarks.survive.killed_worker import killed_worker

DATABASES = ("sqlite", "postgresql")


def main() -> None:
    trials: dict[str, Callable[[Path, str], Iterator[str]]] = {
        "server": lambda folder, database: killed_server(folder, database, options.kills),
        "worker": lambda folder, database: killed_worker(folder, database, options.kills),
        "lock": lambda folder, database: held_lock(folder, options.rows),
        "disk": full_disk,
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks.survive", description=__doc__)
    parser.add_argument("--only", action="append", choices=trials, help="repeatable")
    parser.add_argument("--database", action="append", choices=DATABASES, help="both by default")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--rows", type=int, default=876_000, help="of the load that holds the lock")
    options = parser.parse_args()
    for name in options.only or trials:
        for database in options.database or DATABASES:
            if name == "disk" and os.geteuid():
                print(f"disk, on {database}: NOT RUN, because mounting a tmpfs needs root")
            elif name != "lock" or database == "sqlite":
                print(f"{name}, on {database}", flush=True)
                _show(trials[name], database)


def _show(trial: Callable[[Path, str], Iterator[str]], database: str) -> None:
    with TemporaryDirectory(prefix="nunchi-survive-") as scratch:
        folder = Path(scratch)
        # PostgreSQL may run as another user.
        folder.chmod(0o711)
        try:
            for line in trial(folder, database):
                print(f"  {line}", flush=True)
        except SystemExit:
            if (log := folder / "log").exists():
                print(f"The end of Nunchi's log:\n{log.read_text()[-3000:]}")
            raise


main()
