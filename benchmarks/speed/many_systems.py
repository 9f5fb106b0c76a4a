"""The size of the results pages with 50 simulated systems, and six judges."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from itertools import combinations, product
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.speed import studies
from benchmarks.speed.clients import Connection
from benchmarks.speed.measurement import Measurement
from benchmarks.speed.sites import Nunchi

SYSTEMS = [f"simulated-model-{n:02}-instruct" for n in range(50)]
MOST_KILOBYTES = 300
_RESULTS = "/studies/s/results/"
_PEOPLE, _JUDGES = studies.PEOPLE[:3], [f"judge-{n}" for n in range(6)]
#: What tells one kind of page from another: the address without its ids and most of its query.
_KIND = re.compile(r"^[^?\d]*|[?&](?:table|measure|list)=[^&]*|[?&](?:judge|versus)=")


def files(folder: Path, units: int = studies.UNITS) -> dict[str, Path]:
    """By table. Every answer is rated by all, and every two systems meet on one unit."""
    chance, slots = random.Random(3), list(product(range(units), SYSTEMS))
    level = {(u, s): chance.gauss(2 + SYSTEMS.index(s) / 25, 0.8) for u, s in slots}
    pairs = [(n % units, a, b) for n, (a, b) in enumerate(combinations(SYSTEMS, 2))]

    def ratings(names: Sequence[str]) -> Iterator[Sequence[object]]:
        for slot, name in product(slots, names):
            yield *slot, name, min(5, max(1, round(chance.gauss(level[slot], 0.6))))

    def votes(names: Sequence[str]) -> Iterator[Sequence[object]]:
        for (unit, a, b), name in product(pairs, names):
            yield unit, a, b, name, "ab"[chance.gauss(level[unit, a], 1) < level[unit, b]]

    tables = {
        "answers": ("unit system text", ((*slot, studies.prose(60, *slot)) for slot in slots)),
        "ratings": ("unit system assessor value", ratings(_PEOPLE)),
        "preferences": ("unit system_a system_b assessor winner", votes(_PEOPLE)),
        "judge_ratings": ("unit system judge value", ratings(_JUDGES)),
        "judge_preferences": ("unit system_a system_b judge winner", votes(_JUDGES)),
    }
    written = {name: studies.write(folder / f"{name}.csv", *its) for name, its in tables.items()}
    return {"units": studies.units_file(folder, units), **written}


def page_sizes(read: Callable[[str], str]) -> dict[str, float]:
    """In kB, one page of each kind that the links lead to from Results."""
    waiting, seen, sizes = [_RESULTS], {_RESULTS}, {}
    for address in waiting:
        html = read(address)
        sizes[address] = len(html.encode()) / 1000
        for link in map(unescape, re.findall(rf'href="({_RESULTS}[^"#]*)', html)):
            if (kind := "".join(_KIND.findall(link))) not in seen:
                seen.add(kind)
                waiting.append(link)
    return sizes


def many_systems(folder: Path, _venv: Path) -> Iterator[Measurement]:
    site = Nunchi(folder / "nunchi")
    for table, path in files(folder).items():
        site.run("load", "s", table, path)
    with site.serving() as address:
        lead = Connection(address)
        lead.send(urlsplit(site.invite("lead", role="lead")[0]).path)
        sizes = page_sizes(lead.send)
    largest = max(sizes, key=sizes.__getitem__)
    detail = f"{largest}, of {len(sizes)} pages; Results itself has {sizes[_RESULTS]:.0f}"
    work = "kB of the largest results page with 50 systems"
    yield Measurement(work, detail, sizes[largest], most=MOST_KILOBYTES)
