"""Running a command as a user would, and measuring it."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


# A process starts with its parent's peak memory, so its parent must be a small one.
_LAUNCHER = """
import os, sys, time
start, quiet = time.perf_counter(), [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_pid, status, usage = os.wait4(pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status != 0)
"""


def measure(command: Sequence[object], env: Mapping[str, str]) -> Usage:
    """The whole process's wall time and peak memory."""
    launched = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    finished = subprocess.run(launched, env=env, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{command} failed:\n{finished.stderr}")
    seconds, peak = map(float, finished.stdout.split())
    return Usage(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def nunchi(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "annotate", *arguments]


def installation(home: object) -> dict[str, str]:
    """The environment of a new installation on SQLite."""
    own = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "NUNCHI_URL")}
    return own | {"NUNCHI_HOME": str(home)}
