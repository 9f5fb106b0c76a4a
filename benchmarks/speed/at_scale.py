"""The speed of saving, reporting, loading and exporting with a million ratings."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.measuring import measure
from benchmarks.speed import studies
from benchmarks.speed.clients import Connection, Desk
from benchmarks.speed.measurement import Measurement
from benchmarks.speed.sites import Nunchi
from benchmarks.speed.while_loading import WatchedNunchi, waits

#: Units with 45 ratings each: 5,040, 100,035 and 1,000,035 ratings.
_SMALL, _TENTH, _LARGE = 112, 2223, 22_223
_TURNS, _REPORTS = 40, 5
_PLAIN_READ = """
import sqlite3, sys, krippendorff, pandas
query = "SELECT answer_id, assessor_id, value FROM evaluation_rating"
rows = pandas.read_sql(query, sqlite3.connect(sys.argv[1]))
counts = rows.groupby(["answer_id", "value"]).size().unstack(fill_value=0).to_numpy()
krippendorff.alpha(value_counts=counts, value_domain=range(1, 6), level_of_measurement="ordinal")
"""


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _save_and_next(desk: Desk) -> float:
    """Rate a unit. Only the save that finishes it and the request for the next one are timed."""
    while len(desk.fields) > 1:
        desk.save()
    start = time.perf_counter()
    desk.save()
    desk.show(desk.ahead())
    return time.perf_counter() - start


def _saving(small: Nunchi, large: Nunchi) -> Iterator[Measurement]:
    """Time the saves of an assessor with three eighths of the ratings, in turns on both sites."""
    with small.serving(), large.serving():
        desks = [Desk(site.invite(studies.PEOPLE[0])[0]) for site in (small, large)]
        times = [[_save_and_next(desk) for desk in desks] for _turn in range(_TURNS)]
    few, many = (1000 * median(column) for column in zip(*times, strict=True))
    detail = f"medians of {_TURNS}: {many:.1f} against {few:.1f} ms"
    yield Measurement("Save and next at 1,000,000, to 5,000", detail, many / few, most=1.2)


def _reporting(site: Nunchi) -> Iterator[Measurement]:
    reads, reports = [], []
    for _turn in range(_REPORTS):
        reads.append(measure([sys.executable, "-c", _PLAIN_READ, site.database], site.env))
        reports.append(site.run("report", "s", "--output", site.folder / "report.html"))
    plain, full = (median(cost.seconds for cost in costs) for costs in (reads, reports))
    detail = f"medians of {_REPORTS}: {full:.1f} against {plain:.1f} s"
    yield Measurement("The full report, to a plain read", detail, full / plain, most=3)
    peak = max(cost.megabytes for cost in reports)
    yield Measurement("Its peak memory in GB", f"the plain read: {reads[0]}", peak / 1024, most=1)

    with site.serving() as address, ThreadPoolExecutor(1) as pool:
        desks = [Desk(link) for link in site.invite(*studies.PEOPLE[1:4])]
        path = urlsplit(site.invite("lead", role="lead")[0]).path
        report, times = pool.submit(Connection(address).send, path), []
        while not report.done():
            for desk in desks:
                if not desk.fields:
                    desk.show(desk.ahead())
                times.append(_seconds(desk.save))
            time.sleep(0.1)
        report.result()
    detail = f"of {len(times)} saves, whose median is {1000 * median(times):.0f} ms"
    yield Measurement("Seconds for the slowest save during the report", detail, max(times), most=1)


def scale(folder: Path, _venv: Path) -> Iterator[Measurement]:
    sites = [WatchedNunchi(folder / name) for name in ("small", "tenth", "large")]
    _small, tenth, large = (
        site.load(units=rated + studies.UNITS, rated=rated, words=12)
        for site, rated in zip(sites, (_SMALL, _TENTH, _LARGE), strict=True)
    )
    for table in ("answers", "ratings"):
        ratio = large[table].seconds / tenth[table].seconds
        yield Measurement(
            f"Loading ten times the {table}",
            f"{large[table]} against {tenth[table]}",
            ratio,
            most=12,
        )
        share = sites[2].locked[large[table]]
        yield Measurement("Its share under the write lock", str(large[table]), share, most=0.25)
    peak = large["ratings"].megabytes
    yield Measurement("Its peak memory in MB", str(large["ratings"]), peak, most=400)
    yield from waits(folder / "busy", units=_TENTH)
    some, all_ = (
        s.run("export", "s", "ratings", "--output", folder / "out.csv") for s in sites[1:]
    )
    detail = f"{all_} against {some}"
    yield Measurement(
        "Exporting ten times the ratings", detail, all_.seconds / some.seconds, most=12
    )
    yield Measurement("Its peak memory", detail, all_.megabytes / some.megabytes, most=1.2)
    yield from _saving(sites[0], sites[2])
    yield from _reporting(sites[2])
