"""Whether intervals, verdicts and the planner keep their promises, on simulated studies.

Run from the checkout: .venv/bin/python benchmarks/coverage.py
Prints Markdown tables, and exits with 1 on a miss that the report doesn't state as a limit.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from promises.checks import (
    HEADERS,
    MISS,
    CheckRow,
    Simulation,
)
from promises.of_conversations import conversations
from promises.of_judges import assisted
from promises.of_power import powers
from promises.of_resampling import alphas, preferences, rare_system
from promises.of_scores import ends, equal_scores, scores, types

PARTS = {
    part.__name__: part
    for part in (
        scores,
        ends,
        types,
        assisted,
        equal_scores,
        alphas,
        preferences,
        rare_system,
        conversations,
        powers,
    )
}


def print_tables(rows: Sequence[CheckRow]) -> None:
    for table, headers in HEADERS.items():
        if chosen := sorted((r for r in rows if r.table == table), key=lambda r: r.cells[0]):
            print(f"## {table}\n\n| {' | '.join(headers)} | Verdict |")
            print("|---" * (len(headers) + 1) + "|")
            for row in chosen:
                print(f"| {' | '.join(map(str, row.cells))} | {row.verdict} |")
            print()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--studies", type=int, default=2000, help="for each resampled figure")
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--mqm", type=Path, help="a table of MQM spans for `types` to resample")
    options = parser.parse_args()
    rows: list[CheckRow] = []
    for name in options.only or PARTS:
        print(f"Simulating {name}", file=sys.stderr)
        rows += PARTS[name](Simulation(options.seed, options.studies, options.mqm))
    print_tables(rows)
    return int(any(row.verdict == MISS for row in rows))


if __name__ == "__main__":
    sys.exit(main())
