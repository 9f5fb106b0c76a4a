"""How long an assessor's save waits while a release bundle is made."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.speed import studies
from benchmarks.speed.clients import Desk
from benchmarks.speed.measurement import Measurement
from benchmarks.speed.sites import Nunchi

#: Units with 45 ratings each: 100,035 ratings.
_RATED = 2223


def bundle_wait(folder: Path, _venv: Path) -> Iterator[Measurement]:
    site = Nunchi(folder / "site")
    site.load(units=_RATED + studies.UNITS, rated=_RATED, words=12)
    with site.serving(), ThreadPoolExecutor(1) as pool:
        desk, times = Desk(site.invite(studies.PEOPLE[0])[0]), []
        bundle = pool.submit(site.run, "export", "s", "bundle", "--output", folder / "bundle.zip")
        while not bundle.done():
            if not desk.fields:
                desk.show(desk.ahead())
            start = time.perf_counter()
            desk.save()
            times.append(time.perf_counter() - start)
            time.sleep(0.05)
    whole = bundle.result().seconds
    detail = f"{1000 * max(times):.0f} ms, the slowest of {len(times)} saves, against {whole:.1f} s"
    yield Measurement(
        "The longest save, to the bundle's time", detail, max(times) / whole, most=0.05
    )
