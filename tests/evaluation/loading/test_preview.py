import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from evaluation import i18n
from evaluation.errors import InputError
from evaluation.loading.loaders import LOADERS
from evaluation.loading.preview import preview_table
from evaluation.loading.summary import Tally
from evaluation.models import Study
from tests.evaluation.tables.files import texts, workbook
from tests.support.studies import load, make_study

pytestmark = pytest.mark.django_db


def preview(table, content, file_name="t.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return preview_table(slug="s", table=table, data=data, file_name=file_name, **options)


def matched(found):
    return [(column.header, column.name, column.role) for column in found.columns]


def test_a_preview_tells_how_the_file_was_read_and_stores_nothing():
    found = preview("units", "제목\n번호;질문;출처\n1;왜?;\n2;누가?;책\n".encode("cp949"))
    assert (found.format, found.encoding, found.separator) == ("csv", "cp949", ";")
    assert (found.header_row, found.row_count, found.required) == (2, 2, ["question"])
    assert matched(found) == [
        ("번호", "id", ""),
        ("질문", "question", ""),
        ("출처", "", "kept as a tag"),
    ]
    assert [column.samples for column in found.columns] == [["1", "2"], ["왜?", "누가?"], ["책"]]
    assert {"question", "option_1"} <= set(found.choices)
    assert (found.summary.tallies, found.problems) == ({"units": Tally(added=2)}, [])
    assert not Study.objects.exists()


def test_a_match_can_be_changed():
    chosen = [("other", "id"), ("other", "prompt"), ("question", "x"), ("ignore", "y")]
    assert matched(preview("units", "id,prompt,x,y\n1,2,3,4\n", columns=chosen)) == [
        ("id", "", "kept as a tag"),
        ("prompt", "", "kept as a tag"),
        ("x", "question", ""),
        ("y", "ignore", ""),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,prompt,query\n1,a,b\n", "could each be question"),
        ("id,x,y\n1,a,b\n", "no column for question"),
        ('id,question,y\n1,a,b\n2,"c,d\n', "never closed"),
    ],
)
def test_a_bad_file_still_shows_its_columns(content, cause):
    found = preview("units", content)
    assert [column.samples for column in found.columns] == [["1"], ["a"], ["b"]]
    assert (found.columns[0].name, found.summary) == ("id", None)
    assert [cause in problem.cause for problem in found.problems] == [True]


def test_an_ambiguous_workbook_shows_its_sheets():
    data = workbook(a=[["question"], ["x"]], b=[["question"], ["y"]])
    found = preview("units", data)
    assert (found.format, found.sheet, found.sheets) == ("xlsx", "", ["a", "b"])
    assert preview("units", data, sheet="b").columns[0].samples == ["y"]


def test_ambiguous_keys_ask_for_their_base():
    content = "question,options,correct\nq,a|b|c,1\n"
    assert [preview("units", content, key_base=n).asks_key_base for n in (None, 1)] == [True, False]


def test_every_problem_is_listed_and_the_message_shows_twenty():
    make_study("[criteria.tact]\n[criteria.wit]")
    content = "unit,system,assessor,tact,wit\n9,a,,0,6\n1,a\n" + "1,z,kim,1,1\n" * 30
    problems = preview("ratings", content).problems
    assert [(problem.place, problem.column) for problem in problems[:6]] == [
        *(("row 2", column) for column in ("unit", "assessor", "tact", "wit")),
        ("row 3", ""),
        ("row 4", "system"),
    ]
    with pytest.raises(InputError, match=r"(?s)35 problems.*and 15 more") as caught:
        load("ratings", content)
    assert caught.value.problems == problems


def test_a_broken_cell_in_an_ignored_column_is_no_problem():
    data = workbook([["question", "x"], ["q", "#N/A"]])
    assert [problem.column for problem in preview("units", data).problems] == ["x"]
    assert preview("units", data, columns=[("ignore", "x")]).problems == []


def test_samples_and_problems_are_safe_to_render():
    found = preview("units", r'[{"question": "a\ud83d\u001b", "b\ud83d": "c"}]', "t.json")
    assert found.columns[0].samples == ["a\ufffd\\x1b"]
    assert b"b\\ud83d" in "".join(f"{p.column}{p.cause}" for p in found.problems).encode()


@pytest.mark.parametrize("table", LOADERS)
@given(data=st.data())
def test_no_file_makes_a_preview_raise(table, data):
    make_study(units=1)
    header = data.draw(st.lists(st.sampled_from([*LOADERS[table].columns, "x"]), unique=True))
    cells = st.sampled_from(["1", "a", "b", ""]) | texts
    rows = data.draw(st.lists(st.tuples(*[cells] * len(header)), max_size=2))
    content = "\n".join(",".join(row) for row in (header, *rows)).encode()
    found = preview(table, data.draw(st.just(content) | st.binary()))
    assert (found.summary is None) == bool(found.problems)


def test_file_formats_speak_the_language_of_the_page():
    with translation.override("ko"):
        assert i18n.gettext("Yes") == translation.gettext("Yes") != "Yes"
