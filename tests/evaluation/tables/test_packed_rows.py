import pytest

from evaluation.errors import InputError
from evaluation.loading.loaders.judgments import rating_writer
from evaluation.tables import packed_rows
from evaluation.tables.packed_rows import PackedRows
from tests.support.studies import export, load, make_study


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(packed_rows, "_BLOCK", 2)
    monkeypatch.setattr(rating_writer, "ROWS_AT_ONCE", 2)


@pytest.mark.parametrize("count", [0, 1, 4, 5])
def test_packed_rows_read_as_a_list_does(count):
    plain, packed = [(n + 2, {"값": str(n)}) for n in range(count)], PackedRows()
    for row in plain:
        packed.append(row)
    assert [packed[at] for at in range(-count, len(packed))] == plain * 2
    assert (list(packed), list(reversed(packed)), packed[1:9]) == (plain, plain[::-1], plain[1:9])


def test_a_name_given_for_the_file_reaches_every_packed_row(db):
    make_study(units=3)
    summary = load("ratings", "unit,system,value\n1,a,5\n2,a,4\n3,a,3\n", whose="kim")
    assert summary.tallies["ratings"].added == 3
    stored = [(row["assessor"], row["value"]) for row in export("ratings")]
    assert stored == [("kim", 5), ("kim", 4), ("kim", 3)]


def test_a_late_problem_names_its_rows_and_undoes_the_earlier_batches(db):
    make_study(units=3)
    with pytest.raises(InputError, match=r"row 5.*rated this answer in row 2 too"):
        load("ratings", "unit,system,value\n1,a,5\n2,a,4\n3,a,3\n1,a,2\n", whose="kim")
    assert export("ratings") == []
