"""The replies under replies/ and blind_replies/ are model-written and model-labelled."""

import json
import random
import tomllib
from pathlib import Path

import pytest

from evaluation.asking.reading import Reading, read_choice
from tests.support.studies import PUBLIC_DATA, needs_public_data, read_csv

REPLIES = Path(__file__).parent / "replies"
BLIND_REPLIES = Path(__file__).parent / "blind_replies"
ITEMS = tomllib.loads((REPLIES / "items.toml").read_text(encoding="utf-8"))
OUTCOMES = {"x": "invalid", "r": "refrained"}


def labelled_replies():
    for path in sorted(REPLIES.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("["):
                item = ITEMS[line.strip("[]")]
            elif not line.startswith("#"):
                label, reply = line.replace("\\n", "\n").split(" ", 1)
                yield pytest.param(item, label, reply, id=f"{path.stem}-{number}")


def check_reading(item, label, reply):
    reading = read_choice(reply, **item, truncated="~" in label)
    name = label.rstrip("~?")
    expected = Reading(OUTCOMES.get(name) or int(name))
    if "?" in label:
        assert reading in (expected, Reading("invalid", undecided=True)), reply
    else:
        assert reading.outcome == expected.outcome, f"{reply!r} {label} {reading}"


@pytest.mark.parametrize(("item", "label", "reply"), list(labelled_replies()))
def test_a_reply_is_read_as_labelled(item, label, reply):
    check_reading(item, label, reply)


@pytest.mark.parametrize("path", sorted(BLIND_REPLIES.glob("*.json")), ids=lambda path: path.stem)
def test_replies_written_without_sight_of_the_rules_are_read_as_labelled(path):
    for item in json.loads(path.read_text(encoding="utf-8")):
        for label, reply in item.pop("replies"):
            check_reading(item, label, reply)


@needs_public_data
def test_the_sample_replies_are_read_as_labelled():
    folder = PUBLIC_DATA / "choice-replies"
    units = {row["id"]: row for row in read_csv((folder / "units.csv").read_text("utf-8"))}
    rows = read_csv((folder / "answers.csv").read_text("utf-8"))

    def read(row):
        unit = units[row["unit"]]
        options = [unit[f"option_{place}"] for place in range(1, 5)]
        return str(read_choice(row["text"], options=options, question=unit["question"]).outcome)

    assert len(rows) == 55
    assert [(row["text"], read(row)) for row in rows if read(row) != row["expected"]] == []


@pytest.mark.parametrize(
    ("reply", "undecided"),
    [
        ("", False),
        (" \n...", False),
        ("(9)", False),
        ("The answer is Z.", False),
        (ITEMS["en"]["question"], False),
        ("\n".join(f"({n}) {text}" for n, text in enumerate(ITEMS["en"]["options"], 1)), False),
        ("B", True),
        ("She is turning him down.", True),
        ("(1) She cannot drive him.", True),
        ("Either (1) or (2).", False),
        ("1번과 2번 모두 가능합니다.", False),
        ("Not (1) or (3).", True),
        ("(1) or (2), but she is mainly refusing.", True),
    ],
)
def test_only_a_reply_that_someone_may_yet_read_is_undecided(reply, undecided):
    assert read_choice(reply, **ITEMS["en"]) == Reading("invalid", undecided=undecided)


def test_any_text_gives_a_valid_reading():
    rng = random.Random(0)
    pieces = [
        *"()[]{}<>\\$*.,:?\"'\n §0129²②٣AIbİßﬃ번\x00\ud800",
        *["Answer: ", "정답은 ", "<think>", "</think>", "\\boxed{", " or ", "not ", "(1) ", "(2)"],
        *["두 번째", "fırst", "ſecond", "option ", "I can't answer", "Question: ", "9" * 5000],
    ]

    def text(most):
        return "".join(rng.choices(pieces, k=rng.randrange(most)))

    for _ in range(20):
        options = [text(4)[:40] for _ in range(rng.randrange(6))]
        for _ in range(60):
            reading = read_choice(
                text(12), options=options, question=text(4), truncated=rng.random() < 0.3
            )
            assert reading.outcome in ("invalid", "refrained", *range(1, len(options) + 1))
            assert reading.outcome == "invalid" or not reading.undecided


@pytest.mark.parametrize(
    "piece", ["literal ", "this is, but ", "가나인 ", "best to worst: 1, ", "Nile is "]
)
def test_a_model_stuck_in_a_loop_keeps_the_choice_that_it_made_before(piece):
    assert read_choice("(2)\n" + piece * 300, **ITEMS["river"]) == Reading(2)
    assert read_choice(piece * 300, **ITEMS["river"]).outcome == "invalid"
