"""Eight simulated assessors and one in Chromium rate while a large load holds the write lock."""

import math
import shutil
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.speed import studies
from benchmarks.speed.clients import Connection
from benchmarks.survive.assessors import STUDY, Team
from benchmarks.survive.audit import audit
from benchmarks.survive.site import Site, require, throwaway

_RATINGS_A_UNIT = len(studies.SYSTEMS) * len(studies.TRIALS) * studies.SEATS
_IN_BROWSER = "in-chromium"


def held_lock(folder: Path, rows: int) -> Iterator[str]:
    units = math.ceil(rows / _RATINGS_A_UNIT)
    with throwaway(folder, "sqlite") as site, sync_playwright() as playwright:
        site.run("load", "large", "units", studies.units_file(folder, units))
        site.run("load", "large", "answers", studies.answers_file(folder, units, words=3))
        ratings, team = studies.ratings_file(folder, units), Team(site)
        link = site.run("invite", STUDY, _IN_BROWSER).split()[1]
        site.serve()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with team.rating(), ThreadPoolExecutor() as pool:
            page.goto(link)
            load = pool.submit(site.run, "load", "large", "ratings", ratings)
            held, slowest = pool.submit(_time_lock, site, load), pool.submit(_time_page, site, load)
            given = _rate_in(page, load)
            load.result()
            expect(page.locator("#saving")).to_have_text("Saved", timeout=600_000)
        audit(site, team)
        own = (row for row in site.export(STUDY, "ratings") if row["assessor"] == _IN_BROWSER)
        stored = {(row["unit"], row["system"]): row["value"] for row in own}
        require(given and stored == given, f"Chromium gave {given}, but {stored} is stored")
        yield f"Loading {units * _RATINGS_A_UNIT:,} ratings held the lock for {held.result():.0f} s"
        yield f"{team}. So were all {len(given)} from Chromium"
        wait = max(person.longest_wait for person in team.people)
        yield f"Longest wait: {wait:.0f} s for a rating, {slowest.result():.0f} s for another page"


def _rate_in(page: Page, load: Future[str]) -> dict[tuple[str, str], int]:
    given, values = {}, cycle(range(1, 6))
    while not load.done():
        _, unit, system = page.locator("[aria-current=true] .texts .prose").inner_text().split()
        # The last answer stays on the page until the next unit comes.
        if (unit, system) not in given:
            given[unit, system] = next(values)
            page.keyboard.press(str(given[unit, system]))
        page.wait_for_timeout(1000)
    return given


def _time_lock(site: Site, load: Future[str]) -> float:
    longest, file = 0.0, Path(site.env["NUNCHI_HOME"]) / "nunchi.sqlite3"
    with closing(sqlite3.connect(file, timeout=3600, isolation_level=None)) as database:
        while not load.done():
            start = time.monotonic()
            database.executescript("BEGIN IMMEDIATE; ROLLBACK")
            longest = max(longest, time.monotonic() - start)
            time.sleep(0.2)
    return longest


def _time_page(site: Site, load: Future[str]) -> float:
    """Time a page that only reads, but needs a thread that no save is waiting in."""
    longest = 0.0
    while not load.done():
        start = time.monotonic()
        Connection(site.address).send("/sign-in/")
        longest = max(longest, time.monotonic() - start)
        time.sleep(0.5)
    return longest
