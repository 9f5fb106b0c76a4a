import unicodedata

import pytest

from evaluation.errors import InputError
from evaluation.models import Answer, Criterion, Rating, Revision
from tests.support.studies import PUBLIC_DATA, design, export, load, needs_public_data, read_csv

pytestmark = pytest.mark.django_db

TEXT = "😀 한글 cat sat"
HEADER = "unit,system,assessor,start,end,label,severity"


@pytest.fixture(autouse=True)
def answers():
    decomposed = unicodedata.normalize("NFD", TEXT)
    texts = {"a": decomposed, "b": f"  {TEXT}", "c": "<think>Hm.</think>A cat"}
    rows = [{"unit": 1, "question": "q", "system": s, "text": text} for s, text in texts.items()]
    load("answers", rows)


def spans(*rows, more="", system="a"):
    return "\n".join([HEADER + more, *(f"1,{system},Kim,{row}" for row in rows)])


def stored(system="a"):
    data = Rating.objects.get(answer__system__name=system).data
    names = ("start", "end", "label", "severity", "comment")
    return data and [tuple(span[name] for name in names if name in span) for span in data]


def refusal(content, table="spans"):
    with pytest.raises(InputError) as raised:
        load(table, content)
    return str(raised.value)


def test_an_assessors_rows_are_one_rating_in_any_order():
    rows = [",,Omission,Major,", "5,8,STYLE,minor,b", "2.0,4.0,style,MINOR,", "5,8,style,minor,a"]
    summary = load("spans", spans(*rows, more=",comment"))
    assert stored() == [
        (2, 4, "STYLE", "minor"),
        (5, 8, "STYLE", "minor", "a"),
        (5, 8, "STYLE", "minor", "b"),
        (None, None, "Omission", "major"),
    ]
    assert 'New labels of "errors": "Omission", "STYLE"' in summary.notes
    assert list(Criterion.objects.values_list("type", "choices")) == [
        ("spans", ["Omission", "STYLE"])
    ]
    without_comments = spans(*(row.rpartition(",")[0] for row in rows))
    for again in (spans(*reversed(rows), more=",comment"), without_comments):
        assert load("spans", again).tallies["spans"].unchanged == 1
    assert export("ratings") == []


@pytest.mark.parametrize("row", [",,,", ",,No-error,No-error", "NA,NA,NA,NA"])
def test_a_row_with_no_severity_finds_no_error(row):
    load("spans", spans(f"{row},Fine", more=",comment"))
    assert Rating.objects.values_list("value", "data", "comment").get() == (0, [], "Fine")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["2,4,,"], "the row has a place or a label"),
        ([",,Style,"], "the row has a place or a label"),
        ([",,No-error,minor"], "says that there is no error"),
        ([",,,", "2,4,,minor"], "row 3.* row 2 has this assessor find none"),
        (["2,4,,minor", ",,,"], "row 3.* in row 2 this assessor marks one"),
        (["2,4,,critical"], '"critical" is not one of "minor", "major"'),
        (["2,,,minor"], 'column "end": is empty'),
        (["4,4,,minor"], "no place has neither"),
        (["9,13,,minor"], "13 is past the answer’s end, at 12"),
        (["2,4,a|b,minor"], "holds a |"),
        ([f",,l{n},minor" for n in range(101)], "row 102.*more than 100 labels"),
        ([",,,minor"] * 501, "at most 500 errors"),
    ],
)
def test_bad_rows_change_nothing(rows, cause):
    with pytest.raises(InputError, match=cause.replace("|", r"\|")):
        load("spans", spans(*rows))
    assert list(Criterion.objects.values_list("name", "ratings")) == [("quality", None)]


@pytest.mark.parametrize(
    ("system", "place", "hint"),
    [
        ("a", "6,9", "UTF-16"),
        ("a", "12,15", "bytes"),
        ("a", "5,7", "the last marked character"),
        ("a", "9,12", "parts of Hangul"),
        ("b", "5,8", "runs from 7 to 10"),
        ("c", "3,5", "count from 1"),
        ("c", "20,23", "without its reasoning"),
    ],
)
def test_offsets_that_were_counted_otherwise_are_named(system, place, hint):
    assert hint in refusal(spans(f"{place},,minor,cat", more=",text", system=system))


def test_offsets_that_nothing_confirms_get_a_warning_where_tools_differ():
    assert load("spans", spans("5,8,,minor,cat", more=",text"), unlisted="unrated").warnings == []
    assert (
        "emoji"
        in load("spans", spans(f"5,8,,minor,{TEXT}", more=",text"), unlisted="unrated").warnings[0]
    )
    assert (
        "reasoning"
        in load("spans", spans("2,5,,minor", system="c"), unlisted="unrated").warnings[0]
    )


def test_what_holds_for_a_whole_rating_is_said_once_or_alike():
    more = ",seconds,rating_comment"
    load("spans", spans("2,4,,minor,,Poor", "5,8,,minor,9,Poor", more=more))
    assert Rating.objects.values_list("seconds", "comment").get() == (9, "Poor")
    assert "differs from row 2" in refusal(spans("2,4,,minor,8,", "5,8,,minor,9,", more=more))
    assert "must be empty" in refusal(spans("2,4,,minor,cannot judge", more=",status"))


def test_a_correction_is_kept_and_moves_to_identical_answers():
    load("spans", spans("2,4,,minor,x", more=",item"))
    heir = Rating.objects.get()
    heir.pk, heir.answer, heir.inherited = None, Answer.objects.get(system__name="b"), True
    heir.save()
    load("spans", spans("5,8,,major"))
    assert (stored("a"), stored("b")) == ([(5, 8, "", "major")], [(7, 10, "", "major")])
    assert Revision.objects.first().before["data"][0]["start"] == 2
    assert load("spans", export("spans")).tallies["spans"].unchanged == 2

    Rating.objects.update(origin="desk")
    assert 'column "severity": differs from what this assessor' in refusal(spans("5,7,,major"))


def test_a_settlement_is_checked_against_the_text():
    load("spans", spans("2,4,,minor"))
    row = {"unit": 1, "system": "a"}
    assert "past the answer’s end" in refusal(
        [row | {"value": [[5, 13, "", "major"]]}], "settlements"
    )
    load("settlements", [row | {"value": [[5, 12, "", "major"]]}])
    assert export("settlements")[0]["value"] == '[[5,12,"","major"]]'


@needs_public_data
def test_ted_talks_give_their_published_scores():
    folder = PUBLIC_DATA / "mqm-ted"
    design((folder / "study.toml").read_text(), "ted")
    for table in ("answers", "spans"):
        load(table, folder / f"{table}.csv", "ted")
    published = read_csv((folder / "expected" / "scores.csv").read_text())
    found = {row["system"]: row["score"] for row in export("scores", "ted", scope="overall")}
    assert found == pytest.approx({r["system"]: float(r["score"]) for r in published}, abs=1e-6)
