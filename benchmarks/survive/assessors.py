"""Simulated assessors, who send what the desk sends and retry as static/outbox.js does."""

import json
import random
import re
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from http.cookiejar import CookieJar
from itertools import product
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from benchmarks.speed.studies import PEOPLE, write
from benchmarks.survive.site import Site, until

STUDY = "rated"
_UNITS, _SYSTEMS = 400, [f"system-{n}" for n in range(10)]
# As in static/outbox.js and static/journey.js.
_BATCH, _TIMEOUT, _FIRST_PAUSE, _LONGEST_PAUSE, _AHEAD_PAUSE = 40, 30, 0.25, 3, 1
_SHARE_CHANGED = 0.1
_ITEM = re.compile(r'answer (\d+) (system-\d+).*?name="was-(j-[^"]*)" value=""', re.DOTALL)


@dataclass(frozen=True)
class SentRating:
    unit: str
    system: str
    entry: dict[str, Any]
    given_at: float


class SimulatedAssessor:
    def __init__(self, name: str, link: str) -> None:
        self.name, self._link, self._chance = name, link, random.Random(name)
        self.waiting: list[SentRating] = []
        self.acknowledged: list[SentRating] = []
        self.refusals: list[str] = []
        #: Why saves had to be sent again.
        self.troubles: Counter[str] = Counter()
        self.longest_wait = 0.0
        self.going = self.sending = True
        self._cookies, self._save_at = CookieJar(), ""
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._cookies))

    def _request(self, path: str, payload: object = None) -> str:
        token = next((c.value for c in self._cookies if c.name == "nunchi_csrf"), None)
        headers = {"Content-Type": "application/json", "X-CSRFToken": token or ""}
        body = None if payload is None else json.dumps(payload).encode()
        request = Request(urljoin(self._link, path), body, headers)
        with self._opener.open(request, timeout=_TIMEOUT) as response:
            return str(response.read().decode())

    def rate(self) -> None:
        """Rate on while the server is away, for as long as the page has a unit ready."""
        page = self._fetch(self._link)
        while self.going:
            data = dict(re.findall(r'data-(task|url|ahead)="([^"]*)"', page))
            self._save_at = data["url"].partition("tasks/")[0] + "save/"
            besides = {data["task"], *(judgment.entry["task"] for judgment in self.waiting[:])}
            ahead = f"{data['ahead']}?{urlencode({'besides': sorted(besides)}, doseq=True)}"
            following = self._fetch(ahead, patient=False)
            for unit, system, field in _ITEM.findall(page):
                first, second = map(str, self._chance.sample(range(1, 6), 2))
                entry = {"task": data["task"], "name": field, "seconds": 1}
                self._give(unit, system, entry | {"value": first, "was": ""})
                if self._chance.random() < _SHARE_CHANGED:
                    self._give(unit, system, entry | {"value": second, "was": first})
            page = following or self._fetch(ahead)

    def _fetch(self, path: str, *, patient: bool = True) -> str:
        while self.going:
            try:
                if page := self._request(path):
                    return page
            except (OSError, HTTPException):
                pass
            if not patient:
                break
            time.sleep(_AHEAD_PAUSE)
        return ""

    def _give(self, unit: str, system: str, entry: dict[str, Any]) -> None:
        time.sleep(self._chance.uniform(0, 0.2))
        entry["id"] = f"{self._chance.getrandbits(96):x}"
        self.waiting.append(SentRating(unit, system, entry, time.monotonic()))

    def drain(self) -> None:
        pause = _FIRST_PAUSE
        while self.sending:
            if not (batch := self.waiting[:_BATCH]):
                time.sleep(0.01)
                continue
            try:
                outcomes = self.send(batch)
            except (OSError, HTTPException, ValueError) as error:
                self.troubles[_trouble(error)] += 1
                time.sleep(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)
                continue
            for judgment, outcome in zip(batch, outcomes, strict=True):
                if outcome["problem"]:
                    self.refusals.append(outcome["problem"])
                else:
                    self.acknowledged.append(judgment)
            self.longest_wait = max(self.longest_wait, time.monotonic() - batch[0].given_at)
            del self.waiting[: len(batch)]
            pause = _FIRST_PAUSE

    def send(self, batch: list[SentRating]) -> list[dict[str, Any]]:
        reply = self._request(self._save_at, [judgment.entry for judgment in batch])
        return list(json.loads(reply)["outcomes"])


def _trouble(error: Exception) -> str:
    if isinstance(error, HTTPError):
        return f"HTTP {error.code}"
    cause = getattr(error, "reason", error)
    if isinstance(cause, ConnectionRefusedError):
        return "no server"
    return "timed out" if isinstance(cause, TimeoutError) else "cut off"


class Team:
    """Eight assessors, and a study with more answers than they will get through."""

    def __init__(self, site: Site) -> None:
        site.configure(STUDY, f"assessors_per_unit = {len(PEOPLE) + 1}")
        slots = product(range(_UNITS), _SYSTEMS)
        rows = ((n, f"question {n}", system, f"answer {n} {system}") for n, system in slots)
        file = write(site.folder / "rated.csv", "unit question system text", rows)
        site.run("load", STUDY, "answers", file)
        lines = site.run("invite", STUDY, *PEOPLE).splitlines()
        self.people = [SimulatedAssessor(*line.split("\t")) for line in lines]

    @property
    def acknowledged(self) -> int:
        return sum(len(person.acknowledged) for person in self.people)

    @property
    def troubles(self) -> Counter[str]:
        return sum((person.troubles.copy() for person in self.people), Counter())

    def await_more(self, count: int) -> None:
        goal = self.acknowledged + count
        until(lambda: self.acknowledged >= goal, "more ratings to be acknowledged")

    @contextmanager
    def rating(self) -> Iterator[None]:
        """Ends once everything that was given has been answered."""
        raters = [threading.Thread(target=person.rate, daemon=True) for person in self.people]
        senders = [threading.Thread(target=person.drain, daemon=True) for person in self.people]
        for thread in (*raters, *senders):
            thread.start()
        try:
            until(lambda: all(person.acknowledged for person in self.people), "everyone to start")
            yield
            for person in self.people:
                person.going = False
            for thread in raters:
                thread.join()
            until(lambda: not any(person.waiting for person in self.people), "empty outboxes")
        finally:
            for person in self.people:
                person.going = person.sending = False

    def __str__(self) -> str:
        again = ", ".join(f"{count:,} {why}" for why, count in self.troubles.most_common())
        return (
            f"{self.acknowledged:,} judgments given, acknowledged and stored once. "
            f"Saves sent again: {again or 'none'}"
        )
