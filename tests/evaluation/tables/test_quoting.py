import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.errors import InputError
from tests.evaluation.tables.files import cells

UNCLEAR = "could belong to the text"


def unquoted(texts, separator="\t", end="\n"):
    rows = [("id", "text"), *enumerate(texts, start=1)]
    return "".join(f"{key}{separator}{text}{end}" for key, text in rows).encode()


def spreadsheet(texts, **dialect):
    file = io.StringIO()
    csv.writer(file, "excel-tab", **dialect).writerows([("id", "text"), *enumerate(texts, start=1)])
    return file.getvalue().encode()


def texts_in(data, name="t.tsv"):
    return [row["text"] for row in cells(data, name)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "texts",
    [
        ['"Hello," he said.', "Who?"],
        ['"Never."', "Who?"],
        ['"Well, no."', "Yes, he did."],
        ['"We shall see', "Who?"],
        ['a 5" nail', '"Yes" or "no"', '"'],
        ['"It was late.', 'He left."', 'Is "he" Tom?'],
    ],
)
def test_tsv_without_quoting_keeps_its_quotes(texts, end):
    assert texts_in(unquoted(texts, end=end)) == texts


def test_a_tsv_file_of_one_column_is_not_split_at_commas():
    assert texts_in(b'text\n"Hello," he said.\nWell, no\n') == ['"Hello," he said.', "Well, no"]


@pytest.mark.parametrize("dialect", [{}, {"lineterminator": "\n"}, {"quoting": csv.QUOTE_ALL}])
@pytest.mark.parametrize(
    "texts",
    [['"Never."'], ["two\nlines"], ["a\ttab"], ["a\nb\tc", 'say "hi"'], ["a\n\nb", "x\n2\ty"]],
)
def test_a_spreadsheets_tsv_loads_exactly(texts, dialect):
    assert texts_in(spreadsheet(texts, **dialect)) == texts


def test_excel_encloses_each_cell_with_a_comma():
    data = unquoted(['"Well, no."', "Why?", '"Yes, but"'], end="\r\n")
    assert texts_in(data) == ["Well, no.", "Why?", "Yes, but"]


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (unquoted(["Who?", '"It was late.', 'He left."']), "line 3"),
        (unquoted(['"Well, no."', "Who?"]), "line 2"),
        (unquoted(['"say ""hi"""', '"cut sho']), "line 2"),
        (b'text\n"It was late.\nHe left."\n', "line 2"),
        (unquoted(["Who?", '"Well, it was late.', "So?", 'He left."'], ","), "row 3"),
        (unquoted(['"It was late.', 'a 5"'], ";"), "row 2"),
        (b'text,a\n"It was late,x\nHe left",y\n', "row 2"),
        (unquoted(['"two\nlines"', '"It was late.', 'He left."'], ","), "row 3"),
        (b'id\ttext\tnote\nq1\t"It was late.\nq2\tHe left."\tx\n', "row 2"),
    ],
)
def test_quotes_that_could_be_read_either_way_are_asked_about(data, place):
    with pytest.raises(InputError, match=f"^{place}: the quotes around .* {UNCLEAR}"):
        texts_in(data)


@pytest.mark.parametrize("separator", ["\t", ","])
def test_both_cures_work(separator):
    as_text = unquoted(['"""It was late."', '"He left."""'], separator)
    assert texts_in(as_text) == ['"It was late.', 'He left."']
    as_marks = unquoted(['"It was late.', 'He left."'], separator).replace(b"id", b'"id"')
    assert texts_in(as_marks) == [f"It was late.\n2{separator}He left."]


@pytest.mark.parametrize(
    "texts", [["Dear Tom\nThanks, Ann"], ["It costs\n1,000 won", "two\nlines"], ["a\n"], ["a\rb"]]
)
def test_csv_cells_of_several_lines_are_no_stray_quotes(texts):
    assert texts_in(spreadsheet(texts, delimiter=","), "t.csv") == texts


def exact_or_asked(data, texts):
    try:
        return texts_in(data) == texts
    except InputError as error:
        return UNCLEAR in str(error)


def made_of(*pieces):
    return st.lists(st.lists(st.sampled_from(pieces), max_size=5).map("".join), min_size=1)


@given(made_of("a", "1", '"', ",", " ", "\t", "\n"))
def test_a_spreadsheets_tsv_is_never_misread(texts):
    assert exact_or_asked(spreadsheet(texts), texts)


@given(made_of("a", '"a', 'a"', ",", " ").filter(lambda texts: '""' not in "\n".join(texts)))
def test_tsv_without_quoting_is_never_misread(texts):
    assert exact_or_asked(unquoted(texts), texts)
