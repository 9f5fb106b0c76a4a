"""A background run goes on while its worker is killed and PostgreSQL is restarted."""

import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.survive.killed_server import RESTART_EVERY
from benchmarks.survive.runs import GeneratedStudy
from benchmarks.survive.site import throwaway
from tests.support.endpoint import Endpoint

_CALLS_BETWEEN = (20, 60)
#: Calls that were on their way when the worker died still arrive after it.
_SETTLE_SECONDS = 1


def killed_worker(folder: Path, database: str, kills: int) -> Iterator[str]:
    chance, pauses, restarts = random.Random(1), [], 0
    with throwaway(folder, database) as site, Endpoint() as endpoint:
        generated = GeneratedStudy(site, endpoint, "asked", answers=90 * (kills + 1), seconds=0.2)
        generated.start_run()
        site.start("worker")
        for number in range(kills):
            if site.postgres and number % RESTART_EVERY == 0:
                generated.await_calls(chance.randint(*_CALLS_BETWEEN))
                site.postgres.restart()
                restarts += 1
            generated.await_calls(chance.randint(*_CALLS_BETWEEN))
            site.kill()
            killed_at = time.monotonic()
            site.start("worker")
            time.sleep(_SETTLE_SECONDS)
            generated.await_calls(1)
            pauses.append(time.monotonic() - killed_at)
        generated.await_run()
        yield f"{kills} kills and {restarts} restarts of PostgreSQL. The run finished by itself"
        yield generated.audit(failures=kills + restarts)
        yield f"From a kill to the next call: {statistics.median(pauses):.0f} s at the median"
