"""The one reader of Python's and NumPy's lists, with numbers as values or as they are spelled."""

import pytest

from evaluation.tables.literals import parse_literal
from evaluation.tables.nested import parse

VALUES = [
    [{"role": "user", "content": 'it\'s "so"\n\\ \x07 é 한 😀'}, {"n": -1.5e-07, "ok": True}],
    {"a": None, "b": [[], {}, [0, 10, 2.0]], "": ""},
]


@pytest.mark.parametrize("value", VALUES)
def test_what_python_prints_is_read_back(value):
    assert parse(repr(value)) == value


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("['a' 'b']", ["a", "b"]),
        ("[{'a': 1}\n {'a': 2}]", [{"a": 1}, {"a": 2}]),
        ("{'a': array(['x', 'y'], dtype=object)}", {"a": ["x", "y"]}),
        ("[('q', 'a')]", [["q", "a"]]),
        ("[Document(page_content='x')]", [{"type": "Document", "page_content": "x"}]),
        ("['a', 'b' 'c']", None),
        ("['a', 'b]", None),
        ("['a'] and more", None),
        ("[print('a')]", None),
        ("{'a', 'b'}", None),
        ("[b'a']", None),
        pytest.param("[" * 100_000, None, id="deep"),
        pytest.param("[" + "\\'" * 500_000, None, id="never closed"),
    ],
)
def test_cells(cell, value):
    assert parse(cell) == value


def test_options_keep_their_spelling():
    assert parse_literal("[1.50 2 'x' true]") == ["1.50", "2", "x", "true"]
