import json
import os
import re
import shlex
import shutil
import subprocess
from collections import Counter
from urllib.parse import urlsplit

import pytest
from django.utils.text import slugify

from annotate.accounts.tokens import issue_token
from annotate.hosting.server import site_address
from evaluation.criteria import TYPES
from evaluation.models import Criterion
from evaluation.reports.export import RESULTS
from evaluation.studies.design.study_file import SECTIONS, StudyFile
from tests.support.desk import Visitor
from tests.support.studies import ROOT, design, exported, load, read_csv
from tests.support.workbench import Browser, make_user


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.fixture
def example_files(endpoint, tmp_path, monkeypatch):
    text = page("commands.md").replace("https://api.openai.com/v1", endpoint.url)
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(content, "utf-8")


def test_the_api_example_runs_as_written(nunchi, example_files, tmp_path):
    if not shutil.which("curl"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("curl is not installed")
    token = issue_token(make_user("root", admin=True), "example")
    nunchi.env["OPENAI_API_KEY"] = "a-test-key"
    nunchi.serve()
    script = re.search(r"```sh\n(.*?)```", page("api.md"), re.DOTALL)[1]
    env = {"PATH": os.environ["PATH"], "SITE": site_address(), "TOKEN": token}
    subprocess.run(["sh", "-e", "-c", script], env=env, check=True, timeout=120)
    answers = read_csv((tmp_path / "all-answers.csv").read_text("utf-8-sig"))
    assert Counter(row["system"] for row in answers) == {"chat-app": 4, "gpt-4o": 4}
    link = json.loads((tmp_path / "links.json").read_text())["links"]["Kim"]
    assert len(Browser().get(urlsplit(link).path).all(".item")) == 2


def test_the_study_by_command_runs_as_written(nunchi, example_files, tmp_path):
    text = page("commands.md")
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
        assert f"| `{table}` | `{columns}` |" in page("results.md")


def test_the_example_of_each_type_applies(db):
    design(re.search(r"```toml\n(.*?)```", page("criteria.md"), re.DOTALL)[1])
    assert list(Criterion.objects.values_list("type", flat=True)) == list(TYPES)


def test_the_example_of_practice_and_checks_loads(db):
    load("answers", re.search(r"```csv\n(.*?)```", page("team.md"), re.DOTALL)[1])
    assert Visitor("kim").texts == ["The day is lovely."]


def test_every_link_in_the_manual_leads_somewhere():
    others = ("README.md", "CHANGELOG.md", "benchmarks/README.md")
    for file in (*(ROOT / name for name in others), *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", file.read_text("utf-8")):
            target = file.parent / path if path else file
            assert target.exists(), (file.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in map(slugify, headings), (file.name, anchor)
