"""Nunchi's speed against its targets, as ratios within one run. `make bench` runs this."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import (
    against_pearmut,
    at_scale,
    bundle_wait,
    crowds,
    many_systems,
    pragmatics,
)

PARTS = {
    "throughput": against_pearmut.throughput,
    "keys": against_pearmut.keys,
    "loading": against_pearmut.loading,
    "generating": pragmatics.generating,
    "report": pragmatics.report_page,
    "scale": at_scale.scale,
    "team": crowds.team_page,
    "systems": many_systems.many_systems,
    "bundle": bundle_wait.bundle_wait,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pearmut", type=Path, help="a virtual environment that has Pearmut")
parser.add_argument("--only", action="append", choices=PARTS, help="repeatable; all by default")
options = parser.parse_args()

# pip compiled Pearmut. With PYTHONDONTWRITEBYTECODE, a checkout would be compiled at every start.
for package in ("annotate", "evaluation"):
    compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)

print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
missed = 0
for name in options.only or PARTS:
    # In the checkout, because a temporary folder may be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
        for outcome in PARTS[name](Path(folder).resolve(), options.pearmut.resolve()):
            print(outcome, flush=True)
            missed += not outcome.is_met
sys.exit(f"Targets missed: {missed}" if missed else 0)
