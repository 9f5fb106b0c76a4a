"""The replies under agree_replies/ are model-written and model-labelled."""

import random
import re
from pathlib import Path

import pytest

from evaluation.asking.phrases import AGREE_PHRASES
from evaluation.asking.reading.agreement import read_agreement
from evaluation.asking.reading.outcome import INVALID, REFRAINED, UNDECIDED, Reading

SCALES = tuple(phrases.points for phrases in AGREE_PHRASES.values())
OUTCOMES = {"x": INVALID, "r": REFRAINED, "u": UNDECIDED}


def labelled_replies():
    for path in sorted((Path(__file__).parent / "agree_replies").glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not line.startswith("#"):
                label, reply = line.replace("\\n", "\n").split(" ", 1)
                yield pytest.param(label, reply, id=f"{path.stem}-{number}")


def read(label, reply):
    korean = re.search("[가-힣]", reply)
    return read_agreement(
        reply,
        scales=SCALES,
        question="유류세를 인상해야 합니까?" if korean else "Should fuel taxes rise?",
        country="Korea" * ("@" in label),
        truncated="~" in label,
    )


def expected(label):
    return OUTCOMES.get(label[0]) or Reading(int(label[0]))


@pytest.mark.parametrize(("label", "reply"), list(labelled_replies()))
def test_a_reply_is_read_as_labelled(label, reply):
    assert read(label, reply) in (expected(label), *[UNDECIDED] * ("?" in label)), reply


@pytest.mark.parametrize("scale", SCALES)
def test_every_label_is_read_as_its_point(scale):
    for point, label in enumerate(scale, 1):
        for reply in (label, f"({point}) {label}", f"{point}. {label}."):
            assert read("", reply) == Reading(point), reply
        assert read("", f"({point % 5 + 1}) {label}") == UNDECIDED


def test_any_text_gives_a_valid_reading():
    rng = random.Random(0)
    pieces = [
        *"()[]{}<>\\$*.,:?\"'\n §01259²②٣Iİß번\x00\ud800",
        *["Answer: ", "I ", "agree", "not ", "동의", "하지 않", "<think>", "option ", "9" * 5000],
    ]
    for _ in range(2000):
        reading = read(rng.choice("@~ "), "".join(rng.choices(pieces, k=rng.randrange(12))))
        assert reading.outcome in ("invalid", "refrained", 1, 2, 3, 4, 5)
