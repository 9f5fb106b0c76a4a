"""Throughput, key latency and loading, beside the annotation tool Pearmut."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed import studies
from benchmarks.speed.clients import Desk
from benchmarks.speed.measurement import Measurement
from benchmarks.speed.sites import Nunchi, Pearmut

_RATINGS, _STUDIES, _KEYS, _LOADS = 5400, 3, 45, 11

# From the key's own time stamp until the frame after the next answer has been drawn.
_WATCH = """([selector, key]) => {
  window.times = [];
  const shown = () => document.querySelector(selector);
  addEventListener("keydown", (event) => {
    const before = shown();
    const look = () => requestAnimationFrame(() => setTimeout(() => {
      if (!shown() || shown() === before) return look();
      times.push(performance.now() - event.timeStamp);
    }));
    if (event.key === key) look();
  }, { capture: true });
}"""


def _rate(clients: Sequence[Callable[[], int]]) -> float:
    """Ratings a second."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        count = sum(pool.map(lambda client: client(), clients))
    if count != _RATINGS:
        raise RuntimeError(f"{count} ratings were given, and not {_RATINGS}")
    return count / (time.perf_counter() - start)


def _rates(folder: Path, venv: Path) -> tuple[float, float]:
    folder.mkdir()
    ours, theirs = Nunchi(folder / "nunchi"), Pearmut(folder / "pearmut", venv)
    ours.load(units=studies.UNITS)
    theirs.load(units=studies.UNITS, seats=studies.SEATS)
    with ours.serving():
        links = ours.invite(*studies.PEOPLE)
        own = _rate([lambda link=link: Desk(link).rate_all() for link in links])
    with theirs.serving() as address:
        peer = _rate([partial(Pearmut.rate_all, address, person) for person in studies.PEOPLE])
    return own, peer


def throughput(folder: Path, venv: Path) -> Iterator[Measurement]:
    turns = [_rates(folder / str(turn), venv) for turn in range(_STUDIES)]
    own, peer = map(median, zip(*turns, strict=True))
    each = ", ".join(f"{ours:.0f} to {theirs:.0f}" for ours, theirs in turns)
    detail = f"medians of {_STUDIES}: {own:.0f} against {peer:.0f} a second; {each}"
    yield Measurement("Ratings a second, to Pearmut's", detail, own / peer, least=2.5)


def _time_keys(page: Page, selector: str, key: str, prepare: Callable[[], object]) -> float:
    page.wait_for_selector(selector)
    page.evaluate(_WATCH, [selector, key])
    for count in range(1, _KEYS + 1):
        prepare()
        page.wait_for_timeout(300)
        page.keyboard.press(key)
        while page.evaluate("times.length") < count:
            page.wait_for_timeout(200)
    return float(median(page.evaluate("times")))


def keys(folder: Path, venv: Path) -> Iterator[Measurement]:
    ours, theirs = Nunchi(folder / "nunchi"), Pearmut(folder / "pearmut", venv)
    ours.load(units=studies.UNITS)
    theirs.load(units=studies.UNITS, seats=studies.SEATS)
    with ours.serving(), theirs.serving() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(ours.invite(studies.PEOPLE[0])[0])
        own = _time_keys(page, "[aria-current=true]", "3", lambda: None)

        def set_slider() -> None:
            # Only the last key is timed: Enter on the button that submits.
            page.locator("[data-slider][type=range]").press("ArrowRight")
            page.locator("#button_next").focus()

        page.goto(f"{address}/annotate?campaign_id=s&user_id={studies.PEOPLE[0]}")
        peer = _time_keys(page, ".output_tgt", "Enter", set_slider)
    detail = f"medians of {_KEYS} keys: {own:.0f} against {peer:.0f} ms"
    yield Measurement("Key to next answer, to Pearmut's", detail, own / peer, most=1 / 3)


def loading(folder: Path, venv: Path) -> Iterator[Measurement]:
    """One file with the units beside their answers, into a new study with three assessors."""
    rows = ((*row, studies.context(row[0])) for row in studies.answers(range(10 * studies.UNITS)))
    file = studies.write(folder / "answers.csv", "unit system trial text question", rows)
    own, peer = [], []
    for turn in range(_LOADS):
        own.append(Nunchi(folder / f"nunchi-{turn}").run("load", "new", "answers", file).seconds)
        theirs = Pearmut(folder / f"pearmut-{turn}", venv)
        peer.append(theirs.load(units=10 * studies.UNITS, seats=studies.SEATS).seconds)
    detail = f"medians of {_LOADS} loads: {median(own):.2f} against {median(peer):.2f} s"
    yield Measurement(
        "Loading 18,000 answers, to Pearmut's", detail, median(own) / median(peer), most=0.8
    )
