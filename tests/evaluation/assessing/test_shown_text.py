from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.asking.neutral_forms import MASK
from evaluation.asking.own_names import mask, name_searches
from evaluation.assessing.blinding import trimmed
from evaluation.assessing.shown_text import ShownText

NAMES = ("Claude 3.5 Sonnet", "Qwen", "클로바")
#: What is stored, and each part of it that can be marked with what is shown for it.
PIECES = [
    *(
        [(c, c) for c in word]
        for word in ("a b", "é", "e\u0301", "👩‍👩‍👧", "한글", "שלום", MASK, "<&")
    ),
    *([(" ", " "), (name, MASK), (",", ",")] for name in NAMES),
    [(" ", " "), ("/", "/"), ("my_qwen.py", MASK), (" ", " ")],
    *([(end, "\n"), (".", ".")] for end in ("\n", "\r\n", "\r")),
]
AROUND = st.text(" \t\r\n\u3000", max_size=6)


def span(start, end):
    return {"start": start, "end": end, "label": "", "severity": "minor"}


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.tuples(*[AROUND] * 4), st.data())
def test_each_identical_answer_stores_exactly_what_was_marked(pieces, around, data):
    parts = [("x", "x"), *(part for piece in pieces for part in piece), ("y", "y")]
    body, shown_body = ("".join(side) for side in zip(*parts, strict=True))
    texts = {7: around[0] + body + around[1], 9: around[2] + body + around[3]}
    shown = ShownText(texts, name_searches(NAMES))
    assert shown.text == mask(trimmed(texts[7]), NAMES).replace("\r\n", "\n").replace("\r", "\n")
    assert shown.text.lstrip() == shown_body

    first = data.draw(st.integers(0, len(parts) - 1))
    last = data.draw(st.integers(first, len(parts) - 1))

    def place(side, shift):
        lengths = [len(part[side]) for part in parts]
        return shift + sum(lengths[:first]), shift + sum(lengths[: last + 1])

    start, end = place(1, len(shown.text) - len(shown_body))
    # Touching a mask is enough.
    touching = span(start + len(parts[first][1]) // 2, end - len(parts[last][1]) // 2)
    for answer, before in ((7, around[0]), (9, around[2])):
        stored = [span(*place(0, len(before)))]
        assert shown.to_stored([span(start, end)], answer) == stored
        assert shown.to_stored([touching], answer) == stored
        assert shown.to_shown(stored, answer) == [span(start, end)]


def test_a_stored_span_grows_to_its_mask_and_has_no_place_in_what_is_trimmed():
    shown = ShownText({1: "\n I am Qwen. \n"}, name_searches(["Qwen"]))
    stored = [span(0, 2), span(0, 3), span(8, 9), span(11, 14), span(12, 14), span(None, None)]
    places = [(s["start"], s["end"]) for s in shown.to_shown(stored, 1)]
    assert shown.text == "I am […]."
    assert places == [(0, 1), (5, 8), (8, 9), *[(None, None)] * 3]
