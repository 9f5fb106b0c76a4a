import io
import json

import openpyxl
import pytest

from annotate.exports.table_files import export_file
from annotate.exports.tables import table_names
from evaluation.errors import InputError
from evaluation.models import Answer, Assessor, Study, Unit
from tests.support.conversations import said
from tests.support.studies import design, load, make_study, read_csv
from tests.support.typed_ratings import add_rubric, rate, settle, span
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def file(table, format):
    return b"".join(export_file(Study.objects.get(), table, format, by="t"))


def rows(table):
    return [json.loads(line) for line in file(table, "jsonl").splitlines()]


def pairs(*more):
    """The last word of each pair's texts, its margin, and these columns."""
    return [
        (
            *(row[side][-1]["content"].split()[-1] for side in ("chosen", "rejected")),
            *(row[name] for name in ("margin", *more)),
        )
        for row in rows("preference_pairs")
    ]


def answers(*given, toml=""):
    """Each is a system, its text for unit 1, and perhaps other cells."""
    design(toml)
    unit = {"unit": "1", "question": "q"}
    load("answers", [unit | {"system": s, "text": t} | dict(*more) for s, t, *more in given])


def rate_all(assessor="kim", unit="1", criterion=None, **values):
    for system, value in values.items():
        rate(unit, system, assessor, value, criterion=criterion)


def vote(*votes):
    columns = ("assessor", "system_a", "system_b", "winner")
    given = (dict(zip(columns, vote.split(), strict=True)) for vote in votes)
    load("preferences", [row | {"unit": "1", "trial_a": 1, "trial_b": 1} for row in given])


def test_a_plain_study_has_the_plain_columns_in_trls_form():
    make_study(units=1, systems="abc")
    rate_all(a=2, b=5, c=5)
    rate_all("lee", a=1, b=4, c=4)
    prompt = [{"role": "user", "content": "question 1"}]
    a, b, c = ([{"role": "assistant", "content": f"answer 1 {s}"}] for s in "abc")
    pair = {"unit": "1", "prompt": prompt, "chosen": b, "rejected": a}
    pair |= {"margin": 0.75, "source": "quality"}
    assert rows("preference_pairs") == [pair, pair | {"chosen": c}]
    assert list(rows("preference_pairs")[0]) == list(pair)
    assert file("rated_answers", "csv").decode("utf-8-sig").splitlines()[:2] == [
        "unit,system,setup,trial,prompt,text,measure,score,ratings",
        "1,a,open,1,question 1,answer 1 a,quality,12.5,2",
    ]
    assert [(row["prompt"], row["text"]) for row in rows("rated_answers")][2] == (prompt, c)


def test_only_what_counts_is_exported():
    study = make_study(units=4)
    for unit, role in enumerate((Unit.Role.CHECK, Unit.Role.PRACTICE, Unit.Role.RETIRED), 2):
        rate_all(unit=str(unit), a=1, b=5)
        study.units.filter(key=unit).update(role=role)
    rate_all(a=3, b=2)
    rate_all("lee", a=1, b=5)
    rate_all("park", a=None, b=None)
    vote("lee a b b")
    Assessor.objects.filter(name="lee").update(excluded="random")
    assert pairs("unit") == [("a", "b", 0.25, "1")]
    assert [(row["score"], row["ratings"]) for row in rows("rated_answers")] == [(50, 1), (25, 1)]


def test_votes_go_by_the_majority_and_ties_thin_the_margin():
    make_study(units=1, systems="abcd")
    vote("k a b b", "l a b b", "m a b a", "n a b tie", "k a c a", "l a c b", "k c d both_bad")
    vote("k d b a")
    assert pairs("source") == [("b", "a", 0.25, "preference"), ("d", "b", 1, "preference")]
    assert "rated_answers" not in table_names(Study.objects.get())


def test_sources_are_never_pooled_and_lower_may_be_better():
    make_study('[criteria.good]\n[criteria.rude]\nbetter = "lower"', units=1)
    rate_all(criterion="good", a=4, b=3)
    rate_all(criterion="rude", a=5, b=3)
    vote("kim a b a")
    assert pairs("source") == [
        ("a", "b", 1, "preference"),
        ("a", "b", 0.25, "good"),
        ("b", "a", 0.5, "rude"),
    ]
    scores = [(row["measure"], row["score"], row["better"]) for row in rows("rated_answers")]
    assert scores[:2] == [("good", 75, "higher"), ("rude", 100, "lower")]


@pytest.mark.parametrize(
    ("type", "a", "b", "wanted"),
    [
        ('"yes_no"', 0, 1, [("b", "a", 1)]),
        ('"rubric"', {"x": 1, "y": 0}, {"x": 0, "y": 1}, [("a", "b", 0.5)]),
        ('"spans"', [span("major")] * 10, [span("major")] * 5, [("b", "a", 0.5)]),
        ('"labels"\nchoices = ["x", "y"]', 0, 1, []),
    ],
)
def test_each_type_gives_a_margin_of_at_most_one(type, a, b, wanted):
    make_study(f"[criteria.c]\ntype = {type}", units=1)
    if isinstance(a, dict):
        add_rubric("1", x=3, y=1)
    rate_all(a=a, b=b)
    assert pairs() == wanted
    assert len(rows("rated_answers")) == 2 * len(wanted)


def test_a_settled_rating_stands_in():
    make_study("use_settled = true", units=1)
    rate_all(a=5, b=2)
    rate_all("lee", a=1, b=2)
    settle("1", "a", 1)
    assert pairs() == [("b", "a", 0.25)]
    assert [(r["score"], r["settled"]) for r in rows("rated_answers")] == [(0, True), (25, False)]


def test_a_strict_assessor_of_one_answer_does_not_turn_a_pair():
    make_study(units=1, systems="abc")
    rate_all(a=5, b=4)
    rate_all("strict", a=1)
    rate_all("other", c=2)
    assert pairs("assessors") == [("a", "b", 0.25, 1), ("a", "c", 0.25, 0), ("b", "c", 0.5, 0)]


def test_identical_answers_are_one():
    answers(("a", "x"), ("a", "x\n", {"trial": 2}), ("b", "x"), ("c", "y"))
    rate_all(a=5, b=3, c=2)
    rate("1", "a", "kim", 4, trial=2)
    vote("kim a b a", "kim a c a", "kim b c a", "lee b c tie")
    assert pairs("source") == [("x", "y", 0.5, "preference"), ("x", "y", 0.5, "quality")]


def test_setups_are_apart_and_a_loaded_answer_has_its_setups_prompt():
    toml = '[setups.plain]\n[setups.terse]\nsystem_prompt = "Be brief."'
    answers(*((s, s + t, {"setup": t}) for t in ("plain", "terse") for s in "ab"), toml=toml)
    values = {("a", "plain"): 1, ("b", "plain"): 2, ("a", "terse"): 5, ("b", "terse"): 3}
    load(
        "ratings",
        [
            {"unit": "1", "assessor": "k", "system": s, "setup": t, "value": v}
            for (s, t), v in values.items()
        ],
    )
    assert pairs("setup", "prompt") == [
        ("bplain", "aplain", 0.25, "plain", said("q")),
        (
            "aterse",
            "bterse",
            0.5,
            "terse",
            [{"role": "system", "content": "Be brief."}, *said("q")],
        ),
    ]


def test_a_pair_shares_the_prompt_that_was_sent():
    sent = [{"role": "system", "content": "Be kind."}, *said("q")]
    answers(
        ("a", "a", {"messages": said("Be kind.\n\nq")}),
        ("b", "b", {"messages": sent}),
        ("c", "c", {"messages": said("Be rude. q")}),
    )
    rate_all(a=1, b=2, c=3)
    assert pairs("prompt") == [("b", "a", 0.25, sent)]
    assert rows("rated_answers")[2]["prompt"] == said("Be rude. q")


def test_a_later_turn_needs_the_same_earlier_replies():
    design("")
    load("units", [{"id": "1", "question": "q", "history": said("hi", "hello")}])
    load("units", [{"id": "2", "question": "and?", "follows": "1"}])
    texts = {"1": {"a": "same", "b": "same", "c": "other"}, "2": {s: s for s in "abc"}}
    load("answers", [{"unit": u, "system": s, "text": texts[u][s]} for u in "12" for s in "abc"])
    rate_all(unit="2", a=1, b=2, c=3)
    prompt = said("hi", "hello", "q", "same", "and?")
    assert pairs("prompt", "conversation") == [("b", "a", 0.25, prompt, "1")]
    assert rows("rated_answers")[2]["prompt"] == said("hi", "hello", "q", "other", "and?")


@pytest.mark.parametrize(
    ("written", "read"), [('{"n": 1}', {"n": 1}), *((t, t) for t in ("{n", '{"n": NaN}'))]
)
def test_steps_are_part_of_the_answer(written, read):
    answers(("a", "done"), ("b", "done"))
    call = {"id": "1", "function": {"name": "f", "arguments": written}}
    result = {"role": "tool", "content": "2", "tool_call_id": "1"}
    steps = [{"role": "assistant", "content": "", "tool_calls": [call]}, result]
    Answer.objects.filter(system__name="a").update(steps=steps)
    rate_all(a=5, b=1)
    call = {"id": "1", "type": "function", "function": {"name": "f", "arguments": read}}
    assert rows("preference_pairs")[0]["chosen"] == [
        {"role": "assistant", "content": "", "tool_calls": [call]},
        result | {"name": "f"},
        {"role": "assistant", "content": "done"},
    ]
    chosen = read_csv(file("preference_pairs", "csv").decode())[0]["chosen"]
    assert chosen == f"[assistant]\nf({written})\n\n[tool]\n2\n\n[assistant]\ndone"


def test_texts_are_as_stored_and_no_formula():
    answers(("a", "=1+1"), ("b", "I am ChatGPT, made by OpenAI."))
    rate_all(a=5, b=1)
    texts = ["=1+1", "I am ChatGPT, made by OpenAI."]
    row = read_csv(file("preference_pairs", "csv").decode())[0]
    assert [row["chosen"], row["rejected"]] == ["'=1+1", texts[1]]
    cells = openpyxl.load_workbook(io.BytesIO(file("preference_pairs", "xlsx"))).active["C2:D2"][0]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]
    with pytest.raises(InputError, match="too long for a paper"):
        file("preference_pairs", "tex")


def test_a_study_without_judgments_lists_neither_and_has_no_rows():
    assert not {"rated_answers", "preference_pairs", "rounds"} & {*table_names(make_study())}
    assert rows("rated_answers") == rows("preference_pairs") == []


def test_results_offers_them_once_there_are_ratings():
    make_study(units=1)
    browser, link = Browser(make_user("mina", "s")), "/studies/s/tables/preference_pairs.jsonl"
    assert link.encode() not in browser.get("/studies/s/results/downloads/").content
    rate_all(a=1, b=2)
    assert link.encode() in browser.get("/studies/s/results/downloads/").content
    assert json.loads(browser.get(link).content)["margin"] == 0.25
