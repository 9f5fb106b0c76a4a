"""The Team page with KorNAT's crowd, and with ten times as many people, all simulated."""

import random
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.speed import studies
from benchmarks.speed.clients import Connection
from benchmarks.speed.measurement import Measurement
from benchmarks.speed.sites import Nunchi

_QUESTIONS, _PEOPLE, _TURNS = 100, 107, 5
_SYSTEMS = studies.SYSTEMS[:2]
#: By table: its columns, and the study's design.
_WORK = {
    "preferences": (
        "unit system_a system_b assessor winner seconds",
        "assessors_per_unit = 0\n[pairwise]\nassessors_per_pair = 1000",
    ),
    "ratings": ("unit system assessor value seconds", "assessors_per_unit = 1000"),
    "opinions": ("unit assessor value", "[survey]"),
}


def judgments(table: str, people: int) -> Iterator[tuple[object, ...]]:
    """Everyone judges every question, and one in twenty does so at random."""
    chance = random.Random(1)
    levels = [[chance.uniform(1, 5) for _system in _SYSTEMS] for _unit in range(_QUESTIONS)]
    for person, unit in product(range(people), range(_QUESTIONS)):
        seen = [chance.gauss(x, 0.8) if person % 20 else chance.uniform(1, 5) for x in levels[unit]]
        values = [min(5, max(1, round(level))) for level in seen]
        name, seconds = f"person-{person}", round(chance.uniform(5, 20), 1)
        if table == "preferences":
            winner = "tie" if values[0] == values[1] else "ab"[values[0] < values[1]]
            yield unit, *_SYSTEMS, name, winner, seconds
        elif table == "ratings":
            yield from ((unit, s, name, v, seconds) for s, v in zip(_SYSTEMS, values, strict=True))
        else:
            yield unit, name, values[0]


def _site(folder: Path, table: str, people: int) -> Nunchi:
    site, (header, design) = Nunchi(folder), _WORK[table]
    site.configure(design)
    units = [(unit, studies.context(unit)) for unit in range(_QUESTIONS)]
    site.run("load", "s", "units", studies.write(folder / "units.csv", "id question", units))
    if table != "opinions":
        answers = ((u, s, studies.prose(30, u, s)) for u, s in product(range(_QUESTIONS), _SYSTEMS))
        site.run(
            "load", "s", "answers", studies.write(folder / "a.csv", "unit system text", answers)
        )
    site.run("load", "s", table, studies.write(folder / "j.csv", header, judgments(table, people)))
    return site


def _seconds(site: Nunchi, paths: list[str]) -> tuple[list[float], int]:
    """The median time of each page, taken in turns, and the bytes of the first."""
    with site.serving() as address:
        lead, turns = Connection(address), []
        lead.send(urlsplit(site.invite("lead", role="lead")[0]).path)
        size, *_others = (len(lead.send(path).encode()) for path in paths)
        for _turn in range(_TURNS):
            times = []
            for path in paths:
                start = time.perf_counter()
                lead.send(path)
                times.append(time.perf_counter() - start)
            turns.append(times)
    return [median(column) for column in zip(*turns, strict=True)], size


def team_page(folder: Path, _venv: Path) -> Iterator[Measurement]:
    for table in _WORK:
        pages = {"Team": "/studies/s/team/", "The table team": "/studies/s/tables/team.csv"}
        if table == "opinions":
            pages["Survey"] = "/studies/s/survey/"
        few, many = (_site(folder / f"{table}-{n}", table, n) for n in (_PEOPLE, 10 * _PEOPLE))
        (*small, results), _size = _seconds(few, [*pages.values(), "/studies/s/results/"])
        large, size = _seconds(many, list(pages.values()))
        detail = f"medians of {_TURNS}: {small[0]:.2f} against {results:.2f} s"
        work = f"Team with the {table} of {_PEOPLE} people, to Results"
        yield Measurement(work, detail, small[0] / results, most=1)
        for page, some, all_ in zip(pages, small, large, strict=True):
            detail = f"{all_:.2f} against {some:.2f} s" + (
                f", {size // 1000} kB" if page == "Team" else ""
            )
            yield Measurement(f"{page} with ten times the people", detail, all_ / some, most=12)
