import re
import shlex

from evaluation.loading.study_file import SECTIONS, StudyFile
from evaluation.reports.export import RESULTS
from tests.support.desk import Visitor
from tests.support.studies import ROOT, design, exported, load, read_csv


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_first_study_runs_as_written(nunchi, endpoint, tmp_path, monkeypatch):
    text = page("first-study.md").replace("https://api.openai.com/v1", endpoint.url)
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(content, "utf-8")
    for command in re.findall(r"^nunchi (.*)", text, re.MULTILINE):
        nunchi(*shlex.split(command), OPENAI_API_KEY="a-test-key")
        if "Kim Lee" in command:
            Visitor("Kim", slug="irony").finish_all()
    scores = read_csv((tmp_path / "scores.csv").read_text("utf-8-sig"))
    assert {(row["system"], row["score"]) for row in scores} == {
        ("chat-app", "50.0"),
        ("gpt-4o", "50.0"),
    }


def test_every_key_of_the_study_file_is_documented():
    keys = {key for section in (StudyFile, *SECTIONS.values()) for key in section.model_fields}
    assert {key for key in keys if not re.search(rf"`\[?{key}\b", page("study-file.md"))} == set()


def test_result_columns_are_as_documented(db):
    design("")
    for table in RESULTS:
        columns = exported(table, "csv").decode("utf-8-sig").strip().replace(",", " ")
        assert f"| `{table}` | `{columns}` |" in page("tables.md")


def test_the_example_of_practice_and_checks_loads(db):
    load("answers", re.search(r"```csv\n(.*?)```", page("team.md"), re.DOTALL)[1])
    assert Visitor("kim").texts == ["The day is lovely."]
