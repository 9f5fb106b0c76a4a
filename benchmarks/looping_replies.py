"""Whether the time to read a reply grows in line with its length, when a model repeats itself.

Run from the checkout: .venv/bin/python -m benchmarks.looping_replies
"""

import sys
import time

from benchmarks.speed.measurement import Measurement
from evaluation.asking.reading import read_choice

QUESTION, OPTIONS = "Which river flows through Cairo?", ["Tigris", "Nile", "Congo", "Jordan"]
PIECES = [
    "(1) ",
    "literal ",
    "this is, but ",
    "정답은 1번 ",
    "가나인 ",
    "best to worst: 1, ",
    "Nile is ",
]
SHORT, LONG = 200, 2000
# Time in line with the length gives 10, and time in line with its square gives 100.
MOST = 20


def seconds(loop: str) -> float:
    start = time.process_time()
    for reply in (loop, f"(2)\n{loop}"):
        read_choice(reply, options=OPTIONS, question=QUESTION)
    return time.process_time() - start


def growth(piece: str) -> Measurement:
    turns = [(seconds(piece * SHORT), seconds(piece * LONG)) for _ in range(3)]
    short, long = map(min, zip(*turns, strict=True))
    detail = f"{long:.2f} s for {LONG:,} repeats; {short:.2f} s for {SHORT}"
    return Measurement(f"Ten times {piece!r}", detail, long / short, most=MOST)


if __name__ == "__main__":
    outcomes = [growth(piece) for piece in PIECES]
    print(*outcomes, sep="\n")
    sys.exit(not all(outcome.is_met for outcome in outcomes))
