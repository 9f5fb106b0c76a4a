from evaluation.tables.limits import FILE_BYTES
from tests.evaluation.tables.files import workbook
from tests.support.studies import export


def test_the_command_names_the_flag_that_would_help(nunchi, tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_bytes(workbook(a=[["question"], ["x"]], b=[["question"], ["y"]]))
    assert 'Try: --sheet "a"' in nunchi("load", "s", "units", path, status=1).stderr
    nunchi("load", "s", "units", path, "--sheet", "b")
    assert [row["question"] for row in export("units")] == ["y"]


def test_a_file_that_is_too_large_is_refused(nunchi, tmp_path):
    with (path := tmp_path / "t.csv").open("wb") as file:
        file.truncate(FILE_BYTES + 1)
    assert "larger than 1 GB" in nunchi("load", "s", "units", path, status=1).stderr
