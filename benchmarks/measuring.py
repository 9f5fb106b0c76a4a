"""Running a command as a user would, and measuring it."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def measure(command: Sequence[object], env: Mapping[str, str]) -> Cost:
    """The whole process's wall time and peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    assert process.stderr is not None
    messages = process.stderr.read().decode()
    _pid, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed:\n{messages}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - start, usage.ru_maxrss / unit)


def nunchi(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "annotate", *arguments]


def installation(home: object) -> dict[str, str]:
    """The environment of a new installation on SQLite."""
    own = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "NUNCHI_URL")}
    return own | {"NUNCHI_HOME": str(home)}
