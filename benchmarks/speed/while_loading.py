"""How long a load holds SQLite's write lock, and how long a save waits for it."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from benchmarks.measuring import Usage
from benchmarks.speed import studies
from benchmarks.speed.clients import Desk
from benchmarks.speed.measurement import Measurement
from benchmarks.speed.sites import Nunchi
from evaluation.db.sqlite_write_queue import processes_turn

_PREVIEW = """
from pathlib import Path
from evaluation.loading.preview import preview_table
data = Path(%r).read_bytes()
assert preview_table(slug="s", table="ratings", data=data, file_name="r.csv").summary
"""


class WatchedNunchi(Nunchi):
    """Looks every 10 ms whether a load has the writers' turn."""

    def __init__(self, folder: Path) -> None:
        #: By a load's usage, the share of its time for which it had the turn.
        self.locked: dict[Usage, float] = {}
        super().__init__(folder)

    def run(self, *arguments: object) -> Usage:
        if arguments[0] != "load":
            return super().run(*arguments)
        with ThreadPoolExecutor(1) as pool:
            command, looks = pool.submit(super().run, *arguments), [False]
            while not command.done():
                with processes_turn(str(self.database), wait=False) as is_free:
                    looks.append(not is_free)
                time.sleep(0.01)
        self.locked[command.result()] = mean(looks)
        return command.result()


def waits(folder: Path, *, units: int) -> Iterator[Measurement]:
    """An assessor saves ten times a second, in the study that a file of ratings is for."""
    site = Nunchi(folder)
    site.load(units=units, words=12)
    file = studies.ratings_file(folder, units)
    commands = {
        "a preview": (["shell", "-c", _PREVIEW % str(file)], 0.05),
        "a dry run": (["load", "s", "ratings", file, "--dry-run"], 0.05),
        "a load": (["load", "s", "ratings", file], 0.25),
    }
    with site.serving(), ThreadPoolExecutor(1) as pool:
        desk = Desk(site.invite("guest")[0])
        desk.save()
        for name, (arguments, most) in commands.items():
            command, times = pool.submit(site.run, *arguments), []
            while not command.done():
                start = time.perf_counter()
                if desk.fields:
                    desk.save()
                    times.append(time.perf_counter() - start)
                else:
                    desk.show(desk.ahead())
                time.sleep(0.1)
            seconds = command.result().seconds
            detail = f"of {len(times)} saves: {max(times):.2f} against {seconds:.1f} s"
            work = f"The slowest save during {name}, to its time"
            yield Measurement(work, detail, max(times) / seconds, most=most)
