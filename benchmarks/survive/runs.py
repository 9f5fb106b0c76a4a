"""A study whose answers come from a simulated endpoint on loopback, and its audit."""

import time
from collections import Counter

from benchmarks.speed.studies import write
from benchmarks.survive.site import Site, require, until
from tests.support.endpoint import Endpoint, Request, completion

CONCURRENCY = 8
_START = """
from evaluation.generation.background import start_run
start_run(Study.objects.get(slug={!r}), limit={}, concurrency={}, by="benchmark")
"""
_STATE = "for run in GenerationRun.objects.all(): print(run.state, run.answers, run.total)"


class GeneratedStudy:
    def __init__(
        self, site: Site, endpoint: Endpoint, study: str, *, answers: int, seconds: float
    ) -> None:
        """It has more units than `answers`, so a run that forgot its limit would be seen."""
        self._site, self._endpoint, self.study, self.answers = site, endpoint, study, answers

        def reply(request: Request) -> object:
            time.sleep(seconds * (0.5 + request.number % 11 / 10))
            return completion(f"{request.number} {'words ' * 300}")

        endpoint.reply = reply
        site.configure(study, f'[systems.a]\nbase_url = "{endpoint.url}"')
        rows = ((n, f"question {n}") for n in range(answers + 50))
        site.run("load", study, "units", write(site.folder / "asked.csv", "id question", rows))

    @property
    def calls(self) -> int:
        return len(self._endpoint.requests)

    def await_calls(self, count: int) -> None:
        goal = self.calls + count
        until(lambda: self.calls >= goal, "the run to go on")

    def start_run(self) -> None:
        self._site.python(_START.format(self.study, self.answers, CONCURRENCY))

    def await_run(self) -> None:
        self.await_calls(self.answers - self.calls)
        ends = ("done", "failed", "stopped")
        until(lambda: self._site.python(_STATE).startswith(ends), "the run to end", every=1)
        state = self._site.python(_STATE).split()
        require(state == ["done", *[str(self.answers)] * 2], f"the run ended as {state}")

    def audit(self, *, failures: int) -> str:
        rows = self._site.export(self.study, "answers")
        units = Counter(row["unit"] for row in rows)
        require(len(rows) == len(units) == self.answers, f"{len(rows)} answers, {len(units)} units")
        for row in rows:
            asked = self._endpoint.requests[int(row["text"].split()[0]) - 1].prompt
            require(asked == f"question {row['unit']}", f"unit {row['unit']} has another's reply")
        twice = self.calls - self.answers
        require(twice <= failures * CONCURRENCY, f"{twice} calls were paid twice")
        return f"{self.answers:,} answers stored once, and {twice} calls paid twice"
