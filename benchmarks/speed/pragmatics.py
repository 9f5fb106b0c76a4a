"""Generating the pragmatics study's answers, and showing its report."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.speed import studies
from benchmarks.speed.clients import Connection
from benchmarks.speed.measurement import Measurement
from benchmarks.speed.sites import Nunchi

_ANSWERS, _AT_ONCE, _SECONDS = 1800, 32, 0.5


class _Endpoint(ThreadingHTTPServer):
    request_queue_size = 128
    first_request = 0.0


class _Slow(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Endpoint

    def do_POST(self) -> None:
        self.server.first_request = self.server.first_request or time.perf_counter()
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(_SECONDS)
        choice = {"message": {"content": studies.prose(60, time.time())}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def generating(folder: Path, _venv: Path) -> Iterator[Measurement]:
    site = Nunchi(folder / "nunchi")
    site.run("load", "s", "units", studies.units_file(folder, studies.UNITS))
    with _Endpoint(("127.0.0.1", 0), _Slow) as endpoint:
        threading.Thread(target=endpoint.serve_forever, daemon=True).start()
        url = f'base_url = "http://127.0.0.1:{endpoint.server_port}/v1"'
        site.configure(
            "".join(f"[systems.{s}]\n{url}\n" for s in studies.SYSTEMS)
            + "[setups.open]\ntrials = 3"
        )
        run = threading.Thread(target=site.run, args=("generate", "s", "--concurrency", _AT_ONCE))
        run.start()
        with closing(sqlite3.connect(site.database)) as database:
            count = "SELECT count(*) FROM evaluation_answer"
            while (stored := database.execute(count).fetchone()[0]) < _ANSWERS and run.is_alive():
                time.sleep(0.05)
        seconds = time.perf_counter() - endpoint.first_request
        run.join()
        endpoint.shutdown()
    ideal = stored / _AT_ONCE * _SECONDS
    detail = f"{stored:,} answers in {seconds:.1f} s, against {ideal:.1f} s"
    yield Measurement("Generating, to the ideal rate", detail, ideal / seconds, least=0.9)


def report_page(folder: Path, _venv: Path) -> Iterator[Measurement]:
    """Time the report with all 5,400 ratings, and the 10,800 choices of the grid of setups."""
    site = Nunchi(folder / "nunchi")
    site.load(units=studies.UNITS, rated=studies.UNITS)
    setups = [f"choice-{n}" for n in range(6)]
    site.configure("".join(f'[setups.{name}]\nformat = "choice"\ntrials = 3\n' for name in setups))
    site.run("load", "s", "answers", studies.choices_file(folder, setups))
    with site.serving() as address:
        lead, times = Connection(address), []
        lead.send(urlsplit(site.invite("lead", role="lead")[0]).path)
        for _turn in range(7):
            start = time.perf_counter()
            lead.send("/studies/s/results/")
            times.append(time.perf_counter() - start)
    detail = f"median of {len(times)}, the slowest {max(times):.2f} s"
    yield Measurement("Seconds for the report page", detail, median(times), most=1)
