import json
from collections import Counter

import pytest

from evaluation.errors import InputError
from evaluation.loading.load import load_table
from evaluation.models import Answer, Unit
from tests.support.studies import PUBLIC_DATA, export, exported, load, needs_public_data, read_csv

pytestmark = pytest.mark.django_db

PETS = ["cat", "dog", "hen"]


def stored(*fields):
    return list(Unit.objects.order_by("id").values_list(*fields, flat=len(fields) == 1))


def keyed(*pairs):
    return [{"question": f"q{n}", "choices": o, "answer": k} for n, (o, k) in enumerate(pairs)]


@pytest.mark.parametrize(
    "content",
    [
        "question,A,B,C,answer\nq,cat,dog,hen,C\n",
        "question,A,B,C,answer\nq,cat,dog,hen,3\n",
        "question,option_a,option_b,option_c,gold\nq,cat,dog,hen,hen\n",
        'Prompt,Ans1,Ans2,Ans3,Label\nq,cat,dog,hen,"[0, 0, 1]"\n',
        "question,ending0,ending1,ending2,label\nq,cat,dog,hen,2\n",
        "문제,①,②,③,정답\nq,cat,dog,hen,③\n",
        "문제,1번,2번,3번,답\nq,① cat,② dog,③ hen,3번\n",
        "문제,보기,정답\nq,① cat ② dog ③ hen,3\n",
        "문제,정답\nq ①cat②dog③hen,③ hen\n",
        "question,answer\nq (A) cat (B) dog (C) hen,(C)\n",
        'question,answer\n"q\nA. cat\nB. dog\nC. hen\nAnswer:",C. hen\n',
        [{"ctx": "q", "endings": PETS, "label": "3"}],
        [{"question": "q", "choices": {"text": PETS, "label": list("ABC")}, "answerKey": "C"}],
        [{"query": "q\n(A) cat\n(B) dog\n(C) hen\n### 정답:", "options": PETS, "answer": "(C)"}],
    ],
)
def test_published_layouts_load_with_no_flags(content):
    load("units", content)
    assert stored("question", "options", "correct", "reference", "tags") == [("q", PETS, 3, "", {})]


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("""["it's", 'a, b', 'say \\'hi\\'']""", ["it's", "a, b", "say 'hi'"]),
        ("""['a b' "it's"\n 'c']""", ["a b", "it's", "c"]),
        ("[1.50, 2, -3]", ["1.50", "2", "-3"]),
        (json.dumps(["눈치", "😀"]), ["눈치", "😀"]),
        ("{'text': array(['a', 'b'], dtype=object), 'label': array(['1', '2'])}", ["a", "b"]),
        ([{"label": "B", "text": "b"}, {"label": "A", "text": "a"}], ["a", "b"]),
        ({"A": "a", "B": "b"}, ["a", "b"]),
        ("(1) a | (2) b", ["a", "b"]),
    ],
)
def test_lists_in_one_cell(cell, options):
    load("units", keyed((cell, "B")))
    assert stored("options", "correct") == [(options, 2)]


@pytest.mark.parametrize(
    ("text", "question", "options"),
    [
        ("q\n1. x\n2. y\n① a ② b", "q\n1. x\n2. y", ["a", "b"]),
        ("q ① (A) x (B) y ② (A) y (B) x", "q", ["(A) x (B) y", "(A) y (B) x"]),
        ("q\n(1) a\n(2) A. Kim and B. Lee", "q", ["a", "A. Kim and B. Lee"]),
        ("q\n① a ② b\n③ c ④ d", "q", ["a", "b", "c", "d"]),
    ],
)
def test_other_lists_in_a_question_are_not_its_options(text, question, options):
    load("units", [{"question": text, "정답": "②"}])
    assert stored("question", "options") == [(question, options)]


@pytest.mark.parametrize(
    ("pairs", "keys"),
    [
        ([(PETS, 0), (PETS, 2)], [1, 3]),
        ([(PETS, 3), (PETS, 2)], [3, 2]),
        ([(PETS, "②"), (PETS, "1번")], [2, 1]),
        ([(PETS, "dog"), (["2", "3", "4"], 2)], [2, 1]),
        ([(PETS, 3), (["2", "3", "4"], 2)], [3, 2]),
        ([(PETS, "dog"), (["0", "1", "2"], 0)], [2, 1]),
        ([(PETS, "dog"), (["B", "A", "O"], "A")], [2, 2]),
        ([(PETS, "C"), (["B", "A", "O"], "A")], [3, 1]),
        ([(["1.5", "10", "20"], "1.5"), (PETS, "[False True False]")], [1, 2]),
    ],
)
def test_a_key_is_read_as_the_others_in_its_file_are(pairs, keys):
    load("units", keyed(*pairs))
    assert stored("correct") == keys


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (keyed((PETS, "[0, 0, 0]")), 'row 1, column "answer": .* has 0 among 3'),
        (keyed((PETS, [1, 0, 1])), "has 2 among 3"),
        (keyed((PETS, [0, 1])), "has 1 among 2"),
        (keyed((PETS, "C. dog")), "another text"),
        (keyed((PETS, "①, ③")), "another text"),
        (keyed((PETS, "fox")), "none of the options"),
        (keyed((PETS, 0), (PETS, 3)), 'row 2, column "answer": "3" is none'),
        (keyed((["2", "3", "4"], 3)), "text of option 2"),
        (keyed((PETS, "dog"), (PETS, 3), (["2", "3", "4"], 2)), "row 3.*text of option 1"),
        (keyed((["cat", "Cat"], "CAT")), "more than one option"),
        (keyed(("['it's', 'b']", "A")), 'column "choices": .* is not a list'),
        (keyed(("['a', 'b' 'c']", "A")), "is not a list"),
        (keyed(("['a' ... 'z']", "A")), "is not a list"),
        (keyed(("a, b, c", "A")), "only one option"),
        ("question,A,B,C,answer\nq,a,b,c,2\n", "from 0 or from 1"),
        ("question,A,B,D,answer\nq,a,b,c,A\n", "skip a number: A, B, D"),
        ("question,A,B,answer,label\nq,a,b,A,0\n", "could each be correct"),
        ("question,answer\nq (1) a (2) b (4) d,1\n", "skip or repeat"),
        ("question,answer\nq (A) a (B) b (C) (A) and (B) too,A\n", "skip or repeat"),
        ('question,answer\n"q\n(1) a\n(2) b\n\nBe brief.",1\n', "after the last option"),
        ("question,answer\nq (1) a (2) b,1\nr,So\n", 'row 3, column "answer": could be the key'),
    ],
)
def test_what_is_ambiguous_is_not_guessed(content, message):
    with pytest.raises(InputError, match=message):
        load("units", content)


def test_keys_that_contradict_their_columns_need_the_base():
    content = "question,choice1,choice2,label\nq,a,b,0\nr,a,b,1\n"
    with pytest.raises(InputError, match="run from 1 to 2"):
        load("units", content)
    load("units", content, key_base=0)
    assert stored("correct") == [1, 2]


@pytest.mark.parametrize("header", ["answer", "gold", "정답"])
def test_with_no_options_it_is_the_reference(header):
    question = "Do both:\n1. this\n2. that"
    summary = load("units", [{"question": question, header: "1. Done\n2. Done too"}])
    assert stored("question", "reference", "options") == [(question, "1. Done\n2. Done too", [])]
    assert not summary.warnings


def test_a_reference_that_looks_like_a_key_is_pointed_out():
    assert "no options were found" in load("units", "문제,정답\nq,③\n").warnings[0]


def test_lettered_columns_of_answers_are_systems():
    load("answers", "question,A,B\nq,It is so.,It is not.\n")
    assert sorted(Answer.objects.values_list("system__name", flat=True)) == ["A", "B"]
    assert stored("options") == [[]]


def test_beside_options_the_answer_is_still_the_text():
    load("answers", "question,A,B,gold,model,answer\nq,cat,dog,B,m,A\n")
    assert (stored("options", "correct"), Answer.objects.get().text) == ([(PETS[:2], 2)], "A")


@pytest.mark.parametrize("format", ["csv", "json", "xlsx"])
@pytest.mark.parametrize("options", [{}, {"choices": ["2", "1"], "correct": "(A)"}])
def test_exported_units_load_back(format, options):
    tags = {"A": "x", "B": "y", "answer": "A", "label": "1"}
    load("units", [{"question": "q", **tags, **options}], columns=[("other", t) for t in tags])
    load_table(slug="t", table="units", data=exported("units", format), file_name=f"u.{format}")
    assert export("units", "t") == export("units")


@pytest.mark.parametrize(("keys", "count"), [("BBBBBBBBBA", 1), ("BBBBBBBACA", 0), ("BBB", 0)])
def test_a_key_that_is_nearly_always_in_one_place_is_warned_of(keys, count):
    warnings = load("units", keyed(*((PETS, key) for key in keys))).warnings
    assert len(warnings) == count
    assert all("option 2 in 9 of 10 units (90%). Shuffling" in warning for warning in warnings)


@needs_public_data
def test_the_published_files_load_with_no_flags():
    folder = PUBLIC_DATA / "choice-layouts"
    assert not load("units", folder / "kmmlu-criminal-law.csv").warnings
    rows = read_csv((folder / "kmmlu-criminal-law.csv").read_text(encoding="utf-8-sig"))
    assert stored("question", "options", "correct") == [
        (row["question"], [row[letter].strip() for letter in "ABCD"], int(row["answer"]))
        for row in rows
    ]
    assert "option 4 in 6 of 6" in load("units", folder / "kornat-sample.csv", "k").warnings[0]
    units = Unit.objects.filter(study__slug="k")
    assert Counter((len(unit.options), unit.correct) for unit in units) == {(4, 4): 6}
